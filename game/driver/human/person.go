package human

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

// carLagS is about how long the wheel and the tyres take to answer.
const carLagS = 0.15

// person is a person of any family in this package: parts that were drawn one by one, in a chain from eyes to hands.
type person struct {
	temperament
	// lagS is the time from an error to the car's answer, less what the person anticipates. Like real people, each
	// has adapted to their own: the longer it is, the more gently they correct, and the slower they go.
	lagS float64

	eyes    eyes
	line    line
	manners manners
	law     law
	hands   hands
	speed   speedChoice
	feet    feet
	flaws   flaws
	slides  slides

	chases bool    // they steer for the road's bends only, and follow their line by correcting towards it
	restM  float64 // on a straight they let go while the car will stay this near to their line

	startTicks game.Tick // how late they are at the green light

	resting   bool
	habitSeed uint64
	scene     scene
	last      game.Input
}

func newPerson(r *recipe, d random.Source) *person {
	p := &person{temperament: drawTemperament(d), habitSeed: d.Uint64()}
	if r.limit != nil {
		r.limit(d, &p.temperament)
	}
	if r.hands != nil {
		p.hands = r.hands(d)
	} else {
		p.hands = drawHands(d, p.erratic)
	}
	p.eyes = drawEyes(d, p.delayS, min(p.mostBlindS, p.hands.mostBlindS, 0.42-p.hands.lagS-r.waitS))
	p.lagS = carLagS + p.eyes.blindS() + p.hands.lagS + r.waitS
	p.corneringMPS2 = mul(min(p.corneringMPS2, 19-mul(17, p.lagS)), p.misjudges)
	p.topMPS = min(p.topMPS, 60-mul(52, p.lagS))

	p.scene.leadS = carLagS + p.eyes.behindS() + p.hands.lagS + d.Between(-0.03, 0.06)
	p.scene.erratic = p.erratic
	p.scene.feel = drawFeel(d, p.lagS)
	p.line = r.line(d)
	p.startTicks = d.Ticks(0, p.delayS+0.1)
	p.chases = d.Chance(0.4)
	p.law = r.law(d, p)
	if d.Chance(0.35) || p.hands.buttons && d.Chance(0.4) {
		p.restM = d.Between(0.8, 4.5)
	}
	p.speed = drawSpeedChoice(d, &p.temperament)
	p.feet = drawFeet(d, p.hands.buttons, p.keen)
	p.manners = drawManners(d, p.lagS)
	p.flaws = drawFlaws(d, &p.temperament, p.lagS)
	p.slides = drawSlides(d, p)
	p.manners.drawTowing(d, p.keen)
	return p
}

func (p *person) start(seat Seat) Controller {
	p.scene.seat = seat
	p.scene.rng = random.New(seat.Seed, 0)
	p.scene.route = newRoute(seat, p)
	p.flaws.start(p.scene.rng)
	return p
}

// pace returns roughly the person's speed over a lap, as a share of the best scripted driver's. The factors were
// fitted to solo races on the built-in tracks, where the result errs by about 8%.
func (p *person) pace() float64 {
	cornering := 0.5 + mul(0.033, p.corneringMPS2/p.misjudges)
	held := mul(0.15, p.lagS) + mul(0.45, p.unpractised) + mul(0.2, p.flaws.moodShare+mul(2, p.flaws.formShare)+p.speed.turnFear) +
		mul(0.04, level(p.feet.buttons)) + mul(0.06, level(!p.keen))
	return mul(cornering, 0.93-mul(0.85, held))
}

// Control implements Controller.
func (p *person) Control(s *game.State, v *sight.View) game.Input {
	sc := &p.scene
	p.eyes.perceive(sc.route.course, v, &sc.View)
	sc.advance(s)
	p.flaws.advance(sc)

	want, most := p.speed.choose(sc, p.flaws.mood(), p.flaws.lateS())
	p.slides.foresee(sc)
	allowed := p.manners.react(sc, p.flaws.aimM(), want)
	sc.wantMPS = min(want, allowed)
	steer := p.flaws.disturb(p.law(sc))
	if p.rests() {
		steer = 0
	}
	wish := p.slides.adjust(sc, steer)
	steer = p.hands.move(sc, geom.Clamp(wish.steer, -1, 1))
	throttle, brake := p.feet.press(sc, min(most, allowed), wish)

	switch {
	case p.flaws.mistake == lapse:
	case p.flaws.mistake == letGo || p.eyes.now < p.startTicks:
		p.last = game.Input{}
	default:
		p.last = game.NewInput(steer, throttle, brake)
		p.last.Handbrake = wish.handbrake
	}
	return p.last
}

// rests reports whether the person lets go of the steering. They wait to do so until the car is well set.
func (p *person) rests() bool {
	const straightMPS2, aheadS = 1.5, 1.2
	sc, withinM := &p.scene, p.restM
	if withinM == 0 {
		return false
	}
	if !p.resting {
		withinM = mul(withinM, 0.6)
	}
	runM := mul(sc.pace, aheadS)
	soon := sc.Offset + mul(sc.Slant, runM)
	nearLine := math.Abs(soon-sc.route.offsetAt(sc.Along+runM)-sc.shiftM) < withinM && math.Abs(sc.miss()) < 2*withinM
	onRoad := math.Abs(soon) < sc.route.at(sc.Along).roomM+0.8
	bend := max(math.Abs(sc.route.at(sc.in(sc.leadS)).road), math.Abs(sc.route.at(sc.in(0.7)).road))
	p.resting = nearLine && onRoad && bend*sc.pace*sc.pace < straightMPS2
	return p.resting
}

// stiffness returns the natural frequency, in rad/s, at which a person with so much lag closes an error in offset.
func stiffness(d random.Source, lagS float64) float64 {
	return d.Skewed(0.38, 0.7) / (lagS + 0.06)
}

// side returns 1 for the right and -1 for the left.
func side(x float64) float64 { return math.Copysign(1, x) }

// ease moves a value for one tick towards a goal, as a first-order lag does.
func ease(value, goal, lagS float64) float64 {
	return geom.Lerp(value, goal, game.TickSeconds/(lagS+game.TickSeconds))
}

// approach moves a value for one tick towards a goal, at no more than a rate.
func approach(value, goal, perSecond float64) float64 {
	most := mul(perSecond, game.TickSeconds)
	return value + geom.Clamp(goal-value, -most, most)
}
