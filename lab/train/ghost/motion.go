package ghost

import (
	"math"

	"ghostline/game"
	"ghostline/game/ghost/sense"
	"ghostline/internal/geom"
)

// The values of a car through which a loss is traced back. Velocity is in the car's own frame, so that moving or
// turning the whole car changes nothing else, and the slopes of the first three need not be measured.
const (
	valueX = iota
	valueY
	valueHeading
	valueAhead
	valueAside
	valueSpin
	valueWheel
	valueCount
)

// vector holds a number for each of those values: the values themselves, or a slope by them.
type vector [valueCount]float64

func vectorOf(c *game.Car) vector {
	vel := c.Vel.Local(c.Nose())
	return vector{c.Pos.X, c.Pos.Y, c.Heading, vel.X, vel.Y, c.Spin, c.Wheel}
}

func (v *vector) dot(w *vector) (sum float64) {
	for i := range v {
		sum += v[i] * w[i]
	}
	return sum
}

// nudges are the steps over which slopes are measured: small, yet far above the grids to which the step rounds.
func nudges() vector { return vector{0.2, 0.2, 0.01, 0.4, 0.25, 0.08, 0.1} }

const steerNudge, pedalNudge = 6.0 / game.FullSteer, 6.0 / game.FullPedal

// nudged returns the car with one value changed.
func nudged(race *game.Race, c game.Car, value int, by float64) game.Car {
	v := vectorOf(&c)
	v[value] += by
	c.Pos, c.Heading, c.Spin, c.Wheel = geom.Vec{X: v[valueX], Y: v[valueY]}, v[valueHeading], v[valueSpin], v[valueWheel]
	c.Vel = geom.Vec{X: v[valueAhead], Y: v[valueAside]}.World(c.Nose())
	if value == valueX || value == valueY {
		c.Along, _ = race.Course.Locate(c.Pos, c.Along)
	}
	return c
}

// action is a decision: steering, and the pedals as one number.
type action [sense.Outputs]float64

// mover runs a lone car through the real step.
type mover struct {
	state    game.State
	controls [1]game.Control
	plain    plain
	traffic  []game.Car // that may give a slipstream
}

// hold returns a window's ghost after the ticks of one decision.
func (m *mover) hold(w *window, step int, car game.Car, a action) game.Car {
	world := w.world(step)
	m.state.Tick, m.state.Grip, m.state.Cars = game.StartTick, world.Grip, append(m.state.Cars[:0], car)
	c := &m.state.Cars[0]
	c.Gates = 0 // it must not finish the race, and be parked
	m.traffic = m.traffic[:0]
	for i := range world.Cars {
		if w.race.Class.HasSlipstream() && i != w.index && world.Cars[i].Pos.Dist(car.Pos) < 2*game.SlipstreamM {
			m.traffic = append(m.traffic, world.Cars[i])
		}
	}
	for range sense.EveryTicks {
		m.controls[0].Input = sense.Input(a[0], a[1], w.handbrake(step), c)
		w.race.StepBehind(&m.state, m.controls[:], m.traffic, -1)
		for i := range m.traffic { // only the moments of decision were kept
			m.traffic[i].Pos = m.traffic[i].Pos.Along(m.traffic[i].Vel, game.TickSeconds)
		}
	}
	return *c
}

// plain is open ground that is the same everywhere. Slopes are measured on it: that costs far less than the track,
// and no edge or wall falls between a run and its nudged twin.
type plain struct{ spot game.Spot }

func (g *plain) Spot(geom.Vec, float64) game.Spot   { return g.spot }
func (*plain) Walls(geom.Vec, float64) [][]geom.Vec { return nil }
func (*plain) Close(_, _ *game.Car, _ float64) bool { return false }
func (*plain) Touching([]game.Car) []game.Pair      { return nil }

// roam is hold on the mover's plain.
func (m *mover) roam(w *window, step int, car game.Car, a action) vector {
	m.state.Cars = append(m.state.Cars[:0], car)
	c := &m.state.Cars[0]
	m.controls[0].Input = sense.Input(a[0], a[1], w.handbrake(step), c)
	for range sense.EveryTicks {
		game.Roam(&m.plain, w.race.Class, &m.state, m.controls[:])
	}
	return vectorOf(c)
}

// traceBack takes a loss's slope by the car after a decision, and returns its slopes by the car before it and by
// the action. The step has no derivative of its own, so each is measured by running it again with a nudge, to the
// side that sign says.
func (m *mover) traceBack(w *window, step int, from, to *game.Car, a action, after *vector, sign float64) (before vector, byAction action) {
	race := w.race.Race
	m.state.Grip, m.plain.spot = w.world(step).Grip, race.Spot(from)
	m.plain.spot.WallM = math.Inf(1)
	base := m.roam(w, step, *from, a)
	slope := func(car game.Car, a action, nudge float64) float64 {
		change := m.roam(w, step, car, a)
		for i := range change {
			change[i] -= base[i]
		}
		change[valueHeading] = geom.WrapAngle(change[valueHeading])
		return after.dot(&change) / nudge
	}

	swing := to.Pos.Sub(from.Pos).Right()
	before[valueX], before[valueY] = after[valueX], after[valueY]
	before[valueHeading] = after[valueHeading] + swing.Dot(geom.Vec{X: after[valueX], Y: after[valueY]})
	for value := valueAhead; value < valueCount; value++ {
		by := sign * nudges()[value]
		if value == valueAhead {
			by = -math.Abs(by) // faster may be beyond the top speed
		}
		before[value] = slope(nudged(race, *from, value, by), a, by)
	}
	for i, by := range (action{sign * steerNudge, sign * pedalNudge}) {
		other := action{geom.Clamp(a[0], -1, 1), geom.Clamp(a[1], -1, 1)}
		if math.Abs(other[i]+by) > 1 {
			by = -by
		}
		other[i] += by
		// A control that is already at its end can only be eased off.
		if byAction[i] = slope(*from, other, by); math.Abs(a[i]) > 1 && byAction[i]*a[i] < 0 {
			byAction[i] = 0
		}
	}
	return before, byAction
}
