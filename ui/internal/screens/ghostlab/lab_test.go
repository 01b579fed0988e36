package ghostlab

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/server/spg"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/outages"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func openGhostLab(t *testing.T) (*uitest.Player, *lab) {
	t.Helper()
	p := uitest.New(t, uitest.Options{})
	l := New(p.Launcher.Race.Course).(*lab)
	p.Show(l)
	p.Awaits("Corner 1 of")
	return p, l
}

func TestTheLabsSidesDifferOnlyOnceTheConnectionIsLost(t *testing.T) {
	p, l := openGhostLab(t)
	for ; !p.Sees("Connection lost"); p.Wait(uitest.FrameTime) {
		if !reflect.DeepEqual(p.Scene.Cars, p.Beside[0].Cars) || p.Scene.Camera != p.Beside[0].Camera {
			t.Fatalf("the sides differ at %v", l.clock)
		}
	}
	p.Awaits("Reconnected after 2.0 s")
	if p.Scene.Area.Overlaps(p.Beside[0].Area) {
		t.Errorf("the views overlap: %v and %v", p.Scene.Area, p.Beside[0].Area)
	}
	for _, s := range p.Scenes() {
		ghost := s.Cars[len(s.Cars)-1]
		if drawn := metres(ghost.Pos.Dist(s.Cars[l.shown.Car].Pos)); !ghost.Ghost || !p.Sees(drawn+" off") {
			t.Errorf("the cars are drawn %s apart, but the screen reads: %s", drawn, p.Text())
		}
	}
	p.Until("the late inputs", func() bool { return l.restored() == 1 })
	if p.Sees(" off") || slices.ContainsFunc(p.Beside[0].Cars, func(c scene.Car) bool { return c.Ghost }) {
		t.Errorf("a ghost outlasts the late inputs: %s", p.Text())
	}
	p.Awaits("Corner 2 of")
	if !p.Sees("MEAN OF 1 CORNER ") {
		t.Errorf("the first corner was not counted once: %s", p.Text())
	}
}

func TestAChangeInTheLabReplaysTheSameCorner(t *testing.T) {
	p, l := openGhostLab(t)
	first := l.shown
	for _, change := range []struct {
		do   func()
		then string
	}{
		{func() { p.Press(widget.Left) }, "After 1.9 s, Dead reckoning"},
		{func() { p.Click("Left"); p.Press(widget.Left) }, "After 1.9 s, Freeze"},
		{func() { p.Click("Again") }, "After 1.9 s, Freeze"},
		{func() {
			p.Click("Outage")
			at := pointerBelow(p, "Outage", 44)
			p.Frame(device.State{Input: widget.Input{Pointer: at, Click: true}})
			p.Wait(uitest.FrameTime)
		}, "After 0.4 s, Freeze"},
	} {
		change.do()
		if l.over() {
			t.Errorf("no replay began before %q", change.then)
		}
		p.Until("the outage's end", l.over)
		if l.shown != first || l.tally.Count != 1 || !p.Sees(change.then) {
			t.Errorf("want corner 1, counted once, and %q: %s", change.then, p.Text())
		}
	}
	p.Click("Pause")
	p.Wait(time.Duration(2*holdTicks) * game.TickDuration)
	if l.shown != first {
		t.Error("it went on while paused")
	}
	p.Click("Next corner")
	p.Awaits("Corner 2 of")
}

// pointerBelow returns the pixel so many units under a piece of text.
func pointerBelow(p *uitest.Player, text string, units float64) (at geom.Vec) {
	for _, m := range p.Form.Marks {
		if m.Text == text {
			at = m.Area.Middle().Add(geom.Vec{Y: units}).Scale(p.Form.Scale())
		}
	}
	return at
}

func TestLeavingTheLabEndsItsSimulation(t *testing.T) {
	p, l := openGhostLab(t)
	first := l.feed
	p.Click(l.tracks[0])
	second := l.feed
	p.Press(widget.Back)
	for _, feed := range []*feed{first, second} {
		// A feed that still ran would go on delivering, and start its next job.
		job := feed.job
		p.Until("the end of the simulation", job.Ended)
		p.Wait(3 * uitest.FrameTime)
		if feed.job != job || job.Pending() || first == second {
			t.Error("a feed outlived its track")
		}
	}
}

func TestTheLabClipsAndOverlapsNothing(t *testing.T) {
	p, l := openGhostLab(t)
	l.paused = true
	p.CheckLayout("lab, lead-in", "Connected")
	for predictor := range spg.Predictors() {
		l.sides[0].predictor, l.sides[1].predictor = predictor, max(predictor-1, 0)
		for _, l.outage = range []game.Tick{outageStep, outages.MaxOutage} {
			l.clock = float64(l.outage) / 2
			p.CheckLayout("lab, outage", "Connection lost")
			l.clock = float64(l.outage)
			p.CheckLayout("lab, hold", "from the driver")
			l.clock += float64(compareTicks + restoreTicks/2)
			words := "steered back"
			if l.shown.Stands(predictor, l.outage) {
				words = "Late inputs restore"
			}
			p.CheckLayout("lab, restoring", words)
		}
		if name, does := predictorWords(predictor); does == "" {
			t.Errorf("%s is not explained", name)
		}
	}
	l.feed.job.Cancel()
	l.feed.ready = false
	l.shown = nil
	p.CheckLayout("lab, loading", "Simulating")
	l.problem = errors.New("the simulated race ends too soon for an outage at corner 12; choose another track")
	p.CheckLayout("lab, failed", "track.")
}
