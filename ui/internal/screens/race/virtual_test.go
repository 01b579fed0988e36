package race_test

import (
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/uitest"
)

// sessionPump is how often a session.Session advances its client between frames.
const sessionPump = 5 * time.Millisecond

// virtual is a player's window, a real client and a real room, over a simulated link and on a manual clock.
type virtual struct {
	*uitest.Player
	net    *linksim.Network
	link   *linksim.Link
	room   *room.Room
	client *client.Client
	clock  time.Duration
	// spoil, if any, changes each frame on its way to the screen.
	spoil func(*client.Frame)
}

type virtualRace struct {
	link      linksim.Conditions
	seats     int
	autopilot bool
	adjust    func(*race.Settings)
}

func discardLateInputs(s *race.Settings) { s.Late = race.Discard }

// startVirtual joins a new room, and runs to the green light.
func startVirtual(p *uitest.Player, r virtualRace) *virtual {
	p.T.Helper()
	v := &virtual{Player: p, net: linksim.New(1), clock: p.Now}
	config := room.Config{Settings: race.DefaultSettings()}
	config.Bots, config.Ghosts.Predictor = 0, "follow-road"
	if r.adjust != nil {
		r.adjust(&config.Settings)
	}
	var err error
	if v.room, err = room.New(config, v.net.Server()); err != nil {
		p.T.Fatal(err)
	}
	p.T.Cleanup(func() { v.room.Close() })
	v.link = v.net.Dial(r.link)
	v.client = client.New(v.link, v.link.ID(), client.Config{
		Join: wire.Join{Profile: p.Profile(), Key: "key", Seats: max(r.seats, 1)},
		NewDriver: func(seat driver.Seat) (driver.Driver, error) {
			if r.autopilot {
				return driver.New(play.Autopilot, seat)
			}
			return p.Drivers[seat.Nth].In(seat), nil
		},
	}, v.net.Now())
	p.Enter(v, connect.Plan{RaceAtOnce: true})
	for frame := new(client.Frame); !v.Frame(frame) || frame.Tick < float64(game.StartTick); v.pass(game.TickDuration) {
		if v.clock > p.Now+time.Minute {
			p.T.Fatalf("no race began: %+v", v.Status())
		}
	}
	v.draw(uitest.FrameTime, device.State{})
	return v
}

func (v *virtual) Status() session.Status {
	v.advanceClient()
	return session.Status{Status: v.client.Status()}
}

func (v *virtual) Request(r wire.Request) { v.client.Request(r) }

func (v *virtual) Close() { v.client.Leave() }

func (v *virtual) Frame(f *client.Frame) bool {
	v.advanceClient()
	ok := v.client.Frame(f)
	if ok && v.spoil != nil {
		v.spoil(f)
	}
	return ok
}

func (v *virtual) advanceClient() {
	deliver(v.link, v.client.Receive)
	v.client.Advance(v.net.Now())
}

func deliver(port transport.Port, receive func(transport.Event)) {
	for e, ok := port.Poll(); ok; e, ok = port.Poll() {
		receive(e)
	}
}

// pass lets time go by without a frame.
func (v *virtual) pass(d time.Duration) {
	for end := v.clock + d; v.clock < end; {
		step := min(end-v.clock, sessionPump-v.clock%sessionPump)
		v.net.Advance(step)
		v.clock += step
		if v.clock%game.TickDuration == 0 {
			deliver(v.net.Server(), v.room.Receive)
			v.room.Tick(v.net.Now())
		}
		if v.clock%sessionPump == 0 {
			v.advanceClient()
		}
	}
}

// draw makes the next frame, so long after the last.
func (v *virtual) draw(after time.Duration, keys device.State) {
	v.pass(after)
	keys.Now = v.clock
	v.Step(keys, v.WindowSize)
}

// run makes a few frames a second, with no key pressed.
func (v *virtual) run(d time.Duration) {
	const every = 100 * time.Millisecond
	for range d / every {
		v.draw(every, device.State{})
	}
}

func (v *virtual) mustSee(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !v.Sees(text) {
			t.Errorf("the screen lacks %q: %s", text, v.Text())
		}
	}
}
