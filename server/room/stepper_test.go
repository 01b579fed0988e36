package room

import (
	"fmt"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
)

// The stepper's clock moves in pumps, which divide both a tick and a frame.
const (
	pump  = 4 * time.Millisecond
	frame = 16 * time.Millisecond
)

// stepper runs a real room and real clients over a simulated network, on a manual clock.
type stepper struct {
	t       testing.TB
	net     *linksim.Network
	room    *Room
	guests  []*guest
	reports []race.Report
	elapsed time.Duration
	stalled bool   // the server's process is stopped
	onFrame func() // called 62.5 times a second
}

// guest is a client and its link.
type guest struct {
	*client.Client
	link    *linksim.Link
	stalled bool
	frame   client.Frame
}

func lag(roundTrip time.Duration) linksim.Conditions { return linksim.Conditions{Delay: roundTrip / 2} }

// newStepper returns a dedicated room for one lap with no bots, which change may alter first.
func newStepper(t testing.TB, change func(*Config)) *stepper {
	t.Helper()
	s := &stepper{t: t, net: linksim.New(1)}
	config := Config{Settings: race.DefaultSettings(), OnResult: func(r race.Report) { s.reports = append(s.reports, r) }}
	config.Laps, config.Bots, config.Driver = 1, 0, "scripted"
	if change != nil {
		change(&config)
	}
	if config.HostKey != "" {
		config.Policy = Hosted()
	}
	var err error
	if s.room, err = New(config, s.net.Server()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.room.Close() })
	return s
}

// join adds a player whose key is their name, and waits until they are in.
func (s *stepper) join(name, spec string, conditions linksim.Conditions) *guest {
	s.t.Helper()
	return s.joinAs(wire.Join{Profile: wire.Profile{Name: name}, Key: name, Seats: 1}, spec, conditions)
}

func (s *stepper) joinAs(join wire.Join, spec string, conditions linksim.Conditions) *guest {
	s.t.Helper()
	g := &guest{link: s.net.Dial(conditions)}
	g.Client = client.New(g.link, g.link.ID(), client.Config{
		Join: join, NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New(spec, seat) },
	}, s.net.Now())
	s.guests = append(s.guests, g)
	s.until("the lobby", func() bool { return g.Status().Phase != client.Joining })
	return g
}

// race has so many players join and get ready, and waits for the green light.
func (s *stepper) race(players int, spec string, conditions linksim.Conditions) {
	s.t.Helper()
	for i := range players {
		s.join(fmt.Sprint("p", i), spec, conditions)
	}
	for _, g := range s.guests {
		g.ready()
	}
	s.until("the start", func() bool { return s.room.race != nil && s.state().Tick >= game.StartTick })
}

func (s *stepper) dedicated() bool { return s.room.config.HostKey == "" }

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (g *guest) ready() { g.Request(wire.Request{Ready: new(true)}) }

// state returns the server's state of the running race.
func (s *stepper) state() *game.State { return s.room.race.sim.State }

// car returns the server's state of a guest's car.
func (s *stepper) car(g *guest) *game.Car { return &s.state().Cars[g.frame.Mine[0]] }

func (s *stepper) pump() {
	s.net.Advance(pump)
	s.elapsed += pump
	if !s.stalled && s.elapsed%game.TickDuration == 0 {
		drain(s.net.Server(), s.room.Receive)
		s.room.Tick(s.net.Now())
	}
	for _, g := range s.guests {
		if !g.stalled {
			drain(g.link, g.Receive)
			g.Advance(s.net.Now())
		}
	}
	if s.elapsed%frame == 0 {
		for _, g := range s.guests {
			g.Frame(&g.frame)
		}
		if s.onFrame != nil {
			s.onFrame()
		}
	}
}

func drain(port transport.Port, receive func(transport.Event)) {
	for e, ok := port.Poll(); ok; e, ok = port.Poll() {
		receive(e)
	}
}

func (s *stepper) run(d time.Duration) {
	for end := s.elapsed + d; s.elapsed < end; {
		s.pump()
	}
}

func (s *stepper) until(what string, done func() bool) {
	s.t.Helper()
	for end := s.elapsed + 10*time.Minute; !done(); s.pump() {
		if s.elapsed > end {
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// finish waits until the race has ended for everyone who is still connected, and returns its result.
func (s *stepper) finish() game.Result {
	s.t.Helper()
	before := len(s.reports)
	s.until("the result", func() bool { return len(s.reports) > before })
	for _, g := range s.guests {
		s.until("the result to arrive", func() bool { return g.Status().Phase != client.InRace })
	}
	return s.reports[before].Result
}

// watchJumps returns the largest jump that a guest sees a car make from now on: how far a drawn move is from
// velocity times frame time.
func (s *stepper) watchJumps(g *guest, car int) *float64 {
	s.run(frame - s.elapsed%frame)
	largest, last := new(0.0), g.frame.Cars[car]
	s.onFrame = func() {
		now := g.frame.Cars[car]
		*largest = max(*largest, now.Pos.Dist(last.Pos.Along(now.Vel, frame.Seconds())))
		last = now
	}
	return largest
}
