package fleet

import (
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/bus"
	"ghostline/server"
	"ghostline/server/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func roomy() server.Load {
	return server.Load{Configured: []string{"Main"}, CanOpen: true, CanMatch: true, MaxPlayers: 1000, SpareRooms: 100}
}

// addrOf is never dialled.
func addrOf(i int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(7000+i))
}

func join(t testing.TB, options bus.Options, i int, config Config) *Fleet {
	t.Helper()
	conn, err := bus.Connect(options)
	must(t, err)
	t.Cleanup(conn.Close)
	f := New(conn, config)
	f.Report(roomy())
	must(t, f.Start(addrOf(i)))
	t.Cleanup(f.Close)
	return f
}

// three returns a fleet whose servers have all heard from each other.
func three(t testing.TB, url string, config Config) (all []*Fleet) {
	for i := range 3 {
		all = append(all, join(t, bus.Options{URL: url}, i, config))
	}
	for _, f := range all {
		await(t, "the others", func() bool {
			v := f.registry.view()
			return len(f.Peers()) == 2 && !slices.ContainsFunc(v.servers, func(m *member) bool { return !m.confirmed })
		})
	}
	return all
}

// crash stops a server without a goodbye.
func crash(f *Fleet) { f.conn.Close() }

func newStore(t testing.TB) *store.Store {
	s, err := store.Open(filepath.Join(t.TempDir(), "standings.db"), store.Options{Fleet: true})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// race returns the nth result of eight players, whose order goes round.
func race(n int) store.Race {
	r := store.Race{ID: "race-" + strconv.Itoa(n), Time: time.Unix(1_800_000_000+int64(n), 0).UTC(), Laps: 3}
	for car := range 8 {
		key := "player-" + strconv.Itoa((car+n)%11)
		r.Keys = append(r.Keys, key)
		r.Result.Cars = append(r.Result.Cars, game.CarResult{Car: car, Name: key, Position: car + 1, Finished: true})
	}
	return r
}
