package replays

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

// How far an arrow key moves a replay.
const playingSkipS, pausedSkipS = 2.0, 0.1

// Viewer is the screen that plays a replay.
type Viewer struct {
	playback
	replay *replay.Replay
	from   shell.Screen
	ghosts [][]widget.Span // by car

	scene    shell.Scene
	outline  *paint.Outline
	state    game.State
	order    []int
	Followed int
	// trackside is the viewer's own camera. The other two are the player's setting.
	trackside bool
	timeline  widget.Slider
	// running is false in the first frame, whose time went on loading, and while the timeline is held.
	running bool
}

// NewViewer follows the first car that is no bot's. It is slow, and may be called on any goroutine.
func NewViewer(r *replay.Replay, from shell.Screen) *Viewer {
	first, course := float64(r.FirstTick), r.Race.Course
	return &Viewer{
		playback: playback{first: first, last: float64(r.LastTick), Tick: first},
		replay:   r, from: from, ghosts: ghostSpans(r),
		scene: shell.Scene{World: scene.NewWorldIn(course, art.WeatherOf(r.Race)).For(r.Race, len(r.Entrants))}, outline: paint.NewOutline(course),
		Followed: max(slices.IndexFunc(r.Entrants, func(e game.Entrant) bool { return !e.Bot }), 0),
	}
}

// Play turns to another race on the same road, with as many cars and no ghost. That spares building its scenery.
func (v *Viewer) Play(r *replay.Replay) {
	v.replay, v.running = r, false
	v.scene.World = v.scene.World.For(r.Race, len(r.Entrants))
	v.playback = playback{first: float64(r.FirstTick), last: float64(r.LastTick)}
}

// Replay returns the one that is being played.
func (v *Viewer) Replay() *replay.Replay { return v.replay }

// Update plays on, and lays the controls out.
func (v *Viewer) Update(win *shell.Window) {
	f := &win.Form
	if v.running {
		v.advance(win.Elapsed)
	}
	v.takeKeys(win)
	// Every key has a job of its own here, so no control holds the focus.
	f.Focus("")
	f.PreferNone()
	area := f.Bounds.Inset(page.Edge, page.Edge)
	v.controls(win, area.CutBottom(controlsHeight, page.Gap))
	v.setScene(win)
	v.display(win, area)
}

func (v *Viewer) takeKeys(win *shell.Window) {
	f, skipS := &win.Form, playingSkipS
	if v.paused {
		skipS = pausedSkipS
	}
	typed := func(either, or rune) bool {
		return slices.Contains(win.Keys.Typed, either) || slices.Contains(win.Keys.Typed, or)
	}
	switch {
	case win.Keys.ToggleCamera:
		v.nextCamera(win)
	case f.Take(widget.Back):
		win.Show(v.from)
	case win.Keys.PadLost:
		v.paused = true
	case f.Take(widget.Accept):
		v.toggle()
	case f.Take(widget.Left):
		v.skip(-skipS)
	case f.Take(widget.Right):
		v.skip(skipS)
	case f.Take(widget.Home):
		v.Seek(v.first)
	case f.Take(widget.End):
		v.Seek(v.last)
	case f.Take(widget.Previous) || typed('-', '_'):
		v.changeSpeed(-1)
	case f.Take(widget.Next) || typed('+', '='):
		v.changeSpeed(1)
	case f.Take(widget.Up):
		v.switchCar(-1)
	case f.Take(widget.Down):
		v.switchCar(1)
	}
}

// nextCamera goes from behind the car to beside the road, and then to above it.
func (v *Viewer) nextCamera(win *shell.Window) {
	wasChasing := !v.trackside && !win.Settings.NorthUp
	win.Settings.NorthUp = v.trackside
	v.trackside = wasChasing
}

func (v *Viewer) cameraName(win *shell.Window) string {
	switch {
	case v.trackside:
		return "Trackside"
	case win.Settings.NorthUp:
		return "North up"
	}
	return "Chase"
}

// switchCar moves up or down the order.
func (v *Viewer) switchCar(by int) {
	if len(v.order) > 0 {
		v.Follow(race.Neighbour(v.order, v.Followed, by))
	}
}

// Follow puts the camera behind a car.
func (v *Viewer) Follow(car int) { v.Followed, v.scene.Camera = car, scene.Camera{} }

func (v *Viewer) scrub(win *shell.Window, r paint.Rect) {
	v.timeline.Marked = v.ghosts[v.Followed]
	share, held := win.Form.Slide(r, &v.timeline, v.share())
	v.running = !held
	if held {
		v.Seek(geom.Lerp(v.first, v.last, share))
	}
}

// setScene sets the scene. The camera runs on the race's time, so that it takes the same path at any speed.
func (v *Viewer) setScene(win *shell.Window) {
	s := &v.scene
	v.replay.StateAt(v.Tick, &v.state)
	v.order, s.Cars = v.replay.Race.Rank(&v.state, v.order), s.Cars[:0]
	for i := range v.state.Cars {
		s.Cars = append(s.Cars, shell.Painted(v.state.Cars[i], v.replay.Entrants[i].Colour))
	}
	win.Adjust(&s.Camera)
	s.Camera.Trackside, s.Camera.Followed = v.trackside, v.Followed
	s.Camera.Follow(s.World, &v.state.Cars[v.Followed], math.Abs(v.Tick-s.Tick)*game.TickSeconds)
	s.Tick, win.Scene = v.Tick, s
}

// Heard is the replay's sound, while it plays at its own speed.
func (v *Viewer) Heard(*shell.Window) sound.Moment {
	if !v.running || v.paused || v.speed() != 1 {
		return sound.Moment{}
	}
	return sound.Moment{Place: v.replay.Race, Listener: sound.Listener{Followed: v.Followed}}
}
