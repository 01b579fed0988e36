package city

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func digit(p *uitest.Player, n int) {
	p.Frame(device.State{Input: widget.Input{Digit: n}})
	p.Wait(uitest.FrameTime)
}

func TestASpectatorSetsTheCitysSpeed(t *testing.T) {
	p, w := inCity[*watch](t, WatchTraffic, 10)
	expect := func(times game.Tick) {
		t.Helper()
		from := w.State().Tick
		p.Wait(10 * game.TickDuration)
		if w.State().Tick-from != 10*times {
			t.Errorf("%d ticks in the time of 10, at ×%d", w.State().Tick-from, times)
		}
	}
	expect(1)
	digit(p, 4)
	expect(4)
	p.Press(widget.Accept)
	expect(0)
	p.Click("×1")
	expect(1)
}

func TestEachLayerOfTheSpectatorsViewHasItsKey(t *testing.T) {
	p, w := inCity[*watch](t, WatchTraffic, 40)
	for w.fast = true; len(w.queues) == 0 || !slices.ContainsFunc(w.rays, func(r city.Ray) bool { return r.Hit }); {
		p.Wait(uitest.FrameTime)
		if w.State().Tick > game.Ticks(60) {
			t.Fatal("nobody ever queues")
		}
	}
	w.paused, w.following, w.target, w.rangeM = true, false, w.queues[0].Head, scene.MaxRangeM
	p.CheckLayout("spectator", "LONGEST WAIT")
	shown := func() (layers [layers]bool) {
		drawn := func(ink paint.Colour) bool {
			return slices.ContainsFunc(p.Scene.Overlay.Stripes, func(l scene.Stripe) bool { l.Colour.A = 0xff; return l.Colour == nrgba(ink) })
		}
		return [...]bool{drawn(clearInk) || drawn(hitInk), drawn(queueInk), drawn(goInk) || len(p.Scene.Overlay.Lights) > 0}
	}
	for l := range layers {
		want := [...]bool{true, true, true}
		want[l] = false
		digit(p, int(l)+1)
		if shown() != want {
			t.Errorf("key %d leaves %v", l+1, shown())
		}
		p.Click([...]string{"Rays", "Queues", "Lights"}[l])
	}
	p.Frame(device.State{Input: widget.Input{Pad: true}})
	p.CheckMarks("spectator, on a gamepad")
	if !p.Sees("Chase") {
		t.Errorf("a hint is missing: %s", p.Text())
	}
}

func TestADragKeepsTheGroundUnderThePointerAndAClickFollowsACar(t *testing.T) {
	p, w := inCity[*watch](t, WatchTraffic, 10)
	p.Press(widget.Accept)
	car := w.followed
	pixel := func() geom.Vec {
		at, _ := w.onSheet(&p.Window, w.State().Cars[car].Pos)
		return at.Scale(p.Form.Scale())
	}
	mouse := func(at geom.Vec, click, down bool) {
		p.Frame(device.State{Input: widget.Input{Pointer: at, Click: click, ButtonDown: down}})
	}
	to := pixel().Add(geom.Vec{X: 150, Y: -120})
	mouse(pixel(), true, true)
	mouse(to, false, true)
	mouse(to, false, false)
	if w.following || pixel().Dist(to) > 1 {
		t.Errorf("the car was dragged to %v, and is drawn at %v", to, pixel())
	}
	mouse(to, true, true)
	mouse(to, false, false)
	if !w.following || w.followed != car {
		t.Errorf("a click on car %d follows car %d: %v", car, w.followed, w.following)
	}
}

func TestASpectatorsKeysPanAndZoomWithinTheCity(t *testing.T) {
	p, w := inCity[*watch](t, WatchTraffic, 3)
	p.Hold(device.State{Driving: device.SteerLeft, Input: widget.Input{Held: widget.Up, Typed: []rune{'-'}}}, 3*time.Second)
	if w.target != (geom.Vec{}) || w.rangeM != scene.MaxRangeM {
		t.Errorf("the view stops %v m from %v", w.rangeM, w.target)
	}
	p.Press(widget.Next)
	nearest := w.followed
	p.Press(widget.Previous, widget.Next, widget.Next)
	if !w.following || w.followed != (nearest+1)%3 {
		t.Errorf("after car %d comes car %d", nearest, w.followed)
	}
}
