package city

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// A car has lost its lane when it is further than this from its line, or its nose is less along it.
	lostM, lostAlong = 1.7, 0.7

	// How long a car stands before it acts.
	giveWayTicks   = 2 * game.TicksPerSecond  // to give up an admission that it cannot use
	pinnedTicks    = 3 * game.TicksPerSecond  // when its engine cannot move it
	passTicks      = 6 * game.TicksPerSecond  // for the player, before cars pass
	turnRoundTicks = 16 * game.TicksPerSecond // longer than a red light, at which the player may be waiting
	giveUpTicks    = 45 * game.TicksPerSecond // whatever the cause
	rescueTicks    = 60 * game.TicksPerSecond // astray

	retryTicks   = game.TicksPerSecond
	manoeuvreMPS = 3.0
	squeezeMPS   = 1.5 // close to another car
	stillMPS     = 0.5
)

// recovery is the state of a car that is astray: it drives a few short arcs, forwards or back, into some lane.
type recovery struct {
	since, retry game.Tick
	goal         goalLanes
	arcs         []arc // the next one last
}

// lost reports whether a car has been knocked off the piece that it was following.
func (d *driver) lost(p *piece, offM float64) bool {
	return offM > lostM || p.dir.Dot(d.nose) < lostAlong || d.alongM > p.endM || d.alongM < p.startM-game.CarLengthM
}

// wait deals with a car that stands in its lane or turn, although it would go at wantMPS.
func (c *City) wait(d *driver, v *view, wantMPS float64) {
	d.stood += decideEvery
	d.pushed += decideEvery
	if wantMPS < standingMPS {
		d.pushed = 0
	}
	if d.admitted && d.inLane() && d.stood > giveWayTicks {
		for _, behind := range d.lane.cars[slices.Index(d.lane.cars, d):] {
			behind.release()
		}
	}
	switch {
	case d.pushed > pinnedTicks:
		c.stray(d, goalLanes{})
	case d.stood > giveWayTicks && c.mayPass(d, v):
		c.stray(d, goalLanes{beyond: place{d.lane, d.lane.clearM + passingM}})
	case !d.inLane() && d.stood > passTicks:
		c.stray(d, goalLanes{})
	case d.stood > turnRoundTicks && (d.obstructed || d.asked > 0 && c.shutIn(d.lane)), d.stood > giveUpTicks && c.player != nil:
		c.stray(d, goalLanes{leave: d.lane})
	}
}

// passingM is how far beyond the near end of an obstacle a car that passes it is back in its lane.
const passingM = 15

// mayPass reports whether a car stands behind a player who has parked, with room beyond and nothing coming.
func (c *City) mayPass(d *driver, v *view) bool {
	const comingM = 50
	if c.player == nil || !d.inLane() || v.hit != &c.player.body || c.state.Tick-c.player.moved < passTicks ||
		d.lane.clearM+passingM > d.lane.lengthM-queueSpaceM {
		return false
	}
	c.near = c.grid.within(c.near, around(d.car.Pos, comingM), d.car)
	return !slices.ContainsFunc(c.near, func(b *body) bool {
		to := b.car.Pos.Sub(d.car.Pos).Local(d.nose)
		return to.X > 0 && math.Abs(to.Y) < boxM && b.car.Vel.Dot(d.nose) < -stillMPS
	})
}

// shutIn reports whether every turn out of a lane is blocked, or leads to an obstacle.
func (c *City) shutIn(l *lane) bool {
	for i := range l.turns {
		if t := &l.turns[i]; t.open(c.state.Tick) || t.blockedUntil <= c.state.Tick && !t.to.obstructed() {
			return false
		}
	}
	return true
}

// stray takes a car out of its lane or turn.
func (c *City) stray(d *driver, w goalLanes) {
	d.release()
	if d.inLane() {
		d.lane.cars = without(d.lane.cars, d)
	}
	if w.leave != nil { // or it might come straight back
		d.goal = place{}
	}
	d.lane, d.turn, d.stray, d.stood, d.pushed = nil, nil, true, 0, 0
	d.recovery = recovery{since: c.state.Tick, goal: w, arcs: d.recovery.arcs[:0]}
	c.tally.recoveries++
}

func (c *City) rejoin(d *driver, at place) {
	d.stray, d.stood = false, 0
	c.enter(d, at)
}

