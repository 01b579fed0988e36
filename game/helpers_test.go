package game

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

func raceOn(t testing.TB, laps int, closed bool, segments ...tracks.Segment) *Race {
	t.Helper()
	course, err := tracks.Compile(tracks.Track{Name: "test", Closed: closed, Segments: segments})
	if err != nil {
		t.Fatal(err)
	}
	return NewRace(course, laps)
}

// stadium is a small loop that has every surface, a hill, banking, and a bend as tight as a tile can be.
func stadium(t testing.TB, laps int) *Race {
	t.Helper()
	var segments []tracks.Segment
	for half := range 2 {
		for k := range 4 {
			s := tracks.StraightTile(30)
			s.Surface, s.SlopePct = tracks.Surface(4*half+k), float64(5-10*half)
			segments = append(segments, s)
		}
		tight, wide := tracks.TurnTile(30, 15), tracks.TurnTile(30, 40)
		wide.BankDeg = 10
		segments = slices.Concat(segments, slices.Repeat([]tracks.Segment{tight}, 3), slices.Repeat([]tracks.Segment{wide}, 3))
	}
	return raceOn(t, laps, true, segments...)
}

// started returns a grid at the green light.
func started(r *Race, cars int) *State {
	s := r.Grid(cars)
	s.Tick = StartTick
	return s
}

// launch places a car with a speed, and a heading relative to the road.
func launch(r *Race, c *Car, along, offset, headingDeg, speed float64) {
	r.Place(c, along, offset)
	c.Heading += geom.Radians(headingDeg)
	c.Vel = c.Nose().Scale(speed)
}

// hold steps a lone car with one input.
func hold(r *Race, s *State, seconds float64, in Input) {
	for range Ticks(seconds) {
		r.Step(s, []Control{{Input: in}})
	}
}

// follow drives down the road at an offset, backwards if the speed is negative.
func follow(r *Race, c *Car, offset, speed float64) Control {
	way := max(min(speed, 1), -1)
	ahead := r.Course.At(c.Along + 8*way)
	aim := ahead.Beside(offset).Sub(c.Pos).Local(c.Nose())
	return Control{Input: NewInput(aim.Y/2, speed*way-c.Speed(), c.Speed()-speed*way-1)}
}

// brawl returns the states and controls of a seeded race in which cars hit walls and each other, and use every
// kind of control.
func brawl(r *Race, cars, ticks int, seed uint64) (states []*State, controls [][]Control) {
	rng := rand.New(rand.NewPCG(seed, 0))
	s := started(r, cars)
	offsets, moods := make([]float64, cars), make([]int, cars)
	for range ticks {
		now := make([]Control, cars)
		for i := range now {
			if rng.IntN(30) == 0 {
				offsets[i], moods[i] = float64(rng.IntN(27)-13), rng.IntN(40)
			}
			c := &s.Cars[i]
			switch now[i] = follow(r, c, offsets[i], float64(14+i)); moods[i] {
			case 0:
				now[i].Rescue = true
			case 1:
				now[i].Mode = Parked
			case 2:
				now[i] = Override(c.Vel, c.Heading)
			case 3:
				now[i].Ghost = true
			}
		}
		states, controls = append(states, s.Clone()), append(controls, now)
		r.Step(s, now)
	}
	return append(states, s), controls
}
