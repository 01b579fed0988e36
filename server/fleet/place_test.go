package fleet

import (
	"errors"
	"log/slog"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"ghostline/internal/bus"
	"ghostline/internal/natstest"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/match"
)

// home asks several servers for a room at once, and returns the one that they all name.
func home(t *testing.T, room string, asked ...*Fleet) int {
	t.Helper()
	homes := make([]netip.AddrPort, len(asked))
	var asking sync.WaitGroup
	for i, f := range asked {
		asking.Go(func() {
			homes[i] = f.registry.view().self.Addr
			if ticket, err := f.Place(t.Context(), room, "p"); err != nil {
				t.Error(err)
			} else if ticket != nil {
				homes[i] = ticket.Addr
			}
		})
	}
	if asking.Wait(); len(slices.Compact(slices.Clone(homes))) != 1 {
		t.Fatalf("%s is at %v", room, homes)
	}
	return int(homes[0].Port() - addrOf(0).Port())
}

func holding(room string) server.Load {
	load := roomy()
	load.Rooms = []wire.RoomInfo{{Name: room}}
	return load
}

func TestEachRoomHasOneServerAndItsTicketWorksThereOnce(t *testing.T) {
	t.Parallel()
	all := three(t, natstest.Start(t).URL, Config{})
	var counts [3]int
	for i := range 60 {
		counts[home(t, strconv.Itoa(i), all...)]++
	}
	if slices.Min(counts[:]) < 10 {
		t.Errorf("the rooms are spread as %v", counts)
	}
	at := home(t, "Main", all...)
	other := all[(at+1)%3]
	sent, err := other.Place(t.Context(), "MAIN", "p")
	must(t, err)
	if err := other.Redeem(sent.Token, "main", "p", time.Now()); !errors.Is(err, reason.TicketForged) {
		t.Errorf("at another server: %v", err)
	}
	must(t, all[at].Redeem(sent.Token, "main", "p", time.Now()))
	if err := all[at].Redeem(sent.Token, "main", "p", time.Now()); !errors.Is(err, reason.TicketUsed) {
		t.Errorf("again: %v", err)
	}
}

func TestARoomMovesWhenItsServerDiesOrDrains(t *testing.T) {
	t.Parallel()
	all := three(t, natstest.Start(t).URL, Config{})
	first := home(t, "Main", all...)
	all[first].Report(holding("Main"))
	rest := []*Fleet{all[(first+1)%3], all[(first+2)%3]}
	await(t, "the room list", func() bool { return len(rest[0].Rooms()) == 1 })
	crash(all[first])
	time.Sleep(2 * lateAfter)
	second := home(t, "Main", rest...)
	if second == first {
		t.Fatal("players are sent to a dead server")
	}
	load := holding("Main")
	load.Draining = true
	all[second].Report(load)
	last := 3 - first - second
	await(t, "word of the draining", func() bool { return len(all[last].Peers()) == 0 })
	if third := home(t, "Main", rest...); third != last {
		t.Errorf("the room is on server %d, not %d", third, last)
	}
}

func TestWithoutNATSNobodyDiesAndRoomsOpenWhereTheyAreAskedFor(t *testing.T) {
	t.Parallel()
	nats := natstest.Start(t)
	all := three(t, nats.URL, Config{matchSize: 2})
	at := (home(t, "club", all...) + 1) % 3 // not where the ring would put it
	nats.Stop()
	time.Sleep(deadAfter + 2*beatEvery)
	if all[at].Err() == nil || all[at].Servers() != 3 || home(t, "club", all[at]) != at {
		t.Fatalf("%d servers, and the fault is %v", all[at].Servers(), all[at].Err())
	}
	all[at].Report(holding("club"))
	if tickets := queueTogether(t, nil, all[at], all[at]); tickets[0].Addr.IsValid() {
		t.Errorf("the match is at %v", tickets[0].Addr)
	}
	nats.Start()
	for i, f := range all {
		await(t, "the fleet to heal", func() bool { return f.Err() == nil && (i == at || len(f.Rooms()) == 1) })
	}
	if now := home(t, "club", all...); now != at {
		t.Errorf("a room in use on server %d was placed on %d", at, now)
	}
}

