package server

import (
	"ghostline/game"
	"ghostline/net/reason"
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
	if gates > t.gates {
		t.gates, t.ticks = gates, 0
	}
	if !waitedFor {
		t.ticks = min(t.ticks, idleLimitTicks-idleWarningTicks-1)
	}
	return idleLimitTicks - t.ticks
}

// idle reports whether the race must end because its players get no further.
func (r *Room) idle() bool {
	c := r.contest
	state := c.heat.final
	if state.Tick < game.StartTick {
		return false
	}
	gates, unfinished := 0, false
	for car := range state.Cars {
		if !c.heat.Entrants[car].Bot {
			gates += int(state.Cars[car].Gates)
			unfinished = unfinished || !state.Cars[car].Finished()
		}
	}
	left := c.idle.tick(gates, r.waitedFor(unfinished))
	if left == idleWarningTicks {
		r.announce(reason.RaceIdle(int(left / game.TicksPerSecond)))
	}
	return left <= 0
}

// waitedFor reports whether the race holds anyone up: a player without a car in it, one who has finished while others
// have not, an operator who is stopping the server, or whoever may come to a public room.
func (r *Room) waitedFor(unfinished bool) bool {
	heat := r.contest.heat
	if _, won := heat.Race.Deadline(heat.final); r.draining || r.terms.Limited && !won {
		return true
	}
	for p := range r.joined {
		finished := unfinished
		for _, car := range p.cars {
			finished = finished && heat.final.Cars[car].Finished()
		}
		if p.seats > 0 && (!p.Racing || finished) {
			return true
		}
	}
	return false
}
