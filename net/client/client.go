// Package client is a player's end of a race: the lobby as the server tells it, a clock that runs just ahead of the
// server's, and a prediction of every car, which each snapshot corrects. A Client is a state machine with no I/O and
// no clock of its own. The package knows nothing of windows or keys, and package session does the connecting.
package client

import (
	"errors"
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks/format"
)

// How much of the chat a client remembers, and how many horns.
const maxChatLines, maxHorns = 100, 16

// Config says who joins.
type Config struct {
	wire.Join
	RunBots int // how many of the host's bots this machine offers to run
	// NewDriver is called at the start of each race, for each of this client's cars in turn.
	NewDriver func(driver.Seat) (driver.Driver, error)
	// OnNotice, if set, is given each notice that the client has no use for, such as those about other servers.
	OnNotice func(*wire.Notice)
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
	Tally wire.Tally
	// Chat and Horns are the newest of so many that have come. See Since.
	Chat                 []wire.ChatLine
	Horns                []wire.Horn
	ChatCount, HornCount int
	Downloads            []Download    // the newest that a Fetch has begun
	RTT                  time.Duration // the round trip, as last measured in a race
	// Races counts the races that have ended since joining, and Last is the newest of them.
	Races int
	Last  Outcome
	// Malformed counts the server's messages that were dropped.
	Malformed int
}

// Since returns those of the newest items, of a count so far, that have come since the count was seen.
func Since[T any](newest []T, count, seen int) []T {
	return newest[len(newest)-min(max(count-seen, 0), len(newest)):]
}

// appendNewest adds an item, and keeps only so many.
func appendNewest[T any](newest []T, item T, most int) []T {
	return append(newest[max(len(newest)+1-most, 0):], item)
}

// Outcome is how a race ended.
type Outcome struct {
	Result   *game.Result // nil if the race was aborted
	Entrants []game.Entrant
	Mine     []int // this client's cars; empty if it only watched
	// Corrections counts the snapshots in which one of those cars differed from its prediction.
	Corrections    int
	CorrectionMaxM float64
	// Ratings and Unkept are as in wire.RaceEnd.
	Ratings []wire.RatingChange
	Unkept  bool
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
	out      transport.Sender
	conn     transport.ConnID
	config   Config
	status   Status
	race     *race // the running race, or the last one
	raceHash string
	closer   driver.Closer
	now      time.Time
	sentAt   time.Time // of the last datagram

	previous *race // the running race as it was on the last connection, until this one has news of it
}

// New returns a client that has asked to join.
func New(out transport.Sender, conn transport.ConnID, config Config, now time.Time) *Client {
	c := &Client{out: out, conn: conn, config: config, now: now, sentAt: now}
	c.Request(wire.Request{Join: &config.Join})
	c.offer()
	return c
}

func (c *Client) offer() {
	if c.config.RunBots > 0 {
		c.Request(wire.Request{Offer: &wire.Offer{Bots: c.config.RunBots}})
	}
}

// Resume carries on over a new connection, which a server has let in.
func (c *Client) Resume(out transport.Sender, conn transport.ConnID) {
	c.out, c.conn = out, conn
	c.offer()
	c.fetchNext()
}

// LoseRoom is for a player who has resumed in another room. It ends the old one's race without a result, and says
// why in the chat.
func (c *Client) LoseRoom(why reason.Reason) {
	if c.status.Phase == InRace {
		c.end(wire.RaceEnd{})
	}
	c.status.Tally = wire.Tally{}
	c.addChat(wire.ChatLine{Event: why})
}

// RaceID returns the ID of the running race, or nil.
func (c *Client) RaceID() *uint8 {
	if c.status.Phase != InRace {
		return nil
	}
	return new(c.race.id)
}

// Status returns what the client knows.
func (c *Client) Status() Status { return c.status }

// Request asks the server for something. The answer, if any, shows in a later Status. A Fetch goes on until it has the
// whole replay.
func (c *Client) Request(r wire.Request) {
	if r.Fetch != nil {
		c.download(r.Fetch.Race)
		return
	}
	if r.Pause != nil {
		if c.status.Phase != InRace || !c.status.Lobby.Solo {
			return
		}
		// The server stops and restarts one trip later than we do, both times, so the two clocks stay in step.
		c.race.paused = *r.Pause
	}
	c.send(r)
}

