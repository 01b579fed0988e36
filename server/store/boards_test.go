package store_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/server/internal/racetest"
	"ghostline/server/store"
	"ghostline/tracks"
)

func solo(t testing.TB, id, name string, topMPS float64) store.Race {
	return racetest.Plan{Names: []string{name}, TopMPS: topMPS}.Run(t, id)
}

func names(laps []store.Record) (all []string) {
	for _, lap := range laps {
		all = append(all, lap.Name)
	}
	return all
}

// ghostInLap2 lets a ghost drive the first car for ten ticks of the flying lap.
func ghostInLap2(s *game.State, controls []game.Control) {
	car := &s.Cars[0]
	controls[0].Ghost = car.LastLapMS > 0 && car.Along > 50 && car.Along < 100 && car.GhostTicks < 10
}

func TestALapCountsOnlyOnceVerifiedEvenAcrossARestart(t *testing.T) {
	path, race := newPath(t), racetest.Plan{Names: []string{"a", "b", ""}}.Run(t, "one")
	s := openAt(t, path, store.Options{})
	got(s.Save(race))
	equal(t, "records before", records(s, race), nil)
	if _, err := s.Replay("one"); !errors.Is(err, store.ErrNoReplay) {
		t.Fatal("an unverified replay was given out:", err)
	}
	must(t, s.Close())

	s = got(store.Open(path, store.Options{}))
	defer func() { must(t, s.Close()) }()
	racetest.Settle(t, s)
	equal(t, "records", len(records(s, race)), 2)
	result := got(got(replay.Decode(got(s.Replay("one")))).Verify())
	for i, lap := range records(s, race) {
		car := result.Cars[slices.IndexFunc(result.Cars, func(c game.CarResult) bool { return c.Car == lap.Car })]
		equal(t, "record", lap, store.Record{
			Key: car.Name, Name: car.Name, Rank: i + 1, LapS: car.BestLapS, Time: lap.Time, Race: "one", Car: car.Car, Lap: 2, HasReplay: true,
		})
	}
}

func TestEveryKindOfTrackKeepsRecords(t *testing.T) {
	s, stage := lone(t), &tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(400)}}
	builtin := tracks.Builtins()[0]
	for i, plan := range []racetest.Plan{{Track: stage}, {Track: &builtin}, {}, {Options: game.Options{Damage: true}}, {Track: racetest.Oval("oval", 70)}} {
		plan.Names = []string{"a"}
		race := plan.Run(t, strconv.Itoa(i))
		save(t, s, race)
		equal(t, "the time", records(s, race)[0].LapS, race.Result.Cars[0].BestLapS)
		equal(t, "boards", len(got(s.Boards(9))), i+1)
	}
	save(t, s, racetest.Plan{Names: []string{"b"}, Track: racetest.Oval("renamed", 60)}.Run(t, "renamed"))
	equal(t, "boards after renaming a road", len(got(s.Boards(9))), 5)
	equal(t, "its players", got(s.Boards(1))[0].Players, 2)
	if (store.Track{Physics: 1}).Board() == (store.Track{Physics: 2}).Board() {
		t.Error("two versions of the physics share a board")
	}
}

func TestAGhostsLapIsMarkedAndLeavesTheCleanOneStanding(t *testing.T) {
	s, race := lone(t), racetest.Plan{Names: []string{"a"}, Meddle: ghostInLap2}.Run(t, "lagged")
	save(t, s, race)
	laps := records(s, race)
	equal(t, "laps", len(laps), 2)
	equal(t, "the marked lap", []float64{laps[0].GhostS, float64(laps[0].Lap), float64(laps[0].Rank)}, []float64{0.2, 2, 0})
	equal(t, "the clean lap", []float64{laps[1].GhostS, float64(laps[1].Lap), float64(laps[1].Rank)}, []float64{0, 1, 1})
	equal(t, "the track's record", got(s.Boards(1))[0].Records, laps[1:])

	save(t, s, solo(t, "clean", "a", 0))
	if laps = records(s, race); len(laps) != 1 || !laps[0].Clean() {
		t.Fatalf("as fast a clean lap should replace both: %+v", laps)
	}
	equal(t, "replays", s.Ask(t, `SELECT race FROM replays`), []string{"clean"})
}

func TestALapWithALongGapIsMarkedThoughItsInputsStood(t *testing.T) {
	s, race := lone(t), racetest.Plan{Names: []string{"a"}}.Run(t, "restored")
	race.Late = []store.LateLap{{Lap: 1}, {Lap: 2, Ticks: 75}}
	save(t, s, race)
	laps := records(s, race)
	equal(t, "laps", len(laps), 2)
	equal(t, "the marked lap", []float64{laps[0].GhostS, float64(laps[0].Lap), float64(laps[0].Rank)}, []float64{1.5, 2, 0})
	equal(t, "the lap with short gaps", []float64{laps[1].GhostS, float64(laps[1].Lap), float64(laps[1].Rank)}, []float64{0, 1, 1})
}

