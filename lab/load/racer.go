package load

import (
	"math/rand/v2"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
)

const (
	keptTicks   = 1024
	maxRepeated = 32
	// leadTicks is how early an input is meant to reach the server. It is the real client's least margin, and half a
	// tick more, since a racer acts once a tick and the real client four times.
	leadTicks = 2
	// tripFade is how quickly a slow trip is forgotten, for each snapshot.
	tripFade = 0.05
	// maxReplays is how many ticks are replayed for each one that passes.
	maxReplays = 3
	// In a stall, the real client sends one datagram in so many ticks, and the link holds them.
	stalledSendTicks = 5
)

// racer is a player's part in one race. To the server it is the real client: it decodes and acknowledges every
// snapshot, keeps its clock just ahead, and repeats each input until that is no longer needed. It is cheaper because
// it predicts its own car alone, and lets the rivals roll straight on.
type racer struct {
	race   *game.Race
	car    int
	driver driver.Driver
	began  time.Time

	received           *wire.History
	snapshot, incoming wire.Snapshot
	hash               uint16
	// trip is the server's tick when a datagram arrives, minus this clock's when it left.
	trip   float64
	synced bool

	told    []toldCar
	seen    game.State // what the driver is shown
	own     game.State // the player's car, after the newest input
	basedOn game.Tick  // the snapshot that own builds on
	inputs  [keptTicks]game.Input
	first   game.Tick // of the inputs that are held

	message  wire.Inputs
	trouble  trouble
	stalled  bool
	held     [][]byte // by the stall
	datagram []byte
}

// toldCar is the server's latest word on a car.
type toldCar struct {
	game.Car
	tick game.Tick
}

func newRacer(race *game.Race, start *wire.RaceStart, now time.Time) (*racer, error) {
	cars := len(start.Entrants)
	r := &racer{
		race: race, car: start.Yours[0], began: now, received: wire.NewHistory(cars).In(start.Options), told: make([]toldCar, cars),
		seen: *race.Grid(cars), message: wire.Inputs{Race: start.ID}, first: 1,
	}
	r.own = game.State{Grip: 1, Cars: []game.Car{r.seen.Cars[r.car]}}
	var err error
	r.driver, err = driver.New("scripted", driver.Seat{Race: race, Car: r.car, Seed: start.Seed, Live: true})
	return r, err
}

func inTicks(d time.Duration) float64 { return float64(d) / float64(game.TickDuration) }

// racing reports whether the car is between the green light and its finish.
func (r *racer) racing() bool {
	return r.snapshot.Tick > game.StartTick && !r.told[r.car].Finished()
}

// receive takes a snapshot, and adds what it says of the player's car to the counts. One that a stall holds is of no use
// by the time that it comes.
func (r *racer) receive(data []byte, now time.Time, counts *counts) {
	m := &r.incoming
	if r.stalled || m.Decode(data, r.message.Race, r.received) != nil || m.Tick <= r.snapshot.Tick || m.Update(r.car) == nil {
		return
	}
	if own := &m.Update(r.car).Car; r.racing() && !own.Finished() {
		counts.racedTicks += int(m.Tick - r.snapshot.Tick)
		counts.ghostTicks += int(own.GhostTicks - r.told[r.car].GhostTicks)
		if r.trouble.steady(now) {
			counts.sample(!own.Ghosted && own.Mode == game.Driven)
		}
	}
	for i := range m.Updates {
		u := &m.Updates[i]
		r.received.Put(m.Tick, u.Of, &u.Car)
		r.told[u.Of] = toldCar{u.Car, m.Tick}
	}
	r.snapshot, r.incoming = r.incoming, r.snapshot
	r.hash = r.received.Hash(&r.snapshot)
	r.setClock(now)
}

func (r *racer) setClock(now time.Time) {
	echo, local := r.snapshot.Echo, now.Sub(r.began)
	if !echo.Valid {
		return
	}
	sent := local - time.Duration(uint16(local.Milliseconds())-echo.StampMS)*time.Millisecond
	trip := float64(r.snapshot.Tick) - inTicks(sent+time.Duration(echo.HeldMS)*time.Millisecond)
	if !r.synced || trip > r.trip {
		r.trip, r.synced = trip, true
	}
	r.trip += (trip - r.trip) * tripFade
}

