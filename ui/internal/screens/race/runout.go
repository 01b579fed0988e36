package race

import (
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// runOut carries a race on for a moment after its server has ended it. The last car home ends the race, and its player
// would otherwise never see the finish camera.
type runOut struct {
	frame       client.Frame
	before, now game.State
	controls    []game.Control
	owed        time.Duration
	skipped     bool
}

// RunOut is for a race that has ended. It reports whether the screen still has a finish to show.
func (r *Screen) RunOut() bool {
	swinging := slices.ContainsFunc(r.views, func(o *seatView) bool { return o.Scene.Camera.Finishing() })
	if !swinging || r.MenuOpen || r.runOut != nil && r.runOut.skipped {
		return false
	}
	if r.runOut == nil {
		r.runOut = newRunOut(&r.game.Frame)
	}
	return true
}

func newRunOut(last *client.Frame) *runOut {
	o := &runOut{frame: *last, now: game.State{Tick: game.Tick(last.Tick), Grip: last.Confirmed.Grip, Cars: slices.Clone(last.Cars)}}
	o.frame.Cars, o.frame.Ghosts = slices.Clone(last.Cars), nil
	o.controls = slices.Repeat([]game.Control{{Mode: game.Parked}}, len(last.Cars))
	o.step()
	return o
}

func (o *runOut) step() {
	o.before.CopyFrom(&o.now)
	o.frame.Race.Step(&o.now, o.controls)
}

// advance returns the next frame. It has no display, because nothing in it is the server's word.
func (o *runOut) advance(win *shell.Window) *client.Frame {
	o.skipped = win.Form.Take(widget.Accept | widget.Back)
	elapsed := min(win.Elapsed, shell.MaxCatchUp)
	for o.owed += elapsed; o.owed >= game.TickDuration; o.owed -= game.TickDuration {
		o.step()
	}
	for i := range o.frame.Cars {
		o.frame.Cars[i] = o.frame.Race.Between(&o.before.Cars[i], &o.now.Cars[i], float64(o.owed)/float64(game.TickDuration))
	}
	o.frame.Tick += elapsed.Seconds() * game.TicksPerSecond
	return &o.frame
}
