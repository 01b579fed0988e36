package sense

import (
	"math"

	"ghostline/game"
)

const slidesSize = 4 + 2 + 2 + 3 + 3

// scaledSlip tells small slides apart, and still grows beyond the widest that can be held.
func scaledSlip(slip float64) float64 { return soft(4 * slip) }

// describeSlides describes the car's slide, what its class and the ground make of one, and how the driver has slid
// here before.
func (s *Scene) describeSlides(f *numbers, car *game.Car, at *game.Bearing, laps *Laps) {
	class, course, speed, slip := s.race.Class, s.race.Course, car.Vel.Len(), car.Slip()
	f.add(scaledSlip(slip), scaledSlip(math.Sqrt(slip*slip+0.01)-0.1), scaledSlip(slip)*car.Wheel, 5*(at.HeadingError-slip))
	f.add(2*car.Slipstream, float64(car.Stutter)/game.TicksPerSecond)
	f.add(flag(class.Slides()), 3*(class.GripAt(speed)-1))
	for _, seconds := range [...]float64{0, 0.6, 1.4} {
		i, _ := course.Index(car.Along + speed*seconds)
		f.add(2 * flag(class.SlidesPay()) * game.Looseness(course.Track.Segments[course.Points[i].Segment].Surface))
	}
	for _, seconds := range [...]float64{0.1, 0.4, 0.9} {
		m, known := laps.at(car.Along + max(speed, 3)*seconds)
		f.add(known * scaledSlip(float64(m.values[markSlip])-slip))
	}
}

// sliding is how much someone slides when they corner hard.
type sliding struct{ angle, handbrake mean }

func (t *sliding) observe(s *Scene, car *game.Car, keep float64) {
	const hardShare = 0.5
	if math.Abs(car.Spin)*car.Vel.Len() > hardShare*s.limits.CorneringMPS2*s.grip {
		t.angle.forget(keep)
		t.angle.add(math.Abs(car.Slip()), 1)
	}
	t.handbrake.forget(keep)
	t.handbrake.add(flag(car.Input.Handbrake), 1)
}

const slidingSize = 2

func (t *sliding) describe(f *numbers) {
	f.add(8*t.angle.or(0.08, 4)-0.6, 6*math.Sqrt(t.handbrake.or(0, 20)))
}

// HandbrakeLeft returns for how many more decisions a driver is expected to hold the handbrake: as long as their last
// pull lasted, or a usual one.
func HandbrakeLeft(h History) int {
	const usualTicks, longestTicks = 14, 40
	ago := 0
	run := func(pulled bool) int {
		from := ago
		for ago < lookBackTicks && h.Ago(ago).Input.Handbrake == pulled {
			ago++
		}
		return ago - from
	}
	held := run(true)
	if held == 0 {
		return 0
	}
	run(false)
	pull := run(true)
	if pull == 0 {
		pull = usualTicks
	}
	return max((min(pull, longestTicks)-held+EveryTicks/2)/EveryTicks, 1)
}
