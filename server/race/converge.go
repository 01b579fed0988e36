package race

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// A converging car moves against its driver's path at up to so much along the road and across it, and changes
	// each of those motions by at most convergeMPS2.
	convergeAlongMPS, convergeAcrossMPS, convergeMPS2 = 12.0, 6.0, 30.0
	convergeTurnRadS                                  = 2.0
	// It keeps clearanceM from a rival, and closes no more of the rest in a second than closingRate times.
	clearanceM, closingRate = 0.12, 8.0
	// A provisional ghost keeps evadeM from a rival, if that takes less than evadeMPS in a tick.
	evadeM, evadeMPS = 0.3, 6.0
	// It goes round a rival within roundM that is in its way, or will be in roundS, at a side gap of passingM.
	roundM, roundS, passingM = 14.0, 0.4, 0.4
	// It is left where it is beyond convergeM, or once it has come no closer for a while with its inputs on time. The
	// less it would move the driver to give up, the shorter that while is: a blocked car is soon pushed further off.
	convergeM                         = 150.0
	stuckS, stuckSPerM, longestStuckS = 0.6, 0.1, 3.0
	// After a gap too short to blind the driver, a difference below slightM is an ordinary correction.
	slightM = 0.3
	// Once the driver's path touches a rival, a difference below bumpM and bumpMPS is felt as that contact.
	bumpM, bumpMPS = game.CarWidthM + passingM, 4.0
)

// LeastClosingMPS bounds how long a car converges while its inputs are on time: for stuckS, and for as long as it takes
// to close its distance at this speed. So a car that only creeps closer is left where it is too.
const LeastClosingMPS = 4.0

// belief is where a driver believes their car to be at its settled tick, while the real car is elsewhere. The driver
// goes on predicting from it, and so sees no correction while the real car converges.
type belief struct {
	apart bool
	car   game.Car
	// In the present, the car has been as close as closestM, and has come no closer in the last ticks.
	closestM float64
	ticks    game.Tick
	// left is how long it may still converge.
	left game.Tick
}

// update takes the outcome of a restoration. A brief gap is one that has closed before it could blind the driver.
func (b *belief) update(apart bool, believed, actual *game.Car, brief bool) {
	offM := believed.Pos.Dist(actual.Pos)
	if !apart || actual.Finished() || offM > convergeM || brief && !b.apart && offM < slightM {
		*b = belief{}
		return
	}
	if !b.apart || offM > b.closestM+bumpM { // a new gap has set it back
		b.closestM = offM
	}
	b.apart, b.car = true, *believed
	b.left = game.Ticks(stuckS + offM/LeastClosingMPS)
}

func (b *belief) stuck() bool {
	return b.left <= 0 || b.ticks.Seconds() >= min(stuckS+stuckSPerM*b.closestM, longestStuckS)
}

// believed returns a car at its settled tick, as its driver is to predict from it.
func (k *gapKeeper) believed(car int) *game.Car {
	c := &k.cars[car]
	if c.belief.apart {
		return &c.belief.car
	}
	return k.car(car, c.settled)
}

// convergeNow replaces the control of a car that is apart from its driver's path, and whose input has come on time.
func (k *gapKeeper) convergeNow(s *game.State, controls []game.Control, own int) {
	const wheelShare = 0.01
	b, car := &k.cars[own].belief, &s.Cars[own]
	onPath := together(car, &b.car)
	arrived := onPath && math.Abs(car.Wheel-b.car.Wheel) < wheelShare
	// A car that keeps clear of a rival would never reach a driver who leans on it.
	leaning := car.Pos.Dist(b.car.Pos) < bumpM && car.Vel.Dist(b.car.Vel) < bumpMPS &&
		k.stepAmong(s, controls, own, &b.car, controls[own]).Bump == game.ContactTicks
	if arrived || leaning || car.Finished() || b.stuck() {
		k.cars[own].debt.addHindsight(-max(k.race.Course.Gap(car.Along, b.car.Along), 0)) // it was never gained
		*b = belief{}
		return
	}
	next := k.stepAlone(s, controls, own, &b.car, controls[own])
	if !onPath { // on the path, the driver's own input turns the wheel, which an override does not
		m := move{race: k.race, s: s, own: own, car: car, from: &b.car, to: &next, restraint: unrestrained}
		controls[own] = m.converge(controls[own].Input, clearanceM)
	}
	b.ticks++
	b.left--
	if offM := car.Pos.Dist(b.car.Pos); offM < b.closestM-slightM {
		b.closestM, b.ticks = offM, 0
	}
	b.car = next
}

