package fleet

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/match"
	"ghostline/server/internal/ring"
)

const (
	// awayAfter is how long NATS must be gone before rooms open where they are asked for. A shorter break splits none.
	awayAfter = 2 * time.Second
	// placeTimeout outlasts the judging of a silent server.
	placeTimeout = 2 * deadAfter
	placeRetry   = 50 * time.Millisecond
)

// Place implements server.Fleet. If the room's server has fallen silent, it waits to learn whether that is dead. If no
// server can take the room, or NATS is away, it leaves the room to this server, which opens it or says why not.
func (f *Fleet) Place(ctx context.Context, room string, player wire.PlayerKey) (*wire.Ticket, error) {
	ctx, cancel := context.WithTimeout(ctx, placeTimeout)
	defer cancel()
	for {
		v := f.registry.view()
		buckets, lost := f.registry.link()
		var home *member
		switch {
		case v.self.inUse[fold(room)] && !v.self.Draining, buckets == nil && time.Since(lost) >= awayAfter:
			home = v.self
		case buckets != nil:
			home = f.tryClaim(ctx, buckets, fold(room))
		}
		if home == nil && !sleep(ctx, placeRetry) {
			if !f.registry.stalled(time.Now()) {
				return nil, reason.RoomNotPlaced
			}
			home = v.self // a NATS that hangs takes longer to count as away than a player waits
		}
		switch {
		case home == nil:
		case home.id != f.id && match.RoomSize(room) > 0: // only the matcher's tokens give a place in a match
			return &wire.Ticket{Addr: home.Addr, Room: room}, nil
		case home.id != f.id:
			return new(f.ticket(home, room, player)), nil
		case home.Draining:
			return nil, reason.ShuttingDown
		default:
			return nil, nil
		}
	}
}

func (f *Fleet) ticket(home *member, room string, player wire.PlayerKey) wire.Ticket {
	stamp, age := home.Stamp, time.Since(home.heard)
	if home.id == f.id {
		stamp, age = f.gate.Stamp(time.Now()), 0
	}
	return wire.Ticket{Addr: home.Addr, Room: room, Token: stamp.Issue(string(player), fold(room), age)}
}

func (f *Fleet) claimOf(room string) string {
	sum := sha256.Sum256([]byte(room))
	return f.key(claimKey, hex.EncodeToString(sum[:16]))
}

// tryClaim makes one attempt to agree on a room's server, and returns nil if it must be made again. A claim holds a
// room from when a player is sent there until its server's list shows it, and changes only by compare-and-set.
func (f *Fleet) tryClaim(ctx context.Context, b *buckets, room string) *member {
	ctx, cancel := context.WithTimeout(ctx, natsTimeout)
	defer cancel()
	key, owner, revision := f.claimOf(room), "", uint64(0)
	if claim, err := b.claims.Get(ctx, key); err == nil {
		owner, revision = string(claim.Value()), claim.Revision()
	} else if !errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil
	}
	if isID(owner) && !f.lookUp(ctx, b, owner) {
		return nil
	}
	v := f.registry.view()
	home := v.find(owner)
	if home == nil || home.Draining {
		home = v.homeFor(room)
	}
	switch {
	case home == nil:
		return v.self
	case v.late(home, time.Now()):
		return nil
	case home.id == owner && !home.inUse[room] && !home.takes(room):
		return home // it may have filled up with this very room; if not, the claim lapses
	}
	var err error
	if revision == 0 {
		_, err = b.claims.Create(ctx, key, []byte(home.id))
	} else {
		_, err = b.claims.Update(ctx, key, []byte(home.id), revision)
	}
	if err != nil { // a room's players come together, so the winner has most often written the same
		if claim, err := b.claims.Get(ctx, key); err != nil || string(claim.Value()) != home.id {
			return nil
		}
	} else if home.id != owner && !home.inUse[room] {
		f.registry.noteSent(home.id)
	}
	return home
}

// lookUp tells a dead server from one so new that its heartbeat is still on its way. It reports whether it could.
func (f *Fleet) lookUp(ctx context.Context, b *buckets, id string) bool {
	if f.registry.view().find(id) != nil {
		return true
	}
	entry, err := b.servers.Get(ctx, f.key(beatKey, id))
	if err == nil {
		f.applyEntry(entry, false)
	}
	return err == nil || errors.Is(err, jetstream.ErrKeyNotFound)
}

// homeFor returns the server that has a room in use, or else the one that should open it, or nil.
func (v view) homeFor(room string) *member {
	if i := slices.IndexFunc(v.servers, func(m *member) bool { return m.inUse[room] && !m.Draining }); i >= 0 {
		return v.servers[i]
	}
	// A room that some server has configured is not opened as a player's own on another.
	configured := slices.ContainsFunc(v.servers, func(m *member) bool { return m.configured[room] && !m.Draining })
	return v.choose(room, func(m *member) bool { return m.takes(room) && m.configured[room] == configured })
}

// takes reports whether a server could open a room.
func (m *member) takes(room string) bool {
	allowed := m.CanOpen
	if match.RoomSize(room) > 0 {
		allowed = m.CanMatch
	}
	return !m.Draining && m.Players < m.MaxPlayers && (m.configured[room] || allowed && m.SpareRooms > 0)
}

// choose places a new room on one of the servers that suit, or returns nil.
func (v view) choose(room string, suits func(*member) bool) *member {
	loads := make([]ring.Load, len(v.servers))
	for i, m := range v.servers {
		if suits(m) {
			loads[i] = ring.Load{Held: m.Rooms + m.sent[0] + m.sent[1], Capacity: max(m.Rooms+m.SpareRooms, 1)}
		}
	}
	node := v.ring.Place(room, loads)
	if node < 0 { // rooms that were just sent may have been counted twice, and a configured one needs no spare
		node = v.ring.First(room, func(i int) bool { return loads[i].Capacity > 0 })
	}
	if node < 0 {
		return nil
	}
	return v.servers[node]
}
