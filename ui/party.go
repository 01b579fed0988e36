package ui

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/ui/internal/hud"
)

const (
	autopilot = "scripted"
	// afterRaceDeaf keeps the keys that a driver is still tapping from working the screen that follows a race.
	afterRaceDeaf = time.Second
	// How long the news of a lost host outlasts it, and how long that of a new one stays.
	reconnectingFor, movedFor = 300 * time.Millisecond, 4 * time.Second
)

// mode is a way to play with screens of its own.
type mode interface {
	// race returns the screen for the race that has just appeared in the party's frame.
	race(a *app, g *party) screen
	// ended returns the screen that follows a race, whose outcome is the party's status.Last.
	ended(a *app, g *party) screen
}

// session is a client.Session, or a test's stand-in.
type session interface {
	Status() client.Status
	Frame(*client.Frame) bool
	Request(wire.Request)
	Close()
}

// party is a game that the player is in, from lobby to goodbye.
type party struct {
	session
	server    *server.Server   // nil if somebody else hosts
	addresses []string         // at which others can join
	saved     []*tracks.Course // that this window's server offers
	roomTitle string           // in place of the room's name, if set
	mode      mode             // nil for an ordinary game
	rooms     *rooms           // the browser to go back to; nil unless this is a hall's room

	status client.Status
	frame  client.Frame
	// race and races are the newest race and the count of ended ones that the screens have been shown.
	race       *game.Race
	races      int
	restarting bool
	moves      int           // how many changes of host the player has been told of
	reopened   int           // and how many new rooms
	relayed    wire.ChatLine // the newest that relay has seen
	draining   bool          // the server has said that it is shutting down
	people     *people       // nil unless the leader has that page open
}

func (p *party) close() {
	if p.session != nil {
		p.Close()
	}
	if p.server != nil {
		p.server.Close()
	}
}

// follow samples the session, and changes the screen when the game has moved on.
func (p *party) follow(a *app) {
	p.status = p.Status()
	p.followHost(a)
	p.relay(a)
	p.followHall(a)
	switch {
	case p.status.Phase == client.Closed && !p.lingers(a):
		p.part(a)
	case p.status.Phase == client.InRace:
		p.races = p.status.Races
		if p.Frame(&p.frame) && p.frame.Race != p.race {
			p.race, p.restarting, p.people = p.frame.Race, false, nil
			a.show(p.raceScreen(a))
		}
	case p.status.Races != p.races && !p.restarting:
		p.races, p.people = p.status.Races, nil
		switch {
		case p.mode != nil:
			a.interrupt(p.mode.ended(a, p))
		case p.status.Last.Result != nil:
			a.interrupt(&results{outcome: p.status.Last, shownAt: a.now})
		case p.status.Lobby.Solo: // only the player can have aborted it
			a.show(newLobby())
		default:
			a.interrupt(newLobby())
		}
	}
}

// followHost tells the player when the host is lost, and when another has taken over. A race's display has its own
// word for the first.
func (p *party) followHost(a *app) {
	status := &p.status
	if status.Reconnecting && status.Phase == client.InLobby {
		a.toast, a.toastUntil = "No word from the host. Reconnecting…", a.now+reconnectingFor
		if p.draining {
			a.toast = "The server has shut down. Looking for the room again…"
		} else if p.rooms != nil {
			a.toast = "No word from the server. Reconnecting…"
		}
	}
	if status.Moves == p.moves {
		return
	}
	if p.server != nil { // the others have moved on without it
		a.later(p.server.Close)
	}
	p.moves, p.server, p.addresses = status.Moves, nil, []string{status.Server.String()}
	a.toast, a.toastUntil = "The host has gone, and another player has taken over.", a.now+movedFor
	if status.Hosting.IsValid() {
		_, p.addresses = ownAddresses(status.Hosting, discovery.LocalAddresses)
		a.toast = "The host has gone. You are the host now."
	}
}

func (p *party) hosting() bool { return p.server != nil || p.status.Hosting.IsValid() }

func (p *party) raceScreen(a *app) screen {
	if p.mode != nil {
		return p.mode.race(a, p)
	}
	return newRacing(&p.frame, a.scenery(p.race.Course), hud.English())
}

// farewell says why a connection closed, in the server's own words if it gave any.
func farewell(err error) string {
	if goodbye, ok := errors.AsType[*transport.GoodbyeError](err); ok && goodbye.Reason != "" {
		return sentence(goodbye.Reason)
	}
	return sentence(cmp.Or(err, transport.ErrClosedByPeer).Error())
}

func (p *party) me() wire.Player {
	lobby := &p.status.Lobby
	if i := slices.IndexFunc(lobby.Players, func(player wire.Player) bool { return player.ID == lobby.You }); i >= 0 {
		return lobby.Players[i]
	}
	return wire.Player{}
}

func (p *party) leads() bool { return p.status.Lobby.Leader == p.status.Lobby.You }

// chooses reports whether the player may change the next race, and send others away.
func (p *party) chooses() bool { return p.leads() && !p.status.Lobby.Fixed }

func (p *party) setReady(ready bool) { p.Request(wire.Request{Ready: &ready}) }

func (p *party) abort() { p.Request(wire.Request{Abort: true}) }

// restart puts a solo race back on the grid.
func (p *party) restart() {
	if !p.restarting {
		p.restarting = true
		p.abort()
		p.setReady(true)
	}
}

// leaveLabel warns a host that the game goes with them, if nobody can take it over.
func (p *party) leaveLabel() string {
	if p.hosting() && p.status.Backup == 0 && len(p.status.Lobby.Players) > 1 {
		return "Close the game"
	}
	return "Leave"
}
