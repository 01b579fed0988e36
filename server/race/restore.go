package race

import (
	"math"
	"sync"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/spg"
)

// A car that is moved by less than nudgeM passes nobody, unless it crosses the line.
const nudgeM = 1.0

// path is a car's states from some tick on, each with the control that led to it.
type path struct {
	from     game.Tick // of the first
	states   []game.Car
	controls []game.Control
}

func (p *path) begin(tick game.Tick, car *game.Car) {
	*p = path{tick, append(p.states[:0], *car), append(p.controls[:0], game.Control{})}
}

func (p *path) add(control game.Control, car game.Car) {
	p.states = append(p.states, car)
	p.controls = append(p.controls, control)
}

func (p *path) at(tick game.Tick) *game.Car { return &p.states[tick-p.from] }

func (p *path) end() *game.Car { return &p.states[len(p.states)-1] }

func (p *path) lastTick() game.Tick { return p.from + game.Tick(len(p.states)-1) }

// restoration is one use of a car's late inputs.
type restoration struct {
	*gapKeeper
	own int
	// driven is where the driver believes the car to have been. It goes on with what the ghost does after that.
	driven path
	// redriven is the car's new past: as close to driven as it can be without changing any other car's.
	redriven path
}

// restorations keeps a room from holding on to the memory of its longest gap.
var restorations = sync.Pool{New: func() any { return new(restoration) }}

// restore uses a car's held inputs, and settles their ticks.
func (k *gapKeeper) restore(car int) {
	r := restorations.Get().(*restoration)
	r.gapKeeper, r.own = k, car
	k.work += k.now() - k.cars[car].settled
	r.run()
	r.gapKeeper = nil
	restorations.Put(r)
}

func (r *restoration) run() {
	c := &r.cars[r.own]
	upTo := c.held
	r.followDriver(upTo)
	filled, ghosted := r.countLate(upTo)
	price := r.price(upTo, filled)
	if !c.debt.affords(&r.rules.debt, price, r.remainingM(r.driven.end())) {
		c.belief = belief{}
		r.close(r.own, upTo, Refused, r.rules.deniedIsOutage)
		return
	}
	r.followGhost()
	stands := r.findPast()
	if !stands && !r.rules.converge {
		r.close(r.own, upTo, Refused, false)
		return
	}
	c.debt.addHindsight(price)
	var changed []game.Car
	if stands {
		changed = r.commit()
	}
	r.amended(r.own, changed, filled, ghosted)

	actual, believed := r.car(r.own, upTo), r.driven.at(upTo)
	fate := Filled
	if r.rules.converge && *actual != *believed {
		fate = Converged
	}
	c.belief.update(fate == Converged, believed, actual, upTo == r.now() && c.lateRun <= wire.BlindTicks)
	r.close(r.own, upTo, fate, false)
	if actual.Finished() {
		r.close(r.own, r.now(), Filled, false)
	}
}

// followDriver works out the driver's own path, as their client has predicted it.
func (r *restoration) followDriver(upTo game.Tick) {
	c := &r.cars[r.own]
	r.driven.begin(c.settled, r.believed(r.own))
	for tick := c.settled + 1; tick <= upTo; tick++ {
		was := r.at(tick)
		control := game.Control{Input: was.inputs[r.own].Input}
		if was.inputs[r.own].imposed {
			control = was.controls[r.own]
		}
		step := r.stepAmong
		c.lateRun++
		blind := c.lateRun > wire.BlindTicks && r.now()-c.settled > wire.BlindTicks
		if blind || c.belief.apart {
			step = r.stepAlone
		}
		next := step(&r.at(tick-1).state, was.controls, r.own, r.driven.end(), control)
		r.driven.add(r.race.Pinned(control, &next), next) // a blind driver has no slipstream, whoever was ahead
	}
}

// followGhost carries the driver's path on to the present. The ghost drives that stretch afresh: its earlier path
// began where the driver has turned out not to be, and steering back onto it would throw the car about.
func (r *restoration) followGhost() {
	from := r.driven.lastTick()
	if !r.rules.converge {
		for tick := from + 1; tick <= r.now(); tick++ {
			r.driven.add(r.at(tick).controls[r.own], *r.car(r.own, tick))
		}
		return
	}
	if from == r.now() {
		return
	}
	ghost := r.ghosts.Retake(&r.at(from).state, r.now()-from, r.own, r.driven.states)
	defer ghost.Close()
	for tick := from + 1; tick <= r.now(); tick++ {
		world, was, car := &r.at(tick-1).state, r.at(tick), r.driven.end()
		control := ghost.Predict(world)
		switch {
		case was.inputs[r.own].imposed || was.controls[r.own].Mode == game.Parked:
			control = was.controls[r.own]
		case r.cars[r.own].outages.easing:
			control.Input = spg.Eased(control.Input, car)
		}
		r.driven.add(control, r.stepBehind(world, was.controls, r.own, car, control, world.Cars))
		ghost.Follow(r.driven.end())
	}
}

func (r *restoration) countLate(upTo game.Tick) (late, ghosted game.Tick) {
	for tick := r.driven.from + 1; tick <= upTo; tick++ {
		if was := r.at(tick); was.inputs[r.own].late {
			late++
			if was.controls[r.own].Ghost {
				ghosted++
			}
		}
	}
	return late, ghosted
}