// evade keeps a provisional ghost from touching a rival, if a small change will do. A touch would make all its driving
// until then final.
func (k *gapKeeper) evade(s *game.State, controls []game.Control, own int) {
	car := &s.Cars[own]
	if !nearRival(s, own, car) {
		return
	}
	next := k.stepBehind(s, controls, own, car, controls[own], s.Cars)
	m := move{s: s, own: own, car: car}
	vel := m.keepClear(next.Vel, evadeM)
	if change := vel.Dist(next.Vel); change > 0 && change < evadeMPS {
		controls[own] = override(vel, next.Heading, controls[own].Input)
	}
}

// override is a control that marks the car's lap, as any ghost's does. The input only shows in its lights and sound.
func override(vel geom.Vec, heading float64, input game.Input) game.Control {
	control := game.Override(vel, heading)
	control.Input, control.Ghost = input, true
	return control
}

// together reports whether two cars are so alike that one control takes them to the same place.
func together(a, b *game.Car) bool {
	const withinM, withinMPS, withinRad, withinRadS = 0.02, 0.05, 0.002, 0.03
	return a.Pos.Dist(b.Pos) < withinM && a.Vel.Dist(b.Vel) < withinMPS &&
		math.Abs(geom.WrapAngle(a.Heading-b.Heading)) < withinRad && math.Abs(a.Spin-b.Spin) < withinRadS
}

// noCar stands for none of a race's cars.
const noCar = -1

// restraint is the rivals that a converging car must stay behind. Either may be noCar.
type restraint struct {
	behind       int // it may draw level with this one, but not pass it
	trailed      int // it stays a length behind this one up to a tick, so that it is free to change sides
	trailedUntil game.Tick
}

var unrestrained = restraint{behind: noCar, trailed: noCar}

// move is one tick of a car that converges on a path.
type move struct {
	race     *game.Race
	s        *game.State // has the other cars
	own      int
	car      *game.Car
	from, to *game.Car // the path, before and after the tick
	restraint
}

func (m *move) trails(rival int) bool { return rival == m.trailed && m.s.Tick < m.trailedUntil }

// converge returns the control that brings the car towards the path, and keeps it so far from every rival. It works
// along and across the road, so that a car which is far behind does not cut a bend.
func (m *move) converge(input game.Input, keepM float64) game.Control {
	car, from := m.car, m.from
	here, there := m.race.Bearing(car), m.race.Bearing(from)
	off := geom.Vec{X: m.race.Course.Gap(car.Along, from.Along), Y: there.Offset - here.Offset}
	if car.Pos.Dist(from.Pos) < nudgeM { // Along is too coarse for the last centimetres
		off = from.Pos.Sub(car.Pos).Local(here.Road.Dir)
	}
	off.Y = m.goRound(&here, off)

	had := car.Vel.Local(here.Road.Dir).Sub(from.Vel.Local(there.Road.Dir))
	change := geom.Vec{X: approach(off.X, convergeAlongMPS), Y: approach(off.Y, convergeAcrossMPS)}.Sub(had)
	// Each direction has a limit of its own. A car that a rival holds up would otherwise have none left to go round it.
	const mostChange = convergeMPS2 * game.TickSeconds
	extra := had.Add(geom.Vec{X: geom.Clamp(change.X, -mostChange, mostChange), Y: geom.Clamp(change.Y, -mostChange, mostChange)})
	vel := m.to.Vel.Local(there.Road.Dir).Add(extra).World(here.Road.Dir)

	const mostTurn = convergeTurnRadS * game.TickSeconds
	askew := geom.WrapAngle(there.HeadingError - here.HeadingError)
	heading := car.Heading + geom.WrapAngle(m.to.Heading-from.Heading) + geom.Clamp(askew, -mostTurn, mostTurn)
	return override(m.keepClear(m.holdBack(vel), keepM), heading, input)
}

