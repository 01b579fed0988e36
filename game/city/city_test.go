package city

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/tracks/streets"
)

func fullCity(t *testing.T, seed uint64, size int, rain float64) *City {
	t.Helper()
	empty := newCity(t, Config{Seed: seed, Size: size})
	return newCity(t, Config{Seed: seed, Size: size, Cars: Capacity(empty.Plan()), Rain: rain})
}

func TestAFullCityFlowsWithNoCollisionInAnyWeather(t *testing.T) {
	for seed, rain := range []float64{0, 0.5, 1} {
		c := fullCity(t, uint64(seed), streets.MinSize+2*seed, rain)
		c.requireFlow(t, 150)
		if s := c.Stats(); s.Gridlock || s.LongestWaitS > 60 || s.OffLaneM > 0.6 || s.Recoveries > 0 || s.Trips < s.Cars/2 {
			t.Errorf("%+v", s)
		}
	}
}

func TestTrafficThatIgnoredTheRainWouldCrashAndLeaveItsLane(t *testing.T) {
	careful, careless := fullCity(t, 1, 13, 1), fullCity(t, 1, 13, 1)
	careless.style = styleFor(1)
	careful.idle(120)
	careless.idle(120)
	safe, harmed := careful.Stats(), careless.Stats()
	t.Logf("allowing for it: %+v\nignoring it: %+v", safe, harmed)
	if safe.Collisions+safe.Recoveries > 0 || harmed.Collisions == 0 || harmed.Recoveries == 0 {
		t.Error("allowing for the rain made no difference")
	}
}

func TestCarsObeyTheLightsAndNeverStopInAJunction(t *testing.T) {
	c := fullCity(t, 4, 13, 0)
	var before, lights []Light
	inside, together := make([]bool, len(c.drivers)), false
	c.idle(120, func() {
		before, lights = lights, c.Lights(before)
		for i, was := range before {
			if now := lights[i].Signal; now != was.Signal && now != (was.Signal+2)%3 {
				t.Fatalf("%+v changed to %v", was, now)
			}
		}
		for i := range c.drivers {
			car := c.drivers[i].car
			cell := streets.CellAt(car.Pos)
			entered := !inside[i]
			if inside[i] = c.Plan().At(cell).Junction() && around(cell.Middle(), boxM).holds(car.Pos); !inside[i] {
				continue
			}
			red := func(l Light) bool { return l.Signal == Red && l.Pos.Dist(car.Pos) < 2 }
			if entered && slices.ContainsFunc(lights, red) || car.Speed() < stillMPS {
				t.Fatalf("tick %d: car %d ran a red light, or stands inside: %+v", c.state.Tick, i, car)
			}
			together = together || slices.ContainsFunc(c.grid.within(nil, around(cell.Middle(), 4), car), func(b *body) bool {
				return b.nose.Dot(car.Nose()) < -0.9 && within(b.car.Pos, car.Pos, 6)
			})
		}
	})
	if !together {
		t.Error("no two cars ever passed each other in a junction")
	}
}

func TestNobodyIsAdmittedWhileEveryExitIsFull(t *testing.T) {
	c := newCity(t, Config{Seed: 1, Size: streets.MinSize, Cars: 1})
	d := &c.drivers[0]
	l := d.lane
	for _, turn := range l.turns {
		turn.to.expected += 100
	}
	if c.idle(100); d.lane != l || d.toLineM() > 1 {
		t.Fatal("the car is not at its line")
	}
	queues := c.Queues(nil)
	if s := c.Stats(); len(queues) != 1 || queues[0].Cars != 1 || queues[0].WaitS != s.LongestWaitS || s.LongestWaitS < 70 {
		t.Errorf("queues %+v; %+v", queues, s)
	}
	if c.idle(30); !c.Stats().Gridlock {
		t.Error("standing for two minutes was not gridlock")
	}
	exit := l.turns[len(l.turns)-1].to
	exit.expected = 0
	if c.idle(6); d.lane != exit {
		t.Error("the car did not take the one exit with room")
	}
}

