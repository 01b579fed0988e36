// Package play is a game as its screens see it: a session, what it said in this frame, and what the player may ask
// of it. It knows no screen, and needs no server.
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	// Autopilot is the driver that stands in for a player.
	Autopilot = "scripted"
	// MaxPasswordRunes is the most that a password's field takes.
	MaxPasswordRunes = 128
	// SendEvery keeps a held key well within the server's limit on requests.
	SendEvery = 150 * time.Millisecond
)

// Session is a session.Session, or a test's stand-in.
type Session interface {
	Status() session.Status
	Frame(*client.Frame) bool
	Request(wire.Request)
	Close()
}

// Server is one that this window runs.
type Server interface {
	Addr() netip.AddrPort
	Close()
}

// Opener is the slow part of entering a game. It shares nothing with the frame.
type Opener func(context.Context) (*Game, error)

// Game is one that the player is in, from lobby to goodbye.
type Game struct {
	Session   Session
	Server    Server   // nil if somebody else hosts
	Addresses []string // at which others can join
	Tracks    catalogue.Catalogue
	Title     string // in place of the room's name, if set
	// Dedicated says that the room is one of a dedicated server's many.
	Dedicated bool
	// Cup says that the races are those of a solo cup, and cannot be changed.
	Cup bool

	// Status and Frame are the session's, as of this frame.
	Status     session.Status
	Frame      client.Frame
	Race       *game.Race // the newest that has been shown
	Restarting bool

	Replay *LastReplay
	Muted  map[wire.PlayerID]bool // whose chat and horn this player does not want
	// Unattended says that the player seems to have walked away, and so has to get ready to be in another race.
	Unattended bool
}

// Close says goodbye, and stops the window's own server. It waits, and so is for a job.
func (g *Game) Close() {
	if g.Session != nil {
		g.Session.Close()
	}
	if g.Server != nil {
		g.Server.Close()
	}
}

// Request asks something of the room.
func (g *Game) Request(r wire.Request) { g.Session.Request(r) }

// Hosting reports whether the room runs on this computer.
func (g *Game) Hosting() bool { return g.Server != nil || g.Status.Hosting.IsValid() }

// Leads reports whether the player is the room's leader.
func (g *Game) Leads() bool { return g.Status.Lobby.Leader == g.Status.Lobby.You }

// Chooses reports whether the player may change the next race, and send others away.
func (g *Game) Chooses() bool { return g.Leads() && !g.Status.Lobby.Fixed }

// Ready returns how many of the room's players are ready.
func (g *Game) Ready() (players int) {
	for _, p := range g.Status.Lobby.Players {
		if p.Ready {
			players++
		}
	}
	return players
}

// SetReady says whether the player wants the next race to start.
func (g *Game) SetReady(ready bool) { g.Request(wire.Request{Ready: &ready}) }

// ToggleMute stops or resumes hearing another player.
func (g *Game) ToggleMute(who wire.PlayerID) {
	if g.Muted == nil {
		g.Muted = map[wire.PlayerID]bool{}
	}
	g.Muted[who] = !g.Muted[who]
}

// FetchReplay asks the room for the replay of a race, unless it is here already.
func (g *Game) FetchReplay(race string) {
	if r, deleted := g.Replay.Of(race); r == nil && !deleted {
		g.Request(wire.Request{Fetch: &wire.Fetch{Race: race}})
	}
}

// Ballot draws the room's vote, and reports whether the player has just voted.
func (g *Game) Ballot(f *widget.Form, r paint.Rect) bool {
	track := g.Tracks.Ballot(f, r, &g.Status.Lobby)
	if track != "" {
		g.Request(wire.Request{Vote: track})
	}
	return track != ""
}

// Length says how long the next race is.
func (g *Game) Length() string {
	room := &g.Status.Lobby
	switch {
	case room.Choice.Mode == game.HotLap:
		return hud.Count(room.Choice.RoundMinutes(), "minute")
	case g.Tracks.IsOpen(room.NextTrack()):
		return "one run"
	}
	return hud.Count(room.Choice.Laps, "lap")
}

// Abort ends the race for everyone.
func (g *Game) Abort() { g.Request(wire.Request{Abort: true}) }

// Restart puts a solo race back on the grid.
func (g *Game) Restart() {
	if !g.Restarting {
		g.Restarting = true
		g.Abort()
		g.SetReady(true)
	}
}

// LeaveLabel warns a host that the game goes with them, if nobody can take it over.
func (g *Game) LeaveLabel() string {
	if g.Hosting() && g.Status.Backup == 0 && len(g.Status.Lobby.Players) > 1 {
		return "Close the game"
	}
	return "Leave"
}

// NextRound names the race that a championship has come to.
func NextRound(c *wire.Championship) string {
	return fmt.Sprintf("Round %d of %d", c.Raced+1, len(c.Tracks))
}

// OwnAddresses returns where the host reaches its own server, and what it should tell its friends to type.
func OwnAddresses(listening netip.AddrPort, local func() []netip.Addr) (own string, others []string) {
	self, public := listening.Addr().Unmap(), []netip.Addr{listening.Addr().Unmap()}
	if self.IsUnspecified() {
		self, public = netip.AddrFrom4([4]byte{127, 0, 0, 1}), local()
	}
	for _, addr := range public {
		if listening.Port() == transport.DefaultPort && addr.Is4() {
			others = append(others, addr.String())
		} else {
			others = append(others, netip.AddrPortFrom(addr, listening.Port()).String())
		}
	}
	return netip.AddrPortFrom(self, listening.Port()).String(), others
}

// Explain says why a connection closed, by the server's reason alone if it gave one.
func Explain(err error) string {
	if why, ok := errors.AsType[reason.Reason](err); ok {
		return page.Sentence(why.Error())
	}
	return page.Sentence(cmp.Or(err, transport.ErrClosedByPeer).Error())
}

// IsSilence reports whether an error says that the server does not answer.
func IsSilence(err error) bool {
	return errors.Is(err, transport.ErrNoReply) || errors.Is(err, transport.ErrNotListening) || errors.Is(err, transport.ErrTimedOut)
}

// IsClosing reports whether an error says that the server is shutting down.
func IsClosing(err error) bool { return errors.Is(err, reason.ShuttingDown) }
