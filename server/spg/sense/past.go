package sense

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	ageSize, handsSize, habitsSize = 4, 38, 24

	// lookBackTicks is how much of a driver's past tells their habits.
	lookBackTicks = 500
	handsFadeS    = 0.5 // what the hands were doing says little about what they do a second later
)

// history is a car's latest states, each with the input that led to it.
type history interface {
	Ago(ticks int) *game.Car
}

// Past is what a ghost knows of its driver. It is worked out once, at the moment when the ghost takes over.
type Past struct {
	hands  [handsSize]float32
	habits [habitsSize]float32

	lineShare, biasM float64 // where the driver usually is: so far towards the racing line, and so far to the right
	pace             float64 // their usual share of the speed that the racing line allows
}

func (p *Past) usualOffset(onLine float64) float64 { return p.lineShare*onLine + p.biasM }

// Recall fills p from the history of the car for which the scene has just looked.
func (s *Scene) Recall(p *Past, h history) {
	recallHands(p.hands[:0], h)
	s.recallHabits(p, h)
}

// Append adds the pastSize numbers for a ghost that has driven for so long.
func (p *Past) Append(to []float32, age game.Tick) []float32 {
	const oldestS = 3
	f, seconds := numbers(to), min(age.Seconds(), oldestS)
	f.add(2*math.Exp(-seconds/0.08), 2*math.Exp(-seconds/0.3), 2*math.Exp(-seconds), seconds/1.5-1)
	fade := float32(math.Exp(-seconds / handsFadeS))
	for _, value := range p.hands {
		f = append(f, value*fade)
	}
	return append(f, p.habits[:]...)
}

func steerOf(c *game.Car) float64 { return float64(c.Input.Steer) / game.FullSteer }

func pedalOf(c *game.Car) float64 {
	return (float64(c.Input.Throttle) - float64(c.Input.Brake)) / game.FullPedal
}

// recallHands describes the last half second of the controls.
func recallHands(f numbers, h history) {
	now := h.Ago(0)
	for _, ago := range [...]int{0, 2, 4, 7, 10, 14, 19, 25} {
		f.add(1.5 * steerOf(h.Ago(ago)))
	}
	for _, ago := range [...]int{0, 4, 10, 20} {
		f.add(1.5 * pedalOf(h.Ago(ago)))
	}
	f.add(1.5*now.Wheel, 1.5*h.Ago(6).Wheel, 1.5*h.Ago(15).Wheel, 3*(steerOf(now)-now.Wheel))
	recallStrokes(&f, h, steerOf)
	recallStrokes(&f, h, pedalOf)
}

// recallStrokes describes a control's present stroke against the driver's rhythm. A stroke begins when the control
// gathers speed: a key changes, or a thumb sets off somewhere new.
func recallStrokes(f *numbers, h history, control func(*game.Car) float64) {
	const wobble, longestTicks, usualTicks = 0.035, 30, 9
	var values [lookBackTicks + 2]float64
	for ago := range values {
		values[ago] = control(h.Ago(ago))
	}
	move := func(ago int) float64 { return values[ago] - values[ago+1] }
	began, last, shortest := -1, -1, longestTicks // in ticks ago: the present stroke, and the one found before
	var lengths mean
	for ago := range lookBackTicks {
		now, before := move(ago), move(ago+1)
		if math.Abs(now) < wobble || now*before > 0 && math.Abs(now) < math.Abs(before)+wobble || h.Ago(ago).Ghosted {
			continue
		}
		if last < 0 {
			began = ago
		} else if length := ago - last; length < longestTicks {
			shortest = min(shortest, length)
			lengths.add(float64(length), near(float64(length), usualTicks))
		}
		last = ago
	}
	if began < 0 || began > 2*longestTicks {
		began = 2 * longestTicks
	}
	age, usual, at := float64(began+1), lengths.or(usualTicks, 1), values[0]
	// How free the finger is to move again: now, and at the end of the coming decision.
	free, freeSoon := math.Tanh((age-0.8*usual)/3), math.Tanh((age+EveryTicks-usual)/3)
	f.add(
		2*near(age, 10), 2*near(age, 4), free, freeSoon, free*at, freeSoon*at, usual/3-3, float64(shortest)/6-1,
		at-values[began+1], 2*math.Tanh(6*move(0)), 2*math.Tanh(6*move(1)),
	)
}

// mean is a weighted mean that starts from a guess.
type mean struct{ sum, weight float64 }