func TestCarsTurnRoundAtDeadEndsAndPassEachOtherInBends(t *testing.T) {
	c := newCity(t, Config{Seed: 1, Cars: 100})
	var rays []Ray
	turned, met := 0, 0
	c.idle(60, func() {
		if c.state.Tick%10 != 0 {
			return
		}
		rays = c.Rays(rays)
		for i := range c.drivers {
			d := &c.drivers[i]
			switch c.Plan().At(streets.CellAt(d.car.Pos)).Shape() {
			case streets.DeadEnd:
				turned++
			case streets.Corner:
				c.look(&c.view, d, d.car.Speed())
				for _, b := range c.grid.within(nil, around(d.car.Pos, 15), d.car) {
					if !slices.ContainsFunc(d.lane.cars, func(o *driver) bool { return o.car == b.car }) {
						if met++; c.view.hit == b {
							t.Fatalf("car %d brakes for an oncoming one at %v", i, d.car.Pos)
						}
					}
				}
			}
		}
	})
	if s := c.Stats(); turned == 0 || met == 0 || len(rays) < 50 || s.WallHits+s.Recoveries > 0 {
		t.Errorf("%d turned, %d met, %d rays; %+v", turned, met, len(rays), s)
	}
}

func TestASeedGivesOneRunWhetherOrNotItIsWatched(t *testing.T) {
	a, b, other := busyCity(t, 1, 0), busyCity(t, 1, 0), busyCity(t, 2, 0)
	a.idle(20)
	b.idle(20, func() { b.Rays(nil); b.Queues(nil); b.Stats() })
	other.idle(20)
	if !a.State().Equal(b.State()) || a.Stats() != b.Stats() || a.State().Equal(other.State()) {
		t.Errorf("states %s and %s; another seed's is %s", a.State().Hash(), b.State().Hash(), other.State().Hash())
	}
}

func TestStepsAndViewsAllocateNothing(t *testing.T) {
	c := fullCity(t, 1, 12, 0)
	c.idle(30)
	lights, queues, rays := c.Lights(nil), make([]Queue, 100), make([]Ray, 1000)
	if n := testing.AllocsPerRun(10, func() {
		c.idle(1)
		lights, queues, rays = c.Lights(lights), c.Queues(queues), c.Rays(rays)
	}); n > 0 {
		t.Errorf("%v allocations a second", n)
	}
}

func TestACityGrowsToSuitItsCarsUnlessItsSizeIsGiven(t *testing.T) {
	if c := newCity(t, Config{Seed: 1, Cars: 1000, Player: true}); len(c.State().Cars) != 1001 || Capacity(c.Plan()) < 1000 {
		t.Errorf("%d cars in a city of size %d", len(c.State().Cars), c.Plan().Size)
	}
	most := len(fullCity(t, 1, 12, 0).drivers)
	for config, want := range map[Config]string{
		{Seed: 1, Size: 12, Cars: most + 1}: fmt.Sprintf("holds %d cars", most),
		{Cars: MaxCars + 1}:                 "from 0 to 5000",
		{Cars: -1}:                          "from 0 to 5000",
		{Size: -1}:                          "size is -1",
		{Seed: 1, Size: 3, Cars: 5}:         "the least holds 22",
		{Rain: 1.1}:                         "rain is 1.1",
		{Rain: math.NaN()}:                  "rain is NaN",
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	for _, cars := range []int{100, 300, 1000, 3000} {
		b.Run(fmt.Sprint(cars, "cars"), func(b *testing.B) {
			c := newCity(b, Config{Seed: 1, Cars: cars})
			c.idle(20)
			b.ReportAllocs()
			for b.Loop() {
				c.Step(game.Input{})
			}
			tick := b.Elapsed().Seconds() / float64(b.N)
			b.ReportMetric(1e9*tick/float64(cars), "ns/car")
			b.ReportMetric(game.TickSeconds/tick, "x-real-time")
		})
	}
}
