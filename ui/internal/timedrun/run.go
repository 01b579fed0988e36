package timedrun

import (
	"ghostline/game"
	"ghostline/tracks/streets"
)

const (
	// ArriveM is how near to its destination a car must stop.
	ArriveM    = 7
	stoppedMPS = 1.0
	// queueTiles is how many tiles before a junction's own a standing car counts as waiting for its red light.
	queueTiles = 1
	// One crash is often several touches, so another of its kind is not charged for this long.
	graceTicks = 3 * game.TicksPerSecond / 2
)

// Offence is something that costs time.
type Offence uint8

// The offences.
const (
	hitWall Offence = iota
	hitCar
	RanRed
	rescued
	Offences
)

func (o Offence) String() string {
	return [Offences]string{"Hit a wall", "Collision", "Red light", "Rescue"}[o]
}

// Cost returns the time that is added for the offence.
func (o Offence) Cost() game.Tick {
	return game.TicksPerSecond * [Offences]game.Tick{hitWall: 1, hitCar: 3, RanRed: 5, rescued: 3}[o]
}

// Penalty is an offence, and the run's tick at which it was committed.
type Penalty struct {
	Offence Offence
	At      game.Tick
}

// lights reports whether a car that enters a tile with that heading faces a red light.
type lights func(Place) bool

// Run is one attempt at a trip.
type Run struct {
	*Trip
	Tick      game.Tick // as in a race, the countdown ends at game.StartTick
	Driven    game.Tick // on the clock, without penalties
	Penalties []Penalty
	Waiting   bool // at a red light, which stops the clock
	Arrived   bool
	Before    game.Tick // the trip's best time when this attempt began
	Route     []Place   // from the car to the destination

	place Place
	last  game.Car
}

// Begin starts the countdown, for a car that stands at the trip's start.
func (t *Trip) Begin(car *game.Car) *Run {
	r := &Run{Trip: t, Before: t.Best, place: placeOf(t.guide.plan, car, Place{}), last: *car}
	r.Route = t.guide.route(r.place, nil)
	return r
}

// Driving reports whether the countdown is over, and the car has yet to arrive.
func (r *Run) Driving() bool { return r.Tick >= game.StartTick && !r.Arrived }

// Count returns how often an offence has been charged.
func (r *Run) Count(o Offence) (n int) {
	for _, p := range r.Penalties {
		if p.Offence == o {
			n++
		}
	}
	return n
}

// Time returns the clock with the penalties.
func (r *Run) Time() game.Tick {
	time := r.Driven
	for _, p := range r.Penalties {
		time += p.Offence.Cost()
	}
	return time
}

// Advice returns what the driver is to do next.
func (r *Run) Advice() Advice { return advise(r.Route, r.last.Pos) }

// LeftM returns how far it is to the destination, along the route.
func (r *Run) LeftM() float64 { return aheadM(r.Route, r.last.Pos) }

// There reports whether the car has only to stop.
func (r *Run) There() bool { return r.last.Pos.Dist(r.To.Pos) <= ArriveM }

// Observe takes the car after each tick.
func (r *Run) Observe(car *game.Car, red lights) {
	driving, before, was := r.Driving(), r.last, r.place
	r.Tick, r.last = r.Tick+1, *car
	if !driving {
		return
	}
	if r.place = placeOf(r.guide.plan, car, was); r.place != was {
		r.Route = r.guide.route(r.place, r.Route)
	}
	stopped := car.Vel.Len() < stoppedMPS
	if r.Waiting = stopped && r.queuesAt(red); !r.Waiting {
		r.Driven++
	}
	r.judge(&before, car, red)
	if r.Arrived = stopped && r.There(); r.Arrived && (r.Best == 0 || r.Time() < r.Best) {
		r.Best = max(r.Time(), 1)
	}
}

func (r *Run) judge(before, car *game.Car, red lights) {
	if car.RescuedSince(before) {
		r.charge(rescued)
		return
	}
	if car.WallHits > before.WallHits {
		r.charge(hitWall)
	}
	// A driver who stands still is not to blame for being hit.
	if car.CarHits > before.CarHits && before.Vel.Len() >= stoppedMPS {
		r.charge(hitCar)
	}
	from, outside := Arm(r.guide.plan, before.Pos)
	if _, still := Arm(r.guide.plan, car.Pos); outside && !still && red(Place{streets.CellAt(car.Pos), from.Opposite()}) {
		r.charge(RanRed)
	}
}

func (r *Run) charge(o Offence) {
	for _, p := range r.Penalties {
		if p.Offence == o && r.Tick-p.At < graceTicks {
			return
		}
	}
	r.Penalties = append(r.Penalties, Penalty{o, r.Tick})
}

// queuesAt reports whether a red light is close ahead.
func (r *Run) queuesAt(red lights) bool {
	at := r.place
	for range queueTiles + 1 {
		if at.Cell.Middle().Sub(r.last.Pos).Dot(at.Heading.Dir()) >= streets.WallM && red(at) {
			return true
		}
		if !r.guide.plan.At(at.Cell).Linked(at.Heading) {
			break
		}
		at.Cell = at.Cell.Next(at.Heading)
	}
	return false
}
