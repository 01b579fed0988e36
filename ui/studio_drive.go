package ui

import (
	"ghostline/game"
	"ghostline/server"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// testDrive is a solo run on the studio's track, after which the studio is as it was.
type testDrive struct {
	studio *studio
	world  *render.World
	view   *racing
}

func (s *studio) drive(a *app) {
	course, err := editor.Raceable(s.doc.Draft().Track)
	if err != nil {
		s.refuse(a, err)
		return
	}
	d := &testDrive{studio: s}
	a.show(&connecting{from: s, raceAtOnce: true, plan: plan{kind: solo, mode: d, unrecorded: true, adjust: func(race *server.Settings) {
		*race = server.DefaultSettings()
		race.Course, race.Laps, race.Bots = course, game.MaxLaps, 0
		d.world = a.scenery(course) // away from the frame, which next reads it in race
	}}})
}

func (d *testDrive) race(_ *app, g *party) screen {
	labels := hud.English()
	labels.Trial = "TEST DRIVE"
	d.view = newRacing(&g.frame, d.world, labels)
	return d
}

func (d *testDrive) ended(a *app, _ *party) screen {
	a.leave()
	return d.studio
}

func (d *testDrive) raceView() *racing { return d.view }

func (d *testDrive) update(a *app) {
	f, g := &a.form, a.party
	if d.view.steer(a, g); d.view.menuOpen {
		a.interrupt(d.ended(a, g))
	}
	d.view.dress(a, &g.frame)
	view := d.view.view(a, g, 0)
	view.Trial = true
	d.view.hud.Draw(f.Sheet, f.Bounds, view, a.locate)
	r, hints := f.Bounds, widget.ForPad(f.OnPad(), widget.Hint{Key: "Esc", Does: "Back to the studio"})
	r = r.CutTop(60, 0).Centred(widget.HintsWidth(f.Sheet, hints...)+2*gap, 34)
	f.Box(r, widget.Radius, paint.Glass)
	widget.Hints(f.Sheet, r, paint.Centre, hints...)
}

// close keeps the work safe if the window closes during the drive.
func (d *testDrive) close(a *app) { d.studio.close(a) }
