package shell

import (
	"time"

	"ghostline/ui/internal/render/scene"
)

const (
	// The rate of frames is judged over spans of this length, and is too slow below smoothFPS for slowSpans in a row.
	governorSpan, slowSpans = 500 * time.Millisecond, 3
	smoothFPS               = 57
	// longestGap is the most that one frame counts for, so that a stall is not taken for slow drawing.
	longestGap = 50 * time.Millisecond
	// A view that has been smooth for this long may be followed by one of a higher quality.
	provenAfter = 20 * time.Second
	// Lower quality is of no use unless it gives this many times the frames.
	leastGain = 1.03
)

// governor chooses the automatic quality. So that levels never flicker, it only steps down while a view lasts, and
// tries a step up only when the view changes. A step up that fails is tried half as often.
type governor struct {
	quality scene.Quality
	view    view

	spent  time.Duration // in this span
	frames int
	slow   int           // spans in a row
	smooth time.Duration // without a slow span

	highFPS  float64 // when it last stepped down from High in this view
	capped   bool    // the display, and not the drawing, holds the rate down
	trying   bool    // this view began with a step up
	patience int     // proven views to let pass before the next step up
	waited   int
}

// view is a race, in so many panes.
type view struct {
	world *scene.World
	panes int
}

// frame takes the time since the frame before, both of which were drawn.
func (g *governor) frame(gap time.Duration) {
	g.spent += min(gap, longestGap)
	g.frames++
	if g.spent < governorSpan {
		return
	}
	fps := float64(g.frames) / g.spent.Seconds()
	if fps >= smoothFPS {
		g.slow = 0
		g.smooth += g.spent
	} else {
		g.slow++
	}
	g.spent, g.frames = 0, 0
	if g.slow >= slowSpans && !g.capped {
		g.stepDown(fps)
	}
}

func (g *governor) stepDown(fps float64) {
	g.slow, g.smooth = 0, 0
	if g.trying {
		g.trying, g.patience = false, 2*g.patience+1
	}
	if g.quality == scene.High {
		g.highFPS = fps
	}
	measured := fps > 1/longestGap.Seconds()*leastGain // slower rates all look the same
	switch {
	case g.quality < scene.Low:
		g.quality++
	case measured && fps < g.highFPS*leastGain && g.highFPS < fps*leastGain:
		g.quality, g.capped = scene.High, true
	}
}

// show says what the next frame is of.
func (g *governor) show(v view) {
	if v == g.view {
		return
	}
	proven := g.smooth >= provenAfter
	*g = governor{quality: g.quality, view: v, capped: g.capped, patience: g.patience, waited: g.waited}
	if !proven || g.quality == scene.High {
		return
	}
	g.waited++
	if g.waited > g.patience {
		g.quality--
		g.trying, g.waited = true, 0
	}
}
