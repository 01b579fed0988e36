package server

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
	"ghostline/server/internal/match"
	"ghostline/server/internal/ticket"
)

func (r *stepper) quickMatch(names ...string) (tickets []wire.Ticket) {
	r.t.Helper()
	var seekers []*visitor
	for _, name := range names {
		v := r.dial(name)
		v.send(wire.Request{Ask: &wire.Question{ID: 1, Match: &wire.QuickMatch{}}})
		seekers = append(seekers, v)
	}
	for _, v := range seekers {
		a := r.answerTo(v, 0)
		if a.Ticket == nil || v.notices[0].Answer.Waiting == nil {
			r.t.Fatalf("%s got %+v, after %+v", v.name, a, v.notices[0].Answer)
		}
		tickets = append(tickets, *a.Ticket)
	}
	return tickets
}

func (r *stepper) redeem(name string, t wire.Ticket) *visitor {
	r.t.Helper()
	return r.joinAs(r.dial(name), wire.Join{Room: t.Room, Ticket: t.Token})
}

func TestAQuickMatchAdmitsItsOwnAndWaitsForThem(t *testing.T) {
	r := newStepper(t, nil)
	tickets := r.quickMatch("a", "b")
	room := tickets[0].Room
	r.refused(r.joinAs(r.dial("thief"), wire.Join{Room: room}), reason.Uninvited)
	a := r.redeem("a", tickets[0])
	a.ready()
	r.refused(r.redeem("thief", tickets[1]), reason.TicketForged)
	r.refused(r.redeem("a", tickets[0]), reason.TicketUsed)
	r.refused(r.joinAs(r.dial("thief"), wire.Join{Room: room, Was: 1}), reason.Uninvited)
	if list := r.question(r.dial("thief"), wire.Question{Rooms: &wire.Page{}}).Rooms; len(list.Rooms) != 1 {
		t.Errorf("the list gives the match away: %+v", list.Rooms)
	}
	if r.run(5 * time.Second); !a.in(client.InLobby) {
		t.Fatal("the match did not wait for its second player")
	}
	b := r.redeem("b", tickets[1])
	extra := wire.Ticket{Room: room, Token: r.fleet.(*localFleet).gate.Issue(string(wire.KeyOf(signer("c"))), room, r.now)}
	r.refused(r.redeem("c", extra), reason.Uninvited)
	r.start(b)
	again := r.joinAs(r.dial("a"), wire.Join{Room: room})
	if end := r.finish(again); len(end.Result.Cars) != 2 || a.goodbye == "" || len(b.Status().Lobby.Players) != 2 || len(again.Status().Last.Mine) != 1 {
		t.Errorf("a player who came back did not take their own place: %+v", b.Status().Lobby.Players)
	}
}

func TestAQuickMatchStartsWithoutAPlayerWhoNeverComes(t *testing.T) {
	r := newStepper(t, nil)
	tickets := r.quickMatch("a", "b")
	r.start(r.redeem("a", tickets[0]))
	r.run(ticket.Life)
	r.refused(r.redeem("b", tickets[1]), reason.TicketExpired)
}

func TestASeekerWhoLeavesOrAsksAgainIsQueuedOnceAtMost(t *testing.T) {
	r := newStepper(t, nil)
	gone, twice := r.dial("gone"), r.dial("a")
	for _, v := range []*visitor{gone, twice} {
		v.send(wire.Request{Ask: &wire.Question{Match: &wire.QuickMatch{}}})
	}
	r.run(time.Second)
	gone.link.Disconnect(gone.link.ID(), reason.Leaving)
	if room := r.quickMatch("a")[0].Room; match.RoomSize(room) != 1 || r.answerTo(twice, 0).Refusal.IsZero() || r.stats().Seeking != 0 {
		t.Errorf("the match is %q, and %d still wait", room, r.stats().Seeking)
	}
}

