package fleet

import (
	"context"
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"ghostline/net/reason"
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
	return f.conn.Subject("match." + f.dialect + "." + id)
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
			if len(m.entrances) > 0 {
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
	fleet     *Fleet
	entrances map[string]*entrance
	waiting   int
}

// entrance is a server's last request, and the matches that it has yet to acknowledge.
type entrance struct {
	request
	heard time.Time
	made  map[uint64]matched
}

// entrant is a seeker, with the pings that it has measured to living servers.
type entrant struct {
	asker
	from    *entrance
	pings   map[*member]time.Duration
	nearest *member
}

func newMatcher(f *Fleet) *matcher { return &matcher{fleet: f, entrances: map[string]*entrance{}} }

func (m *matcher) answer(r request, now time.Time) reply {
	e, out := &entrance{r, now, map[uint64]matched{}}, reply{Waiting: m.waiting}
	if old := m.entrances[r.Server]; old != nil {
		for _, a := range r.Seekers {
			if made, ok := old.made[a.ID]; ok {
				e.made[a.ID], out.Matches = made, append(out.Matches, made)
			}
		}
	}
	m.entrances[r.Server] = e
	return out
}

// round makes the matches that are ready, and returns the id of each new room's server.
func (m *matcher) round(v view, now time.Time) (homes map[string]string) {
	queue := match.New(match.Config{Size: m.fleet.config.matchSize})
	byAddr, entrants := map[netip.AddrPort]*member{}, map[string]entrant{}
	for _, server := range v.servers {
		byAddr[server.Addr] = server
	}
	for id, e := range m.entrances {
		age := now.Sub(e.heard)
		if age > deadAfter {
			delete(m.entrances, id)
		}
		if byAddr[netip.AddrPort{}] = v.find(id); age > staleAfter || byAddr[netip.AddrPort{}] == nil {
			continue
		}
		for _, a := range e.Seekers {
			if _, done := e.made[a.ID]; !done {
				key, one := id+strconv.FormatUint(a.ID, 10), e.entrant(a, byAddr)
				entrants[key] = one
				queue.Add(match.Seeker{ID: key, Rating: a.Rating, Since: e.heard.Add(-a.Waited),
					Ping: one.pings[one.nearest], Server: one.nearest.id, Detour: one.nearest.Detour})
			}
		}
	}
	homes = map[string]string{}
	for _, seekers := range queue.Match(now) {
		group := make([]entrant, len(seekers))
		for i, s := range seekers {
			group[i] = entrants[s.ID]
		}
		room := match.RoomName(len(group))
		if home := m.seat(v, room, group, now); home != nil {
			homes[room] = home.id
		}
	}
	m.waiting = queue.Len()
	return homes
}

// entrant looks up a seeker's pings. The zero address is that of the server which was asked.
func (e *entrance) entrant(a asker, byAddr map[netip.AddrPort]*member) entrant {
	one := entrant{asker: a, from: e, pings: map[*member]time.Duration{}}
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
func (e entrant) ping(to *member) time.Duration {
	if ping, measured := e.pings[to]; measured || to == e.nearest {
		return ping
	}
	return e.pings[e.nearest] + e.nearest.Detour + to.Detour
}

// seat gives a group its tickets, or a refusal, and returns its server.
func (m *matcher) seat(v view, room string, group []entrant, now time.Time) *member {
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
		made := matched{Seeker: e.ID, Refusal: reason.FleetFull}
		if home != nil {
			made = matched{Seeker: e.ID, Ticket: m.fleet.ticket(home, room, e.Player)}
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
func allAt(server *member, group []entrant) bool {
	return !slices.ContainsFunc(group, func(e entrant) bool { return e.from.Server != server.id })
}
