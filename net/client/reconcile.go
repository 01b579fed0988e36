package client

import (
	"time"

	"ghostline/game"
)

// maxReplays is how many ticks are replayed for each one that passes. Only a round trip of over a third of a second
// would need more, and there the prediction does not start again from every snapshot.
const maxReplays = 12

// receive takes a snapshot, which arrived so long after the last advance.
func (r *race) receive(data []byte, after time.Duration) error {
	m := &r.incoming
	if err := m.Decode(data, r.id, r.received); err != nil {
		return err
	}
	if m.Tick <= r.snapshot.Tick {
		r.log.reordered(m.Tick)
		return nil
	}
	skipped := r.snapshot.Tick > 0 && m.Tick-r.snapshot.Tick > snapshotTicks
	r.snapshot, r.incoming = r.incoming, r.snapshot
	ghosted, late := r.confirm()
	rtt := r.clock.echo(r.snapshot.Echo, r.snapshot.Tick, after)
	if skipped || late {
		r.clock.widenMargin()
	}
	r.log.arrived(r.snapshot.Tick, rtt, time.Duration(ghosted)*game.TickDuration)
	r.needsRebase = true
	r.heardAt = r.clock.local
	return nil
}

// confirm brings the server's word up to the newest snapshot. It returns for how many more ticks a ghost has driven
// one of this client's cars for good, and whether any of their inputs are late.
func (r *race) confirm() (ghosted game.Tick, late bool) {
	m, confirmed := &r.snapshot, &r.confirmed
	for car := range confirmed.Cars {
		u := m.Update(car)
		if u == nil {
			estimate(r.Race, &confirmed.Cars[car], min(m.Tick-confirmed.Tick, maxLeadTicks))
			continue
		}
		r.received.Put(m.Tick, car, &u.Car)
		r.heard[car] = m.Tick
		final := &u.Car
		if u.Provisional > 0 {
			final, late = &u.Final, true
		}
		if s := r.seatOf(car); s != nil && s.bot == nil {
			ghosted = max(ghosted, final.GhostTicks-confirmed.Cars[car].GhostTicks)
		}
		confirmed.Cars[car] = *final
	}
	confirmed.Tick, confirmed.Grip = m.Tick, m.Grip
	r.hash = r.received.Hash(m)
	return ghosted, late
}

// reconcile starts the cars that there is news of again from that, and replays the inputs that it does not hold yet.
// A car of this client's is never corrected to a ghost's driving that its late inputs may still replace.
func (r *race) reconcile() {
	m, now := &r.snapshot, r.cars.now.Tick
	if now-r.cars.rebasedAt < (now-m.Tick)/maxReplays {
		return
	}
	r.truth.Tick, r.truth.Grip = m.Tick, m.Grip
	r.stepped = r.stepped[:0]
	for car, heard := range r.heard {
		if heard <= r.cars.basedOn {
			continue
		}
		r.truth.Cars[car] = r.confirmed.Cars[car]
		r.stepped = append(r.stepped, car)
		s, u := r.seatOf(car), m.Update(car)
		if s == nil || u == nil {
			continue
		}
		r.truth.Cars[car] = u.Car
		finalTick := m.Tick - u.Provisional
		byM, corrected := s.check(&r.confirmed.Cars[u.Of], finalTick)
		if corrected && finalTick > game.StartTick {
			r.corrections++
			r.correctionMaxM = max(r.correctionMaxM, byM)
			r.log.corrected(m.Tick, byM)
		}
		if u.Provisional > 0 {
			if car, ok := s.replayLate(r.Race, m, u, corrected); ok {
				r.truth.Cars[u.Of] = car
			}
		}
	}
	r.cars.followed = append(r.cars.followed[:0], r.mine...)
	if r.inputs.Watching {
		r.cars.followed = append(r.cars.followed, r.inputs.Watched)
	}
	r.cars.rebase(r.Race, &r.truth, r.stepped, r.share(), r.control, r.recordPredictions)
	r.rebaseGhosts()
	r.needsRebase = false
}
