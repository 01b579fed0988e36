package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
	"ghostline/tracks"
)

const (
	joinTicks = int64(house.JoinWait / game.TickDuration)
	// A player may send a burst of chat, and after that a line in every chatCostTicks.
	chatBurst, chatCostTicks = 8, game.TicksPerSecond
	// A lobby costs the square of its players to send, so changes wait for that square over lobbyCrowd ticks: none
	// for 11 players, and a second for 80.
	lobbyCrowd = 128
)

// Config describes a room.
type Config struct {
	Settings // of the first race; the lobby's leader may change track, laps, bots and rounds
	Name     string
	Password string
	Blocked  []netip.Prefix // networks that a Server's operator has banned

	// Solo is for one driver, who may pause. HostKey is the key of the player whose game runs the room.
	// With neither, the room is a dedicated server's.
	Solo    bool
	HostKey string

	NoLending bool // players' machines never run the bots, which they could steer

	MinPlayers int // how many must be ready for a race to start by itself; 0 picks what suits the kind of room
	Races      int // the room closes after so many; 0 is no limit

	// OnResult is told of each race that ends, and gets its replay. A Server calls it away from the tick.
	OnResult func(Report)
	Log      *slog.Logger
}

// Check reports the first thing that is wrong with the configuration.
func (c *Config) Check() error {
	if c.MinPlayers < 0 || c.MinPlayers > game.MaxCars {
		return fmt.Errorf("a race can wait for 1 to %d players, not %d", game.MaxCars, c.MinPlayers)
	}
	return c.Settings.Check()
}

// Room is a lobby and its races. It is a state machine: events go in, Tick is called 50 times a second, and
// messages come out through the Sender.
type Room struct {
	config Config
	out    transport.Sender
	menu   menu
	wish   wish

	players   []*player // in order of arrival, including those who have yet to join
	away      []*player // those who have left, and may come back
	host      wire.PlayerID
	lastID    wire.PlayerID
	changed   bool      // the players have not been told of the lobby's newest state
	lobbyDue  int64     // the first tick at which they may be
	countdown game.Tick // until a dedicated server starts without the idle

	contest      *contest      // nil in the lobby
	championship *championship // the running one, or one that has just ended
	closer       driver.Closer
	started      int
	finished     int

	lastRace uint8 // the newest race to have ended, and how
	lastEnd  wire.RaceEnd

	bans       []ban
	blocks     []netip.Prefix
	succession succession
	formerHost wire.PlayerID // of a room that a lone guest took over on silence
	settledAt  int64         // until when an inherited room waits for its players
	budgets    []int         // of an inherited race's ghosts, until they begin to count

	terms    house.Terms
	hold     func(Report)   // a hall's, which is given each result before anyone else
	rotated  *tracks.Course // where the rotation has got to
	draining bool
	restEnd  int64                  // the first tick at which a race may start
	fault    atomic.Pointer[string] // a panic on one of the room's own goroutines

	ticks     int64
	tickedAt  time.Time
	visitedAt int64 // the last tick at which anyone was here
	malformed int
}

// player is one connection.
type player struct {
	member
	conn    transport.ConnID
	addr    netip.AddrPort
	canHost bool
	reaches map[wire.PlayerID]bool // by backup that it has probed, whether that answered
	key     wire.PlayerKey         // as proved to a hall
	// waiting is its request to join, until that is decided, and early those that have followed it.
	waiting *wire.Join
	early   [][]byte

	openedAt, askedAt, heardAt int64
	requests, chat             house.Allowance
	stream                     stream
	lender                     lender
}

// NewRoom returns an empty lobby.
func NewRoom(config Config, out transport.Sender) (*Room, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	if config.HostKey != "" && !config.Solo {
		config.MinPlayers = cmp.Or(config.MinPlayers, 2) // a host who is ready early is waiting for friends
	}
	config.MinPlayers = max(config.MinPlayers, 1)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Room{config: config, out: out, menu: newMenu(&config.Settings)}, nil
}

