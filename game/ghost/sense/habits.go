package sense

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

// mean is a weighted mean that starts from a guess.
type mean struct{ sum, weight float64 }

func (m *mean) add(value, weight float64) { m.sum, m.weight = m.sum+value*weight, m.weight+weight }

func (m *mean) or(guess, guessWeight float64) float64 {
	return (m.sum + guess*guessWeight) / (m.weight + guessWeight)
}

// forget lowers the weight of all values so far.
func (m *mean) forget(keep float64) { m.sum, m.weight = m.sum*keep, m.weight*keep }

// trust rises from 0 to 1 with the evidence.
func (m *mean) trust() float64 { return m.weight / (m.weight + 6) }

// Usual is a driver's usual place and pace.
type Usual struct {
	lineShare, biasM float64 // so far towards the racing line, and so far to the right
	pace             float64 // their share of the speed that the racing line allows
}

func (u *Usual) offset(onLine float64) float64 { return u.lineShare*onLine + u.biasM }

// habits gathers how someone drives, from samples about a tenth of a second apart.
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
		t.cruise.add(s.asClassic(speed), weight)
	case slowing:
		t.braking.add(speed/soon, weight)
	default:
		t.pace.add(speed/limit, weight)
		t.recentPace.add(speed/limit, near(ageS, 1))
	}
	if pedal < 0 {
		t.brakeForce.add(-pedal, weight)
	}
	t.fastest, t.boldest, t.hardest = max(t.fastest, s.asClassic(speed)), max(t.boldest, speed/limit), max(t.hardest, math.Abs(car.Spin*speed))

	if steer := math.Abs(steerOf(car)); steer > 0 {
		t.keys.add(math.Floor(steer), 1)
	}
	t.unrest.add(math.Abs(car.Wheel-before.Wheel), 1)
}

func (t *habits) forget(keep float64) {
	for _, m := range [...]*mean{&t.offset, &t.onLine, &t.product, &t.square, &t.pace, &t.cruise, &t.braking, &t.brakeForce} {
		m.forget(keep)
	}
}

const usualPace, usualShare = 0.82, 0.55

// spread returns how widely the racing line has swung over the samples, in m². Most of a driver's offset goes with
// the line, so it leans on the origin as well as on the samples' mean.
func (t *habits) spread() float64 {
	onLine := t.onLine.or(0, 1)
	return t.square.or(0, 1) - onLine*onLine/2
}

func (t *habits) usual() (u Usual) {
	offset, onLine := t.offset.or(0, 1), t.onLine.or(0, 1)
	together := t.product.or(0, 1) - offset*onLine/2
	u.lineShare = geom.Clamp((together+usualShare)/(t.spread()+1), 0, 1)
	u.biasM = geom.Clamp(0.8*(offset-u.lineShare*onLine), -3, 3)
	u.pace = t.pace.or(usualPace, 4)
	return u
}

const speedsSize = 8

// speeds describes how fast the driver cruises, brakes and corners.
func (t *habits) speeds(f *numbers) {
	f.add(
		(t.cruise.or(38, 1)-38)/4, t.cruise.trust(), 8*(t.braking.or(0.95, 2)-0.95), t.braking.trust(), 2*t.brakeForce.or(0.7, 2)-1.4,
		t.fastest/6-5.5, 8*(t.boldest-0.85), t.hardest/4-3.5,
	)
}

func (s *Scene) recallHabits(p *Past, h History) {
	var t habits
	for ago := 0; ago < lookBackTicks; ago += EveryTicks {
		s.observe(&t, h.Ago(ago), h.Ago(ago+EveryTicks), game.Tick(ago).Seconds())
	}
	p.Usual = t.usual()
	u := &p.Usual
	aside := func(ago int) float64 {
		car := h.Ago(ago)
		return (s.race.Bearing(car).Offset - u.offset(s.line.Offset(car.Along))) / 2
	}
	now := h.Ago(0)
	f := numbers(p.habits[:0])
	f.add(
		3*(u.lineShare-usualShare), u.biasM, t.offset.or(0, 1)/3, t.onLine.or(0, 1)/3, math.Sqrt(max(t.spread(), 0))/2, t.offset.trust(),
		aside(0), aside(20), aside(60),
		10*(u.pace-usualPace), t.pace.trust(), 10*(t.recentPace.or(u.pace, 1)-u.pace),
	)
	t.speeds(&f)
	f.add(
		2*t.keys.or(0.5, 1)-1, 8*t.unrest.or(0.15, 2)-1.2,
		s.scaledSpeed(now.Vel.Len()), 4*(now.Vel.Len()/s.line.SpeedWithGrip(now.Along, s.grip)-0.8),
	)
}
