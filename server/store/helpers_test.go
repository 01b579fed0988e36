package store_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/server/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// got returns a value, and panics at an error.
func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t testing.TB, what string, have, want T) {
	t.Helper()
	if !reflect.DeepEqual(have, want) {
		t.Fatalf("%s:\n have %+v\n want %+v", what, have, want)
	}
}

func wantLine(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("want one line with %q, have %v", part, err)
	}
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "standings.db") }

// openAt returns a store that verifies only when it is drained, and that skips the wait for the disk.
func openAt(t testing.TB, path string, options store.Options) *store.Store {
	t.Helper()
	s, err := store.OpenIdle(path, options)
	must(t, err)
	s.SkipSyncs(t)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func lone(t testing.TB) *store.Store { return openAt(t, newPath(t), store.Options{}) }

func copyTo(t testing.TB, from, to string) string {
	t.Helper()
	must(t, os.WriteFile(to, got(os.ReadFile(from)), 0o600))
	return to
}

// finish returns the nth race, without a replay, in which players finish in this order. "" is a bot.
func finish(n int, keys ...string) store.Race {
	race := store.Race{ID: "race-" + strconv.Itoa(n), Time: time.Unix(1_800_000_000+int64(n), 0).UTC(), Laps: 3, Keys: keys}
	for car, key := range keys {
		race.Result.Cars = append(race.Result.Cars, game.CarResult{Car: car, Name: strings.ToUpper(key), Position: car + 1, Finished: true})
	}
	return race
}

// save keeps races, and verifies their replays.
func save(t testing.TB, s *store.Store, races ...store.Race) {
	t.Helper()
	for _, race := range races {
		_, err := s.Save(race)
		must(t, err)
		s.Drain(t, func() {})
	}
}

func ratings(s *store.Store) []store.Rating { return got(s.Ratings(1000)) }

func records(s *store.Store, race store.Race) []store.Record {
	return got(s.Board(race.Track.Board(), 1000)).Records
}

func intact(t testing.TB, s *store.Store) {
	t.Helper()
	equal(t, "integrity", s.Ask(t, `PRAGMA integrity_check`), []string{"ok"})
	equal(t, "the running counts", s.Ask(t, `SELECT races = (SELECT count(*) FROM races WHERE time > horizon)
		AND players = (SELECT count(*) FROM ratings) AND players = (SELECT total(players) FROM bands)
		AND replay_bytes = (SELECT total(length(file)) FROM replays) FROM state`), []string{"1"})
}
