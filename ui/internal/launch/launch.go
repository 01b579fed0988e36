// Package launch opens the games that a window plays: it starts a server for a solo or hosted one, and connects a
// client. It is the screens' one way to run a server, and draws nothing.
package launch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"

	"ghostline/game/driver"
	"ghostline/net/discovery"
	"ghostline/net/identity"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
)

// Launcher opens a window's games. Solo, hosted and joined ones differ only in who starts the server.
type Launcher struct {
	Connector *connect.Connector // holds the game that is open

	Race      race.Settings  // with which a game of this window's own begins
	Guest     session.Config // of a game that is joined, its Link and RunBots
	Autopilot bool
	NoLending bool // a hosted game's bots stay on this machine
	// ListenHost is where a hosted game or study listens if its address names only a port. By default that is everywhere.
	ListenHost string

	Secret identity.Secret
	// KeyName tells this window's seat from those of others that share its secret.
	KeyName string
	Folder  *datafolder.Folder // for records
	Library editor.Library     // the player's tracks, which its games offer
}

// Own is a game whose server this window runs.
type Own struct {
	// Hosted games listen on Addr, for others to join. The rest are solo, on loopback.
	Hosted               bool
	Addr, Name, Password string
	// Series keeps the championship that the command line set, which is for the window's first game alone.
	Series bool
	// Adjust, if any, changes the race. It is called away from the frame.
	Adjust func(*race.Settings)
	Later  wire.LaterTracks // of its championship
	// Fixed games offer none of the player's tracks, and keep no replay.
	Fixed bool
	// A fixed game may have these in place of the player's own profile, and to take its results.
	Profile  wire.Profile
	OnResult func(race.Report)
}

// DefaultName returns what a player's game is called unless they name it.
func DefaultName(win *shell.Window) string { return win.Profile().Name + "’s game" }

// ListenAddr completes an address to host at, which may be empty or only a port, such as ":7777".
func (l *Launcher) ListenAddr(addr string) string {
	addr = cmp.Or(addr, fmt.Sprint(":", transport.DefaultPort))
	if host, port, err := net.SplitHostPort(addr); err == nil && host == "" {
		return net.JoinHostPort(l.ListenHost, port)
	}
	return addr
}

// Play returns the screen that enters a game of this window's own.
func (l *Launcher) Play(win *shell.Window, own Own, plan connect.Plan) shell.Screen {
	plan.Open = l.Start(win, own)
	return l.Connector.Connect(plan)
}

// Start returns the way into a game of this window's own.
func (l *Launcher) Start(win *shell.Window, own Own) play.Opener {
	player, config := l.player(win), l.roomConfig(win)
	player.Profile = cmp.Or(own.Profile, player.Profile)
	player.Key = rand.Text() // the room must know it before it has an address
	config.Name, config.HostKey = cmp.Or(own.Name, config.Name), player.Key
	config.Policy, config.Later = room.Solo(), own.Later
	if own.Fixed {
		config.OnResult = own.OnResult
	}
	listen := "127.0.0.1:0"
	if own.Hosted {
		listen = l.ListenAddr(own.Addr)
		config.Policy = room.Hosted()
		player.StandBy = server.StandBy(own.Password, config)
	}
	config.Settings = l.Race
	if !own.Series {
		config.Rounds = 1
	}
	course := l.Race.Course
	return func(ctx context.Context) (*play.Game, error) {
		if own.Adjust != nil {
			own.Adjust(&config.Settings)
		}
		if !own.Fixed {
			config.Offered = l.Library.Courses()
		}
		host, err := server.Host(listen, own.Password, config)
		if err != nil {
			return nil, err
		}
		addr, others := play.OwnAddresses(host.Addr(), discovery.LocalAddresses)
		s, err := session.Connect(ctx, addr, own.Password, player)
		if err != nil {
			host.Close()
			return nil, err
		}
		return &play.Game{Session: s, Server: host, Addresses: others, Tracks: catalogue.New(course, config.Offered...)}, nil
	}
}

// Remote is somebody else's game.
type Remote struct {
	Addr, Password string
	Room           string // of a server that has many
	// Dial, if any, makes the connection in place of a call to Addr.
	Dial func(context.Context, session.Config) (*session.Session, error)
}

// Join returns the way into somebody else's game.
func (l *Launcher) Join(win *shell.Window, to Remote) play.Opener {
	player, course := l.player(win), l.Race.Course
	player.Link, player.RunBots = l.Guest.Link, l.Guest.RunBots
	player.Signer, player.Room = l.Secret.Signer(identity.Person), to.Room
	player.StandBy = server.StandBy(to.Password, l.roomConfig(win))
	if to.Dial == nil {
		to.Dial = func(ctx context.Context, player session.Config) (*session.Session, error) {
			return session.Connect(ctx, to.Addr, to.Password, player)
		}
	}
	return func(ctx context.Context) (*play.Game, error) {
		s, err := to.Dial(ctx, player)
		if err != nil {
			return nil, err
		}
		return &play.Game{Session: s, Addresses: []string{to.Addr}, Tracks: catalogue.New(course)}, nil
	}
}

func (l *Launcher) player(win *shell.Window) session.Config {
	return session.Config{
		Join:   wire.Join{Profile: win.Profile(), Seats: 1},
		KeyFor: l.Secret.Keys(l.KeyName),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) {
			if l.Autopilot {
				return driver.New(play.Autopilot, seat)
			}
			return win.Drivers[seat.Nth].In(seat), nil
		},
	}
}

// roomConfig is of the room that this window hosts, from the start or after it has taken over.
func (l *Launcher) roomConfig(win *shell.Window) room.Config {
	return room.Config{Name: DefaultName(win), NoLending: l.NoLending, OnResult: func(r race.Report) {
		if r.Replay != nil {
			l.Connector.Replay.Keep(r.Result.StateHash, r.Replay)
		}
	}}
}
