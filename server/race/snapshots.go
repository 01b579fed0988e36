package race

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

	// A client that has been silent for quietTicks is sent a snapshot only every quietEveryTicks. A stalled link keeps
	// all that it is given, and would deliver it ahead of the news.
	quietTicks, quietEveryTicks = game.TicksPerSecond / 2, 3 * wire.SnapshotEveryTicks
)

// clientView is what one client has been sent, and what it is known to hold.
type clientView struct {
	cars      []viewedCar
	snapshots [wire.HistorySlots]struct {
		tick game.Tick // 0 once acknowledged
		cars uint64
		hash uint16
	}
}

type viewedCar struct{ sentAt, heldAt game.Tick }

// acknowledge notes that the client holds a snapshot. If its hash is wrong, nothing that it holds can be trusted:
// every car is sent again whole, and acknowledge reports false.
func (v *clientView) acknowledge(tick game.Tick, hash uint16) bool {
	snapshot := &v.snapshots[wire.Slot(tick)]
	if tick == 0 || snapshot.tick != tick {
		return true
	}
	if snapshot.hash != hash {
		clear(v.cars)
		clear(v.snapshots[:])
		return false
	}
	snapshot.tick = 0
	for car := range v.cars {
		if snapshot.cars&(1<<car) != 0 {
			v.cars[car].heldAt = max(v.cars[car].heldAt, tick)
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

// SnapshotFor returns this tick's snapshot for one client, or nil if it gets none. It is valid until the next call.
func (o *Online) SnapshotFor(p *Peer) []byte {
	m := &o.Snapshot
	if m.Tick-p.heardAt > quietTicks && m.Tick%quietEveryTicks != 0 {
		return nil
	}
	m.Ack = o.ack(p)
	m.Echo = wire.Echo{Valid: p.stamped, StampMS: p.stampMS, HeldMS: int32((o.time() - p.arrivedAt).Milliseconds())}
	p.stamped = false
	for due := o.due(p); ; due = due[:len(due)*3/4] { // cars that have no base may not all fit
		var cars, near uint64
		for _, k := range due {
			cars |= 1 << k.car
			if k.near() {
				near |= 1 << k.car
			}
		}
		m.Updates = m.Updates[:0]
		for car := range o.buffers {
			if cars&(1<<car) != 0 {
				m.Updates = append(m.Updates, o.update(p, car, near&(1<<car) != 0))
			}
		}
		o.datagram = m.Append(o.datagram[:0], o.sent)
		if len(o.datagram) > transport.MaxDatagramBytes {
			continue
		}
		for _, k := range due {
			p.view.cars[k.car].sentAt = m.Tick
		}
		sent := &p.view.snapshots[wire.Slot(m.Tick)]
		sent.tick, sent.cars, sent.hash = m.Tick, cars, o.sent.Hash(m)
		return o.datagram
	}
}

// due returns the cars that a client is to be told of now, the most needed first.
func (o *Online) due(p *Peer) []candidate {
	state := o.Sim.State
	o.ranking = o.ranking[:0]
	within := 0 // only these need be in order
	for car := range state.Cars {
		o.ranking = append(o.ranking, candidate{car: car, gapM: o.gapM(p, car)})
		if o.ranking[car].gapM <= nearM {
			o.ranking[within], o.ranking[car] = o.ranking[car], o.ranking[within]
			within++
		}
	}
	slices.SortStableFunc(o.ranking[:within], func(a, b candidate) int { return cmp.Compare(a.gapM, b.gapM) })
	for rank := range o.ranking {
		k := &o.ranking[rank]
		sentAt, period := p.view.cars[k.car].sentAt, min(math.Floor(k.gapM/farStepM)+1, maxPeriod)
		switch {
		case rank < min(within, maxNear):
			k.overdue = math.Inf(1)
		case sentAt == 0 || game.StartTick+game.Ticks(float64(state.Cars[k.car].LapStartMS)/1000) >= sentAt && state.Cars[k.car].LapStartMS > 0:
			k.overdue = maxPeriod // a client counts no lap by itself, so the standings wait for this
		default:
			k.overdue = float64(state.Tick-sentAt) / wire.SnapshotEveryTicks / period
		}
	}
	due := slices.DeleteFunc(o.ranking, func(k candidate) bool { return k.overdue < 1 })
	slices.SortStableFunc(due, func(a, b candidate) int { return cmp.Compare(b.overdue, a.overdue) })
	return due[:min(len(due), maxUpdates)]
}

// gapM returns how far a car is from a client's attention. A client's own cars come before all others, and one that
// has yet to name a car to watch is told of all alike.
func (o *Online) gapM(p *Peer, car int) float64 {
	switch {
	case slices.Contains(p.cars, car):
		return -1
	case len(p.cars)+len(p.watched) == 0:
		return 0
	}
	cars, gap := o.Sim.State.Cars, math.Inf(1)
	for _, centres := range [...][]int{p.cars, p.watched} {
		for _, centre := range centres {
			gap = min(gap, math.Abs(o.Sim.Race.Course.Gap(cars[centre].Along, cars[car].Along)))
		}
	}
	return gap
}

func (o *Online) update(p *Peer, car int, near bool) wire.Update {
	now := o.Sim.State.Tick
	u := wire.Update{Of: car, Car: *o.Sim.Shown(car)}
	if held := p.view.cars[car].heldAt; held < now && now-held < wire.BaseTicks {
		u.Base = held
	}
	if slices.Contains(p.cars, car) {
		if gaps := o.Sim.gaps; gaps != nil {
			u.Provisional = now - gaps.cars[car].settled
			u.Converging = gaps.cars[car].belief.apart
			u.Tolled = gaps.cars[car].debt.paying
		}
		u.LimitMPS = o.Sim.limitMPS(car)
		if u.HasFinal() {
			u.Final = *o.Sim.gaps.believed(car)
		}
		return u
	}
	// These are already in their driver's past, so they show nobody the future.
	for ; near && u.Known < wire.MaxAhead; u.Known++ {
		input, ok := o.buffers[car].at(now + 1 + game.Tick(u.Known))
		if !ok {
			break
		}
		u.Ahead[u.Known] = input
	}
	return u
}
