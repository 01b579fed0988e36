package server

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

// stepper runs a real core and real clients over a simulated network, on a manual clock. It runs the workers' tasks itself.
type stepper struct {
	*core
	t        *testing.T
	net      *linksim.Network
	due      time.Time
	visitors []*visitor
	reported []string // the room of each result
	diskHung bool
}

// visitor is a connection, and once it has asked to join, a client.
type visitor struct {
	*client.Client
	name    string
	key     wire.PlayerKey
	link    *linksim.Link
	opened  transport.Event
	notices []wire.Notice
	heardAt time.Time
	goodbye string
	parked  bool // its car stands still
}

func sprint(name string) *tracks.Course {
	course, err := tracks.Compile(tracks.Track{Name: name, Segments: []tracks.Segment{tracks.StraightTile(300)}})
	if err != nil {
		panic(err)
	}
	return course
}

func sprintRoom(name string) room.Config {
	r := room.Config{Name: name, Settings: race.DefaultSettings()}
	r.Course, r.Laps, r.Bots = sprint("sprint"), 1, 0
	return r
}

func sprintServer() Config {
	return Config{Name: "club", Rooms: []room.Config{sprintRoom("main")}, Opened: new(sprintRoom("")), Matched: new(sprintRoom(""))}
}

func newStepper(t *testing.T, change func(*Config)) *stepper {
	t.Helper()
	t.Parallel()
	r, config := &stepper{t: t, net: linksim.New(1)}, sprintServer()
	config.OnResult = func(room string, _ race.Report) { r.reported = append(r.reported, room) }
	if change != nil {
		change(&config)
	}
	err := config.Check()
	if err == nil {
		r.core = newCore(config, r.net.Server(), r.net.Now)
		err = r.openConfigured()
	}
	if r.due = r.net.Now(); err != nil {
		t.Fatal(err)
	}
	return r
}

func signer(name string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(name))
	return ed25519.NewKeyFromSeed(seed[:])
}

func (r *stepper) over(l *linksim.Link, name string) *visitor {
	v := &visitor{name: name, key: wire.KeyOf(signer(name)), link: l}
	v.opened, _ = l.Poll()
	r.visitors = append(r.visitors, v)
	return v
}

// dial connects a player from a machine of their own, and proves who they are.
func (r *stepper) dial(name string) *visitor {
	return r.over(r.net.Dial(linksim.Conditions{}), name).prove()
}

func (r *stepper) dialFrom(addr, name string) *visitor {
	return r.over(r.net.DialFrom(netip.MustParseAddr(addr), linksim.Conditions{}), name).prove()
}

func (v *visitor) prove() *visitor {
	v.send(wire.Request{Prove: wire.Prove(signer(v.name), v.opened.Handshake)})
	return v
}

func (v *visitor) send(q wire.Request) { v.link.Send(v.link.ID(), transport.Reliable, q.Encode()) }
func (v *visitor) ready()              { v.send(wire.Request{Ready: new(true)}) }
func (v *visitor) in(p client.Phase) bool {
	return v.goodbye == "" && v.Client != nil && v.Status().Phase == p
}

func (v *visitor) told(words string) bool {
	return slices.ContainsFunc(v.notices, func(n wire.Notice) bool { return n.Chat != nil && strings.Contains(n.Chat.String(), words) })
}

// end returns the newest race's end that the visitor has heard of, or nil.
func (v *visitor) end() *wire.RaceEnd {
	for _, n := range slices.Backward(v.notices) {
		if n.End != nil {
			return n.End
		}
	}
	return nil
}

// joinAs asks for a room, and waits for any answer.
func (r *stepper) joinAs(v *visitor, join wire.Join) *visitor {
	r.t.Helper()
	join.Name, join.Key, join.Seats = v.name, v.name, max(join.Seats, 1)
	v.Client = client.New(v.link, v.link.ID(), client.Config{Join: join, NewDriver: func(seat driver.Seat) (driver.Driver, error) {
		if v.parked {
			return parked{}, nil
		}
		return driver.New("scripted", seat)
	}}, r.net.Now())
	r.until("an answer to the join", func() bool {
		return !v.in(client.Joining) || slices.ContainsFunc(v.notices, func(n wire.Notice) bool { return n.Ticket != nil })
	})
	return v
}

