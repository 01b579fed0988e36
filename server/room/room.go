// Package room is a lobby and its races: who may join, what the leader may choose, when a race starts, and the scores of
// a championship and of the whole evening. A Policy says what kind of room it is. A Room does no I/O, so tests and
// experiments run it in virtual time. It knows nothing of sockets, of other rooms, or of windows.
package room

import (
	"cmp"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/room/roster"
)

const (
	// A lobby costs the square of its players to send, so changes wait for that square over lobbyCrowd ticks: none
	// for 11 players, and a second for 80.
	lobbyCrowd = 128
	// beatTicks lets each player tell a quiet room from a lost one.
	beatTicks = int64(wire.BeatEvery / game.TickDuration)
	// desertedTicks is how long an empty room keeps a championship for its players to come back to.
	desertedTicks = 5 * 60 * game.TicksPerSecond
)

// Room is a state machine: events go in, Tick is called 50 times a second, and messages come out through the Sender.
type Room struct {
	config       Config
	players      *roster.Roster
	lobby        lobby
	bans         bans
	tally        tally
	replays      replays
	race         *activeRace        // nil between races
	championship *championship      // the running one, or one that has just ended
	primary      *migration.Primary // nil unless the policy Migrates
	closer       closer

	started  int   // races so far
	lastRace uint8 // the newest to have ended, and how
	lastEnd  wire.RaceEnd
	draining bool

	// These two are for a room that has been taken over.
	settledAt  int64         // until when it waits for its players
	formerHost wire.PlayerID // if a lone guest took it over on silence

	tickedAt  time.Time
	lobbyDue  int64 // the first tick at which the players may be told of a change
	visitedAt int64 // the last tick at which anyone was here
	malformed int
}

// New returns an empty lobby.
func New(config Config, out transport.Sender) (*Room, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	r := &Room{config: config}
	r.players = roster.New(out, cmp.Or(config.Log, slog.New(slog.DiscardHandler)), roster.Hooks{
		Leaving:    func(p *roster.Player) { r.race.leave(p) },
		HasPoints:  r.hasPoints,
		BotColours: func() []int { return r.championship.botColours() },
	})
	r.lobby = newLobby(&r.config, r.players)
	r.tally.players, r.replays.players = r.players, r.players
	r.bans = bans{players: r.players, lapse: config.Policy.public()}
	if config.Policy.Migrates {
		r.primary = newPrimary(r)
	}
	return r, nil
}

func (r *Room) hasPoints(id wire.PlayerID) bool { return r.championship.lists(id) || r.tally.lists(id) }

// Players returns the room's roster.
func (r *Room) Players() *roster.Roster { return r.players }

// Receive takes one event from the network.
func (r *Room) Receive(e transport.Event) {
	if e.Kind == transport.Opened {
		r.tally.visit(e.At)
		r.players.Open(e)
		return
	}
	i := slices.IndexFunc(r.players.Conns, func(p *roster.Player) bool { return p.Conn == e.Conn })
	if i < 0 {
		return
	}
	p := r.players.Conns[i]
	if e.Kind == transport.Closed {
		r.players.Remove(p, e.Err)
		return
	}
	p.HeardAt = r.players.Now
	switch {
	case e.Channel != transport.Reliable:
		if r.race.open() && p.ID != 0 && len(e.Data) > 0 && r.race.online.Receive(&p.Peer, e.Data, e.At.Sub(r.tickedAt)) != nil {
			r.malformed++
		}
	case !p.Requests.Request(r.players.Now):
		r.players.Dismiss(p, reason.Flood)
	case p.Waiting != nil:
		p.Early = append(p.Early, e.Data)
	default:
		r.obey(p, e.Data)
	}
}

// Tick advances the room by one tick, which was due at now. It never waits for anyone.
func (r *Room) Tick(now time.Time) {
	r.closer.rethrow()
	if r.primary != nil && r.players.Now > 0 && now.Sub(r.tickedAt) > wire.LostAfter/2 {
		r.primary.Stalled()
	}
	r.players.Now++
	r.tickedAt = now
	r.admitWaiting()
	r.forgetDeserted()
	r.bans.liftOld()
	r.lobby.tick()
	if r.race != nil {
		r.runRace()
	} else if !r.draining && r.players.Now >= r.settledAt && r.lobby.startDue() {
		r.start()
	}
	if r.race == nil {
		r.replays.tick()
	}
	if r.players.Now%beatTicks == 0 && !r.race.streaming() {
		for p := range r.players.Joined {
			r.players.Write(p, transport.Datagram, nil)
		}
	}
	if r.primary != nil {
		r.primary.Tick()
	}
	if r.players.Changed && r.players.Now >= r.lobbyDue {
		r.sendLobby()
	}
}

