package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ghostline/server/internal/racetest"
	"ghostline/server/store"
	"ghostline/tracks"
)

func fullRace(b *testing.B) store.Race {
	return racetest.Plan{Names: []string{"a", "b", "c", "d", "e", "f", "g", "h"}, Track: &tracks.Builtins()[0]}.Run(b, "full")
}

// BenchmarkMillion uses a store of a million results and as many players. Its old results are a few bytes each, to
// spare the disk: they are reached only through their indexes.
func BenchmarkMillion(b *testing.B) {
	s, race := got(store.OpenIdle(newPath(b), store.Options{})), fullRace(b)
	defer func() { must(b, s.Close()) }()
	const million = `WITH RECURSIVE c(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM c WHERE i < 1000000) `
	s.Ask(b, million+`INSERT INTO races SELECT i, printf('%026d', i), i, 2, 0, '{}' FROM c`)
	s.Ask(b, `UPDATE state SET races = 1000000`)
	s.Ask(b, million+`INSERT INTO ratings SELECT printf('%043d', i), 'player', 1300000 + i * 2 / 5, 9, 1, i FROM c`)
	save(b, s, race)
	race.Replay = nil
	n := 0
	for _, c := range []struct {
		name string
		job  func()
	}{
		{"keep", func() { n++; race.ID, race.Time = fmt.Sprint("new", n), time.Now(); got(s.Save(race)) }},
		{"rating", func() { got(s.Rating(fmt.Sprintf("%043d", 3))) }},
		{"ratings", func() { got(s.Ratings(50)) }},
		{"recent", func() { got(s.Recent(10)) }},
		{"board", func() { records(s, race) }},
		{"counts", func() { got(s.Counts()) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.job()
			}
		})
	}
}

// BenchmarkRecord keeps and verifies a race of eight new players, and reports how late that makes a 1 ms timer.
// Run it with -cpu 1.
func BenchmarkRecord(b *testing.B) {
	s, race := got(store.Open(newPath(b), store.Options{})), fullRace(b)
	defer func() { must(b, s.Close()) }()
	var late []time.Duration
	for n := 0; b.Loop(); n++ {
		race.ID, race.Time = fmt.Sprint("race", n), time.Now()
		for car := range race.Keys {
			race.Keys[car] = fmt.Sprint(n, "-", car)
		}
		s.Ask(b, `DELETE FROM laps`)
		done := make(chan struct{})
		go func() {
			defer close(done)
			got(s.Save(race))
			racetest.Settle(b, s)
		}()
		for busy := true; busy; {
			due := time.Now().Add(time.Millisecond)
			select {
			case <-done:
				busy = false
			case <-time.After(time.Millisecond):
				late = append(late, time.Since(due))
			}
		}
	}
	slices.Sort(late)
	b.ReportMetric(late[len(late)*99/100].Seconds()*1000, "p99-late-ms")
	b.ReportMetric(float64(len(race.Replay.Encode())), "replay-bytes")
}
