package anticipating

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	imaginedStepS = 0.1
	imaginedSteps = 14

	justLifted game.Tick = 22
)

// move is a thing that the fingers know how to do: wait, then hold a key. Its times are in imagined steps.
type move struct {
	key         float64
	from, until int
}

// repertoire is the timing of each move, which is tried with either key.
var repertoire = [...]move{
	{until: 1}, {until: 2}, {until: 3}, {until: 5}, {until: 8}, {until: imaginedSteps},
	{from: 3, until: 6}, {from: 3, until: 9}, {from: 3, until: imaginedSteps},
	{from: 6, until: imaginedSteps},
}

// rehearsal drives on keys, which it holds down for long. It has no line. A few moves compete, as in Cisek's account of
// choosing an action: each is run through in the imagination, and the one with the most pleasing outcome wins, with
// an advantage for the one that is under way. The pedal is chosen by imagining the road beyond in the same way.
type rehearsal struct {
	person
	reluctance float64 // the cost of moving a finger
	marginM    float64 // kept from the road's edge
	inside     float64 // the liking for the inside of a bend
	vagueness  float64 // the error in weighing an outcome, as a share of it
	trust      float64 // the share of the tyres' grip that is imagined
	braking    float64 // and of the brakes

	key      float64
	lastKey  float64
	sinceKey game.Tick // since it was down
	pedal    pedal
	chooseIn game.Tick
	pedals   keyPedals
}

func newRehearsal(p person) model {
	return &rehearsal{
		person:     p,
		reluctance: p.traits.Between(0.38, 0.74),
		marginM:    p.bySkill(1.2, 0.6),
		inside:     p.bySkill(0.1, 0.5),
		vagueness:  p.bySkill(0.4, 0.2),
		trust:      p.bySkill(0.62, 0.88),
		braking:    p.bySkill(0.55, 0.8),
	}
}

func (d *rehearsal) drive(v *scene) game.Input {
	if d.chooseIn--; d.chooseIn <= 0 {
		d.chooseIn = d.chance.Ticks(0.08, 0.16)
		d.pedal = d.choosePedal(v, d.chooseKey(v))
		if d.slides.frightens(v) {
			d.key = math.Round(d.slides.steer(v, d.key))
		}
	}
	d.sinceKey++
	if d.key != 0 {
		d.lastKey, d.sinceKey = d.key, 0
	}
	throttle, brake := d.pedals.press(d.chance, d.pedal)
	return game.NewInput(d.key, throttle, brake)
}

// chooseKey lets the moves compete, and returns the cost of the winner.
func (d *rehearsal) chooseKey(v *scene) float64 {
	var winner move
	least := d.imagine(v, winner, math.Inf(1))
	for _, side := range [...]float64{-1, 1} {
		doubt := 1 + d.chance.Between(-d.vagueness, d.vagueness)
		for _, m := range repertoire {
			m.key = side
			if cost := mul(doubt, d.imagine(v, m, least/doubt)); cost < least {
				winner, least = m, cost
			}
		}
	}
	d.key = winner.keyAt(0)
	return least
}

func (m move) keyAt(step int) float64 {
	if step < m.from || step >= m.until {
		return 0
	}
	return m.key
}

// imagine returns how displeasing a move would be. It gives up once that is more than enough.
func (d *rehearsal) imagine(v *scene, m move, enough float64) float64 {
	cost := 0.0
	if m.key != 0 && m.keyAt(0) != d.key { // a new press, which is easier for a finger that has only just lifted
		cost = d.reluctance
		if m.key == d.lastKey && d.sinceKey < justLifted {
			cost = mul(cost, 0.05)
		}
	}
	speed := max(v.speed, crawlMPS)
	p, feel := v.pose, v.feel
	for step := 0; step < imaginedSteps && cost < enough; step++ {
		before := feel.turn
		feel.steer(v, m.keyAt(step), speed, imaginedStepS)
		p.advance(d.course, geom.Lerp(before, feel.turn, 0.5), mul(speed, imaginedStepS))
		room := max(roomAt(p.road)-d.marginM, 0.5)
		off := max(math.Abs(p.offset)-room, 0)
		astray := p.offset/room - mul(d.inside, geom.Clamp(mul(p.road.Curvature, 80), -1, 1))
		crowded := v.crowding(&p, mul(float64(step+1), imaginedStepS))
		dislike := mul(0.8, mul(astray, astray)) + mul(1.2, mul(off, off)) + mul(5, crowded) + mul(0.6, d.missedTow(v, &p))
		cost += mul(dislike, 1-float64(step)/(1.4*imaginedSteps))
	}
	// Ending up pointed across the road would need another move at once.
	across := mul(p.angleTo(p.road.Dir), min(speed, 20))
	return cost + mul(0.06, mul(across, across))
}

// choosePedal takes the boldest pedal after which the road still seems drivable. dread is the cost of the best move.
func (d *rehearsal) choosePedal(v *scene, dread float64) pedal {
	const alarming, bearableM = 45, 0.5
	threat := v.threat(0.1)
	commitS := 0.5 // going back to the throttle is worth it only for a while
	if d.pedal == onThrottle {
		commitS = 0.25
	}
	switch {
	case threat > 0.65 || dread > alarming && v.speed > 2*crawlMPS:
		return onBrake
	case threat < 0.4 && !d.slides.frightens(v) && d.runsWideM(v, 4*d.class.EngineMPS2/game.Classic.EngineMPS2, commitS) < bearableM:
		return onThrottle
	case d.pedal != onBrake && d.runsWideM(v, -1, 0.25) < bearableM || d.runsWideM(v, -1, 0.4) < bearableM:
		return offPedals
	}
	return onBrake
}

// runsWideM imagines speeding up for a moment and then braking along the road, and returns how far the car would be
// carried out of its place in the bends.
func (d *rehearsal) runsWideM(v *scene, acceleration, forS float64) float64 {
	const stepS, furthestS = 0.125, 10
	slowing := mul(mul(d.class.BrakingMPS2, d.braking), v.grip)
	trusted := mul(mul(d.trust, v.weather), mul(v.pace, v.pace))
	along, speed := v.along, v.speed
	var outwardMPS, wideM float64
	for t := 0.0; t < furthestS && speed > crawlMPS && wideM < 1; t += stepS {
		change := -slowing
		if t < forS {
			change = acceleration
		}
		speed += mul(change, stepS)
		along += mul(speed, stepS)
		asked := mul(mul(speed, speed), math.Abs(bendAt(d.course, along, bendSpanM)))
		held := mul(mul(mul(d.class.CorneringMPS2, d.class.GripAt(mul(speed, trustedDownforce))), trusted), d.holdAt(along))
		outwardMPS = max(outwardMPS+mul(asked-held, stepS), 0)
		wideM += mul(outwardMPS, stepS)
	}
	return wideM
}
