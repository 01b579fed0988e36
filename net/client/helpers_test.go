package client

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const frameTime = time.Second / 60

// bench is a client with car 0, whose server is played by a test.
type bench struct {
	*Client
	t     testing.TB
	frame Frame
	// truth is the race as the server has it. Its rivals are scripted, and it has the client's inputs at once.
	truth    *game.State
	rivals   []driver.Driver
	sent     []wire.Inputs
	bytes    int // that were sent
	headless bool
	onFrame  func()
}

func newBench(t testing.TB, cars int) *bench {
	return newBenchIn(t, cars, tracks.DefaultName, game.Classic)
}

func newBenchIn(t testing.TB, cars int, trackName string, class *game.Class) *bench {
	track, _ := tracks.Builtin(trackName)
	source := format.Encode(track)
	b := &bench{t: t}
	scripted := func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) }
	b.Client = New(b, 1, Config{NewDriver: scripted}, time.Unix(0, 0))
	t.Cleanup(b.Leave)
	notify(b.Client, wire.Notice{Start: &wire.RaceStart{
		Track: source, Hash: wire.RaceHash(source), Laps: game.MaxLaps, Entrants: make([]game.Entrant, cars), Yours: []int{0},
		Options: game.Options{Car: class.Name},
	}})
	b.truth = b.race.Grid(cars)
	for car := 1; car < cars; car++ {
		d, _ := scripted(driver.Seat{Race: b.race.Race, Car: car})
		b.rivals = append(b.rivals, d)
	}
	return b
}

func (b *bench) Disconnect(transport.ConnID, reason.Reason) {}

func (b *bench) Send(_ transport.ConnID, channel transport.Channel, data []byte) {
	var m wire.Inputs
	if channel != transport.Datagram || len(data) == 0 {
		return
	}
	if err := m.Decode(data); err != nil || len(data) > transport.MaxDatagramBytes {
		b.t.Fatalf("a datagram of %d bytes: %v", len(data), err)
	}
	b.sent, b.bytes = append(b.sent, m), b.bytes+len(data)
}

// run lets time pass in frames. After each of the server's ticks that is due a snapshot, it calls tell, if there is one.
func (b *bench) run(d time.Duration, tell func()) {
	for range d / frameTime {
		b.Advance(b.now.Add(frameTime))
		for b.truth.Tick < game.Tick(inTicks(b.race.clock.local)) {
			b.step()
			if tell != nil && b.truth.Tick%snapshotTicks == 0 {
				tell()
			}
		}
		b.Advance(b.now)
		if !b.headless {
			b.Frame(&b.frame)
		}
		if b.onFrame != nil {
			b.onFrame()
		}
	}
}

func (b *bench) step() {
	controls := make([]game.Control, len(b.truth.Cars))
	if record := b.race.seats[0].at(b.truth.Tick + 1); record != nil {
		controls[0].Input = record.input
	}
	for i, d := range b.rivals {
		controls[i+1].Input, _ = d.Drive(b.truth)
	}
	b.race.Step(b.truth, controls)
}

// snapshot returns the truth, as a server that has every input tells it.
func (b *bench) snapshot() *wire.Snapshot {
	held := b.race.clock.local - time.Duration(b.truth.Tick)*game.TickDuration
	m := &wire.Snapshot{
		Tick: b.truth.Tick, Grip: 1, Ack: b.truth.Tick,
		Echo: wire.Echo{Valid: true, StampMS: uint16((b.race.clock.local - held).Milliseconds())},
	}
	for i, car := range b.truth.Cars {
		m.Updates = append(m.Updates, wire.Update{Of: i, Car: car})
	}
	return m
}

func (b *bench) deliver(m *wire.Snapshot) {
	b.Receive(transport.Event{Kind: transport.Received, Channel: transport.Datagram, Data: m.Append(nil, wire.NewHistory(len(b.truth.Cars))), At: b.now})
	if b.status.Malformed > 0 {
		b.t.Fatalf("the client cannot read %+v", m)
	}
}

// tellTruth is for run, on a sound link.
func (b *bench) tellTruth() { b.deliver(b.snapshot()) }

// racing runs until some seconds after the green light.
func (b *bench) racing(d time.Duration) *bench {
	b.run(time.Duration(game.StartTick)*game.TickDuration+d, b.tellTruth)
	return b
}

// watchMoves calls see with each car of each later frame, and that car in the frame before.
func (b *bench) watchMoves(see func(car int, from, to *game.Car)) {
	last := slices.Clone(b.frame.Cars)
	b.onFrame = func() {
		for i := range last {
			see(i, &last[i], &b.frame.Cars[i])
		}
		copy(last, b.frame.Cars)
	}
}

// errorM returns how far a car is drawn from its prediction.
func (b *bench) errorM(car int) float64 {
	return b.frame.Cars[car].Pos.Dist(b.race.cars.between(b.race.Race, car, b.race.share()).Pos)
}

// jumpM returns how far a frame's move is from what the velocity explains.
func jumpM(from, to *game.Car) float64 {
	return to.Pos.Dist(from.Pos.Along(from.Vel.Lerp(to.Vel, 0.5), frameTime.Seconds()))
}

// overlapM returns how deep two cars' capsules are in each other.
func overlapM(a, b *game.Car) float64 { return 2*capsuleRadiusM - betweenAxes(a, b).Len() }
