package game

import (
	"cmp"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// The rules of a race.
const (
	MaxCars     = 64
	MaxLaps     = 99
	DefaultLaps = 3

	// StartTick is the tick of the green light. It leaves a second for clocks to settle, then a count of three.
	StartTick Tick = 4 * TicksPerSecond
	// graceTicks is how long a race goes on after its winner has finished.
	graceTicks Tick = 45 * TicksPerSecond
	// A field of more than usualCars is strung out further, and gets this much longer for each extra car.
	usualCars, extraGraceTicks = 16, TicksPerSecond

	gateEveryM = 10

	msPerTick = 1000 / TicksPerSecond
)

// Race is what stays the same throughout a race. It may be shared between goroutines.
type Race struct {
	Course *tracks.Course
	Laps   int
	Options
	// Class is that of every car. It is Classic unless it is set before the first step, and Options.Car only names it.
	Class   *Class
	Referee Referee // nil in a plain race

	ground      road
	gatesPerLap int32
	gateEveryM  float64
}

// NewRace returns a race of so many laps. An open road is driven once.
func NewRace(course *tracks.Course, laps int) *Race {
	if !course.Track.Closed {
		laps = 1
	}
	lapM := course.FinishM - course.StartM
	gates := math.Round(lapM / gateEveryM)
	return &Race{Course: course, Laps: laps, Class: Classic, ground: road{course}, gatesPerLap: int32(gates), gateEveryM: lapM / gates}
}

// Place stands a car on the road, facing along it. The gates that it has passed stay as they are.
func (r *Race) Place(c *Car, along, offset float64) {
	p := r.Course.At(along)
	c.Pos, c.Heading, c.Along = p.Beside(offset), geom.WrapAngle(p.Heading), r.Course.Wrap(along)
	c.Vel, c.Spin, c.Wheel, c.Slipstream = geom.Vec{}, 0, 0, 0
	c.quantise()
}

// Spot returns the ground under a car.
func (r *Race) Spot(c *Car) Spot { return r.ground.Spot(c.Pos, c.Along) }

// Bearing is where a car is relative to the road.
type Bearing struct {
	Road         tracks.Point
	Offset       float64 // metres from the centre line
	HeadingError float64 // radians from the road's direction to the nose, -π..π
}

// Bearing returns where a car is relative to the road.
func (r *Race) Bearing(c *Car) (b Bearing) {
	b.Road = r.Course.At(c.Along)
	b.Offset = b.Road.Dir.Cross(c.Pos.Sub(b.Road.Pos))
	b.HeadingError = geom.WrapAngle(c.Heading - b.Road.Heading)
	return b
}

// WrongWay reports whether a car faces back down the road, or reverses faster than leaving a wall needs.
func (r *Race) WrongWay(c *Car) bool {
	const facing, reversingMPS = -0.3, -7
	road := r.Course.At(c.Along).Dir
	return c.Mode != Parked && (c.Nose().Dot(road) < facing || c.Vel.Dot(road) < reversingMPS)
}

// GateAlong returns where a gate is. Gate 0 is the start line, and the count goes on from lap to lap.
func (r *Race) GateAlong(gate int32) float64 {
	if r.Course.Track.Closed {
		gate %= r.gatesPerLap
	}
	return r.Course.StartM + float64(float64(gate)*r.gateEveryM)
}

// LapsDone returns how many laps a car has completed.
func (r *Race) LapsDone(c *Car) int { return int(max(c.Gates-1, 0) / r.gatesPerLap) }

// Out reports whether a car has been put out of an elimination race. Such a car is Finished, so that all that waits
// for a finish stops waiting for it, but it has not gone the distance.
func (r *Race) Out(c *Car) bool {
	return r.Mode == Elimination && c.Finished() && r.LapsDone(c) < r.Laps
}

// ProgressM returns how far a car has got from the start line, counting only gates that it passed in order.
func (r *Race) ProgressM(c *Car) float64 {
	toGate := r.GateAlong(c.Gates) - c.Along
	if r.Course.Track.Closed {
		toGate = r.Course.Wrap(toGate)
	}
	return float64(float64(c.Gates)*r.gateEveryM) - toGate
}

// passGates counts the gate that a car has just crossed, if it is the next one and was crossed forwards. A gate is
// a distance along the road, so it spans from barrier to barrier.
func (r *Race) passGates(c *Car, from float64, tick Tick) {
	for !c.Finished() {
		atMS, crossed := r.Crossing(from, c.Along, r.GateAlong(c.Gates), tick)
		if !crossed {
			return
		}
		c.Gates++
		if c.Gates > 1 && (c.Gates-1)%r.gatesPerLap == 0 {
			r.completeLap(c, atMS)
		}
	}
}

// Crossing reports whether a tick's move along the road went forwards over a line, and at what race time.
func (r *Race) Crossing(from, to, line float64, tick Tick) (atMS int32, crossed bool) {
	toLine, moved := r.Course.Gap(from, line), r.Course.Gap(from, to)
	if toLine <= 0 || r.Course.Gap(to, line) > 0 || moved <= 0 {
		return 0, false
	}
	return (tick - 1).RaceMS() + int32(math.Ceil(msPerTick*min(toLine/moved, 1))), true
}

// RaceMS returns the time since the green light at the end of a tick.
func (t Tick) RaceMS() int32 { return int32(t-StartTick) * msPerTick }

func (r *Race) completeLap(c *Car, nowMS int32) {
	c.LastLapMS, c.LapStartMS = nowMS-c.LapStartMS, nowMS
	if c.BestLapMS == 0 || c.LastLapMS < c.BestLapMS {
		c.BestLapMS = c.LastLapMS
	}
	if r.LapsDone(c) >= r.Laps {
		c.FinishMS = nowMS
	}
}

// Rank returns the cars' indices, the leader first, in order's memory.
func (r *Race) Rank(s *State, order []int) []int {
	order = order[:0]
	for i := range s.Cars {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(i, j int) int {
		if r.Referee != nil {
			return r.Referee.Compare(&s.Cars[i], &s.Cars[j])
		}
		return r.CompareOnRoad(&s.Cars[i], &s.Cars[j])
	})
	return order
}

// CompareOnRoad is negative if car a is ahead of car b in a plain race. Finishers go by their time; the rest by laps,
// then gate, then distance to the next gate.
func (r *Race) CompareOnRoad(a, b *Car) int {
	if a.Finished() && b.Finished() {
		return cmp.Compare(a.FinishMS, b.FinishMS)
	}
	if a.Gates != b.Gates {
		return cmp.Compare(b.Gates, a.Gates)
	}
	return cmp.Compare(r.ProgressM(b), r.ProgressM(a))
}

// Deadline returns the tick at which the race ends at the latest, and whether a winner has set it.
func (r *Race) Deadline(s *State) (tick Tick, won bool) {
	if r.Referee != nil {
		return r.Referee.Deadline(s)
	}
	return r.DeadlineOnRoad(s)
}

// DeadlineOnRoad is the Deadline of a plain race. Until a car has gone the whole distance it allows for a crawl, so
// that a race in which nobody drives still ends.
func (r *Race) DeadlineOnRoad(s *State) (tick Tick, won bool) {
	const crawlMPS, longest = 3, 12 * 3600
	tick = StartTick + Ticks(min(float64(r.Laps)*r.Course.LengthM/crawlMPS, longest))
	grace := graceTicks + extraGraceTicks*Tick(max(len(s.Cars)-usualCars, 0))
	for i := range s.Cars {
		if c := &s.Cars[i]; c.Finished() && !r.Out(c) {
			// On a very long road, a field that is close in pace is still minutes apart.
			quarterLap := Tick(c.FinishMS/msPerTick) / Tick(4*r.Laps)
			if end := StartTick + Tick(c.FinishMS/msPerTick) + max(grace, quarterLap); !won || end < tick {
				tick, won = end, true
			}
		}
	}
	return tick, won
}

// Over reports whether the race has ended.
func (r *Race) Over(s *State) bool {
	deadline, _ := r.Deadline(s)
	for i := range s.Cars {
		if !s.Cars[i].Finished() {
			return s.Tick >= deadline
		}
	}
	return true
}
