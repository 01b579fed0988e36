package timedrun

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/laptime"
)

func green(Place) bool { return false }

// tourOf returns a tour, and a car that stands in a street of its city.
func tourOf(t *testing.T, seed uint64, size int, grip float64) (*Tour, *game.Car) {
	t.Helper()
	plan, err := streets.Generate(seed, size)
	if err != nil {
		t.Fatal(err)
	}
	tour, err := NewTour(plan, grip)
	if err != nil {
		t.Fatal(err)
	}
	at := tour.addresses[0]
	return tour, &game.Car{Pos: at.Pos, Heading: at.Cell.Middle().Sub(at.Pos).Right().Angle()}
}

// started returns a run whose countdown is over.
func started(e *Trip) (*Run, *game.Car) {
	car := e.Start
	r := e.Begin(&car)
	for !r.Driving() {
		r.Observe(&car, green)
	}
	return r, &car
}

// glide moves a car straight to a point, and leaves it moving.
func glide(r *Run, car *game.Car, to geom.Vec, mps float64, red lights) {
	car.Heading = to.Sub(car.Pos).Angle()
	car.Vel = car.Nose().Scale(mps)
	for car.Pos.Dist(to) > mps*game.TickSeconds {
		car.Pos = car.Pos.Along(car.Vel, game.TickSeconds)
		r.Observe(car, red)
	}
	car.Pos = to
}

// obey drives by the advice alone.
func obey(t *testing.T, r *Run, car *game.Car, mps float64, red lights) (drivenM float64) {
	t.Helper()
	heading := nearestSide(car.Nose())
	for range 200 {
		advice, from := r.Advice(), car.Pos
		to := streets.CellAt(car.Pos.Along(heading.Dir(), advice.InM*0.999)).Middle()
		if advice.Turn == Round {
			to = streets.CellAt(car.Pos).Middle()
		}
		glide(r, car, to, mps, red)
		if heading = (heading + streets.Side(advice.Turn)) % 4; advice.Turn == Ahead {
			return drivenM + from.Dist(to)
		}
		if !r.guide.plan.At(streets.CellAt(to)).Linked(heading) {
			t.Fatalf("the advice %+v leads into a wall", advice)
		}
		glide(r, car, to.Along(heading.Dir(), streets.TileM/2+1), mps, red)
		drivenM += from.Dist(to) + to.Dist(car.Pos)
	}
	t.Fatal("the advice never ends")
	return 0
}

func stop(r *Run, car *game.Car) {
	car.Vel = geom.Vec{}
	r.Observe(car, green)
}

func TestTheAdviceLeadsToTheDoorInTheStatedLength(t *testing.T) {
	for seed := range uint64(12) {
		tour, car := tourOf(t, seed, []int{streets.MinSize, streets.DefaultSize, 60}[seed%3], 1)
		for range 4 {
			var r *Run
			r, car = started(tour.Next(car))
			if drivenM := obey(t, r, car, 30, green); drivenM < r.LengthM-5 || drivenM > r.LengthM+5 {
				t.Errorf("seed %d: drove %.0f m on a route of %.0f", seed, drivenM, r.LengthM)
			}
			if r.Arrived || !r.There() {
				t.Fatalf("seed %d: a car that passes the door: arrived %v, there %v", seed, r.Arrived, r.There())
			}
			if stop(r, car); !r.Arrived || len(r.Penalties) > 0 {
				t.Fatalf("seed %d: a car that stops: arrived %v, with %v", seed, r.Arrived, r.Penalties)
			}
		}
	}
}

func TestATurnIsNoLongerAdvisedOnceItIsTakenOrMissed(t *testing.T) {
	tour, car := tourOf(t, 2, streets.DefaultSize, 1)
	e := tour.Next(car)
	r, _ := started(e)
	turn := r.Advice()
	square := turn.Onto.Cell.Next(turn.Onto.Heading.Opposite())
	for _, side := range streets.Sides() {
		if r, car = started(e); !tour.plan.At(square).Linked(side) {
			continue
		}
		glide(r, car, square.Middle(), 20, green)
		if glide(r, car, square.Middle().Along(side.Dir(), streets.WallM+2), 20, green); r.Advice().Onto == turn.Onto {
			t.Errorf("a car that has left by side %d is still told %+v", side, r.Advice())
		}
	}
}

