package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"ghostline/net/reason"
	"ghostline/server"
	"ghostline/server/internal/match"
	"ghostline/server/internal/ring"
)

const (
	// A server suits a group if its worst ping there is under goodPing, or within pingSlack of the best on offer.
	goodPing, pingSlack = 50 * time.Millisecond, 20 * time.Millisecond
	// staleAfter is how long a request stands, if its server sends no other.
	staleAfter = time.Second
	// maxRequests is how many wait for the matcher. One that is dropped is made again.
	maxRequests = 1024
)

// matcher is the server at one point of the ring. All who agree on who is alive agree on it.
func (v view) matcher() *member {
	if node := v.ring.First("matcher", func(i int) bool { return !v.servers[i].Draining }); node >= 0 {
		return v.servers[node]
	}
	return v.self
}

// alone returns the view of a fleet of this server only.
func (v view) alone() view { return view{[]*member{v.self}, v.self, ring.New([]string{""})} }

func (f *Fleet) matcherSubject(id string) string {
	return f.conn.Subject("match." + f.versionKey + "." + id)
}

// serveMatches is ready to be the matcher, which is whichever server the others ask.
func (f *Fleet) serveMatches(ctx context.Context, claims jetstream.KeyValue) error {
	requests := make(chan *nats.Msg, maxRequests)
	sub, err := f.conn.NATS.ChanSubscribe(f.matcherSubject(f.id), requests)
	if err != nil {
		return err
	}
	defer func() { _ = sub.Unsubscribe() }()
	ticker := time.NewTicker(roundEvery)
	defer ticker.Stop()
	for m := newMatcher(f); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case msg := <-requests:
			var r request
			if json.Unmarshal(msg.Data, &r) == nil {
				data, _ := json.Marshal(m.answer(r, time.Now())) // plain data
				_ = msg.Respond(data)                            // if it is lost, the next has the same matches
			}
		case <-ticker.C:
			if len(m.requests) > 0 {
				f.claimAll(ctx, claims, m.round(f.registry.view(), time.Now()))
			}
		}
	}
}

// claimAll is for a player who asks for a new room by name before its server has listed it. Tickets work without.
func (f *Fleet) claimAll(ctx context.Context, claims jetstream.KeyValue, homes map[string]string) {
	ctx, cancel := context.WithTimeout(ctx, roundEvery)
	defer cancel()
	for room, id := range homes {
		if _, err := claims.Put(ctx, f.claimOf(room), []byte(id)); err != nil {
			return
		}
	}
}

// matcher groups the seekers of all servers. It does no I/O.
type matcher struct {
	fleet    *Fleet
	requests map[string]*serverRequest
	waiting  int
}

// serverRequest is a server's last request, and the matches that it has yet to acknowledge.
type serverRequest struct {
	request
	heard time.Time
	made  map[uint64]server.Match
}

// candidate is a seeker, with the pings that it has measured to living servers.
type candidate struct {
	seeker
	from    *serverRequest
	pings   map[*member]time.Duration
	nearest *member
}

func newMatcher(f *Fleet) *matcher { return &matcher{fleet: f, requests: map[string]*serverRequest{}} }

func (m *matcher) answer(r request, now time.Time) reply {
	e, out := &serverRequest{r, now, map[uint64]server.Match{}}, reply{Waiting: m.waiting}
	if old := m.requests[r.Server]; old != nil {
		for _, a := range r.Seekers {
			if made, ok := old.made[a.ID]; ok {
				e.made[a.ID], out.Matches = made, append(out.Matches, made)
			}
		}
	}
	m.requests[r.Server] = e
	return out
}

// round makes the matches that are ready, and returns the id of each new room's server.
func (m *matcher) round(v view, now time.Time) (homes map[string]string) {
	queue := match.New(cmp.Or(m.fleet.config.matchSize, match.GroupSize))
	byAddr, candidates := map[netip.AddrPort]*member{}, map[string]candidate{}
	for _, server := range v.servers {
		byAddr[server.Addr] = server
	}
	for id, e := range m.requests {
		age := now.Sub(e.heard)
		if age > deadAfter {
			delete(m.requests, id)
		}
		byAddr[netip.AddrPort{}] = v.find(id)
		if age > staleAfter || byAddr[netip.AddrPort{}] == nil {
			continue
		}
		for _, a := range e.Seekers {
			if _, done := e.made[a.ID]; !done {
				key, one := id+strconv.FormatUint(a.ID, 10), e.candidate(a, byAddr)
				candidates[key] = one
				queue.Add(match.Seeker{ID: key, Rating: a.Rating, Since: e.heard.Add(-a.Waited),
					Ping: one.pings[one.nearest], Server: one.nearest.id, NATSRoundTrip: one.nearest.NATSRoundTrip})
			}
		}
	}
	homes = map[string]string{}
	for _, seekers := range queue.Match(now) {
		group := make([]candidate, len(seekers))
		for i, s := range seekers {
			group[i] = candidates[s.ID]
		}
		room := match.RoomName(len(group))
		if home := m.placeGroup(v, room, group, now); home != nil {
			homes[room] = home.id
		}
	}
	m.waiting = queue.Len()
	return homes
}

// candidate looks up a seeker's pings. The zero address is that of the server which was asked.
func (e *serverRequest) candidate(a seeker, byAddr map[netip.AddrPort]*member) candidate {
	one := candidate{seeker: a, from: e, pings: map[*member]time.Duration{}}
	for _, p := range a.Pings {
		if server := byAddr[p.Addr]; server != nil {
			one.pings[server] = time.Duration(p.MS) * time.Millisecond
			if one.nearest == nil || one.pings[server] < one.pings[one.nearest] {
				one.nearest = server
			}
		}
	}
	if one.nearest == nil {
		one.nearest = byAddr[netip.AddrPort{}]
	}
	return one
}

// ping is as measured, or else that of the way round by the nearest server and NATS.
func (e candidate) ping(to *member) time.Duration {
	if ping, measured := e.pings[to]; measured || to == e.nearest {
		return ping
	}
	return e.pings[e.nearest] + e.nearest.NATSRoundTrip + to.NATSRoundTrip
}

// placeGroup gives a group its tickets, or a refusal, and returns its server.
func (m *matcher) placeGroup(v view, room string, group []candidate, now time.Time) *member {
	worst, best := map[*member]time.Duration{}, time.Hour
	for _, server := range v.servers {
		if !server.takes(room) || server.Players+len(group) > server.MaxPlayers && !allAt(server, group) {
			continue
		}
		var ping time.Duration
		for _, e := range group {
			ping = max(ping, e.ping(server))
		}
		if v.late(server, now) {
			ping += time.Minute // a last resort
		}
		worst[server], best = ping, min(best, ping)
	}
	home := v.choose(room, func(server *member) bool {
		ping, takes := worst[server]
		return takes && ping <= max(goodPing, best+pingSlack)
	})
	for _, e := range group {
		made := server.Match{Seeker: e.ID, Refusal: reason.FleetFull}
		if home != nil {
			made = server.Match{Seeker: e.ID, Ticket: m.fleet.ticket(home, room, e.Player)}
		}
		e.from.made[e.ID] = made
	}
	if home != nil {
		home.sent[0]++ // in this view, for the rest of the round
		m.fleet.registry.noteSent(home.id)
	}
	return home
}

// allAt reports whether a server counts a whole group among its players already.
func allAt(server *member, group []candidate) bool {
	return !slices.ContainsFunc(group, func(e candidate) bool { return e.from.Server != server.id })
}
