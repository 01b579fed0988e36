package server

import (
	"fmt"
	"iter"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/fair"
)

// maxToldFlags keeps a race's flags from filling the host's chat. The log and the report have them all.
const maxToldFlags = 8

// Flag is something about a player's race that the host should look at.
type Flag struct {
	Car int
	fair.Finding
}

// review looks through a race that has ended for what the host should know, and adds it to the report.
func (r *Room) review(report *Report) {
	if r.config.Solo {
		return
	}
	gaps := make([][]fair.Gap, len(report.Links))
	for _, g := range report.Gaps {
		gaps[g.Car] = append(gaps[g.Car], fair.Gap{Start: g.Start, Ticks: g.Ticks, Late: g.Fate != Expired})
	}
	for _, car := range report.Result.Cars {
		for _, finding := range report.Links[car.Car].conduct.Judge(gaps[car.Car]) {
			report.Flags = append(report.Flags, Flag{car.Car, finding})
			seconds := int(max(finding.At-game.StartTick, 0).Seconds())
			at := fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
			r.config.Log.Warn("fair play", "name", car.Name, "check", finding.Kind, "what", finding.What(), "race_time", at)
			for p := range r.joined {
				if r.hosts(p) && len(report.Flags) <= maxToldFlags {
					r.tell(p, reason.Flagged(car.Name, string(finding.Kind), finding.Count, seconds))
				}
			}
		}
	}
}

// conducts yields the record of each car that a client's players drive. Nobody answers for a lent bot.
func (c *contest) conducts(s *stream) iter.Seq[*fair.Record] {
	return func(yield func(*fair.Record) bool) {
		for _, car := range s.cars {
			if !c.heat.Entrants[car].Bot && !c.heat.State.Cars[car].Finished() && !yield(&c.links[car].conduct) {
				return
			}
		}
	}
}

// inspect notes what an unchanged client would not have put in a seat of the datagram that has just been read.
func (c *contest) inspect(s *stream, seat wire.Seat) {
	now := c.heat.State.Tick
	if seat.Car < len(c.buffers) && c.heat.Entrants[seat.Car].Bot {
		return // a lent bot that has just been taken back is still driven for a trip
	}
	if !slices.Contains(s.cars, seat.Car) {
		for record := range c.conducts(s) {
			record.Foreign(now)
		}
		return
	}
	// A client repeats all that is not acknowledged, if it fits, and skips ticks only to catch up with a snapshot.
	before := c.inputs.Last - game.Tick(len(seat.Inputs))
	if len(seat.Inputs) == 0 || len(seat.Inputs) == wire.MaxInputs || before > now+aheadTicks ||
		before <= max(c.inputs.Snapshot, game.StartTick, now-wire.RewindTicks) {
		return
	}
	if _, held := c.buffers[seat.Car].at(before); !held {
		c.links[seat.Car].conduct.Withheld(before)
	}
}
