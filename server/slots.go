package server

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime/debug"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/match"
	"ghostline/server/race"
	"ghostline/server/room"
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

// origin is how a room came to be.
type origin uint8

const (
	configured origin = iota
	opened            // by a player who named it
	matched           // by a quick match
)

// slot is a room's place in the server. A configured room's outlasts its faults.
type slot struct {
	name   string
	config *room.Config
	origin origin
	room   *room.Room // nil once it has closed, or while it rests after a fault

	conns   map[transport.ConnID]*connection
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

func newSlot(name string, config *room.Config, origin origin) *slot {
	return &slot{name: name, config: config, origin: origin, conns: map[transport.ConnID]*connection{}}
}

// openConfigured opens the rooms of a configuration that has been checked.
func (c *core) openConfigured() error {
	warm(c.config.Opened)
	warm(c.config.Matched)
	for i := range c.config.Rooms {
		config := &c.config.Rooms[i]
		warm(config)
		s := newSlot(config.Name, config, configured)
		if err := c.build(s); err != nil {
			return err
		}
		c.addConfigured(s)
	}
	c.report()
	return nil
}

func (c *core) addConfigured(s *slot) {
	c.slots[fold(s.name)] = s
	c.configured = append(c.configured, s.name)
}

// attach returns the configuration of a room that gives its results to the server.
func (c *core) attach(s *slot) room.Config {
	config := *s.config
	config.Log = c.config.Log
	config.OnResult = func(report race.Report) { c.results.hold(s, report) }
	config.HoldResults = true
	config.NoReplays = c.config.Store == nil && c.config.OnResult == nil
	return config
}

// build makes one of a dedicated server's rooms.
func (c *core) build(s *slot) (err error) {
	config := c.attach(s)
	config.Name, config.ID = s.name, 1+rand.Uint64N(1<<53-1)
	config.MakeCourse = c.courses.get
	config.CourseReady = func(name string) bool { return c.courses.prepare(c, s, name) }
	if len(c.config.Rooms) > 1 || s.origin != configured {
		config.Log = config.Log.With("room", s.name)
	}
	if s.origin != configured || s.restTicks > 0 {
		config.Seed = uint64(rand.Uint32()) // or all would race the same race, and a fault would come back
	}
	trust := [...]room.Leader{configured: room.Trusted, opened: room.Limited, matched: room.Powerless}
	config.Policy.Leader = cmp.Or(config.Policy.Leader, trust[s.origin])
	config.Policy.Expected = match.RoomSize(s.name)
	config.Policy.Rated = c.config.Store != nil
	if s.room, err = room.New(config, c.out); err != nil {
		return err
	}
	s.room.Block(c.config.Blocked)
	return nil
}

// open makes a room for a player who has named it. Its error is a reason.Reason.
func (c *core) open(name string, conn *connection) (*slot, error) {
	s := newSlot(name, c.config.Opened, opened)
	if match.RoomSize(name) > 0 {
		s.config, s.origin = c.config.Matched, matched
	}
	if s.config == nil {
		return nil, reason.NoSuchRoom(name)
	}
	if conn.key != "" {
		s.openers = append(s.openers, opener{key: conn.key})
	}
	if addr := conn.addr(); !addr.IsLoopback() {
		network, _ := addr.Prefix(min(addr.BitLen(), 64)) // a household has a whole IPv6 network
		s.openers = append(s.openers, opener{network: network})
	}
	for _, who := range s.openers {
		most := max(roomsPerAddress, c.config.MaxPerAddress/connsPerRoom)
		if who.key != "" {
			most = roomsPerKey
		}
		theirs := func(s *slot) bool { return slices.Contains(s.openers, who) }
		count := 0
		for _, other := range c.slots {
			if theirs(other) {
				count++
			}
		}
		if count >= min(most, max(c.config.MaxRooms/4, 1)) && !c.evict(theirs) {
			return nil, reason.OpenedTooMany
		}
	}
	if len(c.slots) >= c.config.MaxRooms && !c.evict(func(s *slot) bool { return s.origin != configured }) {
		return nil, reason.NoMoreRooms
	}
	var err error
	c.guard(s, func() { err = c.build(s) })
	if s.room == nil {
		c.config.Log.Error("cannot open a room", "room", name, "err", err)
		return nil, reason.RoomNotOpened
	}
	c.slots[fold(name)] = s
	c.config.Log.Info("room opened", "room", name, "addr", conn.addr().String())
	return s, nil
}

// evict closes the room that has been empty the longest, of those that may go. It reports whether there was one.
func (c *core) evict(may func(*slot) bool) bool {
	var oldest *slot
	for s := range c.schedule.all {
		if may(s) && len(s.conns) == 0 && !s.room.Racing() && (oldest == nil || s.usedAt < oldest.usedAt) {
			oldest = s
		}
	}
	if oldest != nil {
		c.shut(oldest, reason.Reason{})
	}
	return oldest != nil
}

// wake has a room ticked.
func (c *core) wake(s *slot) {
	s.usedAt = c.ticks
	if !s.awake {
		c.schedule.add(s)
		c.report()
	}
}

// shut ends a room, and says goodbye to its players. A configured one keeps its name.
func (c *core) shut(s *slot, why reason.Reason) {
	if c.hosted != nil {
		s.room.Quit()
	}
	for _, conn := range s.conns {
		c.dismiss(conn, why)
	}
	c.schedule.remove(s)
	c.questions.listing = nil
	c.free(s)
	if s.origin == configured || c.slots[fold(s.name)] != s {
		return
	}
	delete(c.slots, fold(s.name))
	c.config.Log.Info("room closed", "room", s.name)
}

// free lets go of a slot's room and its drivers, away from the tick if it can.
func (c *core) free(s *slot) {
	r := s.room
	if r == nil {
		return
	}
	s.room = nil
	c.counts.Malformed += int64(r.Malformed())
	closing := task{run: func(context.Context) func() { r.Close(); return nil }}
	if !c.workers.freeing.offer(closing) {
		closing.do(context.Background(), c.config.Log)
	}
}

// sweepSlots puts away the rooms that nobody uses, and brings back those that have rested.
func (c *core) sweepSlots() {
	for _, s := range c.slots {
		switch {
		case s.room == nil && c.ticks >= s.restEnd && !c.stopping():
			c.guard(s, func() {
				if err := c.build(s); err != nil {
					c.fail(s, err.Error(), nil)
				}
			})
		case !s.awake:
		case !s.room.Idle():
			s.usedAt = c.ticks
			c.results.rerate(s)
		case c.ticks-s.usedAt < lingerTicks:
		case s.origin == configured:
			c.schedule.remove(s)
			c.questions.listing = nil
			c.guard(s, s.room.Reset)
		default:
			c.shut(s, reason.Reason{})
		}
	}
}

// guard runs a room's code. A panic in it ends that room alone. A hosted game has no other room to save, so there it
// is the program's to show.
func (c *core) guard(s *slot, run func()) {
	if c.hosted == nil {
		defer func() {
			if cause := recover(); cause != nil {
				c.fail(s, fmt.Sprint(cause), debug.Stack())
			}
		}()
	}
	run()
}

func (c *core) fail(s *slot, cause string, stack []byte) {
	c.counts.RoomFaults++
	c.config.Log.Error("a fault has ended a room", "room", s.name, "cause", cause, "stack", string(stack))
	c.shut(s, reason.RoomFailed)
	if c.ticks-s.restEnd > calmTicks {
		s.restTicks = 0
	}
	s.restTicks = min(max(2*s.restTicks, firstRestTicks), lastRestTicks)
	s.restEnd = c.ticks + s.restTicks
}
