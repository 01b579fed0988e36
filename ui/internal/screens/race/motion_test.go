package race_test

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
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
	var last [3]shell.Scene
	for n := range hertz * seconds {
		v.draw(frame, device.State{})
		last[0], last[1], last[2] = last[1], last[2], *v.Scene
		last[2].Cars = slices.Clone(v.Scene.Cars)
		if n < 2 {
			continue
		}
		change := func(place func(*shell.Scene) geom.Vec) float64 {
			return place(&last[2]).Add(place(&last[0])).Along(place(&last[1]), -2).Len() / frame.Seconds()
		}
		onScreen := func(s *shell.Scene, car *game.Car) geom.Vec {
			x, y, _ := s.Camera.Project(car.Pos, s.World.HeightOf(car), s.Viewport(v.Size))
			return geom.Vec{X: x, Y: y}.Scale(1 / float64(v.Size.Y))
		}
		own := v.Game().Frame.Mine[0]
		touches := func(i int) bool { return last[2].Cars[i].Bump+last[2].Cars[i].Scrape > 0 }
		if touches(own) {
			continue
		}
		road := last[1].Cars[own].Car
		road.Along += 15
		road.Pos = v.Game().Frame.Race.Course.At(road.Along).Pos
		worst.roadOnScreen = max(worst.roadOnScreen, change(func(s *shell.Scene) geom.Vec { return onScreen(s, &road) }))
		for i := range last[2].Cars {
			if touches(i) {
				continue
			}
			if mps := change(func(s *shell.Scene) geom.Vec { return s.Cars[i].Pos }); i == own {
				worst.ownMPS = max(worst.ownMPS, mps)
			} else {
				worst.rivalMPS = max(worst.rivalMPS, mps)
			}
			if _, visible := v.Locate(&last[2].Cars[i].Car); visible {
				worst.carOnScreen = max(worst.carOnScreen, change(func(s *shell.Scene) geom.Vec { return onScreen(s, &s.Cars[i].Car) }))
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
		v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{
			link: linksim.Conditions{Delay: 75 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.02}, autopilot: true,
			adjust: func(s *race.Settings) { s.Bots = 3 },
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
		v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{link: linksim.Conditions{Delay: roundTrip / 2, Jitter: roundTrip / 20}})
		for _, hertz := range []time.Duration{60, 144} {
			frame, slowest := time.Second/hertz, time.Duration(0)
			wheel := func() float64 { return v.Scene.Cars[v.Game().Frame.Mine[0]].Wheel }
			for try := range 12 {
				// The key goes down just after a frame has read the keys, at a different point of the tick each time.
				v.pass(400*time.Millisecond + time.Duration(try)*1700*time.Microsecond)
				v.draw(frame, device.State{})
				if wheel() != 0 {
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

func liveHeapKB() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc >> 10)
}

func TestRaceAfterRaceLeavesNothingBehind(t *testing.T) {
	// The shaper keeps about 10 kB of new lap times from each race, because only a real window ages its cache.
	const warmUp, races, allowedKB = 3, 8, 40
	course, err := tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(250)}})
	if err != nil {
		t.Fatal(err)
	}
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{autopilot: true, adjust: func(s *race.Settings) { s.Course, s.Laps, s.Bots = course, 1, 3 }})
	var heapKB, goroutines int
	for race := range warmUp + races {
		if race == warmUp {
			heapKB, goroutines = liveHeapKB(), runtime.NumGoroutine()
		}
		for deadline := v.clock + 2*time.Minute; v.Game().Status.Races == race; v.draw(500*time.Millisecond, device.State{}) {
			if v.clock > deadline {
				t.Fatalf("race %d never ended: %s", race, v.Text())
			}
		}
		v.Game().SetReady(true)
	}
	if grown := (liveHeapKB() - heapKB) / races; grown > allowedKB {
		t.Errorf("each race leaves %d kB", grown)
	}
	if now := runtime.NumGoroutine(); now > goroutines {
		t.Errorf("%d goroutines have become %d", goroutines, now)
	}
	runtime.KeepAlive(v)
}
