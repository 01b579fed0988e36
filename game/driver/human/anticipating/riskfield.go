package anticipating

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

const (
	fieldSamples = 6
	fieldProbeM  = 0.8 // how far the field's tip is swung, to feel which way the risk falls
	farSamples   = 14
)

// riskField drives with a wheel and pedals, after Kolekar, de Winter and Abbink. A field of places where the car might
// soon be fans out along the arc that it is on. Risk is that field times the cost of what lies under it. The hands
// turn the field away from risk, and the feet hold the risk near the level that the person accepts.
type riskField struct {
	person
	lengthS   float64 // of the field
	spread    float64 // its growth in width for each metre ahead
	outerBias float64 // how much wider it is on the outside of a turn, which is what makes the line cut corners
	accepted  float64 // the level of risk
	braking   float64 // the share of the brakes that the person counts on
	slack     float64 // the change of steering that is too small to move the hands for
	sawing    float64 // how far the hands work the wheel to and fro at full lock

	curvature    float64 // of the arc that is wanted
	grasp        float64 // where the hands are taking the wheel
	wheel, swing float64 // its position and rate
	foot         float64 // from -1 on the brake to 1 on the throttle
	saw          random.Drift
}

func newRiskField(p person) model {
	return &riskField{
		person:    p,
		lengthS:   p.traits.Between(1.15, 1.45),
		spread:    p.traits.Between(0.03, 0.06),
		outerBias: p.bySkill(0.2, 1.2),
		accepted:  p.bySkill(0.62, 0.92),
		braking:   p.bySkill(0.55, 0.75),
		slack:     p.bySkill(0.05, 0.025),
		sawing:    p.traits.Between(0.35, 0.55),
	}
}

func (d *riskField) drive(v *scene) game.Input {
	const plainTan = 0.12
	near := d.swingField(v)
	risk := max(d.riskOfBends(v)+min(mul(near, 0.12), 0.5), d.riskOfRivals(v))
	d.pressPedals(v, risk)
	steer := d.class.SteerFor(d.curvature, v.speed, v.grip)
	if d.slides.pays(v) && math.Abs(d.curvature) > mul(0.95, v.tightestTurn(v.speed)) {
		// The field can swing no further, so they throw the car in.
		steer = math.Copysign(1, steer)
	}
	if mul(math.Copysign(1, v.unfelt), v.slide) > plainTan && v.unfelt != 0 && !d.slides.pays(v) { // the field is swung against a slide that was not asked for
		back := v.road.Curvature - math.Copysign(v.tightestTurn(v.speed), v.unfelt)
		d.curvature = geom.Lerp(d.curvature, back, 0.15)
	}
	d.turnWheel(d.slides.steer(v, steer))
	const deadZone = 0.045
	steer = d.wheel - geom.Clamp(d.wheel, -deadZone, deadZone)
	return game.NewInput(steer, d.foot, mul(-d.foot-0.55, 1.7))
}

// swingField bends the wanted arc towards lower risk, and returns the risk under the field.
func (d *riskField) swingField(v *scene) float64 {
	lengthM := 5 + mul(v.speed, v.looksS(d.lengthS, 0.62))
	probe := 2 * fieldProbeM / mul(lengthM, lengthM)
	left := d.riskOfArc(v, d.curvature-probe, lengthM)
	here := d.riskOfArc(v, d.curvature, lengthM)
	right := d.riskOfArc(v, d.curvature+probe, lengthM)
	// A slight risk is no reason to hurry.
	const indifference, rate = 0.004, 0.2
	probes := (left - right) / (max(left-here+right-here, 0) + indifference)
	tightest := v.tightestTurn(v.speed)
	step := mul(geom.Clamp(mul(probes, rate), -1, 1), probe)
	if v.class.Slides() { // at these cars' speeds the field is so long that its tip has to swing faster
		step = mul(step, geom.Clamp(mul(v.speed, v.speed)/(25*25), 1, 3))
	}
	d.curvature = geom.Clamp(d.curvature+step, -tightest, tightest)
	return here
}

