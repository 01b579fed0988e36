package room

import (
	"slices"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
	"ghostline/server/race"
	"ghostline/server/room/roster"
)

const (
	// dropWaitTicks is how long a race waits for its last driver.
	dropWaitTicks = 45 * game.TicksPerSecond
	// restartTicks is how long after the green light a trusted leader may call off any race, as after a bad start.
	restartTicks = 10 * game.TicksPerSecond
	// maxToldFlags keeps a race's flags from filling the host's chat. The log and the report have them all.
	maxToldFlags = 8
)

// activeRace joins a room's players to the race that they are in. Between races it is nil.
type activeRace struct {
	online  *race.Online
	sim     *race.Simulation
	players *roster.Roster

	keys      []wire.PlayerKey // by car
	lending   *lending         // nil if the bots stay on the server
	idle      idleTimer
	horns     limit.Allowance
	wait      wire.Wait
	skipSteps int
	held      *race.Report // once the race is over, until its result has been kept
}

func (a *activeRace) holding() bool { return a != nil && a.held != nil }

// open reports whether there is a race that takes inputs.
func (a *activeRace) open() bool { return a != nil && a.held == nil }

func (a *activeRace) moving() bool { return a.open() && !a.online.Paused }

// streaming reports whether the players are being sent snapshots.
func (a *activeRace) streaming() bool { return a.moving() && a.wait != wire.Skipping }

// left reports whether a car's driver has gone.
func (a *activeRace) left(car int) bool { return a.sim.Feeds[car].Gone }

// seat gives the players their cars of a new grid. A key that plays on two connections counts for the first of its cars.
func (a *activeRace) seat(grid []entry) {
	a.keys = make([]wire.PlayerKey, len(a.sim.Entrants))
	for car, e := range grid {
		if e.owner != nil && e.seat == 0 && !slices.Contains(a.keys, e.owner.Key) {
			a.keys[car] = e.owner.Key
		}
	}
	for p := range a.players.Joined {
		for seat := range p.Seats {
			if car := slices.IndexFunc(grid, func(e entry) bool { return e.owner == p && e.seat == seat }); car >= 0 {
				p.Cars = append(p.Cars, car)
			}
		}
		p.Racing = len(p.Cars) > 0
		p.Ready = p.Ready && !p.Racing // whoever found the grid full stays ready for the next race
		p.OnResults = false
		a.admit(p)
	}
}

// admit tells a player of the race, in which they drive their cars if they have any.
func (a *activeRace) admit(p *roster.Player) {
	for seat, car := range p.Cars {
		p.Memories[seat] = a.sim.Remember(car, p.Memories[seat])
	}
	p.Lender.Told = false
	a.players.Send(p, a.online.Admit(&p.Peer, p.Cars))
}

// leave gives a player's cars to their ghosts, and takes back the bots that they ran.
func (a *activeRace) leave(p *roster.Player) {
	if a == nil {
		return
	}
	if a.lending != nil {
		a.lending.takeBackFrom(p)
	}
	a.online.Leave(&p.Peer)
}

// step runs one tick, and sends what is due.
func (a *activeRace) step() {
	if a.wait == wire.Skipping {
		a.hurry()
		return
	}
	if a.lending != nil {
		a.lending.tick()
	}
	a.simulate()
	a.noteWait()
	if splits := a.online.NewSplits(); splits != nil {
		a.players.Broadcast(wire.Notice{Splits: splits})
	}
	if a.online.SnapshotDue() {
		for p := range a.players.Joined {
			if snapshot := a.online.SnapshotFor(&p.Peer); snapshot != nil {
				a.players.Write(p, transport.Datagram, snapshot)
			}
		}
	}
}

func (a *activeRace) simulate() {
	if err := a.online.Step(); err != nil {
		a.players.Explain(reason.BotStopped, err)
	}
}

// goesOn reports whether anyone is there to see the race out, or may be on their way back to it.
func (a *activeRace) goesOn(expecting bool) bool {
	players := a.players
	if players.Leader() != nil && !a.sim.Over() {
		return true
	}
	racing := func(p *roster.Player) bool { return p.Racing }
	dropped := func(p *roster.Player) bool { return p.Racing && p.Dropped && players.Now-p.LeftAt < dropWaitTicks }
	awaited := expecting || !slices.ContainsFunc(players.Conns, racing) && slices.ContainsFunc(players.Away, dropped)
	return awaited && !a.sim.Race.Over(a.sim.Final)
}

// dodges reports whether a leader who ends the race, or removes a player, takes it from someone who is beating them.
func (a *activeRace) dodges(leader *roster.Player, ends bool, remove *wire.Removal) bool {
	if !a.open() || !ends && remove == nil || leader.Key == "" {
		return false
	}
	own := slices.Index(a.keys, leader.Key)
	if own < 0 || a.sim.State.Tick <= game.StartTick+restartTicks {
		return false
	}
	order := a.sim.Race.Rank(a.sim.State, nil)
	return slices.ContainsFunc(order[:slices.Index(order, own)], func(car int) bool {
		if a.keys[car] == "" || ends {
			return a.keys[car] != ""
		}
		p := a.players.Find(remove.Player)
		return p != nil && slices.Contains(p.Cars, car)
	})
}

func (a *activeRace) report() race.Report {
	report := a.online.Report()
	report.Keys = a.keys
	return report
}

// review checks a race that has ended for fair play, and tells the log and the host what it finds.
func (a *activeRace) review(report *race.Report) {
	report.Review()
	host := a.players.Find(a.players.Host)
	for i, flag := range report.Flags {
		name := a.sim.Entrants[flag.Car].Name
		seconds := int(max(flag.At-game.StartTick, 0).Seconds())
		a.players.Log.Warn("fair play", "name", name, "check", flag.Kind, "what", flag.What(), "race_time", timetext.Seconds(seconds))
		if host != nil && i < maxToldFlags {
			a.players.Tell(host, reason.Flagged(name, string(flag.Kind), flag.Count, seconds))
		}
	}
}
