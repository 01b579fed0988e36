package server

import (
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/fair"
)

const (
	bufferTicks = 128
	// aheadTicks is how far ahead of the race an input may be for.
	aheadTicks = bufferTicks - wire.RewindTicks - 1
)

// Link is how punctual a car's inputs were, from the green light to its finish.
type Link struct {
	Due, OnTime game.Tick     // the rest are in the report's Gaps
	Waited      time.Duration // by all that were on time, from arrival to use
	Resyncs     int           // full snapshots that were forced by a wrong hash

	conduct fair.Record
	habit   habit
}

// inputBuffer holds a car's inputs until their ticks come, and for as long after as a rewind may want them.
type inputBuffer [bufferTicks]struct {
	tick      game.Tick
	input     game.Input
	arrivedAt time.Duration
}

func (b *inputBuffer) at(tick game.Tick) (game.Input, bool) {
	slot := &b[tick%bufferTicks]
	return slot.input, slot.tick == tick
}

// receive takes a datagram of inputs, which arrived so long after the last tick.
func (c *contest) receive(s *stream, data []byte, after time.Duration) error {
	m, now := &c.inputs, c.heat.State.Tick
	err := m.Decode(data)
	if err == nil && m.Race != c.start.ID {
		return nil
	}
	if err != nil || m.Snapshot > now || m.Watched >= len(c.buffers) {
		for record := range c.conducts(s) {
			record.Malformed(now)
		}
		return wire.ErrMalformed
	}
	for record := range c.conducts(s) {
		record.Heard(c.time()+after, m.StampMS, m.Snapshot)
	}
	if !s.told.acknowledge(m.Snapshot, m.Hash) {
		for _, car := range s.cars {
			c.links[car].Resyncs++
		}
	}
	if s.watched = s.watched[:0]; m.Watching {
		s.watched = append(s.watched, m.Watched)
	}
	if !c.paused {
		s.stamped, s.stampMS, s.arrivedAt = true, m.StampMS, c.time()+after
	}
	for _, seat := range m.Seats {
		if c.inspect(s, seat); !slices.Contains(s.cars, seat.Car) {
			continue
		}
		for i, input := range seat.Inputs {
			tick := m.Last - game.Tick(len(seat.Inputs)-1-i)
			if tick <= max(now-wire.RewindTicks, 0) || tick > now+aheadTicks {
				continue
			}
			// The first word stands, so that a client cannot take back an input once it has seen more.
			if slot := &c.buffers[seat.Car][tick%bufferTicks]; slot.tick != tick {
				slot.tick, slot.input, slot.arrivedAt = tick, input, c.time()+after
			}
		}
	}
	return nil
}

// feed gives the heat what has come for a car: late inputs, and then the coming tick's.
func (c *contest) feed(car int) {
	feed, buffer, tick := &c.heat.Feeds[car], &c.buffers[car], c.heat.State.Tick+1
	if feed.Gone {
		return
	}
	if past := c.heat.recent; past != nil && (c.heat.Entrants[car].Bot || tick <= game.StartTick) {
		past.budgets[car] = budget{} // lent bots, and clocks that settle on the grid, are not charged
	}
	c.heat.Fill(car, buffer.at)
	input, arrived := buffer.at(tick)
	if arrived {
		feed.Input, feed.Arrived = input, true
	}
	if link := &c.links[car]; tick > game.StartTick && !c.heat.State.Cars[car].Finished() {
		if !c.heat.Entrants[car].Bot {
			link.conduct.Drove(c.heat.Race, c.heat.State, car)
			feed.Habitual = link.habit.update(c.heat.recent, car, arrived)
		}
		if link.Due++; arrived {
			link.OnTime++
			link.Waited += c.time() + game.TickDuration - buffer[tick%bufferTicks].arrivedAt
		}
	}
}

// ack returns the tick up to which the race has, or can no longer use, every input of a client.
func (c *contest) ack(s *stream) game.Tick {
	now := c.heat.State.Tick
	if len(s.cars) == 0 {
		return now
	}
	ack := now + aheadTicks
	for _, car := range s.cars {
		_, tick := c.heat.Final(car)
		for ; tick < ack; tick++ {
			if _, ok := c.buffers[car].at(tick + 1); !ok {
				break
			}
		}
		ack = min(ack, tick)
	}
	return ack
}
