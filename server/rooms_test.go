package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/match"
	"ghostline/server/room"
	"ghostline/tracks"
)

func TestRoomsRaceApartAndLeaveNothingBehind(t *testing.T) {
	r := newStepper(t, nil)
	var visitors []*visitor
	for i := range phases + 2 {
		visitors = append(visitors, r.joins(fmt.Sprint("p", i), fmt.Sprint("room ", i)))
	}
	for phase, rooms := range r.schedule.awake {
		if len(rooms) < 1 || len(rooms) > 2 {
			t.Errorf("phase %d has %d rooms", phase, len(rooms))
		}
	}
	idler := r.joins("idler", "")
	r.start(visitors...)
	visitors[0].send(wire.Request{Chat: "only here"})
	for i, v := range visitors {
		if cars := r.finish(v).Result.Cars; len(cars) != 1 || cars[0].Name != v.name || !cars[0].Finished || v.told("only here") != (i == 0) {
			t.Errorf("%s got the result %+v, and the chat %+v", v.name, cars, v.Status().Chat)
		}
		v.Leave()
	}
	if idler.end() != nil || idler.Status().Lobby.Room != "main" || len(r.reported) != len(visitors) {
		t.Errorf("the idler is in %q and heard %+v; the results were of %q", idler.Status().Lobby.Room, idler.end(), r.reported)
	}
	idler.Leave()
	r.run(lingerTicks*game.TickDuration + time.Second)
	before := r.stats()
	r.run(time.Second)
	if left := len(r.conns) + len(r.unplaced) + len(r.results.held); left > 0 || len(r.slots) != 1 || r.stats().Ticks != before.Ticks {
		t.Errorf("%d things and %d rooms are left, or an empty room is still ticked: %+v", left, len(r.slots), r.stats())
	}
	if r.joins("late", "MAIN").Status().Lobby.Room != "main" {
		t.Error("the sleeping room did not wake")
	}
}

func TestAStallCountsAgainstTheTicksThatItDelayed(t *testing.T) {
	r := newStepper(t, nil)
	r.joins("a", "")
	r.joins("b", "other")
	r.net.Advance(r.due.Sub(r.net.Now()))
	r.due = r.due.Add(r.step(r.due, time.Second))
	r.run(time.Second)
	if ticks := r.stats().Ticks; ticks.Counts[tickBuckets] != 2 || ticks.Sum != 2*time.Second {
		t.Errorf("a second's stall of two rooms is counted as %+v", ticks)
	}
}

func TestNobodyTakesAllTheRooms(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.MaxRooms = 12 })
	open := func(addr, name, room string) *visitor { return r.joinAs(r.dialFrom(addr, name), wire.Join{Room: room}) }
	var household []*visitor
	for i := range 4 {
		household = append(household, open(fmt.Sprint("2001:db8::", i+1), fmt.Sprint("h", i), fmt.Sprint("h", i)))
	}
	r.refused(household[3], reason.OpenedTooMany)
	open("192.0.2.1", "roamer", "r1")
	open("192.0.2.2", "roamer", "r2")
	r.refused(open("192.0.2.3", "roamer", "r3"), reason.OpenedTooMany)
	household[0].Leave()
	r.run(time.Second)
	if v := open("2001:db8::1", "h0", "next"); !v.in(client.InLobby) || r.slots["h0"] != nil {
		t.Errorf("an empty room did not give way to its opener's next: %q", v.goodbye)
	}
	for i := 0; len(r.slots) < 12; i++ {
		r.joins(fmt.Sprint("p", i), fmt.Sprint("p", i))
	}
	r.refused(open("192.0.2.9", "last", "last"), reason.NoMoreRooms)
}

func TestAnAddressThatMayHoldACrowdMayOpenRoomsForIt(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.MaxPerAddress = 48 })
	for i := range 13 {
		name := fmt.Sprint("p", i)
		if v := r.joinAs(r.dialFrom("192.0.2.1", name), wire.Join{Room: name}); v.in(client.InLobby) != (i < 12) {
			t.Errorf("room %d: %q", i+1, v.goodbye)
		}
	}
}

