package hall

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime/debug"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/house"
	"ghostline/server/internal/match"
)

const (
	// lingerTicks is how long an empty room stays in use. Then a configured one sleeps, and any other closes.
	lingerTicks = 30 * game.TicksPerSecond
	// After a fault, a configured room stays shut for firstRestTicks, and twice as long after each that follows
	// within calmTicks.
	firstRestTicks, lastRestTicks, calmTicks = game.TicksPerSecond, 60 * game.TicksPerSecond, 10 * 60 * game.TicksPerSecond
	// How many rooms one player or address may have opened, though never more than a quarter of them all.
	roomsPerKey, roomsPerAddress = 2, 8
	// An address that may have many connections may open a room for every connsPerRoom of them.
	connsPerRoom = 4
)

// room is a place in the hall.
type room struct {
	name                string
	plan                *Room
	configured, matched bool
	tenant              house.Tenant // nil once it has closed, or while it rests after a fault

	guests  map[transport.ConnID]*guest
	invited map[wire.PlayerKey]bool // to a quick match; nil if whoever knows the name may come
	openers []opener

	awake     bool
	phase     int
	usedAt    int64
	restTicks int64
	restEnd   int64
	rerateAt  int64
	preparing bool // a track is being made for it
}

// opener is one who answers for a room: a player, or else an address.
type opener struct {
	key     wire.PlayerKey
	network netip.Prefix
}

// furnish gives a room its lobby.
func (c *core) furnish(r *room) (err error) {
	plan, leader := r.plan, r.plan.Leader
	config := server.Config{
		Settings: plan.Settings, Name: r.name, MinPlayers: plan.MinPlayers, NoLending: plan.NoLending, Log: c.config.Log,
	}
	if len(c.config.Rooms) > 1 || !r.configured {
		config.Log = config.Log.With("room", r.name)
	}
	if !r.configured || r.restTicks > 0 {
		config.Seed = uint64(rand.Uint32()) // or all would race the same race, and a fault would come back
	}
	switch {
	case r.matched:
		leader = cmp.Or(leader, Powerless)
	case !r.configured:
		leader = cmp.Or(leader, Limited)
	}
	terms := house.Terms{
		Name: r.name, ID: 1 + rand.Uint64N(1<<53-1), Limited: leader == Limited || leader == Powerless, Fixed: leader == Powerless,
		Expected: match.RoomSize(r.name), Rotation: plan.Rotation, Course: c.courses.get, Prepared: func(name string) bool { return c.prepare(r, name) },
		Record: c.config.Store != nil || c.config.OnResult != nil, Rated: c.config.Store != nil,
	}
	if len(plan.Rotation) > 0 {
		terms.Next = newRotation(plan, config.Seed).next
	}
	if r.tenant, err = server.NewTenant(config, terms, func(report server.Report) { c.hold(r, report) }, c.out); err != nil {
		return err
	}
	r.tenant.Block(c.config.Blocked)
	r.guests = map[transport.ConnID]*guest{}
	return nil
}

// open makes a room for a guest who has named it. Its error is a reason.Reason.
func (c *core) open(name string, g *guest) (*room, error) {
	r := &room{name: name, plan: c.config.Opened, matched: match.RoomSize(name) > 0}
	if r.matched {
		r.plan = c.config.Matched
	}
	if r.plan == nil {
		return nil, reason.NoSuchRoom(name)
	}
	if g.key != "" {
		r.openers = append(r.openers, opener{key: g.key})
	}
	if addr := g.addr(); !addr.IsLoopback() {
		network, _ := addr.Prefix(min(addr.BitLen(), 64)) // a household has a whole IPv6 network
		r.openers = append(r.openers, opener{network: network})
	}
	for _, who := range r.openers {
		most := max(roomsPerAddress, c.config.MaxPerAddress/connsPerRoom)
		if who.key != "" {
			most = roomsPerKey
		}
		theirs := func(r *room) bool { return slices.Contains(r.openers, who) }
		if c.openedBy[who] >= min(most, max(c.config.MaxRooms/4, 1)) && !c.evict(theirs) {
			return nil, reason.OpenedTooMany
		}
	}
	if len(c.rooms) >= c.config.MaxRooms && !c.evict(func(r *room) bool { return !r.configured }) {
		return nil, reason.NoMoreRooms
	}
	var err error
	if c.guard(r, func() { err = c.furnish(r) }); r.tenant == nil {
		c.config.Log.Error("cannot open a room", "room", name, "err", err)
		return nil, reason.RoomNotOpened
	}
	c.rooms[fold(name)] = r
	for _, who := range r.openers {
		c.openedBy[who]++
	}
	c.config.Log.Info("room opened", "room", name, "addr", g.addr().String())
	return r, nil
}