// holdBack returns vel, less what its restraint forbids.
func (m *move) holdBack(vel geom.Vec) geom.Vec {
	if m.behind != noCar {
		vel = m.stayBehind(&m.s.Cars[m.behind], nudgeM, vel)
	}
	if m.trails(m.trailed) {
		vel = m.stayBehind(&m.s.Cars[m.trailed], game.CarLengthM+passingM, vel)
	}
	return vel
}

func (m *move) stayBehind(rival *game.Car, byM float64, vel geom.Vec) geom.Vec {
	ahead := m.race.Bearing(m.car).Road.Dir
	roomM := m.race.Course.Gap(m.car.Along, rival.Along) - byM
	mostMPS := rival.Vel.Dot(m.race.Bearing(rival).Road.Dir) + approach(roomM, m.race.Class.TopSpeedMPS)
	return vel.Along(ahead, min(mostMPS-vel.Dot(ahead), 0))
}

// approach returns the speed at which to close a distance, so as to stop at its end.
func approach(offM, mostMPS float64) float64 {
	const brakingMPS2, lastShare = convergeMPS2 / 2, 0.3 * game.TicksPerSecond
	size := math.Abs(offM)
	return math.Copysign(min(mostMPS, math.Sqrt(2*brakingMPS2*size), lastShare*size), offM)
}

// goRound returns how far aside to move, given how far off the path is: beside the nearest rival that lies between
// the two, and otherwise onto the path.
func (m *move) goRound(here *game.Bearing, off geom.Vec) float64 {
	asideM, nearestM := off.Y, roundM
	for i := range m.s.Cars {
		rival := &m.s.Cars[i]
		aheadM := m.race.Course.Gap(m.car.Along, rival.Along)
		if i == m.own || m.trails(i) || rival.Intangible() || math.Abs(aheadM) >= nearestM || rival.Pos.Dist(m.car.Pos) > roundM {
			continue
		}
		at := m.race.Bearing(rival)
		soonM := off.X + roundS*(m.to.Speed()-rival.Vel.Dot(at.Road.Dir))
		between := aheadM*soonM > 0 && math.Abs(soonM) > math.Abs(aheadM)-game.CarLengthM/2
		if !between || math.Abs(off.X) < slightM {
			continue
		}
		across := at.Road.Dir.Right()
		besideM := game.Reach(rival.Nose(), across) + game.Reach(m.car.Nose(), across) + passingM
		side := math.Copysign(1, here.Offset-at.Offset)
		if min(side*(here.Offset-at.Offset), side*(here.Offset+off.Y-at.Offset)) > besideM+slightM {
			continue // it is in another lane, and must not hide one further on that is in the way
		}
		if math.Abs(at.Offset+side*besideM) > at.Road.HalfWidth {
			side = -side
		}
		nearestM = math.Abs(aheadM)
		asideM = side*max(side*(here.Offset+off.Y-at.Offset), besideM) + at.Offset - here.Offset
	}
	return asideM
}

// keepClear returns a velocity near vel at which the car stays so far from every rival.
func (m *move) keepClear(vel geom.Vec, keepM float64) geom.Vec {
	for i := range m.s.Cars {
		if i != m.own {
			vel = clearOf(m.car, &m.s.Cars[i], vel, keepM)
		}
	}
	return vel
}

func clearOf(car, rival *game.Car, vel geom.Vec, keepM float64) geom.Vec {
	if rival.Intangible() || car.Intangible() || car.Pos.Dist(rival.Pos) > reachM {
		return vel
	}
	nose, between := car.Nose(), rival.Pos.Sub(car.Pos)
	axes := [...]geom.Vec{rival.Nose(), rival.Nose().Right(), nose, nose.Right()}
	var gapsM [len(axes)]float64
	for i, axis := range axes {
		gapsM[i] = math.Abs(between.Dot(axis)) - game.Reach(nose, axis) - game.Reach(rival.Nose(), axis)
	}
	// It is enough to stay apart in one direction. With their cut corners, two cars can be apart in none.
	apartM := min(slices.Max(gapsM[:]), -clearanceM)
	least := geom.Vec{X: math.Inf(1)}
	for i, axis := range axes {
		towards := axis.Scale(math.Copysign(1, between.Dot(axis)))
		excess := max(vel.Sub(rival.Vel).Dot(towards)-closingRate*(gapsM[i]-keepM), 0)
		if gapsM[i] >= apartM && excess < least.Len() {
			least = towards.Scale(excess)
		}
	}
	return vel.Sub(least)
}
