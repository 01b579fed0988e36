package sense

import (
	"math"
	"slices"

	"ghostline/game"
)

// WatchTicks is the time from one look at a driver to the next. It is prime, so that it does not keep step with a
// driver who acts at a fixed rate.
const WatchTicks = 7

// Style gathers how one person drives: their place and pace, their rhythm, and their laps. The zero value knows nothing.
type Style struct {
	habits          habits
	steering, pedal rhythm
	sliding         sliding
	laps            lapRecorder
	watchedS        float64
}

// Hands is the latest movements of a driver's controls.
type Hands struct{ steering, pedal axis }

// Steer returns the newest steering.
func (h *Hands) Steer() float64 { return float64(h.steering[0]) }

// Pedal returns the newest pedals, as one number.
func (h *Hands) Pedal() float64 { return float64(h.pedal[0]) }

// Pedal returns the one number that moves a car as its pedals do, even if both are pressed.
func (s *Scene) Pedal(car *game.Car) float64 {
	const handbrakePedal = 0.3
	_, throttle, brake := car.Input.Axes()
	if car.Input.Handbrake {
		return -max(brake, handbrakePedal)
	}
	if throttle == 0 || brake == 0 {
		return throttle - brake
	}
	push := throttle*(1-brake)*s.limits.EngineMPS2 - brake*s.limits.BrakingMPS2
	if push < 0 {
		return push / s.limits.BrakingMPS2
	}
	return push / s.limits.EngineMPS2
}

// ReadHands fills hands from a history.
func (s *Scene) ReadHands(hands *Hands, h History) {
	var last game.Input
	var steer, pedal float32
	for ago := range hands.steering {
		if car := h.Ago(ago); car.Input != last {
			last, steer, pedal = car.Input, float32(steerOf(car)), float32(s.Pedal(car))
		}
		hands.steering[ago], hands.pedal[ago] = steer, pedal
	}
}

// Begin tells the style that the scene is of a new race.
func (st *Style) Begin(s *Scene) { st.laps.begin(s.race.Course) }

// Detach lets a copy of a style go on learning apart from its original.
func (st *Style) Detach() { st.laps.marks = slices.Clip(st.laps.marks) }

// Observe takes the last WatchTicks of a car that its own driver drove.
func (st *Style) Observe(s *Scene, h History, hands *Hands) {
	const keep = 0.997 // for about 45 s
	st.watchedS += WatchTicks * game.TickSeconds
	st.habits.forget(keep)
	s.observe(&st.habits, h.Ago(0), h.Ago(EveryTicks), 0)
	st.sliding.observe(s, h.Ago(0), keep)
	st.steering.observe(&hands.steering, WatchTicks, keep)
	st.pedal.observe(&hands.pedal, WatchTicks, keep)
}

// RecordLap adds to the driver's laps the WatchTicks that ended so long ago. What has happened since tells whether
// they were typical.
func (st *Style) RecordLap(s *Scene, h History, ago int) {
	const launchTicks, closeM = 5 * game.TicksPerSecond, 20
	before, now, weight := h.Ago(2*ago), h.Ago(0), 1.0
	switch {
	case now.WallHits != before.WallHits || now.CarHits != before.CarHits || before.Shield > 0:
		weight = 0.08
	case s.tick-game.Tick(ago) < game.StartTick+launchTicks:
		weight = 0.15
	case len(s.rivals) > 0 && math.Abs(s.rivals[0].gap) < closeM:
		weight = 0.5
	}
	for tick := ago + WatchTicks - 1; tick >= ago; tick-- {
		if car := h.Ago(tick); Driven(car) && car.Vel.Len() > 1 {
			st.laps.record(car, s.Offset(car), s.Pedal(car), weight)
		}
	}
}

// Driven reports whether a car's own driver was in charge of it in the last tick.
func Driven(car *game.Car) bool { return car.Mode == game.Driven && !car.Ghosted && car.Shield <= 1 }

// Offset returns how far a car is to the right of the centre line.
func (s *Scene) Offset(car *game.Car) float64 {
	i, t := s.race.Course.Index(car.Along)
	a, b := &s.race.Course.Points[i], &s.race.Course.Points[i+1]
	return a.Dir.Lerp(b.Dir, t).Cross(car.Pos.Sub(a.Pos.Lerp(b.Pos, t)))
}

const summarySize = 4 + speedsSize + 2*rhythmSize + slidingSize + markValues + 1

// Summary is a Style at one moment.
type Summary struct {
	Usual   Usual
	laps    Laps
	numbers [summarySize]float32
}

// Summarise fills in a summary.
func (st *Style) Summarise(to *Summary) {
	to.Usual, to.laps = st.habits.usual(), st.laps.Laps
	f := numbers(to.numbers[:0])
	f.add(3*(to.Usual.lineShare-usualShare), to.Usual.biasM, 6*(to.Usual.pace-usualPace), 3*st.watchedS/(st.watchedS+15)-2)
	st.habits.speeds(&f)
	st.steering.describe(&f)
	st.pedal.describe(&f)
	st.sliding.describe(&f)
	st.laps.describe(&f)
}

// OutlookSize is the count of the numbers that Outlook appends.
const OutlookSize = lapsSize + bendsSize + slidesSize + summarySize

// Outlook appends what lies ahead of a car, as this driver may see it. The first two numbers are the turn and the pedal
// that would repeat their earlier laps.
func (s *Scene) Outlook(to []float32, car *game.Car, driver *Summary) []float32 {
	f, at := numbers(to), s.race.Bearing(car)
	s.describeLaps(&f, car, &at, &driver.laps)
	s.describeBends(&f, car, &at)
	s.describeSlides(&f, car, &at, &driver.laps)
	return append(f, driver.numbers[:]...)
}

// MovesSize is the count of the numbers that Moves appends.
const MovesSize = 2*strokeSize + 2 + 3*4

// Moves appends what the driver and the car have just done. A driver who reacts late has still to answer that.
func (s *Scene) Moves(to []float32, h History, hands *Hands, st *Style) []float32 {
	f, now := numbers(to), h.Ago(0)
	st.steering.describeStroke(&f, &hands.steering)
	st.pedal.describeStroke(&f, &hands.pedal)
	f.add(soft(4*(hands.Steer()-now.Wheel)), float64(HandbrakeLeft(h)))
	offset := s.Offset(now)
	for _, ago := range [...]int{6, 15, 35} {
		car, seconds := h.Ago(ago), game.Tick(ago).Seconds()
		f.add(soft((offset-s.Offset(car))/seconds/2), soft((now.Vel.Len()-car.Vel.Len())/seconds/4), soft(3*(now.Spin-car.Spin)))
		f.add(scaledSlip(now.Slip() - car.Slip()))
	}
	return f
}
