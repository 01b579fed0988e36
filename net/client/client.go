// Package client is a player's end of a race: the lobby as the server tells it, a clock that runs just ahead of the
// server's, and a prediction of every car. A Client is a state machine with no I/O and no clock of its own; a Session
// runs one on a real socket. The package knows nothing of windows or keys.
package client

import (
	"errors"
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/link"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// maxChatLines is how much of the chat a client remembers.
const maxChatLines = 100

// Config says who joins.
type Config struct {
	wire.Join
	RunBots int // how many of the host's bots this machine offers to run
	// Link, if set, lies between a Session and the network. Whoever made it may black it out, and count its bytes.
	Link *link.Impairment
	// NewDriver is called at the start of each race, for each of this client's cars in turn.
	NewDriver func(driver.Seat) (driver.Driver, error)
}

// Phase is where a client is.
type Phase uint8

// A client goes back and forth between InLobby and InRace.
const (
	Joining Phase = iota
	InLobby
	InRace // driving or watching
	Closed
)

// Status is all that a client knows besides the running race. Its slices are never written again.
type Status struct {
	Phase Phase
	Err   error // why it is Closed
	Lobby wire.Lobby
	Chat  []wire.ChatLine
	RTT   time.Duration // the round trip, as last measured in a race
	// Races counts the races that have ended since joining, and Last is the newest of them.
	Races int
	Last  Outcome
	// Malformed counts the server's messages that were dropped.
	Malformed int
}

// Outcome is how a race ended.
type Outcome struct {
	Result   *game.Result // nil if the race was aborted
	Entrants []game.Entrant
	Mine     []int // this client's cars; empty if it only watched
	// Corrections counts the snapshots in which one of those cars differed from its prediction.
	Corrections    int
	CorrectionMaxM float64
}

// Own returns how this client's first car did, or the zero value if it had none or there is no result.
func (o *Outcome) Own() game.CarResult {
	if o.Result != nil && len(o.Mine) > 0 {
		for _, car := range o.Result.Cars {
			if car.Car == o.Mine[0] {
				return car
			}
		}
	}
	return game.CarResult{}
}

// Client is one connection's view of a room.
type Client struct {
	out    transport.Sender
	conn   transport.ConnID
	config Config
	status Status
	race   *race // the running race, or the last one
	closer driver.Closer
	now    time.Time
}

// New returns a client that has asked to join.
func New(out transport.Sender, conn transport.ConnID, config Config, now time.Time) *Client {
	c := &Client{out: out, conn: conn, config: config, now: now}
	c.Request(wire.Request{Join: &config.Join})
	if config.RunBots > 0 {
		c.Request(wire.Request{Offer: &wire.Offer{Bots: config.RunBots}})
	}
	return c
}

// Status returns what the client knows.
func (c *Client) Status() Status { return c.status }

// Request asks the server for something. The answer, if any, shows in a later Status.
func (c *Client) Request(r wire.Request) {
	if r.Pause != nil {
		if c.status.Phase != InRace || !c.status.Lobby.Solo {
			return
		}
		// The server stops and restarts one trip later than we do, both times, so the two clocks stay in step.
		c.race.paused = *r.Pause
	}
	c.out.Send(c.conn, transport.Reliable, r.Encode())
}

// Receive takes one event from the network.
func (c *Client) Receive(e transport.Event) {
	var err error
	switch {
	case c.status.Phase == Closed || e.Kind == transport.Opened:
	case e.Kind == transport.Closed:
		c.close(e.Err)
	case e.Lane == transport.Reliable:
		err = c.notice(e.Data)
	case c.status.Phase == InRace:
		err = c.race.receive(e.Data, e.At.Sub(c.now))
	}
	if errors.Is(err, wire.ErrMalformed) {
		c.status.Malformed++
	}
}

func (c *Client) notice(data []byte) error {
	n, err := wire.DecodeNotice(data)
	switch {
	case err != nil:
	case n.Lobby != nil:
		c.status.Lobby = *n.Lobby
		c.status.Phase = max(c.status.Phase, InLobby)
	case n.Chat != nil:
		c.status.Chat = append(c.status.Chat[max(len(c.status.Chat)+1-maxChatLines, 0):], *n.Chat)
	case n.Loan != nil:
		err = c.borrow(n.Loan)
	case n.Start != nil:
		c.start(n.Start)
	case n.End != nil && c.status.Phase == InRace:
		if result := n.End.Result; result != nil && len(result.Cars) != len(c.race.entrants) {
			return wire.ErrMalformed
		}
		c.race.stop()
		c.status.Phase, c.status.Last = InLobby, c.race.outcome(n.End.Result)
		c.status.Races++
	}
	return err
}

func (c *Client) start(start *wire.RaceStart) {
	if c.race != nil {
		c.race.stop()
	}
	r, err := newRace(start, c.config.NewDriver, &c.closer)
	if err != nil {
		c.fail(fmt.Errorf("cannot start the race: %w", err))
		return
	}
	c.race, c.status.Phase = r, InRace
}

// Advance lets time pass until now: it predicts the ticks that are due, and sends their inputs. Call it often; the
// inputs are only as punctual as the calls.
func (c *Client) Advance(now time.Time) {
	elapsed := now.Sub(c.now)
	if elapsed < 0 {
		return
	}
	c.now = now
	if c.status.Phase != InRace {
		return
	}
	datagram, err := c.race.advance(elapsed)
	if err != nil {
		c.fail(err)
		return
	}
	if datagram != nil {
		c.out.Send(c.conn, transport.Datagram, datagram)
	}
	c.status.RTT = c.race.clock.rtt
}

// Leave says goodbye to the server, and waits until the drivers have stopped.
func (c *Client) Leave() {
	c.fail(transport.ErrDisconnected)
	c.closer.Wait()
}

func (c *Client) fail(err error) {
	if c.status.Phase != Closed {
		c.out.Disconnect(c.conn, "left")
		c.close(err)
	}
}

func (c *Client) close(err error) {
	if c.race != nil {
		c.race.stop()
	}
	c.status.Phase, c.status.Err = Closed, err
}
