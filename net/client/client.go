// Package client is a player's end of a race: the lobby as the server tells it, a clock that runs just ahead of the
// server's, and a prediction of every car. A Client is a state machine with no I/O and no clock of its own; a Session
// runs one on a real socket. The package knows nothing of windows or keys.
package client

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/link"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks/format"
)

// maxChatLines is how much of the chat a client remembers.
const maxChatLines = 100

// Config says who joins.
type Config struct {
	wire.Join
	// Signer, if set, proves to each server who the player is. See identity.Secret.Signer.
	Signer ed25519.PrivateKey
	// KeyFor, if set, gives the key for the server at an address: for any backup, and for the first unless Key is set.
	KeyFor func(netip.AddrPort) string
	// StandBy, if set, lets this machine be the backup of a hosted game. A local one serves this machine only.
	StandBy func(local bool) (Standby, error)
	Log     *slog.Logger // if set, a Tether tells it of losing and finding the game
	RunBots int          // how many of the host's bots this machine offers to run
	// Link, if set, lies between a Session and the network. Whoever made it may black it out, and count its bytes.
	Link *link.Impairment
	// NewDriver is called at the start of each race, for each of this client's cars in turn.
	NewDriver func(driver.Seat) (driver.Driver, error)
}

// prove tells a connection that has just opened whose it is.
func (c *Config) prove(out transport.Sender, opened transport.Event) {
	if c.Signer != nil {
		out.Send(opened.Conn, transport.Reliable, (&wire.Request{Prove: wire.Prove(c.Signer, opened.Handshake)}).Encode())
	}
}

func (c *Config) wrap() func(net.PacketConn) net.PacketConn {
	if c.Link == nil {
		return nil
	}
	return c.Link.Wrap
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

	// A Tether fills in the rest.
	Reconnecting bool // the host is lost, and being looked for
	Server       netip.AddrPort
	Moves        int            // how often the game has moved to another host
	Returned     bool           // the latest move was back to a host that was alive after all
	Hosting      netip.AddrPort // where this machine listens, if it has taken over
	Backup       wire.PlayerID  // who would take over; at the host, 0 until every guest has reached them
	// Reopened counts how often a hall's room was lost and the player put in a new one, and Why is the latest cause.
	Reopened int
	Why      Upset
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

	habits habits
	tether *Tether // nil if it has none
	before *race   // the running race as it was on the last connection, until this one has news of it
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

// rejoin carries on over a new connection, which the server has let in.
func (c *Client) rejoin(out transport.Sender, conn transport.ConnID) {
	c.out, c.conn = out, conn
	c.offer()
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
	data := r.Encode()
	c.habits.note(&r, data, c.status.Phase)
	c.out.Send(c.conn, transport.Reliable, data)
}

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
	case n.LentBots != nil:
		err = c.runHostBots(n.LentBots)
	case n.Backup != nil || n.Replica != nil:
		c.succession(&n)
	case n.Ticket != nil || n.Failover != nil:
		c.directions(&n)
	case n.Start != nil:
		c.start(n.Start)
	case n.Splits != nil && c.status.Phase == InRace:
		err = wire.EnterSplits(c.race.splits, n.Splits)
	case n.End != nil && c.status.Phase == InRace:
		if result := n.End.Result; result != nil && len(result.Cars) != len(c.race.entrants) {
			return wire.ErrMalformed
		}
		c.end(*n.End)
	}
	return err
}

func (c *Client) addChat(line wire.ChatLine) {
	c.status.Chat = append(c.status.Chat[max(len(c.status.Chat)+1-maxChatLines, 0):], line)
}

func (c *Client) end(end wire.RaceEnd) {
	c.race.stop()
	c.status.Phase, c.status.Last = InLobby, c.race.outcome(end.Result)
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
	old := c.shown()
	if c.before = nil; c.status.Phase == InRace && old.id == r.id && c.raceHash == start.Hash &&
		old.Laps == r.Laps && old.Damage == r.Damage && slices.Equal(old.entrants, r.entrants) && slices.Equal(old.mine, r.mine) {
		r.Race, r.corrections, r.correctionMaxM, c.before = old.Race, old.corrections, old.correctionMaxM, old
	}
	paused := c.before != nil && c.race.paused
	c.race, c.raceHash, c.status.Phase = r, start.Hash, InRace
	if c.before != nil { // the last word on pausing may have been lost with the connection
		c.Request(wire.Request{Pause: &paused})
	}
}

// Advance lets time pass until now: it predicts the ticks that are due, and sends their inputs. Call it often; the
// inputs are only as punctual as the calls.
func (c *Client) Advance(now time.Time) {
	elapsed := now.Sub(c.now)
	if elapsed < 0 {
		return
	}
	if c.now = now; c.status.Phase == InRace {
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
	datagram, err := c.race.advance(elapsed)
	if err != nil {
		c.fail(err)
		return
	}
	if datagram != nil {
		c.sendDatagram(datagram)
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
