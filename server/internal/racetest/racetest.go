// Package racetest runs short races between simulated drivers, for tests of what keeps and shows results.
package racetest

import (
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/server/race"
	"ghostline/server/store"
	"ghostline/tracks"
)

// Plan describes a race. The zero value of all but Names is two honest laps of Oval.
type Plan struct {
	Names []string // by grid slot; each is its player's key as well
	Track *tracks.Track
	game.Options
	TopMPS float64                               // slows every driver, unless it is 0
	Start  func(*game.Race, *game.State)         // may change the state from which the replay is recorded
	Meddle func(s *game.State, c []game.Control) // may change each tick's controls
}

// Oval returns a short loop.
func Oval(name string, straightM float64) *tracks.Track {
	straight, turn := tracks.StraightTile(straightM), tracks.TurnTile(180, 30)
	return &tracks.Track{Name: name, Closed: true, Segments: []tracks.Segment{straight, turn, straight, turn}}
}

// Run returns the race, as having ended now.
func (p Plan) Run(t testing.TB, id string) store.Race {
	t.Helper()
	if p.Track == nil {
		p.Track = Oval("oval", 60)
	}
	course, err := tracks.Compile(*p.Track)
	if err != nil {
		t.Fatal(err)
	}
	rules := game.NewRace(course, 2)
	rules.Options, rules.Class = p.Options, p.CarClass()
	s := rules.Grid(len(p.Names))
	entrants, drivers := p.field(t, rules)
	if p.Start != nil {
		p.Start(rules, s)
	}
	recording, splits := replay.New(rules, entrants, s), rules.NewSplitTimer(s)
	loop := race.Loop{Race: rules, State: s, Drivers: drivers, Replay: recording, After: func([]game.Control) { splits.Observe(s) }}
	if p.Meddle != nil {
		loop.Before = func(controls []game.Control) error { p.Meddle(s, controls); return nil }
	}
	if err := loop.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	result := rules.Result(s, entrants)
	splits.AddTo(&result)
	return store.Race{
		ID: id, Time: time.Now(), Server: "test", Room: "main", Track: store.TrackOf(rules), Laps: rules.Laps,
		Result: result, Keys: p.Names, Replay: recording, Unranked: !p.SetsRecords(),
	}
}

func (p Plan) field(t testing.TB, rules *game.Race) (entrants []game.Entrant, drivers []driver.Driver) {
	for car, name := range p.Names {
		seat := driver.Seat{Race: rules, Car: car, Seed: 1}
		if p.TopMPS > 0 {
			seat.LimitsMPS = []float64{p.TopMPS, p.TopMPS}
		}
		d, err := driver.New("scripted:hard", seat)
		if err != nil {
			t.Fatal(err)
		}
		entrants, drivers = append(entrants, game.Entrant{Name: name, Colour: car}), append(drivers, d)
	}
	return entrants, drivers
}

// Settle waits until a store has verified all of its replays.
func Settle(t testing.TB, s *store.Store) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		counts, err := s.Counts()
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("%d replays still wait: %v", counts.Queued, err)
		}
		if counts.Queued == 0 {
			return
		}
	}
}
