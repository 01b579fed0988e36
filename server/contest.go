package server

import (
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/spg"
	"ghostline/tracks/format"
)

// contest is a Heat on the network: inputs in, snapshots out.
type contest struct {
	heat   *Heat
	start  wire.RaceStart
	paused bool
	splits []game.Splits // as the clients have been told them

	keys []wire.PlayerKey // by car
	held *Report          // once the race is over, until its result has been kept

	idle idleTimer

	lendable bool
	loans    []loan // by car

	buffers []inputBuffer // by car
	links   []Link        // by car
	sent    *wire.History // the states that an update may build on

	inputs   wire.Inputs
	snapshot wire.Snapshot
	ranking  []candidate
	datagram []byte
}

// stream is what a contest knows of one client.
type stream struct {
	cars    []int // its own, and then the bots that it has been lent
	watched []int // the car that its camera follows, if that is not one of its own

	stamped   bool // a stamp has arrived since the last snapshot
	stampMS   uint16
	arrivedAt time.Duration // when it did, on the race's clock

	told *told
}

func newContest(heat *Heat, id uint8, settings *Settings) *contest {
	cars := len(heat.Entrants)
	track := format.Encode(heat.Race.Course.Track)
	return &contest{
		heat: heat, buffers: make([]inputBuffer, cars), links: make([]Link, cars), sent: wire.NewHistory(cars),
		snapshot: wire.Snapshot{Race: id}, lendable: lendable(settings), loans: make([]loan, cars),
		start: wire.RaceStart{
			ID: id, Track: track, Hash: wire.RaceHash(track), Laps: heat.Race.Laps, Seed: settings.Seed, Entrants: heat.Entrants,
			Covered: settings.Ghosts.Mode == spg.RealCase, Damage: heat.Race.Damage,
		},
	}
}

// admit gives a client its cars, if any, and returns the notice that tells it so.
func (c *contest) admit(s *stream, cars []int) wire.Notice {
	*s = stream{cars: cars, told: &told{cars: make([]toldCar, len(c.buffers))}}
	start := c.start
	start.Yours, start.Splits = cars, splitsSince(nil, c.heat.splits.Cars)
	return wire.Notice{Start: &start}
}

// abandon leaves a client's cars to their ghosts, and takes back the bots that it ran.
func (c *contest) abandon(s *stream) {
	for car := range c.loans {
		if to := c.loans[car].to; to != nil && &to.stream == s {
			c.takeBack(car)
		}
	}
	for _, car := range s.cars {
		c.heat.Feeds[car].Gone = true
	}
}

func (c *contest) step() error {
	for car := range c.buffers {
		c.feed(car)
	}
	err := c.heat.Step()
	if s := c.heat.State; s.Tick%wire.SnapshotEveryTicks == 0 {
		for car := range s.Cars {
			c.sent.Put(s.Tick, car, &s.Cars[car])
		}
		c.snapshot.Tick, c.snapshot.Grip, c.snapshot.Ghosts = s.Tick, s.Grip, c.snapshot.Ghosts[:0]
		c.heat.ghosts.Visible(func(g *spg.Ghost, e spg.Error) bool {
			c.snapshot.Ghosts = append(c.snapshot.Ghosts, wire.Ghost{Of: g.Of, Car: *g.Car(), ErrorM: e.PositionM})
			return true
		})
	}
	return err
}

// time returns the race's clock at its newest tick.
func (c *contest) time() time.Duration { return time.Duration(c.heat.State.Tick) * game.TickDuration }

func (c *contest) report() Report {
	report := c.heat.Report()
	report.Links, report.Keys = c.links, c.keys
	return report
}
