package server

import (
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/spg"
)

const (
	// A bot is taken back once its inputs have been missing for patienceTicks. Those that come pay that off as slowly as
	// they refill a ghost's budget, so however the gaps fall, the budget never runs out and the car never parks.
	patienceTicks, missCost = 30, 5
	// handOverTicks is how long a machine may take, in a running race, to send a bot's first input.
	handOverTicks = 3 * game.TicksPerSecond
	// A bot that has come back stays for homeTicks, which refill its ghost's budget. A machine that has failed one is
	// given no other for distrustTicks.
	homeTicks, distrustTicks = 5 * game.TicksPerSecond, 10 * game.TicksPerSecond
)

// lender is what a room knows of one player's offer to run bots.
type lender struct {
	bots      int   // as many as it will run
	trustedAt int64 // the room's tick from which it may be given more
	toldOf    int   // the newest race, as Room.started counts them, whose driver it knows
	changed   bool  // it has not been told of its newest loans
	announced bool
}

// loan is who runs one bot. The server goes on driving until the machine's first input is due, so no tick lacks one.
type loan struct {
	to    *player // nil while the bot is at home
	since game.Tick
	taken bool      // the machine's inputs drive the car
	debt  int       // missCost for each missing input, less one for each that came
	stays game.Tick // it is not lent before this
}

func (r *Room) offer(p *player, offer *wire.Offer) {
	if p.lender.bots = min(max(offer.Bots, 0), wire.MaxLent); offer.Bots > wire.MaxLent {
		r.tell(p, reason.TooManyLent(wire.MaxLent))
	}
}

// lendable reports whether a race's bots may leave the server. An experiment's never do: the network would add
// outages that it did not plan.
func lendable(s *Settings) bool {
	return wire.Lendable(s.Driver) && s.Level == L1 && s.LimitsMPS == nil && s.Ghosts.Mode != spg.Testing
}

// lend hands bots to the players who run them, and takes them back. It is called before each tick of a race.
func (r *Room) lend() {
	c := r.contest
	if r.config.Solo || r.config.NoLending || !c.lendable {
		return
	}
	for car := range c.loans {
		if c.loans[car].to != nil {
			r.watchLoan(car)
		}
	}
	r.handOut()
	for p := range r.joined {
		if l := &p.lender; l.changed || l.bots > 0 && l.toldOf != r.started {
			r.sendLoan(p)
		}
	}
}

// watchLoan hands a car over once its inputs come, and takes it back when they stop.
func (r *Room) watchLoan(car int) {
	c := r.contest
	l, now := &c.loans[car], c.heat.State.Tick
	_, arrived := c.buffers[car].at(now + 1)
	switch {
	case c.lentTo(l.to) > l.to.lender.bots || !slices.Contains(l.to.stream.cars, car):
		c.takeBack(car)
		return
	case now < game.StartTick || c.heat.State.Cars[car].Finished():
	case arrived:
		l.taken, l.debt = true, max(l.debt-1, 0)
		c.heat.Lend(car, true)
	case l.taken:
		l.debt += missCost
	}
	if l.debt > patienceTicks*missCost || !l.taken && now > l.since+handOverTicks && !c.heat.State.Cars[car].Finished() {
		r.config.Log.Info("bot taken back", "bot", c.heat.Entrants[car].Name, "from", l.to.Name)
		l.to.lender.trustedAt = r.ticks + distrustTicks
		c.takeBack(car)
	}
}

// handOut gives each bot that is free to go to the machine that runs the fewest.
func (r *Room) handOut() {
	c := r.contest
	state := c.heat.State
	for car := range c.loans {
		l := &c.loans[car]
		if !c.heat.Entrants[car].Bot || l.to != nil || state.Tick < l.stays || state.Cars[car].Finished() {
			continue
		}
		fewest := wire.MaxLent
		for p := range r.joined {
			if p.lender.bots == 0 || r.hosts(p) || r.ticks < p.lender.trustedAt {
				continue
			}
			if running := c.lentTo(p); running < min(fewest, p.lender.bots) {
				l.to, fewest = p, running
			}
		}
		if l.to == nil {
			return
		}
		l.since = max(state.Tick, game.StartTick)
		l.to.stream.cars, l.to.lender.changed = append(l.to.stream.cars, car), true
	}
}

// sendLoan tells a player which bots to run. Everyone hears of the first, since its machine could steer it.
func (r *Room) sendLoan(p *player) {
	c, l := r.contest, &p.lender
	notice := wire.LentBots{Driver: c.heat.recipe.Spec}
	for car := range c.loans {
		if bot, _ := c.heat.Bot(car); c.loans[car].to == p {
			notice.Bots = append(notice.Bots, wire.LentBot{Car: car, Persona: bot.Persona})
		}
	}
	r.send(p, wire.Notice{LentBots: &notice})
	l.changed, l.toldOf = false, r.started
	if len(notice.Bots) == 0 {
		return
	}
	r.config.Log.Info("bots lent", "to", p.Name, "bots", len(notice.Bots))
	if !l.announced {
		l.announced = true
		r.announce(reason.RunsBots(p.Name))
	}
}

func (c *contest) lentTo(p *player) (bots int) {
	for _, car := range p.stream.cars {
		if c.loans[car].to == p {
			bots++
		}
	}
	return bots
}

// takeBack has the server drive a lent bot again, from the coming tick.
func (c *contest) takeBack(car int) {
	h, l := c.heat, &c.loans[car]
	l.to.stream.cars = slices.DeleteFunc(l.to.stream.cars, func(other int) bool { return other == car })
	l.to.lender.changed = true
	if l.taken {
		// The old driver remembers where the car was. Half a lap on, it would take that for being stuck, and ask for a rescue.
		bot, _ := h.Bot(car)
		if d, err := newBot(bot.Spec, driver.Seat{Race: h.Race, Car: bot.Persona, Seed: bot.Seed, Live: true}, car); err == nil {
			_ = h.bots[car].Close() // a built-in driver holds nothing
			h.bots[car] = d
		}
	}
	h.Lend(car, false)
	c.buffers[car] = inputBuffer{} // late inputs must not rewind a car that the server now drives
	*l = loan{stays: h.State.Tick + homeTicks}
}
