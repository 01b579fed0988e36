package heldout

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

const (
	slowestMPS = 7  // people look ahead as if they went at least this fast, and take any bend at this speed
	lateTicks  = 12 // more than anyone's sight lags
)

// style is one family's way of driving.
type style interface {
	drive(p *player) game.Input
}

// player is what the families have in common: late sight, and an effort that comes in spells.
type player struct {
	road
	car      int
	style    style
	practice float64       // 0 for a first-timer, and 1 for a good player
	nature   random.Source // gives the same numbers in each of the person's races
	luck     random.Source // differs from race to race
	spacing  sight.Spacing
	tail     tail

	views [lateTicks]sight.View
	ticks int
	late  int        // ticks
	view  sight.View // the late view, carried forward to the present
	angle float64    // from the road's direction to the car's
	speed float64    // at least slowestMPS

	effort float64 // scales every speed that the person chooses
	spell  game.Tick
	aimsAt float64 // the effort of this spell
	wary   float64 // the effort that they have given up for good, after meeting a trail's fences
	walls  int32
}

func newPlayer(seat human.Seat, practice float64, nature, luck random.Source) *player {
	p := &player{road: road{seat.Race.Course, seat.Race.Class}, car: seat.Car, practice: practice, nature: nature, luck: luck, effort: 0.9}
	p.late = int(game.Ticks(p.trait(0.21, 0.13)))
	p.spacing = sight.Spacing{SideM: nature.Between(1.2, 1.8), HeadwayS: p.trait(0.45, 0.25)}
	return p
}

// trait draws a value near the one that the person's practice gives.
func (p *player) trait(firstTimer, good float64) float64 {
	return geom.Lerp(firstTimer, good, geom.Clamp(p.practice+p.nature.Between(-0.2, 0.2), 0, 1))
}

// Control implements human.Controller.
func (p *player) Control(s *game.State, v *sight.View) game.Input {
	p.views[p.ticks%lateTicks] = *v
	p.ticks++
	if p.ticks <= p.late { // the green light is not yet seen
		return game.Input{}
	}
	p.see(&p.views[(p.ticks-1-p.late)%lateTicks])
	p.varyEffort(s.Cars[p.car].WallHits)
	return p.tail.mind(p, p.style.drive(p))
}

// see carries a late view forward, as if everything had gone on moving as it was.
func (p *player) see(old *sight.View) {
	lateS := mul(float64(p.late), game.TickSeconds)
	speed := old.PathSpeed()
	goneM := mul(speed, lateS)
	spin := old.Spin
	if p.class.Slides() { // a nose that swings round does not take the path with it
		most := mul(1.5, mul(p.class.CorneringMPS2, p.class.GripAt(speed))) * old.Grip * old.Surface / max(speed, slowestMPS)
		spin = geom.Clamp(spin, -most, most)
	}
	turned := mul(spin, lateS) - mul(p.course.CurvatureAt(old.Along+mul(goneM, 0.5)), goneM)
	path := geom.Vec{X: math.Sqrt(max(1-mul(old.Slant, old.Slant), 0)), Y: old.Slant}.Angle()
	p.view = *old
	p.tail.see(old)
	p.view.Speed = speed
	p.view.Along = p.course.Wrap(old.Along + goneM)
	p.view.Offset += mul(old.Slant+mul(turned, 0.5), goneM)
	p.angle = path + turned
	p.speed = max(speed, slowestMPS)
	for i := range p.view.Count {
		r := &p.view.Rivals[i]
		r.Gap += mul(r.Speed, lateS) - goneM
	}
}

// varyEffort moves between spells of pushing, of driving as usual, and of taking it easy. A knock starts an easy one.
func (p *player) varyEffort(walls int32) {
	const settlesInS, wariest = 1.5, 0.2
	if walls > p.walls && sight.Trail(p.course, p.view.Along) {
		p.wary = geom.Lerp(p.wary, wariest, 0.35)
	}
	p.walls = walls
	ease := geom.Lerp(0.3, 0.17, p.practice)
	p.spell--
	switch {
	case p.view.Touching:
		p.aimsAt = 1 - mul(ease, 0.4)
		p.spell = game.Ticks(5)
	case p.spell <= 0:
		p.aimsAt = 1 - mul(ease, random.Pick(p.luck, -0.2, 0, 0, 0.15, 0.5, 1))
		p.spell = p.luck.Ticks(8, 40)
	}
	p.effort = geom.Lerp(p.effort, p.aimsAt-p.wary, game.TickSeconds/settlesInS)
}

// grip returns the share of dry asphalt's grip that the car has where it is.
func (p *player) grip() float64 { return mul(p.view.Grip, p.view.Surface) }

// lockRate returns how fast full lock turns the car, in rad/s.
func (p *player) lockRate() float64 {
	return min(p.class.CorneringMPS2*p.class.GripAt(p.speed)*p.grip()/p.speed, 1.4)
}

// flatOut returns a speed that the car does not reach.
func (p *player) flatOut() float64 { return mul(1.05+mul(0.2, p.view.Slipstream), p.class.TopSpeedMPS) }

// brakes returns how hard a person slows this car, who slows the classic one at a rate.
func (p *player) brakes(classicMPS2 float64) float64 {
	return mul(classicMPS2, p.class.BrakingMPS2/game.Classic.BrakingMPS2)
}

// reach returns how many times as far this car needs to stop as the classic one.
func (p *player) reach() float64 {
	faster := p.class.TopSpeedMPS / game.Classic.TopSpeedMPS
	return mul(faster, faster) / p.brakes(1)
}

// inTraffic returns the offset and the speed that the other cars leave, of those that are wanted.
func (p *player) inTraffic(offset, speed float64) (lane, most float64) {
	room := max(p.at(p.view.Along).HalfWidth-1.6, 0)
	speed = max(min(speed, p.tail.daredMPS(p)), slowestMPS)
	if p.view.Count == 0 {
		return geom.Clamp(offset, -room, room), speed
	}
	if sight.Trail(p.course, p.view.Along) {
		speed = min(speed, p.spacing.SingleFile(&p.view, speed))
	}
	const towsFrom, straightRad = 0.35, 0.25
	if tow, ok := p.view.Tow(); ok && p.practice > towsFrom && math.Abs(p.turn(p.view.Along, p.speed+p.speed)) < straightRad {
		offset = tow
	}
	between := p.spacing.Corridor(&p.view)
	lane = p.spacing.Lane(&p.view, offset, speed, max(between.Left, -room), min(between.Right, room))
	lane = geom.Clamp(lane, -room, room)
	return lane, min(speed, p.spacing.Follow(&p.view, lane))
}

// alarm returns the share of their speed that a person keeps on seeing that the car is about to leave the road.
func (p *player) alarm() float64 {
	const aheadS = 0.5
	soon := p.view.Offset + mul(p.angle, mul(p.speed, aheadS))
	beyondM := math.Abs(soon) - p.at(p.view.Along).HalfWidth
	return 1 - geom.Clamp(mul(beyondM, 0.1), 0, 0.4)
}