// Receive takes one event from the network.
func (r *Room) Receive(e transport.Event) {
	if e.Kind == transport.Opened {
		r.players = append(r.players, &player{conn: e.Conn, addr: netip.AddrPortFrom(e.From.Addr().Unmap(), e.From.Port()), openedAt: r.ticks})
		return
	}
	i := slices.IndexFunc(r.players, func(p *player) bool { return p.conn == e.Conn })
	if i < 0 {
		return
	}
	var err error
	p := r.players[i]
	if e.Kind != transport.Closed {
		p.heardAt = r.ticks
	}
	switch {
	case e.Kind == transport.Closed:
		r.remove(p, e.Err)
	case e.Channel == transport.Reliable:
		err = r.request(p, e.Data)
	case r.contest != nil && r.contest.held == nil && p.ID != 0 && len(e.Data) > 0:
		err = r.contest.receive(&p.stream, e.Data, e.At.Sub(r.tickedAt))
	}
	if err != nil {
		r.malformed++
	}
}

// Tick advances the room by one tick, which was due at now. It never waits for anyone.
func (r *Room) Tick(now time.Time) {
	if fault := r.fault.Load(); fault != nil {
		panic(*fault)
	}
	if r.ticks > 0 && now.Sub(r.tickedAt) > wire.LostAfter/2 {
		r.succession.doubtEnd = r.ticks + replaceTicks // this process was stopped, and its players have heard nothing
	}
	r.ticks, r.tickedAt = r.ticks+1, now
	r.admitWaiting()
	if i := slices.IndexFunc(r.players, func(p *player) bool { return p.ID == 0 }); i >= 0 {
		if p := r.players[i]; r.ticks-p.openedAt > joinTicks {
			r.dismiss(p, reason.NeverJoined)
		}
	}
	r.forgetDeserted()
	r.liftOldBans()
	r.gather()
	if r.ticks >= r.wish.dueAt {
		r.grantWish()
	}
	if r.contest != nil {
		r.race()
	} else if !r.Done() && r.ticks >= r.settledAt {
		r.startWhenReady()
	}
	r.beat()
	r.keepBackup()
	if r.changed && r.ticks >= r.lobbyDue {
		r.sendLobby()
	}
}

// Done reports whether the room has run all its races.
func (r *Room) Done() bool { return r.draining || r.config.Races > 0 && r.finished >= r.config.Races }

// Malformed returns how many messages the room has dropped as unreadable.
func (r *Room) Malformed() int { return r.malformed }

// Close ends any race without a result, and says goodbye to everyone.
func (r *Room) Close(code string) { r.close(reason.Reason{Code: code}) }

func (r *Room) close(why reason.Reason) {
	if r.contest != nil {
		r.contest.heat.Close()
	}
	for _, p := range r.players {
		r.out.Disconnect(p.conn, why)
	}
	r.contest, r.players = nil, nil
	r.closer.Wait()
}

// joined yields the players who have joined, in order of arrival.
func (r *Room) joined(yield func(*player) bool) {
	for _, p := range r.players {
		if p.ID != 0 && !yield(p) {
			return
		}
	}
}

func (r *Room) broadcast(n wire.Notice) {
	data := n.Encode()
	for p := range r.joined {
		r.out.Send(p.conn, transport.Reliable, data)
	}
}

func (r *Room) send(p *player, n wire.Notice) { r.out.Send(p.conn, transport.Reliable, n.Encode()) }

// announce puts a line of the server's own into everyone's chat.
func (r *Room) announce(event reason.Reason) {
	r.broadcast(wire.Notice{Chat: &wire.ChatLine{Event: event}})
}

// tell does the same for one player.
func (r *Room) tell(p *player, event reason.Reason) {
	r.send(p, wire.Notice{Chat: &wire.ChatLine{Event: event}})
}

func (r *Room) dismiss(p *player, why reason.Reason) {
	r.out.Disconnect(p.conn, why)
	r.remove(p, fmt.Errorf("sent away: %v", why))
}