// findPast looks for a new past that changes no other car's race, and reports whether there is one.
func (r *restoration) findPast() bool {
	limits := unrestrained
	found := r.redrive(limits)
	if !found || !r.rules.converge {
		return found
	}
	if trailing, wrongSide := r.wrongSide(); wrongSide {
		tolerableM := r.offM() + game.CarLengthM
		if r.redrive(trailing) && r.offM() < tolerableM && !r.onWrongSide() {
			limits = trailing
		} else {
			r.redrive(limits)
		}
	}
	limits.behind = r.passed()
	return limits.behind == noCar || r.redrive(limits) && r.passed() == noCar
}

// offM returns how far the new past leaves the car from its driver's path.
func (r *restoration) offM() float64 { return r.redriven.end().Pos.Dist(r.driven.end().Pos) }

func (r *restoration) onWrongSide() bool {
	_, wrong := r.wrongSide()
	return wrong
}

// wrongSide reports whether the new past leaves a rival between the car and its driver's path, where the car would be
// stuck until one of the two had drawn ahead. If so, it returns the restraint that lets the path cross that rival first.
func (r *restoration) wrongSide() (restraint, bool) {
	moved := r.redriven.end()
	for i := range r.cars {
		asideM := func(car *game.Car, tick game.Tick) float64 {
			return r.race.Bearing(car).Offset - r.race.Bearing(r.car(i, tick)).Offset
		}
		rival, until := r.car(i, r.now()), r.now()
		if i == r.own || rival.Intangible() || rival.Pos.Dist(moved.Pos) > 1.5*game.CarLengthM {
			continue
		}
		side := math.Copysign(1, asideM(r.driven.end(), until))
		if side*asideM(moved, until) > 0 || r.offM() < game.CarWidthM {
			continue
		}
		for until > r.driven.from && side*asideM(r.driven.at(until), until) > game.CarWidthM {
			until--
		}
		return restraint{behind: noCar, trailed: i, trailedUntil: until}, true
	}
	return unrestrained, false
}

// redrive drives the car again. It reports whether every other car moves just as it did.
func (r *restoration) redrive(limits restraint) bool {
	from := r.driven.from
	if r.rules.converge {
		from = r.lastContact(r.own, from) // the other car has felt it, so all that led to it must stay
	}
	r.redriven.begin(from, r.car(r.own, from))
	for tick := from + 1; tick <= r.now(); tick++ {
		if !r.redriveTick(tick, limits) {
			return false
		}
	}
	return true
}

// redriveTick gives the car the driver's control if it is on the driver's path and touches nobody. Otherwise it
// converges on that path.
func (r *restoration) redriveTick(tick game.Tick, limits restraint) bool {
	car := r.redriven.end()
	try := func(control game.Control) bool {
		next, harmless := r.redo(tick, r.own, car, control)
		if harmless {
			r.redriven.add(control, next)
		}
		return harmless
	}
	if r.input(r.own, tick).imposed {
		return try(r.at(tick).controls[r.own])
	}
	control := r.driven.controls[tick-r.driven.from]
	if !r.rules.converge {
		return try(control)
	}
	m := move{
		race: r.race, s: &r.at(tick - 1).state, own: r.own, car: car, restraint: limits,
		from: r.driven.at(tick - 1), to: r.driven.at(tick),
	}
	if together(car, m.from) && m.holdBack(m.to.Vel) == m.to.Vel && try(control) {
		return true
	}
	// The clearance allows for a rival's next move and the car's own turning, and is nearly always enough at once.
	for _, keepM := range [...]float64{clearanceM, 4 * clearanceM, 12 * clearanceM} {
		if try(m.converge(control.Input, keepM)) {
			return true
		}
	}
	return false
}

// passed returns the hindmost rival that the new past takes the car beyond, though the ghost has not passed it, or
// noCar. That rival has had no chance to defend, so such a pass must be made in the present.
func (r *restoration) passed() int {
	start, present := &r.at(r.driven.from).state, &r.at(r.now()).state
	shown, moved := &present.Cars[r.own], r.redriven.end()
	if r.race.Mode == game.HotLap || shown.Pos.Dist(moved.Pos) < nudgeM && !moved.Finished() {
		return noCar
	}
	// A pass that the driver has made in an earlier piece may be completed, but not if that decides the finish.
	began := r.driven.at(r.driven.from)
	if moved.Finished() {
		began = &start.Cars[r.own]
	}
	hindmost := noCar
	for i := range present.Cars {
		rival := &present.Cars[i]
		led := i != r.own && r.ahead(&start.Cars[i], began) && r.ahead(rival, shown)
		if led && r.ahead(moved, rival) && (hindmost == noCar || r.ahead(&present.Cars[hindmost], rival)) {
			hindmost = i
		}
	}
	return hindmost
}

// ahead reports whether car a is ahead of car b in the race.
func (r *restoration) ahead(a, b *game.Car) bool {
	if aOut, bOut := r.race.Out(a), r.race.Out(b); aOut || bOut {
		return !aOut
	}
	if a.Finished() || b.Finished() {
		return a.Finished() && (!b.Finished() || a.FinishMS < b.FinishMS)
	}
	return r.race.ProgressM(a) > r.race.ProgressM(b)
}

// commit makes the redriven path the past, and returns the states that it has changed.
func (r *restoration) commit() []game.Car {
	p := &r.redriven
	for i := 1; i < len(p.states); i++ {
		r.rewrite(p.from+game.Tick(i), r.own, &p.states[i], p.controls[i])
	}
	return p.states[1:]
}