func TestACarThatConvergedInOneLapKeepsItsOthers(t *testing.T) {
	converge := func(s *game.State, controls []game.Control) {
		if ghostInLap2(s, controls); controls[0].Ghost {
			controls[0].Mode, controls[0].Vel, controls[0].Heading = game.Overridden, s.Cars[0].Vel, s.Cars[0].Heading
		}
	}
	s, race := lone(t), racetest.Plan{Names: []string{"a"}, Meddle: converge}.Run(t, "converged")
	race.Late = []store.LateLap{{Lap: 2}}
	save(t, s, race)
	laps := records(s, race)
	equal(t, "laps", len(laps), 2)
	equal(t, "which are clean", []bool{laps[0].Clean(), laps[1].Clean()}, []bool{false, true})
}

func TestAFlaggedCarsLapsAreMarked(t *testing.T) {
	s, race := lone(t), racetest.Plan{Names: []string{"a", "b"}}.Run(t, "odd")
	race.Flags = []store.Flag{{Car: 1, What: "lagged at a handy moment"}}
	save(t, s, race)
	equal(t, "laps", len(records(s, race)), 2)
	for _, lap := range records(s, race) {
		equal(t, lap.Name+" is flagged and unranked", []bool{lap.Flagged, lap.Rank == 0}, []bool{lap.Car == 1, lap.Car == 1})
	}
}

func TestABoardKeepsItsBestLapsAndOnlyTheirReplays(t *testing.T) {
	s := openAt(t, newPath(t), store.Options{MaxResults: 1})
	s.Shrink(9, 9, 3, 2, 9, 1<<20)
	var race store.Race
	for i, name := range []string{"a", "b", "c", "d"} {
		race = solo(t, name, name, float64(12+i))
		race.Time = race.Time.Add(time.Duration(i-9) * time.Second)
		save(t, s, race)
	}
	equal(t, "the board", names(records(s, race)), []string{"d", "c", "b"})
	equal(t, "replays", s.Ask(t, `SELECT race FROM replays ORDER BY race`), []string{"c", "d"})
	equal(t, "results", s.Ask(t, `SELECT id FROM races ORDER BY id`), []string{"c", "d"})
	got(s.Save(solo(t, "too slow", "e", 11)))
	got(s.Save(solo(t, "no better", "d", 14)))
	equal(t, "replays queued for laps that cannot count", got(s.Counts()).Queued, 0)
	intact(t, s)
}

func TestPassingTracksAndTheirReplaysMakeRoomBeforeAFavourite(t *testing.T) {
	s, favourite := lone(t), solo(t, "favourite", "a", 0)
	size := int64(len(favourite.Replay.Encode()))
	s.Shrink(9, 2, 9, 9, 9, size*3/2)
	for n := range 10 {
		favourite.ID = "favourite" + strconv.Itoa(n)
		save(t, s, favourite)
	}
	for i, name := range []string{"first", "second"} {
		save(t, s, racetest.Plan{Names: []string{"a"}, Track: racetest.Oval(name, float64(61+i))}.Run(t, name))
	}
	equal(t, "boards", s.Ask(t, `SELECT name FROM boards ORDER BY name`), []string{"oval", "second"})
	equal(t, "replays", s.Ask(t, `SELECT race FROM replays`), []string{"second"})
	equal(t, "the favourite's lap has a replay", records(s, favourite)[0].HasReplay, false)
	intact(t, s)
}

func TestAFullQueueCostsTheLapsButNotTheResult(t *testing.T) {
	s := lone(t)
	s.Shrink(9, 9, 9, 9, 1, 1<<20)
	got(s.Save(solo(t, "one", "a", 0)))
	got(s.Save(solo(t, "two", "b", 0)))
	equal(t, "counts", got(s.Counts()), store.Counts{Results: 2, Queued: 1})
}

func TestEachClassHasBoardsOfItsOwn(t *testing.T) {
	s, ids := lone(t), map[string]bool{}
	for _, class := range game.Classes() {
		race := racetest.Plan{Names: []string{class.Name}, Options: game.Options{Car: class.Name}}.Run(t, class.Name)
		save(t, s, race)
		board := got(s.Board(race.Track.Board(), 10))
		equal(t, "the class", board.Track.Class(), class.Name)
		equal(t, "its records", names(board.Records), []string{class.Name})
		ids[race.Track.Board()] = true
	}
	classic := solo(t, "", "", 0).Track
	equal(t, "the classic board has its first id", ids[classic.Hash+"-"+strconv.Itoa(classic.Physics)], true)
}

func TestARaceWithConditionsIsKeptButSetsNoRecordOrRating(t *testing.T) {
	s := lone(t)
	race := racetest.Plan{Names: []string{"a", "b"}, Options: game.Options{TimeOfDay: game.Night}}.Run(t, "night")
	save(t, s, race)
	equal(t, "ratings", ratings(s), nil)
	equal(t, "the kept result is unranked", got(s.Recent(1))[0].Unranked, true)
	race.ID, race.Unranked = "passed off as ranked", false
	save(t, s, race)
	equal(t, "records", records(s, race), nil)
}