// recover returns the input of a car that is astray.
func (c *City) recover(d *driver, speed float64) game.Input {
	r, now := &d.recovery, c.state.Tick
	c.blockTurns(&d.body)
	if c.player != nil && now-r.since > rescueTicks {
		c.tally.rescues++
		c.rejoin(d, c.rescue(&d.body))
		return game.Input{}
	}
	here := pose{d.car.Pos.Along(d.nose, -rearAxleM), d.nose}
	if len(r.arcs) == 0 && now >= r.retry && d.car.Vel.Len() < stillMPS && c.planner.ready(now) {
		r.arcs, r.retry = c.planner.plan(c, r.arcs, d.car, here, r.goal), now+retryTicks
		if len(r.arcs) == 0 {
			r.goal.beyond = place{} // any lane will have to do
			if now-r.since > turnRoundTicks {
				r.goal.leave = nil
			}
		}
	}
	if len(r.arcs) == 0 {
		return c.style.input(0, speed, 0)
	}
	c.blockExits(&d.body)
	curvature, wantMPS := c.manoeuvre(d, here, speed)
	return c.style.input(curvature, speed, wantMPS)
}

// manoeuvre follows a car's arcs. It drops them if it cannot, and the car then stops to plan again.
func (c *City) manoeuvre(d *driver, here pose, speed float64) (curvature, wantMPS float64) {
	const earlyM, aimAheadM, strayedM, creepMPS, easingMPS2 = 0.25, 2.2, 1.0, 0.8, 2.0
	r := &d.recovery
	a := &r.arcs[len(r.arcs)-1]
	doneM := a.progressM(here)
	if doneM > arcM-earlyM {
		if r.arcs = r.arcs[:len(r.arcs)-1]; len(r.arcs) == 0 {
			if at, offM := c.net.nearestLane(d.car.Pos, d.nose); at.lane != nil && offM < lostM {
				c.rejoin(d, at)
			}
			return 0, speed
		}
		a = &r.arcs[len(r.arcs)-1]
		doneM = a.progressM(here)
	}
	d.stood += decideEvery
	if math.Abs(speed) > stillMPS {
		d.stood = 0
	}
	if d.stood > giveWayTicks || a.after(doneM).axle.Dist(here.axle) > strayedM {
		r.arcs, d.stood = r.arcs[:0], 0
		return 0, 0
	}
	run := len(r.arcs) - 1 // the last arc before the car changes gear
	for run > 0 && r.arcs[run-1].gear == a.gear {
		run--
	}
	leftM := mul(float64(len(r.arcs)-run), arcM) - doneM
	wantMPS = geom.Clamp(math.Sqrt(mul(2*easingMPS2*c.style.grip, max(leftM-earlyM, 0))), creepMPS, manoeuvreMPS)
	if c.tight(d, here) {
		wantMPS = min(wantMPS, squeezeMPS)
	}
	if c.mustYield(d, here, r.arcs[max(run, len(r.arcs)-3):]) {
		wantMPS = 0
	}
	return d.pursue(a.after(doneM + aimAheadM).axle), mul(wantMPS, a.gear)
}

// tight reports whether a car is so close to another that the lag of its steering could bring them together.
func (c *City) tight(d *driver, here pose) bool {
	const tightM = 1.5
	c.near = c.grid.within(c.near, around(d.car.Pos, game.CarDiagonalM+tightM), d.car)
	return slices.ContainsFunc(c.near, func(b *body) bool { return here.pressM(b.car.Pos, b.nose, discM+tightM) > 0 })
}

// mustYield reports whether another car is on some arcs, or soon will be, whether it straightens up or keeps turning.
func (c *City) mustYield(d *driver, here pose, arcs []arc) bool {
	const watchM = 40
	c.near = c.grid.within(c.near, around(d.car.Pos, watchM), d.car)
	return slices.ContainsFunc(c.near, func(b *body) bool { return b.meets(here, arcs, 0) || b.meets(here, arcs, b.car.Spin) })
}

// meets reports whether some arcs would take a car deeper into a body that keeps its speed, and turns at some rate.
func (b *body) meets(here pose, arcs []arc, spin float64) bool {
	const foresightS, everyS, slackM = 2.0, 0.25, 0.15
	pos, nose, vel, turn := b.car.Pos, b.nose, b.car.Vel, geom.Dir(mul(spin, everyS))
	for t := 0.0; t <= foresightS; t += everyS {
		already := here.pressM(pos, nose, discM)
		for i := range arcs {
			if arcs[i].after(arcM).pressM(pos, nose, discM) > already+slackM {
				return true
			}
		}
		if vel.Len() < stillMPS {
			break
		}
		pos, nose, vel = pos.Along(vel, everyS), turn.World(nose), turn.World(vel)
	}
	return false
}
