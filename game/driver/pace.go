package driver

import (
	"ghostline/game"
	"ghostline/game/driver/cockpit"
	"ghostline/tracks/geom"
)

const (
	leastPace     = 0.3
	limitEveryM   = 4.0
	leastLimitMPS = 4.0
	// A rehearsal goes this far into a second lap, so that the standing start leaves no mark on a loop.
	flyingM = 400.0
)

// speedLimits holds a speed for every limitEveryM of a course, or nothing for a driver at its own pace.
type speedLimits []float64

func (l speedLimits) at(along float64) float64 {
	if len(l) == 0 {
		return cockpit.NoLimitMPS
	}
	x := geom.Clamp(along/limitEveryM, 0, float64(len(l)-1))
	i := int(x)
	return geom.Lerp(l[i], l[min(i+1, len(l)-1)], x-float64(i))
}

// paceable is a driver that can be slowed.
type paceable interface {
	Driver
	holdTo(speedLimits)
}

// paced seats a driver at the seat's pace. It keeps a share of the speed that it had at each place in a rehearsal, so
// it still brakes for the same bends and takes its own line.
func paced(seat Seat, start func() paceable) (Driver, error) {
	d := start()
	if !(seat.Pace > 0 && seat.Pace < 1) {
		return d, nil
	}
	limits, err := rehearse(start(), seat)
	for i, speed := range limits {
		limits[i] = max(mul(speed, max(seat.Pace, leastPace)), leastLimitMPS)
	}
	d.holdTo(limits)
	return d, err
}

// rehearse returns the speeds of a driver that has a dry road to itself.
func rehearse(d Driver, seat Seat) (speedLimits, error) {
	course := seat.Race.Course
	race := game.NewRace(course, 2)
	alone, controls := race.Grid(1), make([]game.Control, 1)
	// The driver finds its car in its own slot, and the slots before it hold cars that it cannot touch.
	seen := race.Grid(seat.Car + 1)
	for i := range seen.Cars {
		seen.Cars[i].Shield = 1
	}
	speeds := make(speedLimits, int(course.LengthM/limitEveryM)+1)
	for i := range speeds {
		speeds[i] = game.TopSpeedMPS
	}
	c := &alone.Cars[0]
	deadline, _ := race.Deadline(alone)
	for alone.Tick < deadline && !c.Finished() && race.ProgressM(c) < course.LengthM+flyingM {
		seen.Tick, seen.Cars[seat.Car] = alone.Tick, *c
		in, err := d.Drive(seen)
		if err != nil {
			return nil, err
		}
		controls[0].Input = in
		race.Step(alone, controls)
		speeds[int(c.Along/limitEveryM)] = c.Speed()
	}
	return speeds, nil
}
