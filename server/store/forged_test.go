package store_test

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"math"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/server/internal/racetest"
	"ghostline/server/store"
)

func TestForgedReplaysSetNoRecord(t *testing.T) {
	type plan = racetest.Plan
	pair := []string{"cheat", ""}
	shove := func(car int, ghost bool, vel geom.Vec) func(*game.State, []game.Control) {
		return func(s *game.State, controls []game.Control) {
			if s.Tick == game.StartTick+5 {
				controls[car] = game.Override(vel, s.Cars[car].Heading)
				controls[car].Ghost = ghost
			}
		}
	}
	for _, c := range []struct {
		name, logged string
		plan         plan
		claim        func(*store.Race)
		file         func([]byte) []byte
	}{
		{name: "honest"},
		{name: "a start in mid-race", logged: "starting grid", plan: plan{Start: func(_ *game.Race, s *game.State) { s.Tick = game.StartTick + 1 }}},
		{name: "a head start", logged: "starting grid", plan: plan{Start: func(r *game.Race, s *game.State) { r.Place(&s.Cars[0], s.Cars[0].Along+2, 0) }}},
		{name: "a best lap on the grid", logged: "starting grid", plan: plan{Start: func(_ *game.Race, s *game.State) { s.Cars[0].BestLapMS = 1 }}},
		{name: "more grip", logged: "starting grid", plan: plan{Start: func(_ *game.Race, s *game.State) { s.Grip = 1.2 }}},
		{name: "less grip", logged: "grip", plan: plan{Start: func(_ *game.Race, s *game.State) { s.Grip = 0.9 }}},
		{name: "an override", logged: "neither a driver nor a ghost", plan: plan{Meddle: shove(0, false, geom.Vec{X: 20})}},
		{name: "an override called a ghost's", plan: plan{Meddle: shove(0, true, geom.Vec{X: 20})}},
		{name: "a rival as a cannonball", logged: "neither a driver", plan: plan{Meddle: shove(1, true, geom.Vec{X: 100})}},
		{name: "a velocity that is no number", logged: "neither a driver", plan: plan{Meddle: shove(1, true, geom.Vec{X: math.NaN()})}},
		{name: "a car moved by hand", logged: "differs", plan: plan{Meddle: func(s *game.State, _ []game.Control) {
			if s.Tick == game.StartTick+50 {
				s.Cars[0].Vel = s.Cars[0].Vel.Scale(1.5)
			}
		}}},
		{name: "a better time", logged: "result is not", claim: func(r *store.Race) { r.Result.Cars[0].BestLapS-- }},
		{name: "a hidden ghost", logged: "result is not", plan: plan{Meddle: ghostInLap2}, claim: func(r *store.Race) { r.Result.Cars[0].GhostS, r.Result.Cars[1].GhostS = 0, 0 }},
		{name: "a shorter track", logged: "track or rules", plan: plan{Track: racetest.Oval("oval", 55)}, claim: func(r *store.Race) { r.Track = solo(t, "", "", 0).Track }},
		{name: "other rules", logged: "track or rules", claim: func(r *store.Race) { r.Track.Damage = true }},
		{name: "other laps", logged: "track or rules", claim: func(r *store.Race) { r.Laps++ }},
		{name: "other physics", logged: "physics version", claim: func(r *store.Race) { r.Replay.Physics++ }},
		{name: "a bot's lap", claim: func(r *store.Race) { r.Replay.Entrants[0].Bot = true }},
		{name: "half a file", logged: "cut short", file: func(file []byte) []byte { return file[:len(file)/2] }},
		{name: "no replay at all", logged: "not a Ghostline replay", file: func([]byte) []byte { return []byte("<html>") }},
		{name: "a bomb", logged: "the limit here", file: func(file []byte) []byte { binary.LittleEndian.PutUint32(file[18:], 100<<20); return file }},
	} {
		t.Run(c.name, func(t *testing.T) {
			var log bytes.Buffer
			s := openAt(t, newPath(t), store.Options{Fleet: true, Log: slog.New(slog.NewTextHandler(&log, nil))})
			c.plan.Names = pair
			race := c.plan.Run(t, "forged")
			if c.claim != nil {
				c.claim(&race)
			}
			file := race.Replay.Encode()
			if c.file != nil {
				file = c.file(file)
			}
			got(s.Apply(got(store.MessageOf(race, file)), 1))
			equal(t, "queued", got(s.Counts()).Queued, 1)
			s.Drain(t, func() {})
			want := 0
			if c.name == "honest" {
				want = 1
			}
			equal(t, "boards and replays", []int{len(got(s.Boards(9))), len(s.Ask(t, `SELECT race FROM replays`))}, []int{want, want})
			if !strings.Contains(log.String(), c.logged) || c.logged == "" && log.Len() > 0 {
				t.Errorf("want %q in the log, have %q", c.logged, &log)
			}
		})
	}
}
