package ui

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

func (p *player) digit(n int) {
	p.frame(device.State{Input: widget.Input{Digit: n}})
	p.wait(frameTime)
}

func TestASpectatorSetsTheCitysSpeed(t *testing.T) {
	p, w := inCity[*cityWatch](t, WatchTraffic, 10)
	expect := func(times game.Tick) {
		t.Helper()
		from := w.State().Tick
		if p.wait(10 * game.TickDuration); w.State().Tick-from != 10*times {
			t.Errorf("%d ticks in the time of 10, at ×%d", w.State().Tick-from, times)
		}
	}
	expect(1)
	p.digit(4)
	expect(4)
	p.press(widget.Accept)
	expect(0)
	p.click("×1")
	expect(1)
}

func TestEachLayerOfTheSpectatorsViewHasItsKey(t *testing.T) {
	p, w := inCity[*cityWatch](t, WatchTraffic, 40)
	for w.fast = true; len(w.queues) == 0 || !slices.ContainsFunc(w.rays, func(r city.Ray) bool { return r.Hit }); {
		if p.wait(frameTime); w.State().Tick > game.Ticks(60) {
			t.Fatal("nobody ever queues")
		}
	}
	w.paused, w.following, w.target, w.rangeM = true, false, w.queues[0].Head, render.MaxRangeM
	p.checkLayout("spectator", "LONGEST WAIT")
	shown := func() (layers [layers]bool) {
		drawn := func(ink paint.Colour) bool {
			return slices.ContainsFunc(p.stage.overlay.Lines, func(l render.Line) bool { l.Colour.A = 0xff; return l.Colour == nrgba(ink) })
		}
		return [...]bool{drawn(clearInk) || drawn(hitInk), drawn(queueInk), drawn(goInk) || len(p.stage.overlay.Lights) > 0}
	}
	for l := range layers {
		want := [...]bool{true, true, true}
		want[l] = false
		if p.digit(int(l) + 1); shown() != want {
			t.Errorf("key %d leaves %v", l+1, shown())
		}
		p.click([...]string{"Rays", "Queues", "Lights"}[l])
	}
	p.frame(device.State{Input: widget.Input{Pad: true}})
	if checkMarks(p, "spectator, on a gamepad"); !p.sees("Chase") {
		t.Errorf("a hint is missing: %s", p.text())
	}
}

func TestADragKeepsTheGroundUnderThePointerAndAClickFollowsACar(t *testing.T) {
	p, w := inCity[*cityWatch](t, WatchTraffic, 10)
	p.press(widget.Accept)
	car := w.followed
	pixel := func() geom.Vec {
		at, _ := w.onSheet(p.app, w.State().Cars[car].Pos)
		return at.Scale(p.form.Scale())
	}
	mouse := func(at geom.Vec, click, down bool) {
		p.frame(device.State{Input: widget.Input{Pointer: at, Click: click}, ButtonDown: down})
	}
	to := pixel().Add(geom.Vec{X: 150, Y: -120})
	mouse(pixel(), true, true)
	mouse(to, false, true)
	if mouse(to, false, false); w.following || pixel().Dist(to) > 1 {
		t.Errorf("the car was dragged to %v, and is drawn at %v", to, pixel())
	}
	mouse(to, true, true)
	if mouse(to, false, false); !w.following || w.followed != car {
		t.Errorf("a click on car %d follows car %d: %v", car, w.followed, w.following)
	}
}

func TestASpectatorsKeysPanAndZoomWithinTheCity(t *testing.T) {
	p, w := inCity[*cityWatch](t, WatchTraffic, 3)
	p.hold(device.State{Driving: device.SteerLeft, Input: widget.Input{Held: widget.Up, Typed: []rune{'-'}}}, 3*time.Second)
	if w.target != (geom.Vec{}) || w.rangeM != render.MaxRangeM {
		t.Errorf("the view stops %v m from %v", w.rangeM, w.target)
	}
	p.press(widget.Next)
	nearest := w.followed
	if p.press(widget.Previous, widget.Next, widget.Next); !w.following || w.followed != (nearest+1)%3 {
		t.Errorf("after car %d comes car %d", nearest, w.followed)
	}
}
