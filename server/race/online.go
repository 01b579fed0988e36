package race

import (
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/spg"
	"ghostline/tracks/format"
)

// Online is a Simulation on the network: inputs in, snapshots out.
type Online struct {
	Sim      *Simulation
	Start    wire.RaceStart // as every client is told it
	Snapshot wire.Snapshot  // the newest that SnapshotFor has made
	Paused   bool           // nobody calls Step, so the clients' clocks get no echo

	buffers    []inputBuffer // by car
	links      []Link        // by car
	sent       *wire.History // the states that an update may build on
	toldSplits []game.Splits

	// In a resumed race, the ghosts drive free of charge for freeTicks more, and then get back these budgets.
	budgets   []int
	freeTicks game.Tick

	inputs   wire.Inputs
	ranking  []candidate
	datagram []byte
}

// Peer is what an Online race knows of one client. Admit sets it up.
type Peer struct {
	cars    []int // its own, and then the bots that it has been lent
	watched []int // the car that its camera follows, if that is not one of its own

	stamped   bool // a stamp has arrived since the last snapshot
	stampMS   uint16
	arrivedAt time.Duration // when it did, on the race's clock

	heardAt game.Tick

	view *clientView
}

// NewOnline returns a race that keeps to the clock. Its id tells it from the races before it. Of the options it uses
// Grid, Spares, From and Record.
func NewOnline(id uint8, settings Settings, options Options) (*Online, error) {
	options.Live = true
	options.LateInputs = settings.Late != Discard
	sim, err := New(settings, options)
	if err != nil {
		return nil, err
	}
	cars := len(sim.Entrants)
	track := format.Encode(sim.Race.Course.Track)
	return &Online{
		Sim: sim,
		Start: wire.RaceStart{
			ID: id, Track: track, Hash: wire.RaceHash(track), Laps: sim.Race.Laps, Seed: settings.Seed, Entrants: sim.Entrants,
			Covered: settings.Ghosts.Mode == spg.RealCase, Options: sim.Race.Options,
		},
		Snapshot: wire.Snapshot{Race: id},
		buffers:  make([]inputBuffer, cars),
		links:    make([]Link, cars),
		sent:     wire.NewHistory(cars).In(sim.Race.Options),
	}, nil
}

// Admit gives a client its cars, if any, and returns the notice that tells it so.
func (o *Online) Admit(p *Peer, cars []int) wire.Notice {
	*p = Peer{cars: slices.Clone(cars), heardAt: o.Sim.State.Tick, view: &clientView{cars: make([]viewedCar, len(o.buffers))}}
	for _, car := range cars {
		o.Sim.Feeds[car].Gone = false
		o.reset(car)
	}
	start := o.Start
	start.Yours = cars
	start.Splits = SplitsSince(nil, o.Sim.Splits.Cars)
	return wire.Notice{Start: &start}
}

// Leave gives a client's cars to their ghosts.
func (o *Online) Leave(p *Peer) {
	for _, car := range p.cars {
		o.Sim.Feeds[car].Gone = true
		o.reset(car)
	}
}

// Lend takes a bot's inputs from a client. The bot's own driver drives on until Simulation.HandOver.
func (o *Online) Lend(car int, to *Peer) { to.cars = append(to.cars, car) }

// TakeBack has the server drive a lent bot again, from the coming tick.
func (o *Online) TakeBack(car int, from *Peer) {
	from.cars = slices.DeleteFunc(from.cars, func(other int) bool { return other == car })
	o.Sim.takeBack(car)
	o.reset(car)
}

// reset waits for no more inputs from whoever has driven a car so far.
func (o *Online) reset(car int) {
	o.buffers[car] = inputBuffer{}
	if o.Sim.gaps != nil {
		o.Sim.gaps.abandon(car)
	}
}

// Cars returns the cars whose inputs come from the client.
func (p *Peer) Cars() []int { return p.cars }

// Step runs one tick with the inputs that have come. Its error is Simulation.Step's.
func (o *Online) Step() error {
	if o.freeTicks > 0 {
		o.freeTicks--
		o.waiveBudgets()
	}
	for car := range o.buffers {
		o.feed(car)
	}
	err := o.Sim.Step()
	if o.SnapshotDue() {
		o.prepareSnapshots()
	}
	return err
}

// SnapshotDue reports whether the clients are to be sent the newest tick.
func (o *Online) SnapshotDue() bool { return o.Sim.State.Tick%wire.SnapshotEveryTicks == 0 }

// prepareSnapshots fills in what all of a tick's snapshots have in common.
func (o *Online) prepareSnapshots() {
	s, m := o.Sim.State, &o.Snapshot
	for car := range s.Cars {
		o.sent.Put(s.Tick, car, o.Sim.Shown(car))
	}
	m.Tick = s.Tick
	m.Grip = s.Grip
	m.Ghosts = m.Ghosts[:0]
	for g, e := range o.Sim.ghosts.Visible {
		m.Ghosts = append(m.Ghosts, wire.Ghost{Of: g.Of, Car: *g.Car(), ErrorM: e.PositionM})
	}
}

// time returns the race's clock at its newest tick.
func (o *Online) time() time.Duration { return time.Duration(o.Sim.State.Tick) * game.TickDuration }

// Report returns the race's outcome as of its newest final tick.
func (o *Online) Report() Report {
	report := o.Sim.Report()
	report.Links = o.links
	return report
}
