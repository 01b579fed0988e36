package city

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

const (
	watchRangeM = 95
	fastForward = 4
	// A held key pans by so many ranges in a second, and a held trigger zooms by so many steps.
	panRate, zoomRate, zoomStep = 1.1, 6, 1.15
	// In the sheet's units: a press that moves less is a click, and picks a car this near.
	dragFrom, pickWithin = 4, 28
)

// layer is something that a spectator can have drawn.
type layer int

const (
	raysLayer layer = iota
	queuesLayer
	lightsLayer
	layers
)

// watch is the screen that shows how the traffic thinks.
type watch struct {
	*simulation
	from *setup

	paused, fast bool
	hidden       [layers]bool
	rays         []city.Ray
	queues       []city.Queue

	followed         int
	following, chase bool
	target           geom.Vec
	rangeM           float64

	held, dragged bool
	grabbed       geom.Vec // on the sheet
}

func newWatch(t *simulation, from *setup) *watch {
	w, middle := &watch{simulation: t, from: from, rangeM: watchRangeM}, t.Plan().Size/2
	w.followNearest(streets.Cell{X: middle, Y: middle}.Middle(), math.Inf(1))
	return w
}

func (w *watch) speed() int {
	switch {
	case w.paused:
		return 0
	case w.fast:
		return fastForward
	}
	return 1
}

func (w *watch) Update(win *shell.Window) {
	f := &win.Form
	w.takeKeys(win)
	w.advance(win.Elapsed, w.speed(), func() { w.Step(game.Input{}) })
	w.aim(w.setScene(win, !w.hidden[lightsLayer]))
	w.markLayers()
	// Every key has a job of its own here, so no control holds the focus.
	f.Focus("")
	f.PreferNone()
	cards := w.display(win)
	w.takeMouse(win, !slices.ContainsFunc(cards, func(r paint.Rect) bool { return r.Contains(f.Input().Pointer) }))
}

func (w *watch) aim(elapsedS float64) {
	s, edgeM := &w.scene, float64(w.Plan().Size-1)*streets.TileM
	car := &s.Cars[w.followed].Car
	if w.following {
		w.target = car.Pos
	}
	w.target = geom.Vec{X: geom.Clamp(w.target.X, 0, edgeM), Y: geom.Clamp(w.target.Y, 0, edgeM)}
	w.chase = w.chase && w.following
	if w.chase {
		s.Camera.NorthUp = false
		s.Camera.Follow(s.World, car, elapsedS)
	} else {
		s.Camera.Hover(s.World, w.target, streets.North.Heading(), w.rangeM)
	}
}

func (w *watch) takeKeys(win *shell.Window) {
	f := &win.Form
	switch digit := f.TakeDigit(fastForward); {
	case f.Take(widget.Back):
		win.Show(w.from)
	case win.Keys.PadLost:
		w.paused = true
	case f.Take(widget.Accept):
		w.paused = !w.paused
	case digit == fastForward || f.OnPad() && win.Keys.Tapped&device.Rescue != 0:
		w.fast, w.paused = !w.fast || w.paused, false
	case digit > 0:
		w.hidden[digit-1] = !w.hidden[digit-1]
	case win.Keys.ToggleGraph: // a gamepad has one button for all three: it hides each in turn, and then none
		if i := slices.Index(w.hidden[:], false); i >= 0 {
			w.hidden[i] = true
		} else {
			w.hidden = [layers]bool{}
		}
	case win.Keys.ToggleCamera:
		w.switchCar(0)
		w.chase = !w.chase
	case f.Take(widget.Next):
		w.switchCar(1)
	case f.Take(widget.Previous):
		w.switchCar(-1)
	}
	seconds := min(win.Elapsed, shell.MaxCatchUp).Seconds()
	steps := (win.Keys.Axes.Throttle - win.Keys.Axes.Brake) * zoomRate * seconds
	for _, r := range win.Keys.Typed {
		steps += map[rune]float64{'+': 1, '=': 1, '-': -1, '_': -1}[r]
	}
	w.zoom(steps)
	down := func(key widget.Keys, control device.Controls) float64 {
		if win.Keys.Held&key != 0 || win.Keys.Driving&control != 0 {
			return 1
		}
		return 0
	}
	w.pan(geom.Vec{
		X: down(widget.Right, device.SteerRight) - down(widget.Left, device.SteerLeft),
		Y: down(widget.Down, device.Brake) - down(widget.Up, device.Throttle),
	}.Scale(panRate * w.rangeM * seconds))
}

