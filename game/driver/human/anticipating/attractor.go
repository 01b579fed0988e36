package anticipating

import (
	"math"
	"sort"

	"ghostline/game"
	"ghostline/internal/geom"
)

// attractor drives with a thumb on a stick. Its heading follows the dynamics of Fajen and Warren: a goal attracts it,
// more strongly the nearer it is, and rivals and the road's edges repel it. The goals are fixed places, taken one
// after another like the gates of a slalom, and are the same on every lap. It brakes as Lee described, by keeping the
// rate at which the time to a corner shrinks at a value that ends in a soft arrival.
type attractor struct {
	person
	corners corners
	goals   []goal
	leaveS  float64 // a goal is left for the next when it is this near
	pull    float64
	daring  float64 // the share of a corner's limit that seems right
	onset   float64 // the share of the brakes that a corner must need before braking begins

	turnRate float64 // that is wanted, in rad/s
	thumb    thumb
	throttle float64
	brake    float64
	adjustIn game.Tick // until the finger on the brake next moves
}

// goal is a place to drive through.
type goal struct {
	along float64
	pos   geom.Vec
}

func newAttractor(p person) model {
	d := &attractor{
		person:  p,
		corners: newCorners(&p),
		leaveS:  p.traits.Between(0.5, 0.65),
		pull:    p.traits.Between(1.7, 2.1),
		daring:  p.bySkill(0.86, 1.02),
		onset:   p.bySkill(0.45, 0.7),
		thumb:   thumb{clumsiness: p.bySkill(0.6, 0.35), lightest: p.traits.Between(0.11, 0.19)},
	}
	d.placeGoals()
	return d
}

// placeGoals sets a goal wherever the road has turned or run far enough since the last one.
func (d *attractor) placeGoals() {
	const turnRad, nearestM, furthestM = 0.3, 5, 30
	lastM, turned := 0.0, 0.0
	for along := 0.0; along < d.course.LengthM; along++ {
		road := pointAt(d.course, along)
		turned += math.Abs(road.Curvature)
		if along > 0 && along-lastM < furthestM && (turned < turnRad || along-lastM < nearestM) {
			continue
		}
		lastM, turned = along, 0
		d.goals = append(d.goals, goal{along, road.Beside(mul(d.goalShare(along), geom.Clamp(roomAt(road)-1.2, 0, 7)))})
	}
}

// goalShare returns where across the road a goal lies, in -1..1: inside a tight bend, and outside before one.
func (d *attractor) goalShare(along float64) float64 {
	const approachM = 90
	next := d.corners.next(d.course, along)
	for n := 0; ; n++ {
		c, toM, ok := d.corners.ahead(d.course, next, n, along)
		switch {
		case !ok || toM > approachM:
			return 0
		case c.speed > d.class.TopSpeedMPS:
		case toM > 12:
			return mul(-c.side, mul(0.55, c.entry))
		default:
			return mul(c.side, mul(0.45, c.apex))
		}
	}
}

func (d *attractor) drive(v *scene) game.Input {
	const damping = 9 // 1/s
	speed := max(v.speed, crawlMPS)
	settled := v.settled(d.course)
	push := d.attraction(&settled, speed, v.looksS(d.leaveS, 0.85)) + d.repulsion(v, &settled, speed)
	d.turnRate += mul(push-d.turnRate, damping*game.TickSeconds)
	steer := d.thumb.move(d.chance, d.slides.steer(v, d.class.SteerFor(d.turnRate/speed, speed, v.grip)))
	effort := math.Abs(d.turnRate) / mul(speed, v.tightestTurn(speed))
	d.pullTriggers(v, effort)
	in := game.NewInput(steer, d.throttle, d.brake)
	in.Handbrake = d.slides.pull(v, effort > 0.9 && math.Abs(steer) > 0.6)
	return in
}