func TestAServerRefusesWhatItIsNotConfiguredFor(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Opened, c.Matched, c.MaxPlayers = nil, nil, 2 })
	r.refused(r.joinAs(r.dial("a"), wire.Join{Room: "mine"}), reason.NoSuchRoom("mine"))
	for _, q := range []wire.Question{{Match: &wire.QuickMatch{}}, {Ratings: true}, {}} {
		if a := r.question(r.dial("a"), q); a.Refusal.IsZero() {
			t.Errorf("%+v is answered with %+v", q, a)
		}
	}
	a, b := r.joins("a", ""), r.joinAs(r.dialFrom("192.0.2.7", "b"), wire.Join{})
	r.refused(r.joinAs(r.dial("c"), wire.Join{}), reason.Full)
	if again := r.joinAs(r.dial("a"), wire.Join{Was: a.Status().Lobby.You}); !again.in(client.InLobby) {
		t.Errorf("a player cannot come back to a full server: %q", again.goodbye)
	}
	r.block([]netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")})
	asker := r.dialFrom("192.0.2.8", "d")
	r.run(time.Second)
	r.refused(b, reason.Blocked)
	r.refused(asker, reason.Blocked)
}

func TestARoomGoesThroughItsRotation(t *testing.T) {
	street, err := makeCourse("street-3")
	if err != nil {
		t.Fatal(err)
	}
	r := newStepper(t, func(c *Config) { c.Rooms[0].Rotation = []*tracks.Course{sprint("one"), sprint("two"), street} })
	v := r.joins("a", "")
	for _, track := range []string{"one", "two"} {
		if lobby := v.Status().Lobby; lobby.Choice.Track != track || lobby.Outline == nil {
			t.Fatalf("the lobby shows %q with %d points, not %q", lobby.Choice.Track, len(lobby.Outline), track)
		}
		r.start(v)
		r.finish(v)
	}
	if lobby := v.Status().Lobby; lobby.Choice.Track != "street-3" || slices.Contains(lobby.Tracks, "street-3") {
		t.Errorf("the lobby shows %q, of %q", lobby.Choice.Track, lobby.Tracks)
	}
}

func choose(v *visitor, change func(*wire.Choice)) {
	c := v.Status().Lobby.Choice
	change(&c)
	v.send(wire.Request{Choose: &c})
}

func TestRoomsShareATrackThatIsMadeAwayFromTheTick(t *testing.T) {
	r := newStepper(t, nil)
	a, b := r.joins("a", ""), r.joins("b", "other")
	held := r.workers.making
	r.workers.making = pool{queue: make(chan task)} // it takes nothing
	for _, v := range []*visitor{a, b} {
		choose(v, func(c *wire.Choice) { c.Track = "street-5" })
		v.send(wire.Request{Start: true})
	}
	if r.run(time.Second); !a.in(client.InLobby) || !b.in(client.InLobby) || len(r.courses.recent) > 0 {
		t.Fatal("the track was made on the tick, or a race began on another")
	}
	r.workers.making = held
	r.until("both races", func() bool { return a.in(client.InRace) && b.in(client.InRace) })
	if r.run(time.Second); a.Status().Lobby.Choice.Track != "street-5" || b.Status().Lobby.Choice.Track != "street-5" || len(r.courses.recent) != 1 {
		t.Errorf("they race on %q, and %d tracks were made", a.Status().Lobby.Choice.Track, len(r.courses.recent))
	}
}

func TestAStrangerWhoLeadsCannotSpoilTheRoom(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Rooms[0].Policy.Leader = room.Limited })
	leader, other := r.joins("leader", ""), r.joins("other", "")
	before := leader.Status().Lobby.Choice
	choose(leader, func(c *wire.Choice) { c.Bots = 63 })
	choose(leader, func(c *wire.Choice) { c.Laps = 99 })
	choose(leader, func(c *wire.Choice) { c.Driver = "learned" })
	leader.send(wire.Request{Start: true})
	if r.run(time.Second); other.Status().Lobby.Choice != before || !other.in(client.InLobby) || !leader.told("up to 7 bots and 10 laps") {
		t.Fatalf("the leader has chosen %+v, or started without the other", other.Status().Lobby.Choice)
	}
	choose(leader, func(c *wire.Choice) { c.Bots = 1 })
	r.start(leader, other)
	id := other.Status().Lobby.You
	leader.send(wire.Request{Abort: true})
	leader.send(wire.Request{Remove: &wire.Removal{Player: id}})
	if end := r.finish(other); end.Result == nil || len(end.Result.Cars) != 3 {
		t.Fatalf("the race ended with %+v", end)
	}
	r.start(leader, other)
	other.Leave()
	r.run(time.Second)
	if leader.send(wire.Request{Abort: true}); r.finish(leader).Result == nil {
		t.Fatal("the leader took the result from a player who had left")
	}
	r.joins("other", "")
	leader.send(wire.Request{Remove: &wire.Removal{Player: id, Ban: true}})
	r.run(9 * time.Minute)
	r.refused(r.joinAs(r.dial("other"), wire.Join{}), reason.Banned)
	r.run(time.Minute)
	r.joins("other", "").Leave()
	leader.Leave()
	if r.run(time.Minute); r.joins("next", "").Status().Lobby.Choice != before {
		t.Error("a stranger's choice has outlasted them")
	}
}

