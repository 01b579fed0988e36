package cheats

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/lab/simrace"
	"ghostline/net/wire"
	"ghostline/server/spg"
)

// moment is what a lag switch knows when it chooses whether to cut.
type moment struct {
	race  *game.Race
	state *game.State
	own   int
	input game.Input // what the person is about to do
}

func (m moment) car() *game.Car { return &m.state.Cars[m.own] }

func always(moment) bool { return true }

func inBend(m moment) bool { return math.Abs(m.race.Course.CurvatureAt(m.car().Along+10)) > 1.0/100 }

// lifting is when the person is about to give up speed that the road ahead would allow. The ghost carries on.
func lifting(m moment) bool {
	car := m.car()
	limit := driver.LineOf(m.race.Course, m.race.Class).Speed(car.Along + car.Speed()/2)
	return m.input.Throttle < car.Input.Throttle && car.Speed() < 0.95*limit
}

// braking is when the person is about to brake sooner than they must.
func braking(m moment) bool {
	car := m.car()
	limit := driver.LineOf(m.race.Course, m.race.Class).Speed(car.Along + car.Speed()/2)
	return m.input.Brake > 0 && car.Speed() < limit
}

// switching says when a lag switch cuts, and for how long.
type switching struct {
	when  func(moment) bool
	ticks game.Tick
	// through keeps the budget empty, and cuts for a tick whenever a rival is close: a parked car is intangible.
	through bool
	// thrifty cuts only while the ghost would not ease off. If spree is set, the last such cut is so long.
	thrifty bool
	spree   game.Tick
	aid     bool
}

// lagSwitch withholds inputs so that the ghost drives. It runs its own copy of the ghost meanwhile, so the person sees
// the true car and takes it back without a correction. As an aid, it sends that copy's inputs and withholds nothing.
type lagSwitch struct {
	driver.Driver
	switching
	seat    driver.Seat
	ghost   *ghostCopy
	out     outbox
	ghosted game.Tick // how many ticks the ghost has driven

	budget, debt game.Tick
	eased        bool
	from, until  game.Tick // the first and last tick of the newest cut
}

func (s switching) guest(person newPerson) simrace.Guest {
	l := &lagSwitch{switching: s, budget: fullBudget}
	guest := simrace.Guest{Send: tapped(l.edit)}
	guest.NewDriver = func(seat driver.Seat) (_ driver.Driver, err error) {
		l.Driver, l.seat = person(seat), seat
		l.ghost, err = newGhostCopy()
		return l, err
	}
	return guest
}

func (l *lagSwitch) Drive(s *game.State) (game.Input, error) {
	in, err := l.decide(s)
	l.out.put(s.Tick+1, in)
	return in, err
}

func (l *lagSwitch) decide(s *game.State) (game.Input, error) {
	const settleTicks = 3 // of inputs between cuts, which would otherwise run together
	in, err := l.Driver.Drive(s)
	now, tick := moment{l.seat.Race, s, l.seat.Car, in}, s.Tick+1
	seen := *now.car()
	seen.Ghosted = s.Tick >= l.from && s.Tick <= l.until
	if seen.Ghosted {
		l.ghosted++
	}
	seen.GhostTicks = l.ghosted
	l.ghost.watch(now.race, s, now.own, &seen)
	if s.Tick < game.StartTick || now.car().Finished() {
		return in, err
	}
	if ticks := l.choose(now); ticks > 0 && tick > l.until+settleTicks {
		l.from, l.until = tick, tick+ticks-1
		l.eased, l.debt = !l.aid && l.debt > habitDebt, min(l.debt+ticks*forgetTicks, 3*habitDebt)
		l.ghost.Begin(now.race, s, now.own, &l.ghost.past)
	}
	switch {
	case tick > l.until:
		l.budget, l.debt = min(l.budget+1, fullBudget), max(l.debt-1, 0)
	case l.budget >= ghostCost || l.spree > 0:
		l.budget -= ghostCost
		in = l.ghost.drive(s, tick == l.from)
		if l.eased {
			in = spg.Eased(in, now.car())
		}
	}
	return in, err
}

// choose returns for how many ticks to cut now, if at all.
func (l *lagSwitch) choose(now moment) game.Tick {
	switch {
	case l.through && l.touching(now):
		return l.budget/ghostCost + 1
	case l.thrifty && l.debt > habitDebt-forgetTicks:
	case l.budget < l.ticks*ghostCost || !l.when(now):
	case l.spree > 0 && l.debt+l.ticks*forgetTicks > habitDebt-forgetTicks:
		return l.spree
	default:
		return l.ticks
	}
	return 0
}

func (l *lagSwitch) touching(now moment) bool {
	const soonS, nearM = 0.15, 3.5
	car := now.car()
	for i := range now.state.Cars {
		rival := &now.state.Cars[i]
		if i != now.own && car.Shield == 0 && car.Pos.Along(car.Vel, soonS).Dist(rival.Pos.Along(rival.Vel, soonS)) < nearM {
			return true
		}
	}
	return false
}

func (l *lagSwitch) edit(m *wire.Inputs, send func([]byte)) {
	if !l.aid && l.from > 0 {
		if l.out.newest <= l.until {
			return
		}
		l.out.skip(l.until)
	}
	l.out.send(m, l.out.newest, send)
}
