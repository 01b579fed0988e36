package store_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ghostline/game/replay"
	"ghostline/server/internal/racetest"
	"ghostline/server/store"
)

const victimVariable = "GHOSTLINE_TEST_STORE"

// saveUntilKilled prints each race's number once it is kept. Each is by two new players, so its replay is verified.
func saveUntilKilled(t *testing.T, path string) {
	s, race := got(store.Open(path, store.Options{})), racetest.Plan{Names: []string{"a", "b"}}.Run(t, "")
	for n := got(s.Counts()).Results + 1; ; n++ {
		race.ID, race.Time, race.Keys = strconv.Itoa(n), finish(n).Time, []string{"regular", strconv.Itoa(n)}
		got(s.Save(race))
		fmt.Println(n)
	}
}

func TestKillingTheProcessLosesNoAcknowledgedResult(t *testing.T) {
	if path := os.Getenv(victimVariable); path != "" {
		saveUntilKilled(t, path)
	}
	path, dice, kept := newPath(t), rand.New(rand.NewPCG(1, 1)), 0
	for round := range 10 {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), victimVariable+"="+path)
		lines := bufio.NewScanner(got(child.StdoutPipe()))
		must(t, child.Start())
		for left := 1 + dice.IntN(4); lines.Scan(); {
			kept = got(strconv.Atoi(lines.Text()))
			if left--; left == 0 {
				time.Sleep(time.Duration(dice.IntN(15_000)) * time.Microsecond)
				must(t, child.Process.Kill())
			}
		}
		_ = child.Wait()
		if round%2 == 0 { // otherwise the next child is the one to recover the file
			continue
		}
		s := openAt(t, path, store.Options{})
		intact(t, s)
		results := got(s.Counts()).Results
		if results < max(kept, round) || results > kept+1 || got(s.Rating("regular")).Races != results {
			t.Fatalf("%d results were acknowledged, and %d are kept, with %+v", kept, results, got(s.Rating("regular")))
		}
		must(t, s.Close())
	}
	s := openAt(t, path, store.Options{})
	s.Drain(t, func() {})
	equal(t, "players on the board", got(s.Boards(1))[0].Players, min(got(s.Counts()).Players, 100))
}

func TestABackupDuringWritesIsWholeAndReplacesNothing(t *testing.T) {
	path, dir := newPath(t), t.TempDir()
	s := openAt(t, path, store.Options{})
	var kept atomic.Int64
	var writer sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			got(s.Save(finish(n, "a", "b")))
			kept.Add(1)
		}
	})
	for n := range 3 {
		to, before := filepath.Join(dir, fmt.Sprint("it's ", n, "?.db")), int(kept.Load())
		must(t, store.Backup(t.Context(), path, to, false))
		equal(t, "files", len(got(os.ReadDir(dir))), n+1)
		contents := got(os.ReadFile(to))
		if err := store.Backup(t.Context(), path, to, false); !errors.Is(err, fs.ErrExist) || !bytes.Equal(contents, got(os.ReadFile(to))) {
			t.Fatal("a second backup to one name:", err)
		}
		backup := openAt(t, to, store.Options{})
		intact(t, backup)
		if results := got(backup.Counts()).Results; results < before || got(backup.Rating("a")).Races != results {
			t.Fatalf("%d results before the backup, and %d in it", before, results)
		}
		must(t, backup.Close())
	}
	wantLine(t, store.Backup(t.Context(), filepath.Join(dir, "none.db"), newPath(t), false), "none.db")
	wantLine(t, store.Backup(t.Context(), path, filepath.Join(dir, "no", "folder.db"), false), "folder.db")
}

func TestAFileThatIsNotOursIsRefusedAndLeftAlone(t *testing.T) {
	for part, spoil := range map[string]func(path string){
		"version 4":      func(path string) { alter(t, path, `PRAGMA user_version = 4`) },
		"another kind":   func(path string) { alter(t, path, `PRAGMA application_id = 7`) },
		"not a database": func(path string) { must(t, os.WriteFile(path, bytes.Repeat([]byte("laps = 3\n"), 99), 0o600)) },
		"damaged":        func(path string) { must(t, os.Truncate(path, 10_000)) },
	} {
		path := copyTo(t, "testdata/v1.db", newPath(t))
		spoil(path)
		before := got(os.ReadFile(path))
		_, err := store.Open(path, store.Options{})
		wantLine(t, err, part)
		wantLine(t, store.Backup(t.Context(), path, newPath(t), false), part)
		equal(t, "unchanged", bytes.Equal(before, got(os.ReadFile(path))), true)
	}
}

func alter(t *testing.T, path, statement string) {
	s := openAt(t, path, store.Options{})
	s.Ask(t, statement)
	must(t, s.Close())
}

func TestVersion1StillOpens(t *testing.T) {
	fromFile, fromStream := openAt(t, copyTo(t, "testdata/v1.db", newPath(t)), store.Options{}), member(t)
	for n, name := range []string{"transfer", "race"} {
		got(fromStream.Apply(got(os.ReadFile("testdata/v1-"+name+".message")), uint64(n+1)))
	}
	equal(t, "replays that came with the race", got(fromStream.Counts()).Queued, 1)
	for _, s := range []*store.Store{fromFile, fromStream} {
		best := ratings(s)[0]
		equal(t, "the best player", fmt.Sprint(best.Name, best.Rating, best.Races), "two1532 1")
		equal(t, "the track", got(s.Recent(1))[0].Track.Name, "oval")
	}
	board := got(fromFile.Boards(1))[0]
	equal(t, "the record's replay", got(replay.Decode(got(fromFile.Replay(board.Records[0].Race)))).Race.Laps, 2)
	equal(t, "the track, in the classic car", solo(t, "", "", 0).Track, board.Track)
}

// The file holds the first half of a replay, and the messages the second half and its race.
func TestVersion2StillOpens(t *testing.T) {
	path := copyTo(t, "testdata/v2.db", newPath(t))
	s := openAt(t, path, store.Options{})
	equal(t, "the best player", fmt.Sprint(ratings(s)[0].Name, ratings(s)[0].Rating), "two1532")
	must(t, s.Close())
	s = openAt(t, path, store.Options{Fleet: true})
	s.Ask(t, `DELETE FROM laps`) // so that the replay is wanted
	for n, name := range []string{"part", "race"} {
		got(s.Apply(got(os.ReadFile("testdata/v2-"+name+".message")), uint64(n+2)))
	}
	s.Drain(t, func() {})
	equal(t, "the record's race", got(s.Boards(1))[0].Records[0].Race, "in parts")
}
