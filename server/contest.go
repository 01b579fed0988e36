package server

import (
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/spg"
	"ghostline/tracks/format"
)

// bufferTicks is how far ahead of the race an input may be for.
const bufferTicks = 128

// contest is a Heat on the network: inputs in, snapshots out.
type contest struct {
	heat   *Heat
	start  wire.RaceStart
	paused bool

	buffers  []inputBuffer // by car
	sent     *game.Ring    // the states that a snapshot may build on
	inputs   wire.Inputs
	snapshot wire.Snapshot
	datagram []byte
}

// stream is what a contest knows of one client.
type stream struct {
	cars      []int
	holds     game.Tick // the newest snapshot that the client is known to have
	stamped   bool      // a stamp has arrived since the last snapshot
	stampMS   uint16
	arrivedAt time.Duration // when it did, on the race's clock
}

// inputBuffer holds a car's inputs until their ticks come.
type inputBuffer [bufferTicks]struct {
	tick  game.Tick
	input game.Input
}

func (b *inputBuffer) at(tick game.Tick) (game.Input, bool) {
	slot := &b[tick%bufferTicks]
	return slot.input, slot.tick == tick
}

func newContest(heat *Heat, id uint8, settings *Settings) *contest {
	return &contest{
		heat: heat, buffers: make([]inputBuffer, len(heat.Entrants)), sent: game.NewRing(wire.BaseTicks),
		snapshot: wire.Snapshot{Race: id},
		start: wire.RaceStart{
			ID: id, Track: format.Encode(heat.Race.Course.Track), Laps: heat.Race.Laps, Seed: settings.Seed, Entrants: heat.Entrants,
			Covered: settings.Ghosts.Mode == spg.RealCase,
		},
	}
}

// admit gives a client its cars, if any, and returns the notice that tells it so.
func (c *contest) admit(s *stream, cars []int) wire.Notice {
	*s = stream{cars: cars}
	start := c.start
	start.Yours = cars
	return wire.Notice{Start: &start}
}

// abandon leaves a client's cars to their ghosts.
func (c *contest) abandon(s *stream) {
	for _, car := range s.cars {
		c.heat.Feeds[car].Gone = true
	}
}

// receive takes a datagram of inputs, which arrived so long after the last tick.
func (c *contest) receive(s *stream, data []byte, after time.Duration) error {
	m, now := &c.inputs, c.heat.State.Tick
	if err := m.Decode(data); err != nil || m.Race != c.start.ID {
		return err
	}
	if len(m.Seats) != len(s.cars) || m.Snapshot > now {
		return wire.ErrMalformed
	}
	s.holds = max(s.holds, m.Snapshot)
	if !c.paused {
		s.stamped, s.stampMS, s.arrivedAt = true, m.StampMS, time.Duration(now)*game.TickDuration+after
	}
	for seat, inputs := range m.Seats {
		buffer := &c.buffers[s.cars[seat]]
		for i, input := range inputs {
			tick := m.Last - game.Tick(len(inputs)-1-i)
			if tick <= now || tick > now+bufferTicks {
				continue
			}
			// The first word stands, so that a client cannot take back an input once it has seen more.
			if slot := &buffer[tick%bufferTicks]; slot.tick != tick {
				slot.tick, slot.input = tick, input
			}
		}
	}
	return nil
}

func (c *contest) step() error {
	for car := range c.buffers {
		if feed := &c.heat.Feeds[car]; !feed.Gone {
			if input, ok := c.buffers[car].at(c.heat.State.Tick + 1); ok {
				feed.Input, feed.Arrived = input, true
			}
		}
	}
	err := c.heat.Step()
	if c.heat.State.Tick%wire.SnapshotEveryTicks == 0 {
		c.sent.Put(c.heat.State)
		c.snapshot.State, c.snapshot.Ghosts = *c.heat.State, c.snapshot.Ghosts[:0]
		c.heat.ghosts.Visible(func(g *spg.Ghost, e spg.Error) bool {
			c.snapshot.Ghosts = append(c.snapshot.Ghosts, wire.Ghost{Of: g.Of, Car: *g.Car(), ErrorM: e.PositionM})
			return true
		})
	}
	return err
}

// snapshotFor returns this tick's snapshot for one client. It is valid until the next call.
func (c *contest) snapshotFor(s *stream) []byte {
	m, now := &c.snapshot, c.heat.State.Tick
	m.Ack = now
	for c.holdsInputs(s, m.Ack+1) {
		m.Ack++
	}
	held := time.Duration(now)*game.TickDuration - s.arrivedAt
	m.Echo, s.stamped = wire.Echo{Valid: s.stamped, StampMS: s.stampMS, HeldMS: int32(held.Milliseconds())}, false
	var base *game.State
	if s.holds < now && now-s.holds < wire.BaseTicks {
		base = c.sent.At(s.holds)
	}
	c.datagram = m.Append(c.datagram[:0], base)
	return c.datagram
}

// holdsInputs reports whether a tick's input has arrived for all of a client's cars.
func (c *contest) holdsInputs(s *stream, tick game.Tick) bool {
	for _, car := range s.cars {
		if _, ok := c.buffers[car].at(tick); !ok {
			return false
		}
	}
	return len(s.cars) > 0
}
