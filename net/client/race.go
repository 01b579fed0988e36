package client

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
	"ghostline/tracks/format"
)

const (
	// maxLeadTicks is how far a client predicts beyond its newest snapshot. Then the race stands still on screen.
	maxLeadTicks  = 200
	snapshotTicks = wire.SnapshotEveryTicks
	// A car that the snapshots of the last heldTicks have left out is far away, and coasts.
	heldTicks = 5 * snapshotTicks
)

// race is a client's part of one race.
type race struct {
	*game.Race
	id              uint8
	entrants        []game.Entrant
	mine            []int
	seats           []*seat // those of mine, and then the host's bots'
	bots            hostBots
	closer          *driver.Closer
	covered, paused bool
	clock           clock

	snapshot, incoming wire.Snapshot // the newest, and room for the next
	received           *wire.History
	hash               uint16
	heard              []game.Tick // by car, its newest update
	confirmed          game.State
	splits             []game.Splits // by car
	needsRebase        bool          // the prediction does not build on the newest snapshot yet
	heardAt, sentAt    time.Duration // on the clock's local time

	racingLine *driver.Line
	cars       prediction
	jumps      jumpLimiter
	ghosts     []*ghost
	truth      game.State // scratch for reconcile
	stepped    []int      // scratch for the prediction
	inputs     wire.Inputs
	datagram   []byte

	corrections    int
	correctionMaxM float64
	log            snapshotLog
}

func newRace(start *wire.RaceStart, newDriver func(driver.Seat) (driver.Driver, error), closer *driver.Closer) (*race, error) {
	course, err := format.DecodeCourse(start.Track)
	if err != nil {
		return nil, err
	}
	cars := len(start.Entrants)
	r := &race{
		Race: game.NewRace(course, start.Laps), id: start.ID, entrants: start.Entrants, mine: start.Yours, covered: start.Covered, closer: closer,
		received: wire.NewHistory(cars), heard: make([]game.Tick, cars), splits: make([]game.Splits, cars),
		inputs: wire.Inputs{Race: start.ID}, bots: hostBots{seed: start.Seed}, racingLine: driver.LineOf(course),
	}
	r.Damage = start.Damage
	if err := wire.EnterSplits(r.splits, start.Splits); err != nil {
		return nil, err
	}
	r.confirmed = *r.Grid(cars)
	r.truth.CopyFrom(&r.confirmed)
	r.cars.restart(&r.confirmed)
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

// sameAs reports whether two races on one track are one, as told on two connections.
func (r *race) sameAs(other *race) bool {
	return r.id == other.id && r.Laps == other.Laps && r.Damage == other.Damage &&
		slices.Equal(r.entrants, other.entrants) && slices.Equal(r.mine, other.mine)
}

func (r *race) stop() {
	for _, s := range r.seats {
		r.closer.Close(s.driver)
	}
	r.seats = nil
}

func (r *race) outcome(result *game.Result) Outcome {
	return Outcome{Result: result, Entrants: r.entrants, Mine: r.mine, Corrections: r.corrections, CorrectionMaxM: r.correctionMaxM}
}

// seatOf returns nil for a car that this client does not drive.
func (r *race) seatOf(car int) *seat {
	for _, s := range r.seats {
		if s.car == car {
			return s
		}
	}
	return nil
}

// advance lets time pass, and returns the datagram to send, if one is due.
func (r *race) advance(elapsed time.Duration) ([]byte, error) {
	if r.paused {
		return nil, nil
	}
	r.clock.advance(elapsed)
	before := r.cars.now.Tick
	for r.cars.now.Tick < r.dueTick() && r.cars.now.Tick >= r.snapshot.Tick {
		if err := r.drive(); err != nil {
			return nil, err
		}
	}
	r.fade(elapsed)
	if r.needsRebase {
		r.reconcile()
	}
	r.followGhosts()
	if r.cars.now.Tick == before && r.clock.synced {
		r.driveBots() // between two ticks, where none of the player's inputs waits for them
	}
	if r.cars.now.Tick == before && r.clock.local-r.sentAt < 2*game.TickDuration {
		return nil, nil
	}
	r.sentAt = r.clock.local
	return r.encodeInputs(), nil
}

func (r *race) dueTick() game.Tick {
	return min(game.Tick(r.clock.tick), r.snapshot.Tick+maxLeadTicks)
}

// drive asks the drivers for the next tick's inputs, and predicts it.
func (r *race) drive() error {
	tick := r.cars.now.Tick + 1
	r.driveBots() // only if there was no call since the last tick
	for _, s := range r.seats {
		if s.bot != nil {
			continue
		}
		input, err := s.driver.Drive(&r.cars.now)
		if err != nil {
			return fmt.Errorf("the driver stopped: %w", err)
		}
		s.past[tick%seatTicks] = tickRecord{tick: tick, input: input}
	}
	r.stepped = r.stepped[:0]
	for car, heard := range r.heard {
		if r.snapshot.Tick-heard <= heldTicks || r.seatOf(car) != nil {
			r.stepped = append(r.stepped, car)
		}
	}
	r.cars.step(r.Race, r.stepped, r.control)
	r.recordPredictions()
	return nil
}

// control drives this client's cars on their inputs.
func (r *race) control(car int, state *game.Car, tick game.Tick) game.Control {
	s := r.seatOf(car)
	if s == nil {
		return r.rivalControl(car, state, tick)
	}
	if t := s.at(tick); t != nil {
		return game.Control{Input: t.input}
	}
	return state.Hold()
}

// recordPredictions keeps what has just been predicted of this client's cars.
func (r *race) recordPredictions() {
	for _, s := range r.seats {
		if t := s.at(r.cars.now.Tick); t != nil {
			t.predicted = r.cars.now.Cars[s.car]
		}
	}
}

func (r *race) fade(elapsed time.Duration) {
	r.cars.fade(elapsed)
	for _, g := range r.ghosts {
		g.fade(elapsed)
	}
}

// share returns how far the clock is through the tick that is being drawn.
func (r *race) share() float64 { return min(max(r.clock.tick-float64(r.cars.now.Tick), 0), 1) }

// encodeInputs repeats every input that the server may still lack, so that no single lost datagram matters.
func (r *race) encodeInputs() []byte {
	m := &r.inputs
	m.StampMS = r.clock.stamp()
	m.Snapshot, m.Hash = r.snapshot.Tick, r.hash
	// After a stall of the server, the inputs that it needs next are not the newest.
	m.Last = min(r.cars.now.Tick, max(game.Tick(r.clock.target())+catchUpTicks, r.snapshot.Ack))
	m.Seats = m.Seats[:0]
	for _, s := range r.seats {
		s.unsent(m.AddSeat(s.car), r.snapshot.Ack, m.Last)
	}
	r.datagram = m.Append(r.datagram[:0])
	return r.datagram
}
