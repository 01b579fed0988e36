package room

import (
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/server/room/roster"
)

// A race that others wait for ends once no player has passed a gate for idleLimitTicks. Gates are 10 m apart and count
// only in order, so a crawl is progress, and wiggling, circling and reversing are not. With the countdown and the few
// gates that a circle takes in, such a race is over within a minute. Its players are warned idleWarningTicks before.
const idleLimitTicks, idleWarningTicks = 50 * game.TicksPerSecond, 20 * game.TicksPerSecond

// idleTimer measures how long a race's players have made no progress.
type idleTimer struct {
	gates int // that they have passed in all
	ticks game.Tick
}

// tick returns how many ticks the race has left. While nobody waits, the timer stops short of the warning.
func (t *idleTimer) tick(gates int, waitedFor bool) (left game.Tick) {
	t.ticks++
	if gates != t.gates { // a hot lap that is restarted counts them afresh
		t.gates, t.ticks = gates, 0
	}
	if !waitedFor {
		t.ticks = min(t.ticks, idleLimitTicks-idleWarningTicks-1)
	}
	return idleLimitTicks - t.ticks
}

// stalled reports whether the race must end because its players get no further. An operator who is draining the server
// waits for it, and so does whoever may come to a public room.
func (a *activeRace) stalled(draining, public bool) bool {
	state := a.sim.Final
	if state.Tick < game.StartTick {
		return false
	}
	gates, finished, unfinished := 0, false, false
	for car := range state.Cars {
		if !a.sim.Entrants[car].Bot {
			gates += int(state.Cars[car].Gates)
			finished = finished || state.Cars[car].Finished()
			unfinished = unfinished || !state.Cars[car].Finished() && !a.sim.Feeds[car].Gone
		}
	}
	if finished && !unfinished { // nobody idles, and the winner's deadline ends the wait for the bots
		return false
	}
	// A player waits who has no car in the race, or who has finished while others have not.
	racing := func(car int) bool { return !state.Cars[car].Finished() }
	waits := func(p *roster.Player) bool {
		return p.Seats > 0 && (!p.Racing || !slices.ContainsFunc(p.Cars, racing))
	}
	left := a.idle.tick(gates, draining || public && !a.sim.HasResult() || a.players.Count(waits) > 0)
	if left == idleWarningTicks {
		a.players.Announce(reason.RaceIdle(int(left / game.TicksPerSecond)))
	}
	return left <= 0
}