func (r *stepper) joins(name, room string) *visitor {
	r.t.Helper()
	v := r.joinAs(r.dial(name), wire.Join{Room: room})
	if v.goodbye != "" {
		r.t.Fatalf("%s was refused: %s", name, v.goodbye)
	}
	return v
}

func (r *stepper) refused(v *visitor, why reason.Reason) {
	r.t.Helper()
	if v.goodbye != why.Error() {
		r.t.Errorf("%s heard the goodbye %q, not %q", v.name, v.goodbye, why)
	}
}

func (r *stepper) question(v *visitor, q wire.Question) *wire.Answer {
	r.t.Helper()
	from := len(v.notices)
	v.send(wire.Request{Ask: &q})
	return r.answerTo(v, from)
}

// answerTo waits for a final answer, among a visitor's notices from this one on.
func (r *stepper) answerTo(v *visitor, from int) (a *wire.Answer) {
	r.t.Helper()
	r.until("an answer", func() bool {
		for ; a == nil && from < len(v.notices); from++ {
			if n := v.notices[from]; n.Answer != nil && n.Answer.Waiting == nil {
				a = n.Answer
			}
		}
		return a != nil
	})
	return a
}

func (r *stepper) start(visitors ...*visitor) {
	r.t.Helper()
	for _, v := range visitors {
		v.notices = nil
		v.ready()
	}
	r.until("the start", func() bool { return visitors[0].in(client.InRace) })
}

func (r *stepper) finish(v *visitor) *wire.RaceEnd {
	r.t.Helper()
	r.until("the race's end", func() bool { return v.end() != nil })
	r.run(100 * time.Millisecond)
	return v.end()
}

func (r *stepper) pump() {
	r.net.Advance(r.due.Sub(r.net.Now()))
	for e, ok := r.net.Server().Poll(); ok; e, ok = r.net.Server().Poll() {
		r.receive(e)
	}
	r.due = r.due.Add(r.step(r.due, 0))
	for _, l := range r.workers.pools() {
		for len(l.queue) > 0 && (l != r.workers.keeping || !r.diskHung) {
			if then := (<-l.queue).do(context.Background(), r.config.Log); then != nil {
				r.workers.done <- then
			}
		}
	}
	r.visitors = slices.DeleteFunc(r.visitors, func(v *visitor) bool { return !v.listen(r.net.Now()) })
}

func (v *visitor) listen(now time.Time) (open bool) {
	for e, ok := v.link.Poll(); ok; e, ok = v.link.Poll() {
		if v.heardAt = now; v.Client != nil {
			v.Receive(e)
		}
		if e.Kind == transport.Closed {
			v.goodbye = e.Err.Error()
			if why, said := errors.AsType[reason.Reason](e.Err); said {
				v.goodbye = why.Error()
			}
			return false
		}
		if n, err := wire.DecodeNotice(e.Data); e.Channel == transport.Reliable && err == nil {
			v.notices = append(v.notices, n)
		}
	}
	if v.Client != nil {
		v.Advance(now)
	}
	return true
}

func (r *stepper) run(d time.Duration) {
	for end := r.net.Now().Add(d); r.net.Now().Before(end); {
		r.pump()
	}
}

func (r *stepper) until(what string, done func() bool) {
	r.t.Helper()
	for end := r.net.Now().Add(2 * time.Minute); !done(); r.pump() {
		if r.net.Now().After(end) {
			r.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// parked is a driver who touches nothing.
type parked struct{}

func (parked) Drive(*game.State) (game.Input, error) { return game.Input{}, nil }
func (parked) Close() error                          { return nil }
