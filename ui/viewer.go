package ui

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// How far an arrow key moves a replay.
const playingSkipS, pausedSkipS = 2.0, 0.1

// viewer is the screen that plays a replay.
type viewer struct {
	playback
	replay *replay.Replay
	from   screen
	ghosts [][]widget.Span // by car

	stage    stage
	outline  *paint.Outline
	state    game.State
	order    []int
	followed int
	timeline widget.Slider
	// running is false in the first frame, whose time went on loading, and while the timeline is held.
	running bool
}

// newViewer follows the first car that is no bot's. It is slow, and may be called on any goroutine.
func newViewer(r *replay.Replay, from screen) *viewer {
	first, course := float64(r.FirstTick), r.Race.Course
	return &viewer{
		playback: playback{first: first, last: float64(r.LastTick), tick: first},
		replay:   r, from: from, ghosts: ghostSpans(r),
		stage: stage{world: render.NewWorld(course)}, outline: paint.NewOutline(course),
		followed: max(slices.IndexFunc(r.Entrants, func(e game.Entrant) bool { return !e.Bot }), 0),
	}
}

func (v *viewer) update(a *app) {
	f := &a.form
	if v.running {
		v.advance(a.dt)
	}
	v.takeKeys(a)
	// Every key has a job of its own here, so no control holds the focus.
	f.Focus("")
	f.Rest()
	area := f.Bounds.Inset(viewerMargin, viewerMargin)
	v.controls(a, area.CutBottom(controlsHeight, gap))
	v.dress(a)
	v.display(a, area)
}

func (v *viewer) takeKeys(a *app) {
	f, skipS := &a.form, playingSkipS
	if v.paused {
		skipS = pausedSkipS
	}
	typed := func(either, or rune) bool {
		return slices.Contains(a.keys.Typed, either) || slices.Contains(a.keys.Typed, or)
	}
	switch {
	case a.keys.ToggleCamera:
		a.settings.NorthUp = !a.settings.NorthUp
	case f.Take(widget.Back):
		a.show(v.from)
	case a.keys.PadLost:
		v.paused = true
	case f.Take(widget.Accept):
		v.toggle()
	case f.Take(widget.Left):
		v.skip(-skipS)
	case f.Take(widget.Right):
		v.skip(skipS)
	case f.Take(widget.Home):
		v.seek(v.first)
	case f.Take(widget.End):
		v.seek(v.last)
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

// switchCar moves up or down the order.
func (v *viewer) switchCar(by int) {
	if len(v.order) > 0 {
		v.follow(neighbour(v.order, v.followed, by))
	}
}

func (v *viewer) follow(car int) { v.followed, v.stage.camera = car, render.Camera{} }

func (v *viewer) scrub(a *app, r paint.Rect) {
	v.timeline.Marked = v.ghosts[v.followed]
	share, held := a.form.Slide(r, &v.timeline, v.share(), a.buttonDown())
	if v.running = !held; held {
		v.seek(geom.Lerp(v.first, v.last, share))
	}
}

// dress sets the stage. The camera runs on the race's time, so that it takes the same path at any speed.
func (v *viewer) dress(a *app) {
	s := &v.stage
	v.replay.StateAt(v.tick, &v.state)
	v.order, s.cars = v.replay.Race.Rank(&v.state, v.order), s.cars[:0]
	for i := range v.state.Cars {
		s.cars = append(s.cars, painted(v.state.Cars[i], v.replay.Entrants[i].Colour))
	}
	a.adjust(&s.camera)
	s.camera.Follow(s.world, &v.state.Cars[v.followed], math.Abs(v.tick-s.tick)*game.TickSeconds)
	s.tick, a.stage = v.tick, s
}
