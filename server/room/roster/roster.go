// Package roster keeps the players of one room: who is here, who has left and may come back, and what each is called.
// It is how the room speaks to them. It knows nothing of lobbies, or of the rules of a race.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"

	"ghostline/game/ghost"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
	"ghostline/server/race"
)

// MaxAway is how many of those who have left a roster remembers.
const MaxAway = 256

// Member is what a room keeps of a player from one connection to the next.
type Member struct {
	wire.Player           // its ID is 0 until it has joined
	Verifier       string // of its key
	BackupVerifier string // the verifier of its key for the backup
	Asked          string // the name under which it first came
	Seats          int
	Cars           []int // in the running race
	Dropped        bool  // it went without a goodbye
	LeftAt         int64 // 0 while it is here
}

// Player is one connection.
type Player struct {
	Member
	Conn transport.ConnID
	Addr netip.AddrPort
	Key  wire.PlayerKey // as proved to the server, if it was

	// Waiting is its request to join, until that is decided, and Early those that have followed it.
	Waiting *wire.Join
	Early   [][]byte

	OpenedAt, AskedAt, HeardAt int64
	Requests, Chat             limit.Allowance
	Horns                      [wire.MaxSeats]limit.Allowance
	Fetching                   Fetching

	Peer   race.Peer
	Lender Lender
	// Memories is what the ghost has learned of each seat's driver since the player joined.
	Memories [wire.MaxSeats]*ghost.Memory
	CanHost  bool
	Reaches  map[wire.PlayerID]bool // by backup that it has probed, whether that answered
}

// Lender is a player's offer to run bots.
type Lender struct {
	Bots      int   // as many as it will run
	TrustedAt int64 // the tick from which it may be given more
	Told      bool  // it knows the running race's driver
	Changed   bool  // it has not been told of its newest loans
	Announced bool
}

// Fetching is a player's download of a replay.
type Fetching struct {
	Piece     *wire.Fetch // nil once it has been sent
	DueAt     int64       // the first tick at which it may be
	Allowance limit.Allowance
}

// Here reports whether the player is connected.
func (p *Player) Here() bool { return p.LeftAt == 0 }

// Hooks is what a roster needs of its room.
type Hooks struct {
	Leaving    func(*Player)            // is called as a player who has joined loses their connection
	HasPoints  func(wire.PlayerID) bool // such a player is remembered for longer
	BotColours func() []int             // which players get only if no other is free
}

// Roster is the players of one room.
type Roster struct {
	Now    int64     // the room's tick
	Conns  []*Player // in order of arrival, including those who have yet to join
	Away   []*Player
	Host   wire.PlayerID // whose game runs the room, if anyone's does
	LastID wire.PlayerID
	// Changed says that the players have not been told of the lobby's newest state.
	Changed bool
	Log     *slog.Logger

	out   transport.Sender
	hooks Hooks
}

// New returns an empty roster.
func New(out transport.Sender, log *slog.Logger, hooks Hooks) *Roster {
	return &Roster{Log: log, out: out, hooks: hooks}
}

// Open adds a connection that has yet to join.
func (r *Roster) Open(opened transport.Event) *Player {
	addr := netip.AddrPortFrom(opened.From.Addr().Unmap(), opened.From.Port())
	p := &Player{Conn: opened.Conn, Addr: addr, OpenedAt: r.Now}
	r.Conns = append(r.Conns, p)
	return p
}

// Joined yields the players who have joined, in order of arrival.
func (r *Roster) Joined(yield func(*Player) bool) {
	for _, p := range r.Conns {
		if p.ID != 0 && !yield(p) {
			return
		}
	}
}

// Known yields the players who have joined, and then those who have left.
func (r *Roster) Known(yield func(*Player) bool) {
	for _, list := range [...][]*Player{r.Conns, r.Away} {
		for _, p := range list {
			if p.ID != 0 && !yield(p) {
				return
			}
		}
	}
}

// Count returns how many of the players who have joined pass a test.
func (r *Roster) Count(test func(*Player) bool) (count int) {
	for p := range r.Joined {
		if test(p) {
			count++
		}
	}
	return count
}

