package server

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
)

// matchWaitTicks is how long a quick match waits for all its players to arrive.
const matchWaitTicks = 15 * game.TicksPerSecond

// Tenant is a Room in a hall, and for package hall alone. It holds each result back until Release, and never calls
// Config.OnResult.
type Tenant struct {
	room *Room
	base Settings // what it goes back to when strangers have left
}

// NewTenant returns an empty lobby, which gives each result to hold.
func NewTenant(config Config, terms house.Terms, hold func(Report), out transport.Sender) (*Tenant, error) {
	if config.OnResult = nil; terms.Next != nil {
		config.Course = terms.Next()
	}
	config.MinPlayers = cmp.Or(min(terms.Expected, game.MaxCars), config.MinPlayers)
	r, err := NewRoom(config, out)
	if err != nil {
		return nil, err
	}
	r.terms, r.hold = terms, hold
	if terms.Course != nil {
		r.menu.course = terms.Course
	}
	for _, course := range terms.Rotation {
		r.menu.list(course)
	}
	if terms.Limited {
		r.menu.restrict(&config.Settings)
	}
	return &Tenant{r, config.Settings}, nil
}

// Enter gives the room a connection, whose next message is its Join.
func (t *Tenant) Enter(opened transport.Event, key wire.PlayerKey, rating int) {
	t.room.Receive(opened)
	p := t.room.players[len(t.room.players)-1]
	p.key, p.Rating = key, rating
}

// Receive is Room.Receive.
func (t *Tenant) Receive(e transport.Event) { t.room.Receive(e) }

// Room returns the room, for Tick, Block and Malformed.
func (t *Tenant) Room() *Room { return t.room }

// Knows reports whether a Join is that of a player who is here or has been.
func (t *Tenant) Knows(join *wire.Join) bool {
	verifier := wire.Verifier(join.Key)
	for p := range t.room.known {
		if verifier != "" && p.verifier == verifier {
			return true
		}
	}
	return false
}

// Rate shows a player's rating in the lobby.
func (t *Tenant) Rate(key wire.PlayerKey, rating int) {
	for _, p := range t.room.players {
		if p.key == key && p.Rating != rating {
			p.Rating, t.room.changed = rating, true
		}
	}
}

// Announce puts a line into everyone's chat.
func (t *Tenant) Announce(text string) { t.room.announce(text) }

// Release announces the result that is being held.
func (t *Tenant) Release(ratings []wire.RatingChange, unkept bool) {
	t.room.finish(t.room.contest.held, wire.RaceEnd{Ratings: ratings, Unkept: unkept})
}

// Drain starts no more races.
func (t *Tenant) Drain() { t.room.draining = true }

// Racing reports whether a race is running, or its result is being held.
func (t *Tenant) Racing() bool { return t.room.contest != nil }

// Idle reports whether the room holds nothing that anyone could come back to.
func (t *Tenant) Idle() bool {
	return len(t.room.players) == 0 && t.room.contest == nil && !t.room.championship.running()
}

// Tidy undoes what strangers have chosen, in a room that is Idle.
func (t *Tenant) Tidy() {
	if r := t.room; r.terms.Limited {
		course := cmp.Or(r.rotated, t.base.Course)
		r.config.Settings, r.wish = t.base, wish{}
		r.menu.set(course, &r.config.Settings)
	}
}

// Summary describes the room.
func (t *Tenant) Summary() house.Summary {
	r := t.room
	s := house.Summary{RoomInfo: wire.RoomInfo{
		Name: r.terms.Name, Track: trackLabel(r.config.Course), Laps: r.config.Laps, Places: wire.MaxPlayers, Racing: r.contest != nil,
	}}
	rated := 0
	for p := range r.joined {
		s.Players, s.Rating, rated = s.Players+1, s.Rating+p.Rating, rated+one(p.Rating != 0)
	}
	if s.Rating /= max(rated, 1); r.contest != nil {
		cars := r.contest.heat.State.Cars
		for i := range cars {
			s.Cars, s.Ghosted = s.Cars+1, s.Ghosted+one(cars[i].Ghosted)
		}
	}
	return s
}

// Free stops the room's drivers, and may wait for them. It sends nothing, and the room is of no use afterwards.
func (t *Tenant) Free() {
	if c := t.room.contest; c != nil {
		t.room.release(c.heat)
	}
	t.room.closer.Wait()
}

// gather stops waiting for the players of a quick match, once all have come or those who have not are late.
func (r *Room) gather() {
	if n := r.terms.Expected; n > 0 && r.config.MinPlayers > 1 && (int(r.lastID) >= n || r.ticks > matchWaitTicks) {
		r.config.MinPlayers, r.changed = 1, true
	}
}

// keysOf returns who drives each car of a grid. A key that plays on two connections counts for the first of its cars.
func keysOf(grid []entry) []wire.PlayerKey {
	keys := make([]wire.PlayerKey, len(grid))
	for car, e := range grid {
		if e.owner != nil && e.identity.seat == 0 && !slices.Contains(keys, e.owner.key) {
			keys[car] = e.owner.key
		}
	}
	return keys
}

// release closes a race's drivers away from the tick.
func (r *Room) release(h *Heat) {
	for car, d := range h.bots {
		if d != nil {
			h.bots[car] = leavingBot{d, r}
		}
	}
	h.release(&r.closer)
}

// leavingBot brings a panic in a driver's Close to its room's next tick, where it can end that room alone.
type leavingBot struct {
	driver.Driver
	room *Room
}

func (b leavingBot) Close() error {
	defer func() {
		if cause := recover(); cause != nil {
			b.room.fault.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
	}()
	return b.Driver.Close()
}
