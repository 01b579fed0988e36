package ui

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/server/spg"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/ghostlab"
	"ghostline/ui/internal/widget"
)

func openGhostLab(t *testing.T) (*player, *ghostLab) {
	t.Helper()
	p := newPlayer(t, Options{})
	l := newGhostLab(p.app).(*ghostLab)
	p.show(l)
	p.awaits("Corner 1 of")
	return p, l
}

func TestTheLabsSidesDifferOnlyOnceTheConnectionIsLost(t *testing.T) {
	p, l := openGhostLab(t)
	for ; !p.sees("Connection lost"); p.wait(frameTime) {
		if !reflect.DeepEqual(p.stage.cars, p.beside.cars) || p.stage.camera != p.beside.camera {
			t.Fatalf("the sides differ at %v", l.clock)
		}
	}
	p.awaits("Reconnected after 2.0 s")
	if p.stage.area.Overlaps(p.beside.area) {
		t.Errorf("the views overlap: %v and %v", p.stage.area, p.beside.area)
	}
	for _, s := range []*stage{p.stage, p.beside} {
		ghost := s.cars[len(s.cars)-1]
		if drawn := metres(ghost.Pos.Dist(s.cars[l.shown.Car].Pos)); !ghost.Ghost || !p.sees(drawn+" off") {
			t.Errorf("the cars are drawn %s apart, but the screen reads: %s", drawn, p.text())
		}
	}
	p.awaits("Corner 2 of")
	if !p.sees("MEAN OF 1 CORNER ") {
		t.Errorf("the first corner was not counted once: %s", p.text())
	}
}

func TestAChangeInTheLabReplaysTheSameCorner(t *testing.T) {
	p, l := openGhostLab(t)
	first := l.shown
	for _, change := range []struct {
		do   func()
		then string
	}{
		{func() { p.press(widget.Left) }, "After 1.9 s, Dead reckoning"},
		{func() { p.click("Left"); p.press(widget.Left) }, "After 1.9 s, Freeze"},
		{func() { p.click("Again") }, "After 1.9 s, Freeze"},
		{func() {
			p.click("Outage")
			at := p.pointerBelow("Outage", 44)
			p.frame(device.State{Input: widget.Input{Pointer: at, Click: true}})
			p.wait(frameTime)
		}, "After 0.4 s, Freeze"},
	} {
		if change.do(); l.over() {
			t.Errorf("no replay began before %q", change.then)
		}
		p.until("the outage's end", l.over)
		if l.shown != first || l.tally.Count != 1 || !p.sees(change.then) {
			t.Errorf("want corner 1, counted once, and %q: %s", change.then, p.text())
		}
	}
	p.click("Pause")
	if p.wait(time.Duration(2*labHold) * game.TickDuration); l.shown != first {
		t.Error("it went on while paused")
	}
	p.click("Next corner")
	p.awaits("Corner 2 of")
}

// pointerBelow returns the pixel so many units under a piece of text.
func (p *player) pointerBelow(text string, units float64) (at geom.Vec) {
	for _, m := range p.form.Marks {
		if m.Text == text {
			at = m.Area.Middle().Add(geom.Vec{Y: units}).Scale(p.form.Scale())
		}
	}
	return at
}

func TestLeavingTheLabEndsItsSimulation(t *testing.T) {
	p, l := openGhostLab(t)
	first := l.feed
	p.click(l.tracks[0])
	second := l.feed
	p.press(widget.Back)
	for _, feed := range []*labFeed{first, second} {
		// A feed that still ran would go on delivering.
		for range 3 {
			<-feed.out
		}
		if _, open := <-feed.out; open || first == second {
			t.Error("a feed outlived its track")
		}
	}
}

func TestTheLabClipsAndOverlapsNothing(t *testing.T) {
	p, l := openGhostLab(t)
	l.paused = true
	p.checkLayout("lab, lead-in", "Connected")
	for predictor := range spg.Predictors() {
		l.sides[0].predictor, l.sides[1].predictor = predictor, max(predictor-1, 0)
		for _, l.outage = range []game.Tick{outageStep, ghostlab.MaxOutage} {
			l.clock = float64(l.outage) / 2
			p.checkLayout("lab, outage", "Connection lost")
			l.clock = float64(l.outage)
			p.checkLayout("lab, hold", "from the driver")
		}
		if name, does := predictorWords(predictor); does == "" {
			t.Errorf("%s is not explained", name)
		}
	}
	l.feed.stop()
	for range l.feed.out {
		continue
	}
	l.shown = nil
	p.checkLayout("lab, loading", "Simulating")
	l.problem = errors.New("the simulated race ends too soon for an outage at corner 12; choose another track")
	p.checkLayout("lab, failed", "track.")
}
