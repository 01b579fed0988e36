package heldout

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

// minimumJerk drives with a wheel. At a glance it plans the smoothest move across the road to its usual place, and then
// carries that out unseeing. It checks again when its doubt has grown too great, which is soon in a bend or in traffic
// and late on a straight, after Senders and others, "The attentional demand of automobile driving" (1967).
type minimumJerk struct {
	routine routine
	braking float64 // m/s²
	moveS   float64 // how long a move takes
	trustS  float64 // the longest time between glances
	arms    limb
	pedal   float64

	doubt    float64    // a glance is due at 1
	sinceS   float64    // the last glance
	terms    [4]float64 // of the planned acceleration across the road, as a polynomial in the share of the move done
	sideways float64    // its present value
	judged   float64    // the bend's sharpness as it was judged, over the true one
}

func newMinimumJerk(p *player) style {
	return &minimumJerk{
		routine: newRoutine(p, p.trait(0.7, 0.94)),
		braking: p.trait(6, 10.5),
		moveS:   p.trait(1.8, 1.55),
		trustS:  p.nature.Between(0.6, 0.9),
		arms:    limb{quickness: 0.3, stiffness: 62, unsteady: p.trait(0.27, 0.21), deadZone: p.nature.Between(0.05, 0.08)},
		doubt:   1,
	}
}

func (d *minimumJerk) drive(p *player) game.Input {
	usual := d.routine.stretchAt(p.view.Along + mul(p.speed, mul(d.moveS, 0.7))).offset
	lane, speed := p.inTraffic(usual, d.routine.speedFor(p, d.braking))
	d.pedal = pedal(p, d.pedal, mul(speed, p.alarm()))

	const spanM = 10
	leadM := mul(p.speed, 0.22/math.Sqrt(p.grip()))
	bend := p.turn(p.view.Along+leadM-spanM/2, spanM) / spanM
	demand := 1 + mul(math.Abs(bend), 80) + float64(min(p.view.Count, 2))
	d.doubt += demand * game.TickSeconds / d.trustS
	if d.doubt >= 1 {
		d.plan(p, lane)
	}
	d.sinceS += game.TickSeconds
	done := min(d.sinceS/d.moveS, 1)
	d.sideways = d.terms[0] + mul(done, d.terms[1]+mul(done, d.terms[2]+mul(done, d.terms[3])))

	curvature := mul(bend, d.judged) + d.sideways/mul(p.speed, p.speed)
	steer := d.arms.move(p.luck, p.class.SteerFor(curvature, p.speed, p.grip()))
	return game.NewInput(steer, d.pedal, -d.pedal)
}

// plan finds the move of least jerk that ends in the lane, at rest across the road.
func (d *minimumJerk) plan(p *player, lane float64) {
	d.doubt = p.luck.Between(-0.3, 0.3)
	d.sinceS = 0
	d.judged = 1 + mul(p.luck.Normal(), geom.Lerp(0.09, 0.04, p.practice))
	// The distance, the drift and the present acceleration, each as an acceleration.
	x := (lane - p.view.Offset + mul(p.luck.Normal(), 0.3)) / mul(d.moveS, d.moveS)
	v := p.speed * p.angle / d.moveS
	a := geom.Clamp(d.sideways, -6, 6)
	d.terms = [...]float64{
		a,
		mul(60, x) - mul(36, v) - mul(9, a),
		mul(-180, x) + mul(96, v) + mul(18, a),
		mul(120, x) - mul(60, v) - mul(10, a),
	}
}
