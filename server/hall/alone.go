package hall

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

// alone is the Fleet of a hall that has no other servers.
type alone struct {
	gate    *ticket.Gate
	queue   *match.Queue
	seekers map[string]Seeker // by their ids in the queue
}

func newAlone(now time.Time) *alone {
	return &alone{ticket.NewGate(now), match.New(match.Config{}), map[string]Seeker{}}
}

func (*alone) Place(context.Context, string, wire.PlayerKey) (*wire.Ticket, error) { return nil, nil }
func (*alone) Report(Load)                                                         {}
func (*alone) Rooms() []wire.RoomInfo                                              { return nil }
func (*alone) Peers() []netip.AddrPort                                             { return nil }
func (*alone) ResultWaiting()                                                      {}

func (a *alone) Redeem(token, room string, player wire.PlayerKey, now time.Time) error {
	return a.gate.Redeem(token, string(player), fold(room), now)
}

func (a *alone) Seek(s Seeker) error {
	queued := match.Seeker{ID: strconv.FormatUint(s.ID, 10), Rating: s.Rating, Since: s.Since}
	for _, ping := range s.Pings {
		if !ping.Addr.IsValid() {
			queued.Ping = time.Duration(ping.MS) * time.Millisecond
		}
	}
	if !a.queue.Add(queued) {
		return reason.Busy
	}
	a.seekers[queued.ID] = s
	return nil
}

func (a *alone) Cancel(id uint64) {
	name := strconv.FormatUint(id, 10)
	a.queue.Remove(name)
	delete(a.seekers, name)
}

func (a *alone) Matches(now time.Time) (matches []Match, waiting int) {
	for _, group := range a.queue.Match(now) {
		room := match.RoomName(len(group))
		for _, queued := range group {
			s := a.seekers[queued.ID]
			delete(a.seekers, queued.ID)
			matches = append(matches, Match{Seeker: s.ID, Ticket: wire.Ticket{Room: room, Token: a.gate.Issue(string(s.Player), room, now)}})
		}
	}
	return matches, a.queue.Len()
}
