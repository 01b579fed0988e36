package client

import (
	"errors"
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const (
	// maxLeadTicks is how far a client predicts beyond its newest snapshot. Then the race stands still on screen.
	maxLeadTicks = 200
	seatTicks    = 256
)

// race is a client's part of one race.
type race struct {
	*game.Race
	id              uint8
	entrants        []game.Entrant
	mine            []int
	seats           []*seat
	closer          *driver.Closer
	covered, paused bool
	clock           clock

	snapshot, incoming wire.Snapshot // the newest, and room for the next
	received           *game.Ring
	fresh              bool          // the prediction does not build on the newest snapshot yet
	heardAt, sentAt    time.Duration // on the clock's local time

	cars     prediction
	ghosts   []*ghost
	controls []game.Control
	inputs   wire.Inputs
	datagram []byte

	corrections    int
	correctionMaxM float64
	journal        journal
}

// seat is a car that this client drives, and what it did and predicted in the last ticks.
type seat struct {
	car    int
	driver driver.Driver
	past   [seatTicks]struct {
		tick      game.Tick
		input     game.Input
		predicted game.Car
	}
}

func newRace(start *wire.RaceStart, newDriver func(driver.Seat) (driver.Driver, error), closer *driver.Closer) (*race, error) {
	track, err := format.Decode(start.Track)
	if err != nil {
		return nil, err
	}
	course, err := tracks.Compile(track)
	if err != nil {
		return nil, err
	}
	r := &race{
		Race: game.NewRace(course, start.Laps), id: start.ID, entrants: start.Entrants, mine: start.Yours, covered: start.Covered, closer: closer,
		received: game.NewRing(wire.BaseTicks), controls: make([]game.Control, len(start.Entrants)),
		inputs: wire.Inputs{Race: start.ID, Seats: make([][]game.Input, len(start.Yours))},
	}
	r.snapshot.State = *r.Grid(len(start.Entrants))
	r.cars.restart(&r.snapshot.State)
	for nth, car := range start.Yours {
		if newDriver == nil {
			return nil, errors.New("the server gave a car to a client that only watches")
		}
		d, err := newDriver(driver.Seat{Race: r.Race, Car: car, Nth: nth, Seed: start.Seed, Live: true})
		if err != nil {
			r.stop()
			return nil, err
		}
		r.seats = append(r.seats, &seat{car: car, driver: d})
	}
	return r, nil
}

func (r *race) stop() {
	for _, s := range r.seats {
		r.closer.Close(s.driver)
	}
	r.seats = nil
}

func (r *race) outcome(result *game.Result) Outcome {
	return Outcome{result, r.entrants, r.mine, r.corrections, r.correctionMaxM}
}

// receive takes a snapshot, which arrived so long after the last advance.
func (r *race) receive(data []byte, after time.Duration) error {
	m := &r.incoming
	if err := m.Decode(data, r.id, r.received); err != nil {
		return err
	}
	if len(m.State.Cars) != len(r.entrants) {
		return wire.ErrMalformed
	}
	if m.State.Tick <= r.snapshot.State.Tick {
		r.journal.overtaken(m.State.Tick)
		return nil
	}
	var ghosted game.Tick
	for _, car := range r.mine {
		ghosted = max(ghosted, m.State.Cars[car].GhostTicks-r.snapshot.State.Cars[car].GhostTicks)
	}
	r.snapshot, r.incoming = r.incoming, r.snapshot
	r.received.Put(&r.snapshot.State)
	rtt := r.clock.echo(r.snapshot.Echo, r.snapshot.State.Tick, after)
	r.journal.arrived(r.snapshot.State.Tick, rtt, time.Duration(ghosted)*game.TickDuration)
	r.fresh, r.heardAt = true, r.clock.local
	return nil
}

// advance lets time pass, and returns the datagram to send, if one is due.
func (r *race) advance(elapsed time.Duration) ([]byte, error) {
	if r.paused {
		return nil, nil
	}
	r.clock.advance(elapsed)
	before := r.cars.now.Tick
	for r.cars.now.Tick < r.dueTick() && r.cars.now.Tick >= r.snapshot.State.Tick {
		if err := r.drive(); err != nil {
			return nil, err
		}
	}
	r.fade(elapsed)
	if r.fresh {
		r.reconcile()
	}
	r.followGhosts()
	if r.cars.now.Tick == before && r.clock.local-r.sentAt < 2*game.TickDuration {
		return nil, nil
	}
	r.sentAt = r.clock.local
	return r.encodeInputs(), nil
}

func (r *race) dueTick() game.Tick {
	return min(game.Tick(r.clock.tick), r.snapshot.State.Tick+maxLeadTicks)
}

// drive asks the drivers for the next tick's inputs, and predicts it.
func (r *race) drive() error {
	tick := r.cars.now.Tick + 1
	for _, s := range r.seats {
		input, err := s.driver.Drive(&r.cars.now)
		if err != nil {
			return fmt.Errorf("the driver stopped: %w", err)
		}
		slot := &s.past[tick%seatTicks]
		slot.tick, slot.input = tick, input
	}
	r.predict()
	return nil
}

// predict steps every car: this client's on their inputs, and the others as they were last seen driving.
func (r *race) predict() {
	tick := r.cars.now.Tick + 1
	for i := range r.controls {
		r.controls[i] = r.cars.now.Cars[i].Hold()
	}
	for _, s := range r.seats {
		if slot := &s.past[tick%seatTicks]; slot.tick == tick {
			r.controls[s.car] = game.Control{Input: slot.input}
		}
	}
	r.cars.step(r.Race, r.controls)
	for _, s := range r.seats {
		s.past[tick%seatTicks].predicted = r.cars.now.Cars[s.car]
	}
}

// reconcile starts again from the newest snapshot, and replays the inputs that it does not hold yet.
func (r *race) reconcile() {
	truth := &r.snapshot.State
	for _, s := range r.seats {
		slot, car := &s.past[truth.Tick%seatTicks], &truth.Cars[s.car]
		if slot.tick == truth.Tick && truth.Tick > game.StartTick && slot.predicted != *car {
			r.corrections++
			r.correctionMaxM = max(r.correctionMaxM, slot.predicted.Pos.Dist(car.Pos))
			r.journal.corrected(truth.Tick, slot.predicted.Pos.Dist(car.Pos))
		}
	}
	r.cars.rebase(r.Race, truth, r.share(), r.predict)
	r.rebaseGhosts()
	r.fresh = false
}

// share returns how far the clock is through the tick that is being drawn.
func (r *race) share() float64 { return min(max(r.clock.tick-float64(r.cars.now.Tick), 0), 1) }

// encodeInputs repeats every input that the server may still lack, so that no single lost datagram matters.
func (r *race) encodeInputs() []byte {
	m := &r.inputs
	m.StampMS, m.Snapshot = r.clock.stamp(), r.snapshot.State.Tick
	// After a stall of the server, the inputs that it needs next are not the newest.
	m.Last = min(r.cars.now.Tick, max(game.Tick(r.clock.target())+hurryTicks, r.snapshot.Ack))
	for i, s := range r.seats {
		first := m.Last + 1
		for first-1 > max(r.snapshot.Ack, m.Last-wire.MaxInputs) && s.past[(first-1)%seatTicks].tick == first-1 {
			first--
		}
		m.Seats[i] = m.Seats[i][:0]
		for tick := first; tick <= m.Last; tick++ {
			m.Seats[i] = append(m.Seats[i], s.past[tick%seatTicks].input)
		}
	}
	r.datagram = m.Append(r.datagram[:0])
	return r.datagram
}
