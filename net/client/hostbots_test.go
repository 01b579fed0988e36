package client

import (
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/linksim"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// botRunner returns a client that has offered to run one bot. Cars 0 and 1 are bots, 2 is its own and 3 another player's.
func botRunner(t *testing.T) *Client {
	track, _ := tracks.Builtin(tracks.DefaultName)
	network := linksim.New(1)
	end := network.Dial(linksim.Conditions{})
	c := New(end, end.ID(), Config{
		RunBots: 1, NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	}, network.Now())
	t.Cleanup(c.Leave)
	notify(c, wire.Notice{Start: &wire.RaceStart{
		Track: format.Encode(track), Hash: wire.RaceHash(format.Encode(track)), Laps: 1, Entrants: []game.Entrant{{Bot: true}, {Bot: true}, {}, {}}, Yours: []int{2},
	}})
	return c
}

func notify(c *Client, n wire.Notice) {
	c.Receive(transport.Event{Kind: transport.Received, Channel: transport.Reliable, Data: n.Encode()})
}

func TestAClientRunsOnlyBotsAndNoMoreThanItOffered(t *testing.T) {
	c := botRunner(t)
	for i, bots := range [][]wire.LentBot{{{Car: 2}}, {{Car: 3}}, {{Car: 4}}, {{Persona: 4}}, {{Car: 0}, {Car: 1}}} {
		if notify(c, wire.Notice{LentBots: &wire.LentBots{Driver: "scripted", Bots: bots}}); c.status.Malformed != i+1 || len(c.race.seats) != 1 {
			t.Fatalf("it took %v", bots)
		}
	}
}

// counted counts a driver's calls.
type counted struct {
	driver.Driver
	calls int
}

func (d *counted) Drive(s *game.State) (game.Input, error) {
	d.calls++
	return d.Driver.Drive(s)
}

func TestBotsDriveBetweenThePlayersTicks(t *testing.T) {
	const step = 5 * time.Millisecond
	c := botRunner(t)
	notify(c, wire.Notice{LentBots: &wire.LentBots{Driver: "scripted", Bots: []wire.LentBot{{Car: 1}}}})
	own, bot := &counted{Driver: c.race.seats[0].driver}, &counted{Driver: c.race.seats[1].driver}
	c.race.seats[0].driver, c.race.seats[1].driver = own, bot
	c.race.clock.echo(wire.Echo{Valid: true}, 0, 0)
	c.Advance(c.now.Add(game.TickDuration)) // setting the clock makes several ticks due at once
	c.Advance(c.now)
	for range time.Second / step {
		ownBefore, botBefore := own.calls, bot.calls
		if c.Advance(c.now.Add(step)); own.calls > ownBefore && bot.calls > botBefore {
			t.Fatalf("both drove in one call, at tick %d", c.race.cars.now.Tick)
		}
	}
	if bot.calls < own.calls || own.calls < game.TicksPerSecond {
		t.Errorf("the player drove %d ticks, and the bot %d", own.calls, bot.calls)
	}
}
