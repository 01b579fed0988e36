package client

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/mode"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks/format"
)

const (
	// maxLeadTicks is how far a client predicts beyond its newest snapshot, which is until the connection times out.
	// Then the race stands still on screen.
	maxLeadTicks  = game.Tick(transport.Timeout / game.TickDuration)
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

	snapshot, incoming             wire.Snapshot // the newest, and room for the next
	received                       *wire.History
	hash                           uint16
	heard                          []game.Tick // by car, its newest update
	confirmed                      game.State
	splits                         []game.Splits // by car
	usualAge                       float64       // of a snapshot when it comes, in ticks
	heardAt, sentAt, backlogSentAt time.Duration // on the clock's local time

	cars                   prediction
	needsReplay, replaying bool    // no replay has started from the newest snapshot; one has yet to catch up
	replayTicks            float64 // how many may be replayed now

	guesser *guesser
	rivals  []int // scratch for guess

	spacer   spacer
	jumps    jumpLimiter
	ghosts   []*shadow
	inputs   wire.Inputs
	datagram []byte

	corrections    int
	correctionMaxM float64
	log            snapshotLog
}

func newRace(start *wire.RaceStart, newDriver func(driver.Seat) (driver.Driver, error), closer *driver.Closer) (*race, error) {
	course, err := format.DecodeCourse(start.Track)
	if err != nil {
		return nil, err
	}
	rules, err := mode.NewRace(course, start.Laps, start.Options)
	if err != nil {
		return nil, err
	}
	cars := len(start.Entrants)
	r := &race{
		Race: rules, id: start.ID, entrants: start.Entrants, mine: start.Yours, covered: start.Covered, closer: closer,
		received: wire.NewHistory(cars).In(start.Options), heard: make([]game.Tick, cars), splits: make([]game.Splits, cars),
		inputs: wire.Inputs{Race: start.ID}, bots: hostBots{seed: start.Seed},
	}
	if err := wire.EnterSplits(r.splits, start.Splits); err != nil {
		return nil, err
	}
	r.confirmed = *r.Grid(cars)
	r.cars = newPrediction(&r.confirmed, r.mine)
	if r.guesser, err = newGuesser(r.Race, cars); err != nil {
		return nil, err
	}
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
	return r.id == other.id && r.Laps == other.Laps && r.Options == other.Options &&
		slices.Equal(r.entrants, other.entrants) && slices.Equal(r.mine, other.mine)
}

// taken returns the entrants without the spare cars of a hot-lap round.
func (r *race) taken() []game.Entrant { return r.entrants[:game.Taken(r.entrants)] }

// enter takes the entrants as they are once someone has joined. The field never shrinks.
func (r *race) enter(entrants []game.Entrant) error {
	if len(entrants) != len(r.entrants) || game.Taken(entrants) < len(r.taken()) {
		return wire.ErrMalformed
	}
	r.entrants = entrants
	return nil
}

func (r *race) stop() {
	for _, s := range r.seats {
		r.closer.Close(s.driver)
	}
	r.seats = nil
}

func (r *race) outcome(result *game.Result) Outcome {
	return Outcome{Result: result, Entrants: r.taken(), Mine: r.mine, Corrections: r.corrections, CorrectionMaxM: r.correctionMaxM}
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

// advance lets time pass, and sends the datagrams that are due.
func (r *race) advance(elapsed time.Duration, send func(datagram []byte)) error {
	if r.paused {
		return nil
	}
	r.clock.advance(elapsed)
	r.replayTicks = min(r.replayTicks+replaysPerTick*inTicks(elapsed), maxReplayBurst)
	before := r.cars.now.Tick
	// The ticks of a longer stall of this process are skipped, since the ghost has driven them better than held keys would.
	for r.cars.now.Tick < r.dueTick() && r.snapshot.Tick-r.cars.now.Tick <= game.Tick(inTicks(stall)) {
		if err := r.drive(); err != nil {
			return err
		}
	}
	r.fade(elapsed)
	r.reconcile()
	r.followGhosts()
	ticked := r.cars.now.Tick != before
	if !ticked && r.clock.synced {
		r.driveBots() // between two ticks, where none of the player's inputs waits for them
	}
	r.sendInputs(ticked, send)
	return nil
}

// silence returns the time since the last snapshot.
func (r *race) silence() time.Duration { return r.clock.local - r.heardAt }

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
		if s.late.Tolled {
			input = wire.Tolled(input)
		}
		if s.limitMPS > 0 {
			input = wire.Limited(input, r.cars.now.Cars[s.car].Speed(), s.limitMPS)
		}
		s.past[tick%seatTicks] = tickRecord{tick: tick, input: input}
	}
	// Over the seconds of an outage, a car that coasted would take the bends at any speed, and pass through the others.
	outage := r.silence() > downAfter
	r.cars.stepped = r.cars.stepped[:0]
	for car, heard := range r.heard {
		if r.snapshot.Tick-heard <= heldTicks || outage || r.seatOf(car) != nil {
			r.cars.stepped = append(r.cars.stepped, car)
		}
	}
	r.guess(&r.cars.timeline)
	r.cars.advance(r.Race, r.control)
	r.recordPredictions(&r.cars.timeline)
	return nil
}

// guess decides what the rivals do in a timeline's next tick.
func (r *race) guess(t *timeline) {
	r.rivals = r.rivals[:0]
	for _, car := range t.stepped {
		if r.seatOf(car) == nil {
			r.rivals = append(r.rivals, car)
		}
	}
	r.guesser.decide(t, r.rivals)
}

// control drives this client's cars on their inputs, and the others on what is known or guessed of theirs.
func (r *race) control(t *timeline, car int) game.Control {
	s := r.seatOf(car)
	if s == nil {
		return t.guesses[car].control
	}
	if record := s.at(t.now.Tick + 1); record != nil {
		return game.Control{Input: record.input}
	}
	return hold(t, car)
}

// recordPredictions keeps what a timeline has just predicted of this client's cars.
func (r *race) recordPredictions(t *timeline) {
	for _, s := range r.seats {
		if record := s.at(t.now.Tick); record != nil {
			record.predicted = t.now.Cars[s.car]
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
