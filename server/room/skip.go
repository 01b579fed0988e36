package room

import (
	"ghostline/game/driver"
	"ghostline/net/wire"
)

// While the wait is skipped, a tick may take on so many steps of one car. The first is about a millisecond, so that a
// server's other rooms keep their time. A player's own game has no others.
const sharedSkipSteps, ownSkipSteps = 256, 1024

// skipSteps returns a room's share for a race whose bots have this driver. A program cannot drive faster than the
// clock, so its race has none.
func skipSteps(config *Config, spec string) int {
	switch {
	case !driver.IsBuiltin(spec):
		return 0
	case config.HostKey != "" || config.Policy.Migrates:
		return ownSkipSteps
	}
	return sharedSkipSteps
}

// noteWait looks at whether the race still runs for bots alone, and tells the players when that changes.
func (a *activeRace) noteWait() {
	if a.wait == wire.Skipping {
		return
	}
	wait := wire.NoWait
	if a.skipSteps > 0 && a.onlyBotsDrive() {
		wait = wire.WaitingForBots
	}
	if a.wait != wait {
		a.wait = wait
		a.players.Changed = true
	}
}

// onlyBotsDrive reports whether every person has finished or left, and one at least has finished.
func (a *activeRace) onlyBotsDrive() (finished bool) {
	for car, entrant := range a.sim.Entrants {
		switch {
		case entrant.Bot:
		case a.sim.Final.Cars[car].Finished():
			finished = true
		case !a.sim.Feeds[car].Gone:
			return false
		}
	}
	return finished
}

// skip stops keeping to the clock, if nobody but bots is driving. No other machine could keep up, so lent bots come home.
func (a *activeRace) skip() {
	if !a.open() || a.wait != wire.WaitingForBots {
		return
	}
	a.wait = wire.Skipping
	a.players.Changed = true
	if a.lending != nil {
		for p := range a.players.Joined {
			a.lending.takeBackFrom(p)
		}
		a.lending = nil
	}
}

// hurry runs a tick's share of a race whose end is being worked out, which the players do not see.
func (a *activeRace) hurry() {
	for range a.skipSteps / len(a.sim.Entrants) {
		if !a.sim.Over() {
			a.simulate()
		}
	}
}
