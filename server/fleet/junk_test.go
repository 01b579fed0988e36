package fleet

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"ghostline/internal/bus"
	"ghostline/internal/natstest"
	"ghostline/net/wire"
)

func TestJunkInNATSStopsNoServer(t *testing.T) {
	t.Parallel()
	config := filepath.Join(t.TempDir(), "nats.conf")
	must(t, os.WriteFile(config, []byte("max_payload: 8MB\n"), 0o600))
	f := join(t, bus.Options{URL: natstest.Start(t, "-c", config).URL}, 0, Config{Store: newStore(t), matchSize: 2})
	await(t, "the fleet", func() bool { return f.Err() == nil && f.applied.Load() })
	b, _ := f.registry.link()
	put := func(bucket jetstream.KeyValue, key string, data []byte) {
		_, err := bucket.Put(t.Context(), key, data)
		must(t, err)
	}
	long, huge := strings.Repeat("A", 5000), make([]byte, 2*maxMessageBytes)
	for i, junk := range []string{"", "null", `{"addr":7}`, "\xff\r\n *>", long} {
		put(b.servers, f.key(beatKey, "JUNKJUNKJUNK"), []byte(junk))
		put(b.servers, f.key(listKey, "JUNKJUNKJUNK"), []byte(junk))
		must(t, f.conn.NATS.Publish(f.matcherSubject(f.id), []byte(junk)))
		_, err := f.conn.JetStream.Publish(t.Context(), f.conn.Subject(results), []byte(junk))
		must(t, err)
		put(b.claims, f.claimOf(strconv.Itoa(i)), []byte(junk))
		home(t, strconv.Itoa(i), f)
	}
	_, inStream := f.conn.JetStream.Publish(t.Context(), f.conn.Subject(results), huge)
	if _, inBucket := b.servers.Put(t.Context(), f.key(listKey, "JUNKJUNKJUNK"), huge); inStream == nil || inBucket == nil {
		t.Errorf("a huge message got %v and %v", inStream, inBucket)
	}
	_, err := f.config.Store.Save(race(0))
	must(t, err)
	f.ResultWaiting()
	await(t, "the result", func() bool { ratings, _ := f.config.Store.Ratings(100); return len(ratings) == 8 })
	queueTogether(t, nil, f, f)

	heartbeat, _ := json.Marshal(heartbeat{Addr: addrOf(1)})
	put(b.servers, f.key(beatKey, long[:3000]), heartbeat)
	put(b.servers, f.key(listKey, "JUNKJUNKJUNK"), listOf(new(holding(long))).pack())
	await(t, "the room list", func() bool { put(b.servers, f.key(beatKey, "JUNKJUNKJUNK"), heartbeat); return len(f.Rooms()) > 0 })
	if name := f.Rooms()[0].Name; len(name) > wire.MaxRoomRunes || f.Servers() > 2 {
		t.Errorf("there are %d servers, and a room's name has %d bytes", f.Servers(), len(name))
	}
}