func TestAProofIsGoodForItsOwnConnectionAlone(t *testing.T) {
	r := newStepper(t, nil)
	honest := r.joins("a", "")
	for _, forge := range []func(*visitor) *wire.Proof{
		func(*visitor) *wire.Proof { return wire.Prove(signer("a"), honest.opened.Handshake) },
		func(v *visitor) *wire.Proof {
			return &wire.Proof{Key: honest.key, Signature: wire.Prove(signer(v.name), v.opened.Handshake).Signature}
		},
	} {
		v := r.over(r.net.Dial(linksim.Conditions{}), "forger")
		v.send(wire.Request{Prove: forge(v)})
		r.refused(r.joinAs(v, wire.Join{}), reason.BadProof)
	}
	nameless := r.over(r.net.Dial(linksim.Conditions{}), "nameless")
	if r.question(nameless, wire.Question{Match: &wire.QuickMatch{}}).Refusal.IsZero() || !r.joinAs(nameless, wire.Join{}).in(client.InLobby) {
		t.Error("someone without a proof may join a room, but not a quick match")
	}
}

func TestQuestionsAndIdlingAreLimitedOutsideARoom(t *testing.T) {
	r := newStepper(t, nil)
	silent, asker, flooder := r.dial("silent"), r.dial("asker"), r.dial("flooder")
	for i := range questionBurst + 1 {
		asker.send(wire.Request{Ask: &wire.Question{ID: uint32(i), Rooms: &wire.Page{From: i}}})
	}
	for range limit.RequestBurst + 1 {
		flooder.send(wire.Request{Chat: "before joining"})
	}
	r.run(limit.JoinTicks*game.TickDuration + time.Second)
	r.refused(silent, reason.NeverJoined)
	r.refused(flooder, reason.Flood)
	if n := asker.notices; asker.goodbye != "" || n[questionBurst-1].Answer.Rooms.Total != 1 || n[questionBurst].Answer.Refusal.IsZero() {
		t.Errorf("the asker heard %q after %d answers", asker.goodbye, len(n))
	}
	r.run(2 * time.Minute)
	r.refused(asker, reason.Idle)
}

// neighbour is a fleet with one other server, which holds the room "far".
type neighbour struct {
	Fleet
	load Load
}

func (*neighbour) addr() netip.AddrPort      { return netip.MustParseAddrPort("192.0.2.1:7777") }
func (n *neighbour) Peers() []netip.AddrPort { return []netip.AddrPort{n.addr()} }
func (*neighbour) Rooms() []wire.RoomInfo    { return []wire.RoomInfo{{Name: "far", Players: 3}} }
func (n *neighbour) Report(load Load)        { n.load = load }

func (n *neighbour) Place(_ context.Context, room string, _ wire.PlayerKey) (*wire.Ticket, error) {
	if room != "far" {
		return nil, nil
	}
	return &wire.Ticket{Addr: n.addr(), Room: room, Token: "token"}, nil
}

func (v *visitor) knowsOf(server netip.AddrPort) bool {
	return slices.ContainsFunc(v.notices, func(n wire.Notice) bool { return n.Failover != nil && slices.Contains(n.Failover.Servers, server) })
}

func TestAServerInAFleetSendsPlayersToTheirRoomsServer(t *testing.T) {
	fleet := &neighbour{Fleet: newLocalFleet(time.Time{})}
	r := newStepper(t, func(c *Config) { c.Fleet = fleet })
	near, far := r.joins("a", "near"), r.joins("b", "far")
	if r.run(time.Second); far.notices[0].Ticket.Addr != fleet.addr() || r.slots["far"] != nil || !near.knowsOf(fleet.addr()) {
		t.Errorf("they heard %+v and %+v", near.notices, far.notices)
	}
	if near.notices[0].Failover == nil {
		t.Errorf("before the other servers, a player heard %+v", near.notices[0])
	}
	var listed []string
	for _, room := range r.question(r.dial("c"), wire.Question{Rooms: &wire.Page{}}).Rooms.Rooms {
		listed = append(listed, fmt.Sprint(room.Name, " ", room.Players))
	}
	if load := fleet.load; !slices.Equal(listed, []string{"main 0", "far 3", "near 1"}) || len(load.Rooms) != 1 || load.Players != 1 {
		t.Errorf("the list is %q, and the fleet knows %+v", listed, load)
	}
	lost := match.RoomName(2)
	a, b := r.joinAs(r.dial("a"), wire.Join{Room: lost, Was: 1}), r.joinAs(r.dial("b"), wire.Join{Room: lost, Was: 2})
	if !a.in(client.InLobby) || len(b.Status().Lobby.Players) != 2 {
		t.Errorf("the players of a match whose server was lost did not meet again: %q, %q", a.goodbye, b.goodbye)
	}
}
