package ui

import (
	"context"
	"slices"

	"ghostline/game"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/ui/internal/ghostlab"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

const (
	outageStep    game.Tick = game.TicksPerSecond / 10 // and the shortest outage
	defaultOutage           = 20 * outageStep
	// A situation that is shown again starts nearer to its outage.
	againLeadIn = ghostlab.LeadIn / 3
	// labHold is how long the picture stands still after an outage.
	labHold game.Tick = 3 * game.TicksPerSecond
)

// ghostLab is the screen that shows two predictors side by side, in the same outage of the same race.
type ghostLab struct {
	sides  [2]labSide
	outage game.Tick
	slider widget.Slider
	tracks []string
	track  int

	feed    *labFeed
	world   *render.World
	shown   *ghostlab.Situation // nil while the first one of a track is simulated
	problem error
	tally   ghostlab.Tally
	counted bool // shown is in the tally

	clock            float64 // ticks since the connection was lost; it runs on through the hold
	paused, dragging bool
	skipping         bool // the next situation is wanted as soon as it is ready
}

// newGhostLab returns the ghost lab.
func newGhostLab(a *app) screen {
	l := &ghostLab{outage: defaultOutage, tracks: []string{a.options.Race.Course.Track.Name}}
	for _, track := range tracks.Builtins() {
		if track.Name != l.tracks[0] {
			l.tracks = append(l.tracks, track.Name)
		}
	}
	l.sides[0] = labSide{label: "Left", ink: paint.Amber, predictor: slices.Index(spg.Predictors(), "dead-reckoning")}
	l.sides[1] = labSide{label: "Right", ink: paint.Accent, predictor: slices.Index(spg.Predictors(), spg.DefaultPredictor)}
	return l
}

func (l *ghostLab) update(a *app) {
	if l.feed == nil {
		l.changeTrack(a, 0)
	}
	l.paused = l.paused || a.keys.PadLost
	l.advance(a)
	l.layOut(a)
}

func (l *ghostLab) close(*app) {
	if l.feed != nil {
		l.feed.stop()
	}
}

func (l *ghostLab) advance(a *app) {
	if !l.paused && !l.dragging {
		l.clock += min(a.dt, demoCatchUp).Seconds() * game.TicksPerSecond
	}
	if l.over() && !l.counted {
		l.tally.Add(l.shown)
		l.counted = true
	}
	if l.shown != nil && !l.skipping && l.clock < float64(l.outage+labHold) {
		return
	}
	select {
	case next, open := <-l.feed.out:
		if open {
			l.world, l.shown, l.problem, l.counted = next.world, next.situation, next.err, false
			l.replay(ghostlab.LeadIn)
		}
	default:
	}
}

// age is the moment on show, in ticks since the connection was lost.
func (l *ghostLab) age() float64 { return min(l.clock, float64(l.outage)) }

// over reports whether the outage on show has ended.
func (l *ghostLab) over() bool { return l.shown != nil && l.clock >= float64(l.outage) }

func (l *ghostLab) replay(leadIn game.Tick) {
	l.clock, l.paused, l.skipping = -float64(leadIn), false, false
}

func (l *ghostLab) setOutage(outage game.Tick) {
	l.outage = min(max(outage, outageStep), ghostlab.MaxOutage)
	l.replay(againLeadIn)
}

func (l *ghostLab) changeTrack(a *app, by int) {
	l.close(a)
	l.track = (l.track + by + len(l.tracks)) % len(l.tracks)
	l.shown, l.problem, l.tally = nil, nil, ghostlab.Tally{}
	l.feed = startLabFeed(a.life, a.catalogue.find(l.tracks[l.track]).course, l.feed)
}

// labFeed simulates a track's situations away from the frame, one ahead of the screen.
type labFeed struct {
	out  chan labDelivery // closed when the feed has ended
	stop context.CancelFunc
}

type labDelivery struct {
	world     *render.World
	situation *ghostlab.Situation
	err       error // instead of a situation, and the last delivery
}

// startLabFeed waits for the stopped feed before it, if any, so that leafing through tracks piles up no work.
func startLabFeed(life context.Context, course *tracks.Course, before *labFeed) *labFeed {
	ctx, stop := context.WithCancel(life)
	feed := &labFeed{out: make(chan labDelivery), stop: stop}
	go func() {
		defer close(feed.out)
		for open := before != nil; open; {
			_, open = <-before.out
		}
		if ctx.Err() == nil {
			feed.run(ctx, course)
		}
	}()
	return feed
}

func (feed *labFeed) run(ctx context.Context, course *tracks.Course) {
	series, err := ghostlab.NewSeries(course)
	next := labDelivery{world: render.NewWorld(course), err: err}
	for {
		if next.err == nil {
			next.situation, next.err = series.Next(ctx)
		}
		select {
		case feed.out <- next:
			if next.err != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
