package heldout

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const flowSamples = 8

// opticFlow drives with a stick, and turns away from the side on which the road's edge streams past faster, after
// Kountouriotis and others, "Optic flow asymmetries bias high-speed steering along roads" (2013). It has no line, and
// knows nothing of corners: it slows when the road ahead sweeps across its view too fast.
type opticFlow struct {
	gazeS    float64 // how far ahead the edges are watched
	gain     float64
	daring   float64 // the share of a bend's limit that looks right
	slowing  float64 // m/s²
	thumb    limb
	favoured float64 // the offset at which the flows seem equal, which wanders
	pedal    float64
}

func newOpticFlow(p *player) style {
	return &opticFlow{
		gazeS:   p.nature.Between(0.75, 0.88),
		gain:    p.trait(1.15, 1.02),
		daring:  p.trait(0.7, 0.97),
		slowing: p.trait(4.5, 8.5),
		thumb:   limb{quickness: 0.4, stiffness: 42, unsteady: p.trait(0.1, 0.075), deadZone: p.nature.Between(0.07, 0.12)},
	}
}

func (d *opticFlow) drive(p *player) game.Input {
	d.favoured += mul(p.luck.Normal(), 0.08) - mul(d.favoured, 0.005)
	lane, speed := p.inTraffic(d.favoured, d.chooseSpeed(p))
	d.pedal = pedal(p, d.pedal, mul(speed, p.alarm()))
	steer := d.thumb.move(p.luck, p.class.SteerFor(d.balance(p, lane), p.speed, p.grip()))
	return game.NewInput(steer, d.pedal, -d.pedal)
}

// balance returns the curvature that the difference between the two flows asks for. A rival moves the edges, so that
// they lie on either side of the lane that is free.
func (d *opticFlow) balance(p *player, lane float64) float64 {
	here := p.at(p.view.Along)
	gazeM := mul(p.speed, d.gazeS)
	stepM := mul(gazeM, 2.0/flowSamples)
	var ahead [flowSamples]*tracks.Point
	for i := range ahead {
		ahead[i] = p.at(p.view.Along + mul(float64(i+1), stepM))
	}
	eye := here.Beside(p.view.Offset)
	facing := geom.Dir(here.Heading + p.angle + mul(p.view.Spin, 0.1))
	halfM := max(here.HalfWidth-game.CarWidthM/2, math.Abs(p.view.Offset-lane)+2)

	// flow is greater, the nearer a line of sight meets an edge.
	flow := func(slope float64) float64 {
		ray := geom.Vec{X: 1, Y: slope}.World(facing)
		ray = ray.Scale(stepM / ray.Len())
		inside := halfM - math.Abs(p.view.Offset-lane)
		for i, road := range ahead {
			was := inside
			inside = halfM - math.Abs(road.Dir.Cross(eye.Along(ray, float64(i+1)).Sub(road.Pos))-lane)
			if inside < 0 {
				return 1 / (float64(i) + was/(was-inside))
			}
		}
		return 1.0 / flowSamples
	}
	var left, right float64
	for _, spread := range [...]float64{0.8, 1.2, 1.7} {
		slope := spread * halfM / gazeM
		left += flow(-slope)
		right += flow(slope)
	}
	// An edge that is right beside the car rushes past in the corner of the eye.
	beside := geom.Clamp((p.view.Offset+mul(p.angle, mul(p.speed, 0.3))-lane)/halfM, -1, 1)
	imbalance := (left-right)/(left+right) - mul(beside, mul(math.Abs(beside), 0.8))
	return mul(imbalance, mul(d.gain, 2*halfM)) / mul(gazeM, gazeM)
}

func (d *opticFlow) chooseSpeed(p *player) float64 {
	const apartS = 0.35
	looks := int(9 * math.Sqrt(p.reach()))
	speed := p.flatOut()
	lengthM := max(mul(p.speed, apartS), 12)
	slowing := mul(p.brakes(d.slowing), p.grip())
	wet := mul(d.daring, math.Sqrt(p.view.Grip))
	for i := range looks {
		inS := mul(float64(i), apartS)
		along := p.view.Along + mul(p.speed, inS)
		there := mul(mul(wet, p.bendSpeed(along, lengthM)), p.tail.boldness(p, along))
		speed = min(speed, there+mul(slowing, inS))
	}
	return mul(speed, p.effort)
}
