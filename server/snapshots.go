package server

import (
	"cmp"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// Which cars a client is told of. Distances are along the track, from the nearest car that it drives or watches.
const (
	// The maxNear nearest cars within nearM are in every snapshot, with their coming inputs.
	nearM, maxNear = 35.0, 15
	// Beyond, a car is due after one snapshot for each farStepM, and after maxPeriod at the latest.
	farStepM, maxPeriod = 20.0, 18
	// maxUpdates bounds the download in a full field. The most overdue cars go first.
	maxUpdates = 21
)

// told is what one client has been sent, and what it is known to hold.
type told struct {
	cars      []toldCar
	snapshots [wire.HistorySlots]struct {
		tick game.Tick // 0 once acknowledged
		cars uint64
		hash uint16
	}
}

type toldCar struct{ sentAt, heldAt game.Tick }

// acknowledge notes that the client holds a snapshot. If its hash is wrong, nothing that it holds can be trusted:
// every car is sent again whole, and acknowledge reports false.
func (t *told) acknowledge(tick game.Tick, hash uint16) bool {
	snapshot := &t.snapshots[wire.Slot(tick)]
	if tick == 0 || snapshot.tick != tick {
		return true
	}
	if snapshot.hash != hash {
		clear(t.cars)
		clear(t.snapshots[:])
		return false
	}
	snapshot.tick = 0
	for car := range t.cars {
		if snapshot.cars&(1<<car) != 0 {
			t.cars[car].heldAt = max(t.cars[car].heldAt, tick)
		}
	}
	return true
}

// candidate is a car that a snapshot might hold.
type candidate struct {
	car     int
	gapM    float64
	overdue float64 // 1 when it is just due
}

func (k candidate) near() bool { return math.IsInf(k.overdue, 1) }

// snapshotFor returns this tick's snapshot for one client. It is valid until the next call.
func (c *contest) snapshotFor(s *stream) []byte {
	m := &c.snapshot
	m.Ack = c.ack(s)
	m.Echo, s.stamped = wire.Echo{Valid: s.stamped, StampMS: s.stampMS, HeldMS: int32((c.time() - s.arrivedAt).Milliseconds())}, false
	for due := c.due(s); ; due = due[:len(due)*3/4] { // cars that have no base may not all fit
		var cars, near uint64
		for _, k := range due {
			if cars |= 1 << k.car; k.near() {
				near |= 1 << k.car
			}
		}
		m.Updates = m.Updates[:0]
		for car := range c.buffers {
			if cars&(1<<car) != 0 {
				m.Updates = append(m.Updates, c.update(s, car, near&(1<<car) != 0))
			}
		}
		if c.datagram = m.Append(c.datagram[:0], c.sent); len(c.datagram) > transport.MaxDatagramBytes {
			continue
		}
		for _, k := range due {
			s.told.cars[k.car].sentAt = m.Tick
		}
		sent := &s.told.snapshots[wire.Slot(m.Tick)]
		sent.tick, sent.cars, sent.hash = m.Tick, cars, c.sent.Hash(m)
		return c.datagram
	}
}

// due returns the cars that a client is to be told of now, the most needed first.
func (c *contest) due(s *stream) []candidate {
	state := c.heat.State
	c.ranking = c.ranking[:0]
	within := 0 // only these need be in order
	for car := range state.Cars {
		if c.ranking = append(c.ranking, candidate{car: car, gapM: c.gapM(s, car)}); c.ranking[car].gapM <= nearM {
			c.ranking[within], c.ranking[car] = c.ranking[car], c.ranking[within]
			within++
		}
	}
	slices.SortStableFunc(c.ranking[:within], func(a, b candidate) int { return cmp.Compare(a.gapM, b.gapM) })
	for rank := range c.ranking {
		k := &c.ranking[rank]
		sentAt, period := s.told.cars[k.car].sentAt, min(math.Floor(k.gapM/farStepM)+1, maxPeriod)
		switch {
		case rank < min(within, maxNear):
			k.overdue = math.Inf(1)
		case sentAt == 0 || game.StartTick+game.Ticks(float64(state.Cars[k.car].LapStartMS)/1000) >= sentAt && state.Cars[k.car].LapStartMS > 0:
			k.overdue = maxPeriod // a client counts no lap by itself, so the standings wait for this
		default:
			k.overdue = float64(state.Tick-sentAt) / wire.SnapshotEveryTicks / period
		}
	}
	due := slices.DeleteFunc(c.ranking, func(k candidate) bool { return k.overdue < 1 })
	slices.SortStableFunc(due, func(a, b candidate) int { return cmp.Compare(b.overdue, a.overdue) })
	return due[:min(len(due), maxUpdates)]
}

// gapM returns how far a car is from a client's attention. A client's own cars come before all others, and one that
// has yet to name a car to watch is told of all alike.
func (c *contest) gapM(s *stream, car int) float64 {
	switch {
	case slices.Contains(s.cars, car):
		return -1
	case len(s.cars)+len(s.watched) == 0:
		return 0
	}
	cars, gap := c.heat.State.Cars, math.Inf(1)
	for _, centres := range [...][]int{s.cars, s.watched} {
		for _, centre := range centres {
			gap = min(gap, math.Abs(c.heat.Race.Course.Gap(cars[centre].Along, cars[car].Along)))
		}
	}
	return gap
}

func (c *contest) update(s *stream, car int, near bool) wire.Update {
	now := c.heat.State.Tick
	u := wire.Update{Of: car, Car: c.heat.State.Cars[car]}
	if held := s.told.cars[car].heldAt; held < now && now-held < wire.BaseTicks {
		u.Base = held
	}
	if slices.Contains(s.cars, car) {
		if final, tick := c.heat.Final(car); tick < now {
			u.Provisional, u.Final = now-tick, *final
		}
		return u
	}
	// These are already in their driver's past, so they show nobody the future.
	for ; near && u.Known < wire.MaxAhead; u.Known++ {
		input, ok := c.buffers[car].at(now + 1 + game.Tick(u.Known))
		if !ok {
			break
		}
		u.Ahead[u.Known] = input
	}
	return u
}