// Find returns a player who is here, or nil.
func (r *Roster) Find(id wire.PlayerID) *Player {
	for p := range r.Joined {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// IsHost reports whether a player's game runs the room.
func (r *Roster) IsHost(p *Player) bool { return r.Host != 0 && p.ID == r.Host }

// BesideHost reports whether a player is on the machine that runs the room.
func (r *Roster) BesideHost(p *Player) bool {
	host := r.Find(r.Host)
	return p.Addr.Addr().IsLoopback() || host != nil && host.Addr.Addr() == p.Addr.Addr()
}

// Leader returns the host, or else whoever has been here longest, so that a lobby is never without one.
func (r *Roster) Leader() (first *Player) {
	for p := range r.Joined {
		if r.IsHost(p) {
			return p
		}
		first = cmp.Or(first, p)
	}
	return first
}

// Write sends a player a message that has been encoded already.
func (r *Roster) Write(p *Player, channel transport.Channel, data []byte) {
	r.out.Send(p.Conn, channel, data)
}

// Send sends one player a notice.
func (r *Roster) Send(p *Player, n wire.Notice) { r.Write(p, transport.Reliable, n.Encode()) }

// Broadcast sends everyone a notice.
func (r *Roster) Broadcast(n wire.Notice) {
	data := n.Encode()
	for p := range r.Joined {
		r.Write(p, transport.Reliable, data)
	}
}

// Announce puts a line of the server's own into everyone's chat.
func (r *Roster) Announce(event reason.Reason) {
	r.Broadcast(wire.Notice{Chat: &wire.ChatLine{Event: event}})
}

// Tell does the same for one player.
func (r *Roster) Tell(p *Player, event reason.Reason) {
	r.Send(p, wire.Notice{Chat: &wire.ChatLine{Event: event}})
}

// Explain tells everyone that something failed. Only the host hears the cause, which may quote their command line.
func (r *Roster) Explain(what reason.Reason, cause error) {
	r.Log.Error(what.Error(), "err", cause)
	for p := range r.Joined {
		if r.IsHost(p) {
			r.Tell(p, what.Because(cause))
		} else {
			r.Tell(p, what)
		}
	}
}

// Dismiss closes a connection. The player keeps their place.
func (r *Roster) Dismiss(p *Player, why reason.Reason) {
	r.out.Disconnect(p.Conn, why)
	r.Remove(p, fmt.Errorf("sent away: %w", why))
}

// Expel sends a player away, and takes their cars from them.
func (r *Roster) Expel(p *Player, why reason.Reason) {
	r.out.Disconnect(p.Conn, why)
	r.disconnect(p, false)
	p.Cars = nil
	p.Racing, p.Ready = false, false
}

// Remove takes out a connection that has closed, and keeps the player's place for them.
func (r *Roster) Remove(p *Player, why error) {
	dropped := errors.Is(why, reason.Moved) || errors.Is(why, transport.ErrTimedOut) || errors.Is(why, transport.ErrBacklog) ||
		errors.Is(why, transport.ErrStalled)
	r.disconnect(p, dropped)
	if p.ID == 0 {
		return
	}
	event := reason.PlayerLeft
	if dropped {
		event = reason.PlayerLost
	}
	r.Announce(event(p.Name))
	r.Log.Info("player left", "name", p.Name, "why", why)
}

func (r *Roster) disconnect(p *Player, dropped bool) {
	r.Conns = slices.DeleteFunc(r.Conns, func(other *Player) bool { return other == p })
	p.Waiting = nil
	if p.ID == 0 {
		return
	}
	r.hooks.Leaving(p)
	p.Dropped = dropped
	p.LeftAt = r.Now + 1
	p.Peer = race.Peer{}
	clear(p.Memories[:]) // a running race keeps what its ghost needs
	r.Changed = true
	r.Away = append(r.Away, p)
	if len(r.Away) > MaxAway {
		// Comings and goings must not push out someone who has a car or points.
		spare := max(slices.IndexFunc(r.Away, func(p *Player) bool { return !p.Racing && !r.hooks.HasPoints(p.ID) }), 0)
		r.Away = slices.Delete(r.Away, spare, spare+1)
	}
}

// Close says goodbye to everyone.
func (r *Roster) Close(why reason.Reason) {
	for _, p := range r.Conns {
		r.out.Disconnect(p.Conn, why)
	}
	r.Conns = nil
}

// ClearGrid takes everyone's cars from them.
func (r *Roster) ClearGrid() {
	for p := range r.Known {
		p.Cars, p.Racing = nil, false
	}
}
