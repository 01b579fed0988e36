package fleet

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/ring"
	"ghostline/server/internal/ticket"
)

const (
	beatEvery = time.Second
	// lateAfter is the silence after which nobody is sent to a server, and deadAfter that after which its rooms move.
	lateAfter, deadAfter = beatEvery + beatEvery/10, 3 * time.Second
	// entryTTL is how long NATS keeps a heartbeat, a room list or a claim. It outlasts a ticket and a list's delay.
	entryTTL = time.Minute
)

// heartbeat is what a server says of itself each second.
type heartbeat struct {
	Addr          netip.AddrPort `json:"addr"`
	Stamp         ticket.Stamp   `json:"stamp"`
	NATSRoundTrip time.Duration  `json:"detour_ns"`
	Rooms         int            `json:"rooms"`
	SpareRooms    int            `json:"spare_rooms"`
	Players       int            `json:"players"`
	MaxPlayers    int            `json:"max_players"`
	CanOpen       bool           `json:"can_open,omitempty"`
	CanMatch      bool           `json:"can_match,omitempty"`
	Draining      bool           `json:"draining,omitempty"`
}

func (b *heartbeat) setLoad(l *server.Load) {
	b.Rooms, b.SpareRooms, b.Players, b.MaxPlayers = len(l.Rooms)+len(l.Unlisted), l.SpareRooms, l.Players, l.MaxPlayers
	b.CanOpen, b.CanMatch, b.Draining = l.CanOpen, l.CanMatch, l.Draining
}

// roomIndex holds a server's rooms, by folded name. It is replaced, never changed.
type roomIndex struct {
	listed            []wire.RoomInfo
	inUse, configured map[string]bool
}

func indexRooms(l roomList) roomIndex {
	h := roomIndex{l.Rooms, map[string]bool{}, map[string]bool{}}
	for _, room := range l.Rooms {
		h.inUse[fold(room.Name)] = true
	}
	for _, name := range l.Unlisted {
		h.inUse[fold(name)] = true
	}
	for _, name := range l.Configured {
		h.configured[fold(name)] = true
	}
	return h
}

func fold(name string) string { return strings.ToLower(name) }

// member is what this server knows of one of the fleet's, or of itself.
type member struct {
	id string
	heartbeat
	roomIndex
	heard     time.Time
	confirmed bool          // it was heard as it spoke, and not only from what NATS had kept
	silence   time.Duration // since then, counting only the time for which NATS is known to have worked
	sent      [2]int        // rooms placed there since its last heartbeat, and the one before: it may not count them yet
}

func (m *member) alive() bool { return m.Addr.IsValid() && m.silence < deadAfter }

// registry is this server's picture of the fleet. It does no I/O, and compares no two machines' clocks.
type registry struct {
	load *atomic.Pointer[server.Load]

	mu      sync.Mutex
	self    *member
	synced  *server.Load // what self was last made from
	members map[string]*member
	echoed  time.Time // when this server last heard its own heartbeat
	buckets *buckets  // nil while NATS is away
	lost    time.Time
	ring    ring.Ring
	onRing  []string
}

func newRegistry(id string, load *atomic.Pointer[server.Load], now time.Time) *registry {
	self := &member{id: id, confirmed: true}
	return &registry{load: load, self: self, members: map[string]*member{id: self}, lost: now}
}

func (r *registry) setAddr(addr netip.AddrPort) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.self.Addr = addr
}

// link returns the buckets, or else since when there have been none.
func (r *registry) link() (*buckets, time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.buckets, r.lost
}

// setLink notes that NATS has come or gone. The others get their full time to find it again too.
func (r *registry) setLink(b *buckets, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.buckets, r.lost, r.echoed = b, now, now
	for _, m := range r.members {
		if m.alive() {
			m.silence = 0
		}
	}
}

// stalled reports whether this server's own heartbeats have stopped coming back.
func (r *registry) stalled(now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.buckets == nil || now.Sub(r.echoed) >= awayAfter
}

func (r *registry) member(id string, now time.Time) *member {
	if r.members[id] == nil {
		r.members[id] = &member{id: id, heard: now}
	}
	return r.members[id]
}

