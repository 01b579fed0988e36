package ui

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/net/link"
	"ghostline/server"
	"ghostline/ui/internal/device"
)

// roughness is the largest change in velocity from one frame to the next.
type roughness struct {
	ownMPS, rivalMPS float64
	// On the screen, in window heights a second: of any car, and of the road, which only the camera moves.
	carOnScreen, roadOnScreen float64
}

// measure watches a race for some seconds. A car that touches something truly changes speed at once, and is left out.
func (v *virtual) measure(hertz, seconds int) (worst roughness) {
	frame := time.Second / time.Duration(hertz)
	var last [3]stage
	for n := range hertz * seconds {
		v.draw(frame, device.State{})
		last[0], last[1], last[2] = last[1], last[2], *v.stage
		if last[2].cars = slices.Clone(v.stage.cars); n < 2 {
			continue
		}
		change := func(place func(*stage) geom.Vec) float64 {
			return place(&last[2]).Add(place(&last[0])).Along(place(&last[1]), -2).Len() / frame.Seconds()
		}
		onScreen := func(s *stage, car *game.Car) geom.Vec {
			x, y, _ := s.camera.Project(car.Pos, s.world.HeightOf(car), s.viewport(v.size))
			return geom.Vec{X: x, Y: y}.Scale(1 / float64(v.size.Y))
		}
		own := v.party.frame.Mine[0]
		touches := func(i int) bool { return last[2].cars[i].Bump+last[2].cars[i].Scrape > 0 }
		if touches(own) {
			continue
		}
		road := last[1].cars[own].Car
		road.Along += 15
		road.Pos = v.party.frame.Race.Course.At(road.Along).Pos
		worst.roadOnScreen = max(worst.roadOnScreen, change(func(s *stage) geom.Vec { return onScreen(s, &road) }))
		for i := range last[2].cars {
			if touches(i) {
				continue
			}
			if mps := change(func(s *stage) geom.Vec { return s.cars[i].Pos }); i == own {
				worst.ownMPS = max(worst.ownMPS, mps)
			} else {
				worst.rivalMPS = max(worst.rivalMPS, mps)
			}
			if _, visible := v.locate(&last[2].cars[i].Car); visible {
				worst.carOnScreen = max(worst.carOnScreen, change(func(s *stage) geom.Vec { return onScreen(s, &s.cars[i].Car) }))
			}
		}
	}
	return worst
}

// holdEachTick takes the interpolation out: every frame of a tick shows what its first did.
func holdEachTick() func(*client.Frame) {
	var tick float64
	var cars []game.Car
	return func(f *client.Frame) {
		if math.Floor(f.Tick) != tick {
			tick, cars = math.Floor(f.Tick), slices.Clone(f.Cars)
		}
		copy(f.Cars, cars)
	}
}

func TestCarsAndCameraMoveSmoothlyAt60And144Hertz(t *testing.T) {
	// The tyres alone change a car's velocity by about 0.35 m/s in a tick. A rival's drawn path must also bend back
	// from each wrong guess at its driver.
	limit := roughness{ownMPS: 0.6, rivalMPS: 2.5, carOnScreen: 0.15, roadOnScreen: 0.05}
	within := func(r roughness) [4]bool {
		return [4]bool{r.ownMPS < limit.ownMPS, r.rivalMPS < limit.rivalMPS, r.carOnScreen < limit.carOnScreen, r.roadOnScreen < limit.roadOnScreen}
	}
	for _, hertz := range []int{60, 144} {
		v := newPlayer(t, Options{}).race(virtualRace{
			link: link.Conditions{Delay: 75 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.02}, autopilot: true,
			adjust: func(s *server.Settings) { s.Bots = 3 },
		})
		got := v.measure(hertz, 15)
		t.Logf("%d Hz: %+.3f", hertz, got)
		if within(got) != [4]bool{true, true, true, true} || got.carOnScreen == 0 {
			t.Errorf("at %d Hz velocities change by %+.3f, and the limits are %+v", hertz, got, limit)
		}
		v.spoil = holdEachTick()
		got = v.measure(hertz, 1)
		t.Logf("%d Hz, not interpolated: %+.3f", hertz, got)
		if passed := within(got); passed[0] || passed[1] || passed[3] {
			t.Errorf("at %d Hz even a race without interpolation passes, with %+.3f", hertz, got)
		}
	}
}

func TestAKeyShowsWithinOneTickAndTwoFramesAtAnyPing(t *testing.T) {
	for _, roundTrip := range []time.Duration{0, 50, 150, 400, 1000} {
		roundTrip *= time.Millisecond
		v := newPlayer(t, Options{}).race(virtualRace{link: link.Conditions{Delay: roundTrip / 2, Jitter: roundTrip / 20}})
		for _, hertz := range []time.Duration{60, 144} {
			frame, slowest := time.Second/hertz, time.Duration(0)
			wheel := func() float64 { return v.stage.cars[v.party.frame.Mine[0]].Wheel }
			for try := range 12 {
				// The key goes down just after a frame has read the keys, at a different point of the tick each time.
				v.pass(400*time.Millisecond + time.Duration(try)*1700*time.Microsecond)
				if v.draw(frame, device.State{}); wheel() != 0 {
					t.Fatalf("at %v the wheel is at %v with no key down", roundTrip, wheel())
				}
				pressed := v.clock
				for wheel() == 0 && v.clock < pressed+time.Second {
					v.draw(frame, device.State{Driving: device.SteerLeft})
				}
				slowest = max(slowest, v.clock-pressed)
				v.draw(frame, device.State{})
			}
			t.Logf("%v round trip, %d Hz: %v", roundTrip, hertz, slowest)
			if limit := game.TickDuration + 2*frame; slowest > limit {
				t.Errorf("at %v round trip and %d Hz, a key took %v to show, not %v", roundTrip, hertz, slowest, limit)
			}
		}
	}
}

// The tests above hold for a window only if a live session also gives the very moment at which it is asked.
func TestALiveSessionGivesEachFrameItsOwnMoment(t *testing.T) {
	p := newPlayer(t, Options{Start: Play})
	p.until("the clock to start", func() bool { return p.party != nil && p.party.frame.Tick > 10 })
	var before, after client.Frame
	const tries = 40
	moved := 0
	for range tries {
		p.party.Frame(&before)
		for asked := time.Now(); time.Since(asked) < 50*time.Microsecond; { // far less than the session's pump
			runtime.Gosched()
		}
		if p.party.Frame(&after); after.Tick > before.Tick {
			moved++
		}
	}
	if moved < tries*3/4 {
		t.Errorf("only %d of %d frames were later than the one before", moved, tries)
	}
}