func TestAPowerlessLeaderChangesNothing(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Rooms[0].Policy.Leader = room.Powerless })
	leader, other := r.joins("leader", ""), r.joins("other", "")
	choose(leader, func(c *wire.Choice) { c.Bots = 1 })
	leader.send(wire.Request{Remove: &wire.Removal{Player: other.Status().Lobby.You}})
	if r.run(time.Second); !other.in(client.InLobby) || other.Status().Lobby.Choice.Bots != 0 {
		t.Errorf("the other heard %q, and sees %+v", other.goodbye, other.Status().Lobby.Choice)
	}
}

func TestAParkedCarCannotHoldAPublicRoom(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Rooms[0].Policy.Leader = room.Limited })
	v := r.joins("a", "")
	v.parked = true
	r.start(v)
	if end := r.finish(v); end.Result != nil || !v.told("called off") {
		t.Errorf("the race ended with %+v", end)
	}
}

// brittleLog panics when a player named Bang joins, which a room logs while it receives.
type brittleLog struct{ slog.Handler }

func (brittleLog) Enabled(context.Context, slog.Level) bool { return true }
func (l brittleLog) WithAttrs([]slog.Attr) slog.Handler     { return l }
func (brittleLog) Handle(_ context.Context, r slog.Record) error {
	for a := range r.Attrs {
		if a.Value.String() == "Bang" {
			panic("bang")
		}
	}
	return nil
}

func TestAFaultEndsOneRoomAloneAndItComesBack(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Log = slog.New(brittleLog{slog.DiscardHandler}) })
	racer, victim := r.joins("racer", "sound"), r.joins("victim", "doomed")
	r.start(racer, victim)
	first := r.joins("first", "")
	r.joinAs(r.dial("Bang"), wire.Join{Room: "doomed"})
	r.run(100 * time.Millisecond)
	r.refused(victim, reason.RoomFailed)

	course := r.config.Rooms[0].Course
	points, rests := course.Points, []int64{}
	for range 3 {
		r.start(first)
		course.Points = nil // the next tick looks for the road
		r.until("the fault", func() bool { return first.goodbye != "" })
		r.refused(first, reason.RoomFailed)
		course.Points = points
		r.refused(r.joinAs(r.dial("early"), wire.Join{}), reason.RoomFailed)
		from := r.ticks
		r.until("the room", func() bool { return r.slots["main"].room != nil })
		rests, first = append(rests, (r.ticks-from+25)/game.TicksPerSecond), r.joins("first", "")
	}
	if end := r.finish(racer); end.Result == nil || r.stats().RoomFaults != 4 || r.slots["doomed"] != nil || !slices.Equal(rests, []int64{1, 2, 4}) {
		t.Errorf("the sound room ended with %+v, after %d faults and rests of %v s", end, r.stats().RoomFaults, rests)
	}
}

func TestAFaultyConfigurationIsNamed(t *testing.T) {
	for words, spoil := range map[string]func(*Config){
		"at least one room":       func(c *Config) { c.Rooms = nil },
		`two rooms are named`:     func(c *Config) { c.Rooms = append(c.Rooms, sprintRoom("Main")) },
		"cannot be named":         func(c *Config) { c.Rooms[0].Name = match.RoomName(2) },
		"the limit is 1":          func(c *Config) { c.Rooms, c.MaxRooms = append(c.Rooms, sprintRoom("b")), 1 },
		"a leader cannot be":      func(c *Config) { c.Opened.Policy.Leader = "king" },
		"quick matches: a race":   func(c *Config) { c.Matched.Laps = 0 },
		"track 2 of the rotation": func(c *Config) { c.Rooms[0].Rotation = []*tracks.Course{sprint("a"), nil} },
	} {
		config := sprintServer()
		spoil(&config)
		if err := config.Check(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q is reported as %v", words, err)
		}
	}
}
