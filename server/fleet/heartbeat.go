package fleet

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"ghostline/net/wire"
	"ghostline/server"
)

const (
	// A key is VERSION.KIND.NAME, where the name is a server's id, or the hash of a room's name.
	beatKey, listKey, claimKey = "beat", "rooms", "claim"

	// listTurn spaces the room lists of the whole fleet, so that what a server hears of them does not grow with it.
	listTurn = 40 * time.Millisecond
	// showEvery is how often the server is given the others' rooms: as often as it reports its own.
	showEvery = beatEvery / 2
	// maxListBytes is the largest room list, unpacked: about 30,000 rooms.
	maxListBytes = 4 << 20
)

// buckets live in NATS's memory: the servers write all of it again within a second.
type buckets struct{ servers, claims jetstream.KeyValue }

// roomList is what a server says of its rooms, as gzipped JSON.
type roomList struct {
	Rooms      []wire.RoomInfo `json:"rooms"`
	Unlisted   []string        `json:"unlisted"`
	Configured []string        `json:"configured"`
}

func listOf(l *server.Load) roomList { return roomList{l.Rooms, l.Unlisted, l.Configured} }

func (l roomList) pack() []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = json.NewEncoder(w).Encode(l), w.Close() // plain data, into memory
	return packed.Bytes()
}

func unpack(data []byte) (l roomList, err error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return l, err
	}
	err = json.NewDecoder(io.LimitReader(r, maxListBytes)).Decode(&l)
	for i := range l.Rooms { // or one long name would make a page of the list too large for any player
		room := &l.Rooms[i]
		room.Name, room.Track = wire.Clean(room.Name, wire.MaxRoomRunes), wire.Clean(room.Track, wire.MaxLabelRunes)
	}
	return l, err
}

func (f *Fleet) key(kind, name string) string { return f.versionKey + "." + kind + "." + name }

// bucket opens a bucket as it is, or else makes it.
func (f *Fleet) bucket(ctx context.Context, name string) (jetstream.KeyValue, error) {
	ctx, cancel := context.WithTimeout(ctx, natsTimeout)
	defer cancel()
	kv, err := f.conn.JetStream.KeyValue(ctx, f.conn.Stream(name))
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return kv, err
	}
	return f.conn.JetStream.CreateKeyValue(ctx, jetstream.KeyValueConfig{
		Bucket: f.conn.Stream(name), TTL: entryTTL, Storage: jetstream.MemoryStorage, Replicas: f.conn.Replicas,
		MaxValueSize: maxMessageBytes,
	})
}

// register keeps this server in the registry, and the registry in this server, until something fails.
func (f *Fleet) register(ctx context.Context) (err error) {
	var b buckets
	if b.servers, err = f.bucket(ctx, "servers"); err != nil {
		return err
	}
	if b.claims, err = f.bucket(ctx, "claims"); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return f.watchRegistry(ctx, &b) })
	group.Go(func() error { return f.sendHeartbeats(ctx, b.servers) })
	group.Go(func() error { return f.serveMatches(ctx, b.claims) })
	return group.Wait()
}

// sendHeartbeats sends a heartbeat every second, and the room list when it has changed and its turn has come.
func (f *Fleet) sendHeartbeats(ctx context.Context, servers jetstream.KeyValue) error {
	put := func(kind string, data []byte) error {
		ctx, cancel := context.WithTimeout(ctx, natsTimeout)
		defer cancel()
		_, err := servers.Put(ctx, f.key(kind, f.id), data)
		return err
	}
	ticker := time.NewTicker(beatEvery)
	defer ticker.Stop()
	var said heartbeat
	var list []byte
	var listed time.Time
	var roundTrip time.Duration
	for due := true; ; {
		v, load := f.registry.view(), f.load.Load()
		b := v.self.heartbeat
		news := b.Draining != said.Draining || b.MaxPlayers != said.MaxPlayers // the second is the server's first report
		if age := time.Since(listed); news || due && age >= time.Duration(len(v.servers))*listTurn {
			if packed := listOf(load).pack(); !bytes.Equal(packed, list) || age > entryTTL/2 {
				if err := put(listKey, packed); err != nil {
					return err
				}
				list, listed = packed, time.Now()
			}
		}
		if due || news {
			start := time.Now()
			b.Stamp, b.NATSRoundTrip = f.gate.Stamp(start), roundTrip
			data, _ := json.Marshal(b) // plain data
			if err := put(beatKey, data); err != nil {
				return err
			}
			// A slow answer is more often a busy machine than a longer way, so the estimate rises only by degrees.
			said, roundTrip = b, min(time.Since(start), roundTrip+roundTrip/2+time.Millisecond)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			due = true
		case <-f.reported:
			due = false
		}
	}
}

// watchRegistry follows the others' heartbeats and room lists.
func (f *Fleet) watchRegistry(ctx context.Context, b *buckets) error {
	watcher, err := b.servers.Watch(ctx, f.versionKey+".>")
	if err != nil {
		return err
	}
	live := false
	defer func() {
		if live {
			f.registry.setLink(nil, time.Now())
		}
		f.rooms.Store(new([]wire.RoomInfo))
		go func() {
			for range watcher.Updates() { // it ends with the context, unless its channel is full
			}
		}()
	}()
	ticker := time.NewTicker(showEvery)
	defer ticker.Stop()
	for quiet := time.Duration(0); quiet < 2*deadAfter; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			quiet += showEvery
			f.rooms.Store(new(f.showPeers().rooms()))
		case entry, open := <-watcher.Updates():
			quiet = 0
			switch {
			case !open:
				return errors.New("NATS ended the watch")
			case entry != nil:
				if f.applyEntry(entry, live) && live {
					f.showPeers()
				}
			default: // the end of what NATS had kept
				live = true
				f.showPeers()
				f.registry.setLink(b, time.Now())
				f.registryFault.Store(nil)
			}
		}
	}
	return errors.New("no heartbeats come back")
}

// applyEntry passes over what it cannot read, which is then as good as silence. It reports whether the peers may have changed.
func (f *Fleet) applyEntry(entry jetstream.KeyValueEntry, live bool) (news bool) {
	kind, id, _ := strings.Cut(strings.TrimPrefix(entry.Key(), f.versionKey+"."), ".")
	var b heartbeat
	switch now := time.Now(); {
	case !isID(id):
	case kind == beatKey && entry.Operation() != jetstream.KeyValuePut:
		f.registry.left(id, now)
		return true
	case kind == beatKey && json.Unmarshal(entry.Value(), &b) == nil && reachable(b.Addr):
		return f.registry.noteHeartbeat(id, b, live, now)
	case kind == listKey:
		if list, err := unpack(entry.Value()); err == nil {
			f.registry.noteRooms(id, indexRooms(list), now)
		}
	}
	return false
}

// isID reports whether text from NATS may go into a subject as a server's id. NATS answers a subject that is too long
// with an error on which its client never dials again.
func isID(text string) bool {
	return len(text) == idLength && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// showPeers gives the server the newest peers, and logs who has come and gone. It returns the view that it took.
func (f *Fleet) showPeers() view {
	v, before := f.registry.view(), f.shown
	f.peers.Store(new(v.peers()))
	for _, m := range v.servers {
		if old := before.find(m.id); m != v.self && m.confirmed && (old == nil || !old.confirmed) {
			f.log.Info("a server is in the fleet", "addr", m.Addr)
		}
	}
	for _, m := range before.servers {
		if m.confirmed && v.find(m.id) == nil {
			f.log.Info("a server has left the fleet", "addr", m.Addr)
		}
	}
	f.shown = v
	return v
}