// reconcile starts the car again from a new snapshot, and replays the inputs since. Far ahead of a slow server it
// does so less often, or the players would slow down too.
func (r *racer) reconcile() {
	last, since := r.own.Tick, r.snapshot.Tick-r.basedOn
	if since == 0 {
		return
	}
	u := r.snapshot.Update(r.car)
	from, car := r.snapshot.Tick-u.Provisional, u.Car
	if since*maxReplays < last-from {
		return
	}
	if u.HasFinal() {
		car = u.Final
	}
	r.basedOn = r.snapshot.Tick
	r.own.Tick, r.own.Grip, r.own.Cars[0] = from, r.snapshot.Grip, car
	if r.own.Tick > last {
		r.first = r.own.Tick + 1
	}
	for r.own.Tick < last {
		r.step()
	}
}

func (r *racer) step() {
	r.race.Step(&r.own, []game.Control{{Input: r.inputs[(r.own.Tick+1)%keptTicks]}})
}

// advance drives the ticks that are due, and sends their inputs unless the link is stalled.
func (r *racer) advance(now time.Time, rng *rand.Rand, counts *counts, send func([]byte)) error {
	r.reconcile()
	local := now.Sub(r.began)
	due := min(game.Tick(inTicks(local)+r.trip+leadTicks), r.snapshot.Tick+wire.LateTicks)
	for r.synced && r.own.Tick < due {
		input, err := r.driver.Drive(r.look())
		if err != nil {
			return err
		}
		r.inputs[(r.own.Tick+1)%keptTicks] = input
		r.step()
	}
	r.message.StampMS = uint16(local.Milliseconds())
	r.stalled = r.trouble.stalled(now, rng) && r.racing()
	if r.racing() {
		counts.turns++
	}
	if r.stalled {
		counts.stalledTurns++
		if r.own.Tick%stalledSendTicks == 0 {
			r.held = append(r.held, r.encode(nil, r.own.Tick))
		}
		return nil
	}
	for _, datagram := range r.held {
		send(datagram)
	}
	r.held = nil
	r.datagram = r.encode(r.datagram[:0], r.own.Tick)
	send(r.datagram)
	// Whatever the socket has dropped of a backlog is sent again.
	if ack := r.snapshot.Ack; r.snapshot.Tick-ack > maxRepeated && r.snapshot.Tick+maxRepeated > r.own.Tick {
		send(r.encode(nil, min(ack+maxRepeated, r.own.Tick)))
	}
	return nil
}

// encode appends a datagram with the newest inputs up to last that the server may lack.
func (r *racer) encode(buf []byte, last game.Tick) []byte {
	m := &r.message
	m.Snapshot, m.Hash, m.Last, m.Seats = r.snapshot.Tick, r.hash, last, m.Seats[:0]
	from := max(r.first, r.snapshot.Ack+1, last-maxRepeated+1)
	seat := m.AddSeat(r.car)
	seat.First = from == r.first && from > r.snapshot.Ack+1
	for tick := from; tick <= last; tick++ {
		seat.Inputs = append(seat.Inputs, r.inputs[tick%keptTicks])
	}
	return m.Append(buf)
}

// look returns the race at the player's present.
func (r *racer) look() *game.State {
	r.seen.Tick, r.seen.Grip = r.own.Tick, r.own.Grip
	for i := range r.told {
		if told := &r.told[i]; told.tick > 0 {
			car, seconds := &r.seen.Cars[i], (r.own.Tick - told.tick).Seconds()
			*car = told.Car
			car.Pos, car.Along = car.Pos.Along(car.Vel, seconds), r.race.Course.Wrap(car.Along+car.Vel.Len()*seconds)
		}
	}
	r.seen.Cars[r.car] = r.own.Cars[0]
	return &r.seen
}
