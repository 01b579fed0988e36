package server

import (
	"context"
	"net/netip"
	"strconv"
	"time"

	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/match"
	"ghostline/server/internal/ticket"
)

// localFleet is the Fleet of a server that has no other servers.
type localFleet struct {
	gate    *ticket.Gate
	queue   *match.Queue
	seekers map[string]Seeker // by their ids in the queue
}

func newLocalFleet(now time.Time) *localFleet {
	return &localFleet{ticket.NewGate(now), match.New(match.GroupSize), map[string]Seeker{}}
}

func (*localFleet) Place(context.Context, string, wire.PlayerKey) (*wire.Ticket, error) {
	return nil, nil
}
func (*localFleet) Report(Load)             {}
func (*localFleet) Rooms() []wire.RoomInfo  { return nil }
func (*localFleet) Peers() []netip.AddrPort { return nil }
func (*localFleet) ResultWaiting()          {}

func (f *localFleet) Redeem(token, room string, player wire.PlayerKey, now time.Time) error {
	return f.gate.Redeem(token, string(player), fold(room), now)
}

func (f *localFleet) Enqueue(s Seeker) error {
	queued := match.Seeker{ID: strconv.FormatUint(s.ID, 10), Rating: s.Rating, Since: s.Since}
	for _, ping := range s.Pings {
		if !ping.Addr.IsValid() {
			queued.Ping = time.Duration(ping.MS) * time.Millisecond
		}
	}
	if !f.queue.Add(queued) {
		return reason.Busy
	}
	f.seekers[queued.ID] = s
	return nil
}

func (f *localFleet) Cancel(id uint64) {
	name := strconv.FormatUint(id, 10)
	f.queue.Remove(name)
	delete(f.seekers, name)
}

func (f *localFleet) Matches(now time.Time) (matches []Match, waiting int) {
	for _, group := range f.queue.Match(now) {
		room := match.RoomName(len(group))
		for _, queued := range group {
			s := f.seekers[queued.ID]
			delete(f.seekers, queued.ID)
			matches = append(matches, Match{Seeker: s.ID, Ticket: wire.Ticket{Room: room, Token: f.gate.Issue(string(s.Player), room, now)}})
		}
	}
	return matches, f.queue.Len()
}
