package heldout

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

// tail is how a person deals with a car whose rear lets go. They do not judge the slide's angle. They watch where the
// nose points, and take the steering from their style in two cases. A nose that has swung past the road ahead startles
// them into one stab of opposite lock. And a practised person throws the car into a loose corner, by pointing its nose
// at the road some way round and keeping it there.
type tail struct {
	keys     bool
	startles float64 // the angle by which the nose may swing past the road ahead
	stabS    float64 // the length of a stab, for each radian of that

	throws bool
	gazeS  float64 // how far round the corner they point the nose
	tugs   int     // how many times they tug at the handbrake
	bold   float64 // the factor on their speed in such a corner

	nose, swing float64 // its angle to the road and its rate of turn, as they were seen
	sliding     bool

	side  float64   // of the throw, or 0
	since game.Tick // it began, or ended
	stab  float64   // its side
	left  game.Tick // of the stab, and below 0 since it ended

	steer float64   // what the hands give
	held  game.Tick // for how long they have given it
}

func newTail(p *player, device human.Device, nature random.Source) tail {
	const practised = 0.45
	return tail{
		keys:     device == human.Keys,
		startles: nature.Between(0.04, 0.12),
		stabS:    nature.Between(0.8, 1.4),
		throws:   p.class.SlidesPay() && p.practice > practised,
		gazeS:    nature.Between(0.8, 1.1),
		tugs:     nature.IntN(3),
		bold:     nature.Between(1.3, 1.42),
	}
}

func (t *tail) see(old *sight.View) {
	const plainMPS = 1.2 // of sideways speed, which the tyres' noise gives away
	t.nose, t.swing = old.Nose.Angle(), old.Spin
	t.sliding = math.Abs(old.Sideways) > plainMPS
}

// boldness returns the factor on the person's speed at a place.
func (t *tail) boldness(p *player, along float64) float64 {
	const spanM, hairpinRad = 40, 1.1
	if !t.throws || game.Looseness(p.course.SurfaceAt(p.at(along), 0)) < 1 {
		return 1
	}
	return geom.Lerp(1, t.bold, min(math.Abs(p.turn(along-spanM/2, spanM))/hairpinRad, 1))
}

// daredMPS returns the most speed at which the person trusts a car that slides. It wanders on a loose and narrow road.
func (t *tail) daredMPS(p *player) float64 {
	if !p.class.Slides() || p.view.Loose < 1 {
		return math.Inf(1)
	}
	return mul(p.effort, geom.Lerp(15, 21, p.practice)+p.at(p.view.Along+p.speed).HalfWidth)
}

// mind returns what becomes of a style's input.
func (t *tail) mind(p *player, in game.Input) game.Input {
	if !p.class.Slides() {
		return in
	}
	steer, _, _ := in.Axes()
	t.since++
	t.left--
	t.chooseThrow(p, steer)
	switch {
	case t.side != 0:
		const blindS, lockPerRad, tugTicks = 0.45, 3, 9 // a throw begins with full lock, whatever is seen
		steer = geom.Clamp(mul(t.shortfall(p, t.gazeS), lockPerRad), -1, 1)
		if t.since.Seconds() < blindS {
			steer = t.side
		}
		in.Handbrake = t.since < game.Tick(2*t.tugs*tugTicks) && t.since/tugTicks%2 == 0 && !t.sliding
	case t.left > 0:
		steer, in.Throttle = t.stab, 0
	default:
		t.watch(p)
	}
	in.Steer = game.NewInput(t.move(steer), 0, 0).Steer
	return in
}

// shortfall returns the angle from where the nose is about to point to a place on the road some seconds ahead.
func (t *tail) shortfall(p *player, aheadS float64) float64 {
	const swingsOnS = 0.08
	lateS := mul(float64(p.late), game.TickSeconds)
	seenAt := p.at(p.view.Along - mul(p.speed, lateS))
	nose := seenAt.Heading + t.nose + mul(t.swing, lateS+swingsOnS)
	eye := p.at(p.view.Along).Beside(p.view.Offset)
	return geom.WrapAngle(p.at(p.view.Along+mul(p.speed, aheadS)+4).Pos.Sub(eye).Angle() - nose)
}

// chooseThrow begins a throw as the style turns in to a long, loose corner, and ends it as the road opens, or when the
// car is making for the inside.
func (t *tail) chooseThrow(p *player, steer float64) {
	const spanS, beginsAt, endsAt, restS = 1.2, 1.05, 0.4, 0.6
	// The turn of the road ahead, as a share of what full lock would make of it.
	turn := p.turn(p.view.Along, mul(p.speed, spanS)) / mul(p.lockRate(), spanS)
	inside := (p.view.Offset + mul(p.angle, mul(p.speed, 0.5))) / p.at(p.view.Along).HalfWidth
	switch {
	case t.side != 0:
		if mul(t.side, turn) < endsAt || mul(t.side, inside) > 0.6 {
			t.side, t.since = 0, 0
		}
	case t.throws && p.view.Loose == 1 && t.since.Seconds() > restS && p.speed > 1.3*slowestMPS:
		side := math.Copysign(1, turn)
		if mul(side, turn) > beginsAt && mul(side, steer) > 0.3 && mul(side, inside) < 0.4 {
			t.side, t.since = side, 0
		}
	}
}

// watch starts a stab when the nose has swung too far.
func (t *tail) watch(p *player) {
	const shortestS, longestS = 0.1, 0.4
	past := -t.shortfall(p, 1.2)
	if t.sliding && t.left < -game.Tick(p.late) && math.Abs(past) > t.startles && past*p.view.Sideways > 0 {
		t.stab = -math.Copysign(1, past)
		if !t.keys {
			t.stab = mul(t.stab, p.luck.Between(0.3, 0.7))
		}
		t.left = game.Ticks(geom.Clamp(mul(t.stabS, math.Abs(past)), shortestS, longestS))
	}
}

// move returns what the hands give of a wish.
func (t *tail) move(wish float64) float64 {
	const fingerTicks, perTick = 3, 0.2
	t.held++
	switch key := math.Round(wish); {
	case !t.keys:
		t.steer += geom.Clamp(wish-t.steer, -perTick, perTick)
	case key != t.steer && t.held >= fingerTicks:
		t.steer, t.held = key, 0
	}
	return t.steer
}
