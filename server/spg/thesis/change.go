package thesis

import (
	"ghostline/game"
	"ghostline/internal/geom"
)

// The place of each output. All zeros mean that the car keeps its velocity and its spin.
const (
	outPosAhead = iota
	outPosRight
	outVelAhead
	outVelRight
	outHeading
	outSpin
	// Outputs is how many numbers a model gives for one car.
	Outputs
)

// Change is a model's output: how a car's motion changes up to the next sample, in the car's frame.
type Change [Outputs]float32

// Mirror swaps left and right.
func (c *Change) Mirror() {
	c[outPosRight], c[outVelRight], c[outHeading], c[outSpin] = -c[outPosRight], -c[outVelRight], -c[outHeading], -c[outSpin]
}

// units returns what an output of 1 stands for.
func (l Layout) units() (posM, velMPS, turnRad float64) {
	t := l.seconds()
	return accelMPS2 * t * t / 2, accelMPS2 * t, spinRadS * t / 2
}

// Between returns the change that takes a car from one sample to the next.
func (l Layout) Between(from, to Motion) Change {
	posM, velMPS, turnRad := l.units()
	nose := geom.Dir(from.Heading)
	pos, vel := to.Pos.Sub(from.Pos.Along(from.Vel, l.seconds())).Local(nose), to.Vel.Sub(from.Vel).Local(nose)
	return Change{
		outPosAhead: float32(pos.X / posM), outPosRight: float32(pos.Y / posM),
		outVelAhead: float32(vel.X / velMPS), outVelRight: float32(vel.Y / velMPS),
		outHeading: float32(geom.WrapAngle(to.Heading-from.Heading-from.Spin*l.seconds()) / turnRad),
		outSpin:    float32((to.Spin - from.Spin) / spinRadS),
	}
}

// Curve returns the path on which a car of a class makes a change.
func (l Layout) Curve(class *game.Class, from Motion, c Change) Curve {
	posM, velMPS, turnRad := l.units()
	nose := geom.Dir(from.Heading)
	world := func(ahead, right float32, unit float64) geom.Vec {
		return geom.Vec{X: float64(ahead), Y: float64(right)}.World(nose).Scale(unit)
	}
	pos, vel := world(c[outPosAhead], c[outPosRight], posM), world(c[outVelAhead], c[outVelRight], velMPS)
	turn, spinChange := float64(c[outHeading])*turnRad, float64(c[outSpin])*spinRadS

	// The step moves a car at its new velocity, so these are sums over ticks, not integrals.
	n := float64(l.SpacingTicks)
	rampS, bulgeS := (n+1)/2*game.TickSeconds, (n*n-1)/(6*n)*game.TickSeconds
	return Curve{
		ticks: l.SpacingTicks, from: from, capMPS: class.CapMPS(),
		velRamp: vel, velBulge: pos.Along(vel, -rampS).Scale(1 / bulgeS),
		spinRamp: spinChange, spinBulge: (turn - spinChange*rampS) / bulgeS,
	}
}

// Curve is a cubic Hermite curve from one sample to the next, in position and in heading: its rates are a ramp to
// the predicted rate, and a bulge that makes up the predicted distance.
type Curve struct {
	ticks               int
	from                Motion
	capMPS              float64
	velRamp, velBulge   geom.Vec
	spinRamp, spinBulge float64
}

// Rates returns the velocity and the spin during a tick, from 1 to the spacing; 0 gives those at the start. The
// velocity is held to the top speed, as the step would hold it.
func (c *Curve) Rates(tick int) (vel geom.Vec, spin float64) {
	ramp := float64(tick) / float64(c.ticks)
	bulge := ramp * (1 - ramp)
	vel = c.from.Vel.Along(c.velRamp, ramp).Along(c.velBulge, bulge)
	if squared := vel.Dot(vel); squared > c.capMPS*c.capMPS {
		vel = vel.Scale(c.capMPS / vel.Len())
	}
	return vel, c.from.Spin + c.spinRamp*ramp + c.spinBulge*bulge
}

// End returns the motion at the end of the curve, if the car touches nothing on the way.
func (c *Curve) End() Motion {
	m := c.from
	for tick := 1; tick <= c.ticks; tick++ {
		m.Vel, m.Spin = c.Rates(tick)
		m.Pos, m.Heading = m.Pos.Along(m.Vel, game.TickSeconds), m.Heading+m.Spin*game.TickSeconds
	}
	return m
}