// forgetDeserted keeps a dedicated server from offering newcomers the rest of a championship that nobody wants,
// and from enforcing the bans of leaders who have gone.
func (r *Room) forgetDeserted() {
	now := r.players.Now
	if r.players.Leader() != nil {
		r.visitedAt = now
		r.tally.visit(r.tickedAt)
		return
	}
	if now < r.settledAt {
		return
	}
	r.bans.list = nil
	if r.championship.running() && !r.race.holding() && now-r.visitedAt > desertedTicks {
		r.abandon()
	}
}

// view returns the room as its players see it.
func (r *Room) view() wire.Lobby {
	lobby := r.lobby.view()
	lobby.Racing = r.Racing()
	if r.race != nil {
		lobby.Wait = r.race.wait
	}
	lobby.Championship = r.championship.view(r.players)
	if r.config.ID != 0 {
		lobby.Room, lobby.RoomID = r.config.Name, r.config.ID
	}
	for _, b := range r.bans.list {
		lobby.Banned = append(lobby.Banned, b.Ban)
	}
	return lobby
}

func (r *Room) sendLobby() {
	notice := r.view().Encoder()
	for p := range r.players.Joined {
		r.players.Write(p, transport.Reliable, notice(p.ID))
	}
	if r.primary != nil {
		r.primary.Changed()
	}
	conns := int64(len(r.players.Conns))
	r.lobbyDue = r.players.Now + conns*conns/lobbyCrowd
	r.players.Changed = false
}

// Summary is a room as its server sees it.
type Summary struct {
	wire.RoomInfo
	Cars, Ghosted int
}

// Summary describes the room.
func (r *Room) Summary() Summary {
	settings := &r.lobby.settings
	s := Summary{RoomInfo: wire.RoomInfo{
		Name: r.config.Name, Track: trackLabel(settings.Course), Laps: settings.Laps, Places: wire.MaxPlayers, Racing: r.Racing(),
		Options: settings.InEffect(),
	}}
	for p := range r.players.Joined {
		s.Players++
		s.Rating += p.Rating
	}
	s.Rating /= max(r.players.Count(func(p *roster.Player) bool { return p.Rating != 0 }), 1)
	if r.race != nil {
		cars := r.race.sim.State.Cars
		s.Cars = len(cars)
		for i := range cars {
			if cars[i].Ghosted {
				s.Ghosted++
			}
		}
	}
	return s
}

// Racing reports whether a race is running, or its result is being held.
func (r *Room) Racing() bool { return r.race != nil }

// Idle reports whether the room holds nothing that anyone could come back to.
func (r *Room) Idle() bool {
	return len(r.players.Conns) == 0 && r.race == nil && !r.championship.running()
}

// Malformed returns how many messages the room has dropped as unreadable.
func (r *Room) Malformed() int { return r.malformed }

// Block sets the networks that the operator has banned, and sends away whoever is here from one.
func (r *Room) Block(networks []netip.Prefix) { r.bans.block(networks) }

// Reset lets go of the replays, and undoes what a public room's players have chosen and won. The room must be Idle.
func (r *Room) Reset() {
	r.replays.kept = nil
	if r.config.Policy.public() {
		r.lobby.reset()
		r.tally.Tally = wire.Tally{}
	}
}

// Drain starts no more races.
func (r *Room) Drain() { r.draining = true }

// Quit says goodbye to everyone because the room's host is leaving. If there is a backup, the game goes on there.
func (r *Room) Quit() {
	why := reason.GameClosed
	if r.primary != nil {
		why = r.primary.HandOver()
	}
	r.players.Close(why)
}

// Close stops the room's drivers, and may wait for them. It sends nothing, and the room is of no use afterwards.
func (r *Room) Close() {
	if r.race != nil {
		r.race.sim.Release(r.closer.close)
	}
	r.closer.drivers.Wait()
}
