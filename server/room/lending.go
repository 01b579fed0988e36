package room

import (
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room/roster"
)

const (
	// A bot is taken back once its inputs have been missing for maxMissedTicks. Those that come pay that off as slowly as
	// they refill a ghost's budget, so however the gaps fall, the budget never runs out and the car never parks.
	maxMissedTicks, missCost = 30, 5
	// handOverTicks is how long a machine may take, in a running race, to send a bot's first input.
	handOverTicks = 3 * game.TicksPerSecond
	// A bot that has come back stays for homeTicks, which refill its ghost's budget. A machine that has failed one is
	// given no other for distrustTicks.
	homeTicks, distrustTicks = 5 * game.TicksPerSecond, 10 * game.TicksPerSecond
)

// lending hands one race's bots to the players who offer to run them, and takes them back.
type lending struct {
	online  *race.Online
	players *roster.Roster
	driver  string
	loans   []loan // by car
}

// loan is who runs one bot. The server goes on driving until the machine's first input is due, so no tick lacks one.
type loan struct {
	to    *roster.Player // nil while the bot is at home
	since game.Tick
	debt  int       // missCost for each missing input, less one for each that came
	stays game.Tick // it is not lent before this
}

func newLending(online *race.Online, players *roster.Roster, driver string) *lending {
	return &lending{online, players, driver, make([]loan, len(online.Sim.Entrants))}
}

// tick is called before each tick of the race.
func (l *lending) tick() {
	for car := range l.loans {
		if l.loans[car].to != nil {
			l.watch(car)
		}
	}
	l.handOut()
	for p := range l.players.Joined {
		if p.Lender.Changed || p.Lender.Bots > 0 && !p.Lender.Told {
			l.tell(p)
		}
	}
}

// watch hands a car over once its inputs come, and takes it back when they stop.
func (l *lending) watch(car int) {
	loan, sim := &l.loans[car], l.online.Sim
	now, finished := sim.State.Tick, sim.State.Cars[car].Finished()
	switch {
	case l.lentTo(loan.to) > loan.to.Lender.Bots || !slices.Contains(loan.to.Peer.Cars(), car):
		l.takeBack(car)
		return
	case now < game.StartTick || finished:
	case l.online.HasInput(car, now+1):
		loan.debt = max(loan.debt-1, 0)
		sim.HandOver(car)
	case sim.HandedOver(car):
		loan.debt += missCost
	}
	if loan.debt > maxMissedTicks*missCost || !sim.HandedOver(car) && now > loan.since+handOverTicks && !finished {
		l.players.Log.Info("bot taken back", "bot", sim.Entrants[car].Name, "from", loan.to.Name)
		loan.to.Lender.TrustedAt = l.players.Now + distrustTicks
		l.takeBack(car)
	}
}

// handOut gives each bot that is free to go to the machine that runs the fewest.
func (l *lending) handOut() {
	sim := l.online.Sim
	for car := range l.loans {
		loan := &l.loans[car]
		if !sim.Entrants[car].Bot || loan.to != nil || sim.State.Tick < loan.stays || sim.State.Cars[car].Finished() {
			continue
		}
		fewest := wire.MaxLent
		for p := range l.players.Joined {
			if p.Lender.Bots == 0 || l.players.IsHost(p) || l.players.Now < p.Lender.TrustedAt {
				continue
			}
			if running := l.lentTo(p); running < min(fewest, p.Lender.Bots) {
				loan.to, fewest = p, running
			}
		}
		if loan.to == nil {
			return
		}
		loan.since = max(sim.State.Tick, game.StartTick)
		loan.to.Lender.Changed = true
		l.online.Lend(car, &loan.to.Peer)
	}
}

// tell tells a player which bots to run. Everyone hears of the first, since its machine could steer it.
func (l *lending) tell(p *roster.Player) {
	notice := wire.LentBots{Driver: l.driver}
	for car, starter := range l.online.Sim.Grid {
		if l.loans[car].to == p {
			notice.Bots = append(notice.Bots, wire.LentBot{Car: car, Persona: starter.Persona})
		}
	}
	l.players.Send(p, wire.Notice{LentBots: &notice})
	p.Lender.Changed, p.Lender.Told = false, true
	if len(notice.Bots) == 0 {
		return
	}
	l.players.Log.Info("bots lent", "to", p.Name, "bots", len(notice.Bots))
	if !p.Lender.Announced {
		p.Lender.Announced = true
		l.players.Announce(reason.RunsBots(p.Name))
	}
}

func (l *lending) lentTo(p *roster.Player) (bots int) {
	for _, car := range p.Peer.Cars() {
		if l.loans[car].to == p {
			bots++
		}
	}
	return bots
}

func (l *lending) takeBack(car int) {
	from := l.loans[car].to
	from.Lender.Changed = true
	l.online.TakeBack(car, &from.Peer)
	l.loans[car] = loan{stays: l.online.Sim.State.Tick + homeTicks}
}

func (l *lending) takeBackFrom(p *roster.Player) {
	for car := range l.loans {
		if l.loans[car].to == p {
			l.takeBack(car)
		}
	}
}