func (m *mean) add(value, weight float64) { m.sum, m.weight = m.sum+value*weight, m.weight+weight }

func (m *mean) or(guess, guessWeight float64) float64 {
	return (m.sum + guess*guessWeight) / (m.weight + guessWeight)
}

// trust rises from 0 to 1 with the evidence.
func (m *mean) trust() float64 { return m.weight / (m.weight + 6) }

// habits gathers how someone drives, from samples a tenth of a second apart.
type habits struct {
	offset, onLine, product, square mean // to fit the driver's offset to the line's
	pace, recentPace, cruise        mean // while holding a speed: in a bend, and where the road allows more
	braking, brakeForce             mean
	keys, unrest                    mean
	fastest, boldest, hardest       float64
}

func (s *Scene) observe(t *habits, car, before *game.Car, ageS float64) {
	const usefulMPS, flatOutMPS = 5, 48
	speed := car.Vel.Len()
	if car.Ghosted || car.Mode != game.Driven || speed < usefulMPS {
		return
	}
	offset, onLine, weight := s.race.Bearing(car).Offset, s.line.Offset(car.Along), near(ageS, 8)
	t.offset.add(offset, weight)
	t.onLine.add(onLine, weight)
	t.product.add(offset*onLine, weight)
	t.square.add(onLine*onLine, weight)

	limit, pedal := s.line.SpeedWithGrip(car.Along, s.grip), pedalOf(car)
	soon := s.line.SpeedWithGrip(car.Along+0.4*speed, s.grip)
	switch slowing := soon < 0.95*limit; {
	case pedal > 0.9:
	case soon > flatOutMPS:
		t.cruise.add(speed, weight)
	case slowing:
		t.braking.add(speed/soon, weight)
	default:
		t.pace.add(speed/limit, weight)
		t.recentPace.add(speed/limit, near(ageS, 1))
	}
	if pedal < 0 {
		t.brakeForce.add(-pedal, weight)
	}
	t.fastest, t.boldest, t.hardest = max(t.fastest, speed), max(t.boldest, speed/limit), max(t.hardest, math.Abs(car.Spin*speed))

	if steer := math.Abs(steerOf(car)); steer > 0 {
		t.keys.add(math.Floor(steer), 1)
	}
	t.unrest.add(math.Abs(car.Wheel-before.Wheel), 1)
}

func (s *Scene) recallHabits(p *Past, h history) {
	const usualPace, usualShare, shareGuessM2 = 0.82, 0.55, 4
	var t habits
	for ago := 0; ago < lookBackTicks; ago += EveryTicks {
		s.observe(&t, h.Ago(ago), h.Ago(ago+EveryTicks), game.Tick(ago).Seconds())
	}
	offset, onLine := t.offset.or(0, 1), t.onLine.or(0, 1)
	// Most of the offset goes with the line, so the fit leans on the origin as well as on the samples' spread.
	together, spread := t.product.or(0, 1)-offset*onLine/2, t.square.or(0, 1)-onLine*onLine/2
	p.lineShare = geom.Clamp((together+usualShare*shareGuessM2/4)/(spread+shareGuessM2/4), 0, 1)
	p.biasM = geom.Clamp(0.8*(offset-p.lineShare*onLine), -3, 3)
	p.pace = t.pace.or(usualPace, 4)

	aside := func(ago int) float64 {
		car := h.Ago(ago)
		return (s.race.Bearing(car).Offset - p.usualOffset(s.line.Offset(car.Along))) / 2
	}
	now := h.Ago(0)
	f := numbers(p.habits[:0])
	f.add(
		3*(p.lineShare-usualShare), p.biasM, offset/3, onLine/3, math.Sqrt(max(spread, 0))/2, t.offset.trust(),
		aside(0), aside(20), aside(60),
		10*(p.pace-usualPace), t.pace.trust(), 10*(t.recentPace.or(p.pace, 1)-p.pace),
		(t.cruise.or(38, 1)-38)/4, t.cruise.trust(), 8*(t.braking.or(0.95, 2)-0.95), t.braking.trust(), 2*t.brakeForce.or(0.7, 2)-1.4,
		t.fastest/6-5.5, 8*(t.boldest-0.85), t.hardest/4-3.5, 2*t.keys.or(0.5, 1)-1, 8*t.unrest.or(0.15, 2)-1.2,
		now.Vel.Len()/15-1.6, 4*(now.Vel.Len()/s.line.SpeedWithGrip(now.Along, s.grip)-0.8),
	)
}
