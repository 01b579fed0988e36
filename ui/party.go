package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/identity"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/hud"
)

const (
	autopilot = "scripted"
	// afterRaceDeaf keeps the keys that a driver is still tapping from working the screen that follows a race.
	afterRaceDeaf = time.Second
	// How long the news of a lost host outlasts it, and how long that of a new one stays.
	reconnectingFor, movedFor = 300 * time.Millisecond, 4 * time.Second
)

type kind uint8

const (
	solo kind = iota
	hosted
	joined
)

// plan is a game to open or to join.
type plan struct {
	kind           kind
	addr, password string
	name           string // of a hosted game
	// ticket is for a hall's room, and may be a name alone. One that comes from a browser goes through its foyer.
	ticket wire.Ticket
	rooms  *rooms
	// adjust, if any, changes the race that the command line set.
	adjust func(*server.Settings)
	// mode, if any, has its own screens in place of the usual race and results.
	mode mode
	// unrecorded races are kept neither in memory nor as replays.
	unrecorded bool

	// A field test's race has these in place of the player's own profile, and of keeping a replay.
	profile  wire.Profile
	onResult func(server.Report)
}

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
	fixed     bool             // the room has said that its leader chooses nothing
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

// opener returns the slow part of entering a game, which shares nothing with the frame. Solo, hosted and joined
// games differ only in who starts the server.
func (a *app) opener(p plan) func(context.Context, server.Settings) (*party, error) {
	player := client.Config{
		Join:   wire.Join{Profile: cmp.Or(p.profile, a.profile()), Seats: 1},
		KeyFor: a.secret.Keys("window " + a.options.Name),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) {
			if a.options.Autopilot {
				return driver.New(autopilot, seat)
			}
			return &a.drivers[seat.Nth], nil
		},
	}
	if p.kind == joined {
		player.Link, player.RunBots = a.options.Guest.Link, a.options.Guest.RunBots
		player.Signer, player.Room = a.secret.Signer(identity.Person), p.ticket.Room
	} else {
		player.Key = rand.Text() // the room must know it before it has an address
	}
	room := server.Config{
		Name: cmp.Or(p.name, defaultGameName(a)), Password: p.password,
		HostKey: player.Key, Solo: p.kind == solo, NoLending: a.options.NoLending,
		OnResult: func(r server.Report) {
			if r.Replay != nil {
				a.folder.SaveReplay(time.Now(), r.Replay.Save)
			}
		},
	}
	if p.onResult != nil || p.unrecorded {
		room.OnResult = p.onResult
	}
	if p.kind != solo {
		player.StandBy = server.StandBy(room)
	}
	var line *foyerLine
	if p.rooms != nil {
		line = a.lineTo(p.rooms.hall)
	}
	return func(ctx context.Context, race server.Settings) (*party, error) {
		if p.adjust != nil {
			p.adjust(&race)
		}
		room.Settings = race
		g, addr := &party{addresses: []string{p.addr}, mode: p.mode, roomTitle: p.roomTitle()}, p.addr
		if p.kind != joined {
			var err error
			if p.mode == nil && p.onResult == nil { // the others choose no track
				g.saved = editor.Shelf(a.options.Home).Courses()
			}
			if g.server, err = server.StartOffering(p.listenAddr(), room, g.saved); err != nil {
				return nil, err
			}
			addr, g.addresses = ownAddresses(g.server.Addr(), discovery.LocalAddresses)
		}
		s, err := p.connect(ctx, line, addr, player)
		if err != nil {
			g.close()
			return nil, err
		}
		g.session = s
		return g, nil
	}
}

func (p plan) hall() hall { return hall{p.addr, p.password} }

func (p plan) matched() bool { return p.ticket.Token != "" }

// roomTitle stands for the name of a quick match's room, which is long, and is its players' secret.
func (p plan) roomTitle() string {
	if p.matched() {
		return "Quick match"
	}
	return ""
}

func (p plan) connect(ctx context.Context, line *foyerLine, addr string, player client.Config) (*client.Session, error) {
	if line == nil {
		return client.Connect(ctx, addr, p.password, player)
	}
	f, err := line.open(ctx)
	if err != nil {
		return nil, err
	}
	return f.Join(ctx, p.ticket, player)
}

func (p plan) listenAddr() string {
	if p.kind == solo {
		return "127.0.0.1:0"
	}
	return cmp.Or(p.addr, fmt.Sprintf(":%d", transport.DefaultPort))
}

// ownAddresses returns where the host reaches its own server, and what it should tell its friends to type.
func ownAddresses(listening netip.AddrPort, local func() []netip.Addr) (own string, others []string) {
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
func (p *party) chooses() bool { return p.leads() && !p.fixed }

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