func TestAWrongWayGetsANewRoute(t *testing.T) {
	tour, car := tourOf(t, 1, streets.DefaultSize, 1)
	r, car := started(tour.Next(car))
	car.Pos = tour.addresses[len(tour.addresses)/2].Pos
	car.Heading = streets.CellAt(car.Pos).Middle().Sub(car.Pos).Right().Angle()
	r.Observe(car, green)
	obey(t, r, car, 30, green)
	if stop(r, car); !r.Arrived {
		t.Errorf("the car ends at %v, not at %v", car.Pos, r.To.Pos)
	}
}

func TestEachRedLightThatIsRunCostsOnce(t *testing.T) {
	tour, car := tourOf(t, 2, streets.DefaultSize, 1)
	r, car := started(tour.Next(car))
	lit := slices.DeleteFunc(slices.Clone(r.Route), func(p Place) bool { return !tour.plan.At(p.Cell).Junction() })
	obey(t, r, car, 15, func(p Place) bool { return slices.Contains(lit, p) })
	if len(lit) == 0 || r.Count(RanRed) != len(lit) || r.Time() != r.Driven+game.Tick(len(lit))*RanRed.Cost() {
		t.Errorf("%d red lights gave %v", len(lit), r.Penalties)
	}

	r, car = started(r.Trip)
	if obey(t, r, car, 15, func(p Place) bool { return !slices.Contains(lit, p) && tour.plan.At(p.Cell).Junction() }); len(r.Penalties) > 0 {
		t.Errorf("the other streets' red lights gave %v", r.Penalties)
	}
}

func TestTheClockStandsOnlyInTheCountdownAtARedLightAndAfterArriving(t *testing.T) {
	tour, car := tourOf(t, 2, streets.DefaultSize, 1)
	r, car := started(tour.Next(car))
	ahead := Place{r.place.Cell.Next(r.place.Heading), r.place.Heading}
	red := func(p Place) bool { return p == ahead }
	if r.Observe(car, red); r.Driven != 0 || !r.Waiting {
		t.Errorf("the clock reads %d at a red light", r.Driven)
	}
	r.Observe(car, green)
	car.Vel = car.Nose().Scale(5)
	if r.Observe(car, red); r.Driven != 2 {
		t.Errorf("a tick at green and one on the move count as %d", r.Driven)
	}
	obey(t, r, car, 30, green)
	stop(r, car)
	if stop(r, car); r.Time() != r.Best {
		t.Errorf("the clock ran on from %d to %d", r.Best, r.Time())
	}
}

func TestACrashIsChargedOnceAndNotToACarThatStands(t *testing.T) {
	tour, car := tourOf(t, 3, streets.DefaultSize, 1)
	r, car := started(tour.Next(car))
	car.CarHits, car.Vel.X = 1, 5
	if r.Observe(car, green); len(r.Penalties) > 0 {
		t.Errorf("being hit while standing gave %v", r.Penalties)
	}
	for range graceTicks + 1 {
		car.CarHits++
		r.Observe(car, green)
	}
	car.WallHits++
	r.Observe(car, green)
	car.Shield = 2 * game.TicksPerSecond
	r.Observe(car, green)
	if got := [...]int{r.Count(hitCar), r.Count(hitWall), r.Count(rescued)}; got != [...]int{2, 1, 1} {
		t.Errorf("collisions, walls and rescues: %v", got)
	}
}

func TestATourKeepsEachTripsBestAndLosesItsStreakOverPar(t *testing.T) {
	tour, car := tourOf(t, 4, streets.DefaultSize, 1)
	drive := func(e *Trip, mps float64) {
		var r *Run
		r, car = started(e)
		obey(t, r, car, mps, green)
		stop(r, car)
	}
	expect := func(when string, gold, streak int) {
		t.Helper()
		if s := tour.Score(); s.Medals != [laptime.Medals]int{laptime.Gold: gold} || s.Streak != streak {
			t.Errorf("%s: %+v", when, s)
		}
	}
	drive(tour.Next(car), 30)
	second := tour.Next(car)
	expect("on the way", 1, 1)
	drive(second, 6)
	expect("over par", 1, 0)
	drive(second, 30)
	drive(second, 6)
	expect("after a better try and a worse one", 2, 2)
	tour.Next(car)
	tour.Next(car)
	expect("after skipping one", 2, 0)
}

func TestRainLengthensParOnTheSameTrip(t *testing.T) {
	dry, car := tourOf(t, 5, streets.DefaultSize, 1)
	wet, _ := tourOf(t, 5, streets.DefaultSize, 0.6)
	if d, w := dry.Next(car), wet.Next(car); d.To != w.To || w.Par <= d.Par {
		t.Errorf("dry: %s in %d; wet: %s in %d", d.To.Name, d.Par, w.To.Name, w.Par)
	}
}