// switchCar goes on to another car or, from a free view, to the one nearest to its middle.
func (w *watch) switchCar(by int) {
	cars := w.State().Cars
	if w.following {
		w.followed = (w.followed + by + len(cars)) % len(cars)
	} else {
		w.followNearest(w.target, math.Inf(1))
	}
}

func (w *watch) followNearest(to geom.Vec, withinM float64) {
	for i, car := range w.State().Cars {
		if awayM := car.Pos.Dist(to); awayM < withinM {
			w.followed = i
			w.following = true
			withinM = awayM
		}
	}
}

func (w *watch) zoom(steps float64) {
	if steps != 0 {
		w.rangeM, w.chase = geom.Clamp(w.rangeM/math.Pow(zoomStep, steps), scene.MinRangeM, scene.MaxRangeM), false
	}
}

func (w *watch) pan(by geom.Vec) {
	if by != (geom.Vec{}) {
		w.target, w.following = w.target.Add(by), false
	}
}

// takeMouse zooms by the wheel, pans by a drag, and follows a car that is clicked.
func (w *watch) takeMouse(win *shell.Window, overCity bool) {
	in := win.Form.Input()
	if overCity {
		w.zoom(geom.Clamp(in.Wheel, -3, 3))
		if in.Click {
			w.held = true
			w.dragged = false
			w.grabbed = in.Pointer
		}
	}
	if !w.held {
		return
	}
	under := w.groundAt(win, in.Pointer)
	w.dragged = w.dragged || in.Pointer.Dist(w.grabbed) > dragFrom
	if w.dragged {
		w.pan(w.groundAt(win, w.grabbed).Sub(under))
		w.grabbed = in.Pointer
	}
	w.held = win.Keys.ButtonDown
	if !w.held && !w.dragged {
		w.followNearest(under, under.Dist(w.groundAt(win, in.Pointer.Add(geom.Vec{X: pickWithin}))))
	}
}

// onSheet returns where a point of the ground is drawn.
func (w *watch) onSheet(win *shell.Window, pos geom.Vec) (geom.Vec, bool) {
	x, y, visible := w.scene.Camera.Project(pos, 0, w.scene.Viewport(win.Size))
	return win.Form.FromPixels(geom.Vec{X: x, Y: y}), visible
}

// groundAt undoes onSheet by Newton's method, so that it needs to know nothing of the camera.
func (w *watch) groundAt(win *shell.Window, at geom.Vec) geom.Vec {
	const rounds, nudgeM = 6, 0.01
	pos := w.target
	for range rounds {
		here, _ := w.onSheet(win, pos)
		east, _ := w.onSheet(win, pos.Add(geom.Vec{X: nudgeM}))
		south, _ := w.onSheet(win, pos.Add(geom.Vec{Y: nudgeM}))
		east, south, miss := east.Sub(here), south.Sub(here), at.Sub(here)
		if area := east.Cross(south); area != 0 {
			pos = pos.Along(geom.Vec{X: miss.Cross(south), Y: east.Cross(miss)}, nudgeM/area)
		}
	}
	return pos
}

func (w *watch) Heard(win *shell.Window) sound.Moment {
	if !w.following || w.speed() != 1 || win.Scene != &w.scene {
		return sound.Moment{}
	}
	return w.heardFrom(w.followed)
}
