package store_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"ghostline/server/internal/racetest"
	"ghostline/server/store"
)

// refusing gives a store these races while its file is away, and then has it try them again.
func refusing(t *testing.T, s *store.Store, path string, races ...store.Race) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	must(t, os.Rename(path, path+".away"))
	for _, race := range races {
		_, err := s.Save(race)
		wantLine(t, err, "moved")
	}
	must(t, os.Rename(path+".away", path))
	s.Retry()
	s.Drain(t, func() {})
}

func TestReplaysCrowdOutNoResultThatWaits(t *testing.T) {
	race := racetest.Plan{Names: []string{"a", "b"}}.Run(t, "")
	var races []store.Race
	for n := range 8 {
		race.ID = fmt.Sprint("race-", n)
		races = append(races, race)
	}
	file := race.Replay.Encode()
	bare := len(got(store.MessageOf(race, nil)))
	for name, limits := range map[string]struct{ file, unkept, records int }{
		"a replay that is too large to count": {len(file) - 1, len(races) * bare, 0},
		"more replays than there is room for": {len(file), 2*len(file) + 2*len(races)*bare, 2},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			s := openAt(t, path, store.Options{})
			s.ShrinkBytes(limits.file, limits.unkept)
			refusing(t, s, path, races...)
			equal(t, "results", got(s.Counts()).Results, len(races))
			equal(t, "records", len(records(s, race)), limits.records)
			must(t, s.Err())
		})
	}
}

func TestNoReplayIsVerifiedWhileItsLapsCannotBeWritten(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	path, race := newPath(t), solo(t, "record", "a", 0)
	s := openAt(t, path, store.Options{})
	got(s.Save(race))
	must(t, os.Rename(path, path+".away"))
	s.Retry()
	ticks := 0
	wantLine(t, s.VerifyNext(func() { ticks++ }), "moved")
	equal(t, "ticks simulated in vain", ticks, 0)
	must(t, os.Rename(path+".away", path))
	s.Retry()
	s.Drain(t, func() {})
	equal(t, "records", len(records(s, race)), 1)
}