// attraction returns the rate of turn that the present goal draws the heading into.
func (d *attractor) attraction(p *pose, speed, leaveS float64) float64 {
	leaveM := 3 + mul(speed, leaveS)
	to := d.goalAfter(p.along + leaveM).pos.Sub(p.pos)
	return mul(p.angleTo(to), 0.25+d.pull*speed/max(to.Len(), leaveM))
}

func (d *attractor) goalAfter(along float64) goal {
	along = d.course.Wrap(along)
	i := sort.Search(len(d.goals), func(i int) bool { return d.goals[i].along > along })
	if d.course.Track.Closed {
		return d.goals[i%len(d.goals)]
	}
	return d.goals[min(i, len(d.goals)-1)]
}

// repulsion returns the rate of turn away from obstacles. Each pushes less, the further off it is in time and the
// wider of it the car is already heading.
func (d *attractor) repulsion(v *scene, p *pose, speed float64) float64 {
	soon := *p
	soon.advance(d.course, v.turn, mul(speed, 0.45))
	beyond := max(math.Abs(soon.offset)-roomAt(soon.road)+0.8, 0)
	sideways := math.Copysign(mul(3.5, min(beyond, 3)), -soon.offset) // m/s²
	if d.seeksTow(v) {
		sideways += geom.Clamp(mul(v.towM-soon.offset, 2), -5, 5)
	}
	for _, r := range v.near() {
		if r.Gap < -game.CarLengthM {
			continue
		}
		inS := max(r.Gap-game.CarLengthM-2, 0) / max(v.speed-r.Speed, 2)
		wide := mul(soon.offset-r.Offset, 0.5)
		fade := 1 + mul(mul(wide, wide), 0.5)
		sideways += 16 * (wide + math.Copysign(0.25, wide)) / mul(mul(fade, mul(fade, fade)), 1+mul(inS, inS))
	}
	return sideways / max(speed, 2*crawlMPS)
}

// pullTriggers works the throttle and the brake. effort is the share of the tightest turn that is wanted.
func (d *attractor) pullTriggers(v *scene, effort float64) {
	needed, spareMPS := d.readCorners(v)
	needed = max(needed, v.threat(0.2))
	if d.adjustIn--; d.adjustIn <= 0 {
		switch {
		case needed > d.onset || d.brake > 0 && needed > 0.25:
			// The time to arrival shrinks too fast or too slowly, and the finger corrects most of that.
			d.brake = geom.Clamp(d.brake+mul(needed-d.brake, d.chance.Between(0.8, 1.3)), 0.1, 1)
			d.adjustIn = d.chance.Ticks(0.14, 0.3)
		default:
			d.brake = 0
		}
	}
	want := geom.Clamp(0.3+mul(spareMPS, 0.35), 0, 1)
	if d.brake > 0 || needed > mul(d.onset, 0.85) || effort > 1.2 && v.speed > 2*crawlMPS && !d.slides.wanted(v) || d.slides.frightens(v) {
		want = 0
	}
	d.throttle += geom.Clamp(want-d.throttle, -0.2, 0.08)
}

// readCorners returns the share of the brakes that would hold tau's rate at -0.5 for the most pressing corner, and how
// much faster the car could go in the one that it is in.
func (d *attractor) readCorners(v *scene) (needed, spareMPS float64) {
	const soonestS = 0.45
	spareMPS = d.class.TopSpeedMPS
	next := d.corners.next(d.course, v.along)
	for n := range cornersInMind {
		c, toM, ok := d.corners.ahead(d.course, next, n, v.along)
		if !ok {
			break
		}
		right := c.rightSpeed(v, d.daring)
		tau := toM / max(v.speed, crawlMPS)
		if tau < soonestS {
			spareMPS = min(spareMPS, right-v.speed)
		}
		loss := v.speed - mul(right, right)/max(v.speed, crawlMPS)
		needed = max(needed, loss/mul(mul(2*d.class.BrakingMPS2, v.grip), max(tau-0.1, soonestS)))
	}
	return needed, spareMPS
}