func (c *Client) send(r wire.Request) { c.out.Send(c.conn, transport.Reliable, r.Encode()) }

// Receive takes one event from the network.
func (c *Client) Receive(e transport.Event) {
	var err error
	switch {
	case c.status.Phase == Closed || e.Kind == transport.Opened:
	case e.Kind == transport.Closed:
		c.close(e.Err)
	case e.Channel == transport.Reliable:
		err = c.notice(e.Data)
	case c.status.Phase == InRace && len(e.Data) > 0:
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
		c.addChat(*n.Chat)
	case n.Tally != nil:
		c.status.Tally = *n.Tally
	case n.Horn != nil:
		c.status.Horns = appendNewest(c.status.Horns, *n.Horn, maxHorns)
		c.status.HornCount++
	case n.Replay != nil:
		c.takePiece(n.Replay)
	case n.LentBots != nil:
		err = c.runHostBots(n.LentBots)
	case n.Start != nil:
		c.start(n.Start)
	case n.Splits != nil && c.status.Phase == InRace:
		err = wire.EnterSplits(c.race.splits, n.Splits)
	case n.Entrants != nil && c.status.Phase == InRace:
		err = c.race.enter(n.Entrants)
	case n.End != nil && c.status.Phase == InRace:
		if result := n.End.Result; result != nil && len(result.Cars) != len(c.race.taken()) {
			return wire.ErrMalformed
		}
		c.end(*n.End)
	case c.config.OnNotice != nil:
		c.config.OnNotice(&n)
	}
	return err
}

func (c *Client) addChat(line wire.ChatLine) {
	c.status.Chat = appendNewest(c.status.Chat, line, maxChatLines)
	c.status.ChatCount++
}

func (c *Client) end(end wire.RaceEnd) {
	c.race.stop()
	c.status.Phase = InLobby
	c.status.Last = c.race.outcome(end.Result)
	c.status.Last.Ratings, c.status.Last.Unkept = end.Ratings, end.Unkept
	c.status.Races++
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
	if source := format.Encode(r.Course.Track); wire.RaceHash(source) != start.Hash {
		r.stop()
		c.fail(fmt.Errorf("the track %q under physics version %d is not the same here as at the host: install the same version on both",
			r.Course.Track.Name, game.PhysicsVersion))
		return
	}
	resumed := c.status.Phase == InRace && c.raceHash == start.Hash && r.sameAs(c.shown())
	old, last := c.shown(), c.race
	c.race, c.raceHash = r, start.Hash
	c.status.Phase = InRace
	c.previous = nil
	if resumed {
		c.previous = old
		r.Race = old.Race
		r.corrections, r.correctionMaxM = old.corrections, old.correctionMaxM
		// The last word on pausing may have been lost with the connection.
		c.Request(wire.Request{Pause: &last.paused})
	}
}

// Advance lets time pass until now: it predicts the ticks that are due, and sends their inputs. Call it often; the
// inputs are only as punctual as the calls.
func (c *Client) Advance(now time.Time) {
	elapsed := now.Sub(c.now)
	if elapsed < 0 {
		return
	}
	c.now = now
	if c.status.Phase == InRace && c.status.Lobby.Wait != wire.Skipping {
		c.advanceRace(elapsed)
	}
	if c.status.Phase != Closed && now.Sub(c.sentAt) >= wire.BeatEvery {
		c.sendDatagram(nil)
	}
}

func (c *Client) sendDatagram(data []byte) {
	c.sentAt = c.now
	c.out.Send(c.conn, transport.Datagram, data)
}

func (c *Client) advanceRace(elapsed time.Duration) {
	if err := c.race.advance(elapsed, c.sendDatagram); err != nil {
		c.fail(err)
		return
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
		c.out.Disconnect(c.conn, reason.Leaving)
		c.close(err)
	}
}

func (c *Client) close(err error) {
	if c.race != nil {
		c.race.stop()
	}
	c.status.Phase, c.status.Err = Closed, err
}