func TestAStallCountsAsOneLateBeat(t *testing.T) {
	f, now := New(&bus.Conn{}, Config{}), time.Now()
	f.registry.noteHeartbeat("other", heartbeat{Addr: addrOf(1)}, true, now)
	for i, want := range []int{2, 2, 2, 1} {
		now = now.Add([]time.Duration{time.Hour, time.Millisecond, beatEvery, beatEvery}[i])
		if f.registry.noteHeartbeat(f.id, heartbeat{}, true, now); f.Servers() != want {
			t.Fatalf("after echo %d there are %d servers", i, f.Servers())
		}
	}
}

// queueTogether has one player ask at each server, and returns their tickets, which are for one room.
func queueTogether(t *testing.T, pings []wire.Ping, asked ...*Fleet) (tickets []wire.Ticket) {
	t.Helper()
	for i, f := range asked {
		must(t, f.Enqueue(server.Seeker{ID: uint64(time.Now().UnixNano()) + uint64(i), Player: "p", Pings: pings, Since: time.Now()}))
	}
	await(t, "a match", func() bool {
		for _, f := range asked {
			matches, _ := f.Matches(time.Now())
			for _, m := range matches {
				tickets = append(tickets, m.Ticket)
			}
		}
		return len(tickets) == len(asked)
	})
	if match.RoomSize(tickets[0].Room) != len(asked) || slices.ContainsFunc(tickets, func(one wire.Ticket) bool { return one.Room != tickets[0].Room }) {
		t.Fatalf("the tickets are %v", tickets)
	}
	return tickets
}

func TestQuickMatchCrossesServersGoesWherePingsAreGoodAndOutlivesTheMatcher(t *testing.T) {
	t.Parallel()
	all := three(t, natstest.Start(t).URL, Config{matchSize: 2})
	for near := range all {
		pings := []wire.Ping{{Addr: addrOf(0), MS: 200}, {Addr: addrOf(1), MS: 200}, {Addr: addrOf(2), MS: 200}}
		pings[near].MS = 20
		for _, sent := range queueTogether(t, pings, all[(near+1)%3], all[(near+2)%3]) {
			if err := all[near].Redeem(sent.Token, sent.Room, "p", time.Now()); err != nil || sent.Addr != addrOf(near) {
				t.Errorf("sent to %v, not %v: %v", sent.Addr, addrOf(near), err)
			}
		}
	}
	dead := slices.IndexFunc(all, func(f *Fleet) bool { return f.id == all[0].registry.view().matcher().id })
	crash(all[dead])
	if sent := queueTogether(t, nil, all[(dead+1)%3], all[(dead+2)%3]); sent[0].Addr == addrOf(dead) {
		t.Error("the match is on the dead server")
	}
}

func TestAMatchsNameFindsItsServerButGetsNoToken(t *testing.T) {
	t.Parallel()
	all, room := three(t, natstest.Start(t).URL, Config{}), strings.ToUpper(match.RoomName(8))
	sent, err := all[(home(t, room, all...)+1)%3].Place(t.Context(), room, "stranger")
	if err != nil || sent.Token != "" {
		t.Errorf("a stranger got %+v, %v", sent, err)
	}
}

func TestANewServerNamesItsPeersBeforeItHasHeardThem(t *testing.T) {
	f, now := New(&bus.Conn{Log: slog.New(slog.DiscardHandler)}, Config{}), time.Now()
	f.registry.setAddr(addrOf(0))
	for i, live := range []bool{false, true} {
		if !f.registry.noteHeartbeat(strconv.Itoa(i), heartbeat{Addr: addrOf(i + 1)}, live, now) {
			t.Error("a new server is no news")
		}
	}
	if f.showPeers(); !slices.Equal(f.Peers(), []netip.AddrPort{addrOf(2), addrOf(1)}) {
		t.Errorf("the peers are %v", f.Peers())
	}
}

func FuzzRoomList(f *testing.F) {
	f.Add(listOf(new(holding("Main"))).pack())
	f.Fuzz(func(t *testing.T, data []byte) {
		if list, err := unpack(data); err == nil {
			if again, err := unpack(list.pack()); err != nil || !slices.Equal(again.Rooms, list.Rooms) {
				t.Errorf("%v became %v: %v", list, again, err)
			}
		}
	})
}
