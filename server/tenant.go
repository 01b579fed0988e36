package server

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
)

// matchWaitTicks is how long a quick match waits for all its players to arrive.
const matchWaitTicks = 15 * game.TicksPerSecond

// tenant is a Room as its hall runs it. Its methods are described in house.Tenant.
type tenant struct {
	*Room
	base Settings // what it goes back to when strangers have left
}

// NewTenant is for package hall alone. It returns an empty lobby, which gives each result to hold in place of
// Config.OnResult, and announces it only on Release.
func NewTenant(config Config, terms house.Terms, hold func(Report), out transport.Sender) (house.Tenant, error) {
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
	return &tenant{r, config.Settings}, nil
}

func (t *tenant) Enter(opened transport.Event, key wire.PlayerKey, rating int) {
	t.Receive(opened)
	p := t.players[len(t.players)-1]
	p.key, p.Rating = key, rating
}

func (t *tenant) Knows(join *wire.Join) bool {
	verifier := wire.Verifier(join.Key)
	for p := range t.known {
		if verifier != "" && p.verifier == verifier {
			return true
		}
	}
	return false
}

func (t *tenant) Rate(key wire.PlayerKey, rating int) {
	for _, p := range t.players {
		if p.key == key && p.Rating != rating {
			p.Rating, t.changed = rating, true
		}
	}
}

func (t *tenant) Announce(event reason.Reason) { t.announce(event) }

func (t *tenant) Release(ratings []wire.RatingChange, unkept bool) {
	t.finish(t.contest.held, wire.RaceEnd{Ratings: ratings, Unkept: unkept})
}

func (t *tenant) Drain() { t.draining = true }

func (t *tenant) Racing() bool { return t.contest != nil }

func (t *tenant) Idle() bool {
	return len(t.players) == 0 && t.contest == nil && !t.championship.running()
}

func (t *tenant) Tidy() {
	if r := t.Room; r.terms.Limited {
		course := cmp.Or(r.rotated, t.base.Course)
		r.config.Settings, r.wish = t.base, wish{}
		r.menu.set(course, &r.config.Settings)
	}
}

func (t *tenant) Summary() house.Summary {
	r := t.Room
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

func (t *tenant) Free() {
	if c := t.contest; c != nil {
		t.release(c.heat)
	}
	t.closer.Wait()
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