// evict closes the room that has been empty the longest, of those that may go. It reports whether there was one.
func (c *core) evict(may func(*room) bool) bool {
	var oldest *room
	for r := range c.inUse {
		if may(r) && len(r.guests) == 0 && !r.tenant.Racing() && (oldest == nil || r.usedAt < oldest.usedAt) {
			oldest = r
		}
	}
	if oldest != nil {
		c.shut(oldest, reason.Reason{})
	}
	return oldest != nil
}

// wake has a room ticked, in the phase that has the fewest.
func (c *core) wake(r *room) {
	if r.usedAt = c.ticks; r.awake {
		return
	}
	r.awake, r.phase = true, 0
	for phase := range phases {
		if len(c.awake[phase]) < len(c.awake[r.phase]) {
			r.phase = phase
		}
	}
	c.awake[r.phase] = append(c.awake[r.phase], r)
	c.report()
}

func (c *core) sleep(r *room) {
	if r.awake {
		r.awake, c.listing = false, nil
		c.awake[r.phase] = slices.DeleteFunc(c.awake[r.phase], func(other *room) bool { return other == r })
	}
}

// shut ends a room, and says goodbye to its players. A configured one keeps its name.
func (c *core) shut(r *room, why reason.Reason) {
	for _, g := range r.guests {
		c.dismiss(g, why)
	}
	if c.sleep(r); r.tenant != nil {
		c.free(r)
	}
	if r.configured || c.rooms[fold(r.name)] != r {
		return
	}
	delete(c.rooms, fold(r.name))
	for _, who := range r.openers {
		if c.openedBy[who]--; c.openedBy[who] == 0 {
			delete(c.openedBy, who)
		}
	}
	c.config.Log.Info("room closed", "room", r.name)
}

// sweepRooms puts away the rooms that nobody uses, and brings back those that have rested.
func (c *core) sweepRooms() {
	for _, r := range c.rooms {
		switch {
		case r.tenant == nil && c.ticks >= r.restEnd && !c.stopping():
			c.guard(r, func() {
				if err := c.furnish(r); err != nil {
					c.fail(r, err.Error(), nil)
				}
			})
		case !r.awake:
		case !r.tenant.Idle():
			r.usedAt = c.ticks
			c.rerate(r)
		case c.ticks-r.usedAt < lingerTicks:
		case r.configured:
			c.sleep(r)
			c.guard(r, r.tenant.Tidy)
		default:
			c.shut(r, reason.Reason{})
		}
	}
}

// guard runs a room's code. A panic in it ends that room alone.
func (c *core) guard(r *room, run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail(r, fmt.Sprint(cause), debug.Stack())
		}
	}()
	run()
}

func (c *core) fail(r *room, cause string, stack []byte) {
	c.counts.RoomFaults++
	c.config.Log.Error("a fault has ended a room", "room", r.name, "cause", cause, "stack", string(stack))
	if c.shut(r, reason.RoomFailed); c.ticks-r.restEnd > calmTicks {
		r.restTicks = 0
	}
	r.restTicks = min(max(2*r.restTicks, firstRestTicks), lastRestTicks)
	r.restEnd = c.ticks + r.restTicks
}
