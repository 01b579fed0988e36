package studio

import (
	"ghostline/game"
	serverrace "ghostline/server/race"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

// testDrive is a solo run on the studio's track, after which the studio is as it was.
type testDrive struct {
	studio *studio
	world  *scene.World
	game   *play.Game
	view   *race.Screen
}

func (s *studio) drive(win *shell.Window) {
	course, err := editor.Raceable(s.doc.Draft().Track)
	if err != nil {
		s.refuse(win, err)
		return
	}
	d := &testDrive{studio: s}
	own := launch.Own{Fixed: true, Adjust: func(alone *serverrace.Settings) {
		*alone = serverrace.DefaultSettings()
		alone.Course = course
		alone.Laps = game.MaxLaps
		alone.Bots = 0
		d.world = s.Connector.Scenery(course, art.Weather{}) // away from the frame, which next reads it in Race
	}}
	win.Show(s.Play(win, own, connect.Plan{From: s, Mode: d, RaceAtOnce: true}))
}

func (d *testDrive) Race(_ *shell.Window, g *play.Game) shell.Screen {
	labels := hud.English()
	labels.TimeTrial = "TEST DRIVE"
	d.game, d.view = g, race.New(g, d.world, labels)
	return d
}

func (d *testDrive) Ended(win *shell.Window, _ *play.Game) shell.Screen {
	d.studio.Connector.Leave(win)
	return d.studio
}

func (d *testDrive) Heard(win *shell.Window) sound.Moment { return d.view.Heard(win) }

func (d *testDrive) Update(win *shell.Window) {
	f, g := &win.Form, d.game
	d.view.Steer(win)
	if d.view.MenuOpen {
		win.Interrupt(d.Ended(win, g))
	}
	d.view.SetScene(win, &g.Frame)
	view := d.view.View(win, g, 0)
	view.TimeTrial = true
	d.view.Draw(win, view)
	r, hints := f.Bounds, widget.ForPad(f.OnPad(), widget.Hint{Key: "Esc", Does: "Back to the studio"})
	r = r.CutTop(60, 0).Centred(widget.HintsWidth(f.Sheet, hints...)+2*page.Gap, 34)
	f.Box(r, widget.Radius, paint.Glass)
	widget.Hints(f.Sheet, r, paint.Centre, hints...)
}

// Close keeps the work safe if the window closes during the drive.
func (d *testDrive) Close(win *shell.Window) { d.studio.Close(win) }