// riskOfArc sums the cost under a field whose height falls as a parabola to its tip.
func (d *riskField) riskOfArc(v *scene, curvature, lengthM float64) float64 {
	stepM := lengthM / fieldSamples
	effort := curvature / v.tightestTurn(v.speed)
	widerLeft := 1 + mul(d.outerBias, max(effort, 0))
	widerRight := 1 + mul(d.outerBias, max(-effort, 0))
	p, risk := v.pose, 0.0
	p.advance(d.course, v.turn, mul(v.speed, lagS(v.grip)-lagS(1)+v.slideLastsS())) // a sliding car runs on before it takes up the arc
	for i := range fieldSamples {
		p.advance(d.course, curvature, stepM)
		aheadM := mul(float64(i+1), stepM)
		widthM := 0.6 + mul(d.spread, aheadM)
		room := roomAt(p.road)
		cost := edgeCost((-p.offset-room)/mul(widthM, widerLeft)) + edgeCost((p.offset-room)/mul(widthM, widerRight))
		cost += mul(1.5, v.crowding(&p, aheadM/max(v.speed, 3)))
		cost += mul(0.15, d.missedTow(v, &p))
		across := 1 - p.dir.Dot(p.road.Dir) // on the road but heading across it, as after a spin
		cost += mul(80, mul(across, across))
		height := 1 - float64(i)/(fieldSamples+1)
		risk += mul(mul(height, height), cost)
	}
	return risk
}

// edgeCost is the cost of a slice of the field whose middle is so many of its widths beyond the road's edge.
func edgeCost(beyond float64) float64 {
	spill := mul(beyond+math.Sqrt(mul(beyond, beyond)+1.5), 0.5)
	return mul(spill, spill)
}

// riskOfBends returns the greatest share of the grip that a bend ahead would need, discounted by its distance.
func (d *riskField) riskOfBends(v *scene) float64 {
	squared := mul(v.speed, v.speed)
	lengthM := 8 + squared/mul(mul(2*d.class.BrakingMPS2, d.braking), v.grip)
	risk := 0.0
	for i := range farSamples {
		share := float64(i) / farSamples
		limit := d.limitAt(v.along + mul(share, lengthM))
		risk = max(risk, (1-share)*squared/mul(mul(limit, limit), v.weather))
	}
	return risk
}

// riskOfRivals is the accepted level when the car in front is as near as the person can bear.
func (d *riskField) riskOfRivals(v *scene) float64 {
	return mul(d.accepted, min(v.threat(0.25)/d.braking, 2))
}

func (d *riskField) pressPedals(v *scene, risk float64) {
	const cruise, gain, footS = 0.2, 6, 0.13
	spare := 1 - risk/mul(d.accepted, mul(v.pace, v.pace))
	want := geom.Clamp(cruise+mul(gain, spare), -1.2, 1.05)
	switch {
	case d.slides.frightens(v):
		want = min(want, cruise)
	case d.slides.wanted(v) && want > -0.5: // they steer the slide with the throttle
		want = max(want, 0.7)
	}
	if v.speed < crawlMPS && v.threat(0) < 0.3 {
		want = max(want, 0.6)
	}
	d.foot = geom.Lerp(d.foot, want, game.TickSeconds/footS)
}

// turnWheel moves the arms, which act as a damped spring.
func (d *riskField) turnWheel(want float64) {
	const stiffness, damping = 260, 18
	d.grasp = geom.Clamp(d.grasp, want-d.slack, want+d.slack)
	// The more lock there is, the more the hands saw at the wheel to feel for grip.
	sawing := mul(d.saw.Advance(d.chance, 0.22), mul(d.sawing, math.Sqrt(math.Abs(d.grasp))))
	target := mul(d.grasp, 1.1) + sawing
	d.swing += mul(mul(stiffness, target-d.wheel)-mul(damping, d.swing), game.TickSeconds)
	d.wheel += mul(d.swing, game.TickSeconds)
}