// noteHeartbeat takes a heartbeat, which is live if it was not sent before this server began to listen. It reports
// whether that may change the peers.
func (r *registry) noteHeartbeat(id string, b heartbeat, live bool, now time.Time) (news bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := r.member(id, now)
	switch {
	case m == r.self && live:
		m.NATSRoundTrip, m.sent = b.NATSRoundTrip, [2]int{0, m.sent[0]}
		r.echo(now)
	case m != r.self && (!m.Addr.IsValid() || b.Stamp.Clock > m.Stamp.Clock):
		news = !m.alive() || m.Draining != b.Draining || m.confirmed != live
		m.heartbeat, m.heard, m.confirmed, m.silence, m.sent = b, now, live, 0, [2]int{0, m.sent[0]}
	}
	return news
}

// echo ages the others. A server's own heartbeat comes back by the same path as theirs, so their silence means
// something only as far as that is heard: a stall of NATS, or of this process, counts as one late beat.
func (r *registry) echo(now time.Time) {
	for id, m := range r.members {
		if m == r.self {
			continue
		}
		m.silence += min(now.Sub(r.echoed), now.Sub(m.heard), lateAfter)
		if m.silence > 2*entryTTL {
			delete(r.members, id)
		}
	}
	r.echoed = now
}

func (r *registry) noteRooms(id string, h roomIndex, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.member(id, now); m != r.self {
		m.roomIndex = h
	}
}

// left takes a server's goodbye.
func (r *registry) left(id string, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.member(id, now); m != r.self {
		m.silence = max(m.silence, deadAfter)
	}
}

func (r *registry) noteSent(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.members[id]; m != nil {
		m.sent[0]++
	}
}

// view is a copy of the living servers, in the order of their addresses, which is that of the ring's nodes.
type view struct {
	servers []*member
	self    *member
	ring    ring.Ring
}

func (r *registry) view() view {
	r.mu.Lock()
	defer r.mu.Unlock()
	if load := r.load.Load(); load != r.synced {
		r.self.setLoad(load)
		r.self.roomIndex, r.synced = indexRooms(listOf(load)), load
	}
	var v view
	for _, m := range r.members {
		if m.alive() || m == r.self {
			v.servers = append(v.servers, new(*m))
		}
	}
	slices.SortFunc(v.servers, func(a, b *member) int { return cmp.Or(a.Addr.Compare(b.Addr), cmp.Compare(a.id, b.id)) })
	nodes := make([]string, len(v.servers))
	for i, m := range v.servers {
		nodes[i] = m.Addr.String() // not its id, so that a restart moves nothing
	}
	if !slices.Equal(nodes, r.onRing) {
		r.ring, r.onRing = ring.New(nodes), nodes
	}
	v.ring, v.self = r.ring, v.find(r.self.id)
	return v
}

func (v view) find(id string) *member {
	if i := slices.IndexFunc(v.servers, func(m *member) bool { return m.id == id }); i >= 0 {
		return v.servers[i]
	}
	return nil
}

// late reports whether a server may have died unnoticed.
func (v view) late(m *member, now time.Time) bool {
	return m != v.self && (!m.confirmed || now.Sub(m.heard) > lateAfter)
}

// peers starts after this server, so that each names different ones in a large fleet. Those that have yet to be heard
// come last: in its first second a server has no others, and a player loses little by asking a dead one.
func (v view) peers() (addrs []netip.AddrPort) {
	at := slices.Index(v.servers, v.self)
	for _, confirmed := range []bool{true, false} {
		for _, m := range slices.Concat(v.servers[at:], v.servers[:at]) {
			if m.confirmed == confirmed && !m.Draining && m.Addr != v.self.Addr && len(addrs) < wire.MaxServers && !slices.Contains(addrs, m.Addr) {
				addrs = append(addrs, m.Addr)
			}
		}
	}
	return addrs
}

// rooms lists the other servers' rooms, each name once.
func (v view) rooms() (rooms []wire.RoomInfo) {
	seen := map[string]bool{}
	for _, m := range v.servers {
		if m == v.self || m.Draining {
			continue
		}
		for _, room := range m.listed {
			if name := fold(room.Name); !seen[name] && !v.self.inUse[name] {
				seen[name], rooms = true, append(rooms, room)
			}
		}
	}
	return rooms
}
