package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/netip"
	"time"

	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/identity"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/ui/internal/editor"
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

func (p plan) hall() hall { return hall{addr: p.addr, password: p.password} }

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
