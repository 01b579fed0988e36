package store_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"ghostline/internal/database"
	"ghostline/server/store"
)

const pageBytes = 4096

func zeroed(file []byte, page int) []byte {
	file = slices.Clone(file)
	clear(file[page*pageBytes:][:pageBytes])
	return file
}

func TestAFileWithAnyPageZeroedIsRefusedOrHasLostNothing(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, store.Options{})
	for n := range 20 {
		keys := make([]string, 2+n*3) // the largest results spill over several pages
		for i := range keys {
			keys[i] = "player " + strconv.Itoa(i)
		}
		save(t, s, finish(n, keys...))
	}
	results, rated := got(s.Recent(100)), ratings(s)
	must(t, s.Close())
	whole := got(os.ReadFile(path))
	for page := range len(whole) / pageBytes {
		damaged := zeroed(whole, page)
		must(t, os.WriteFile(path, damaged, 0o600))
		s, err := store.OpenIdle(path, store.Options{})
		if err == nil {
			equal(t, "results", got(s.Recent(100)), results)
			equal(t, "ratings", ratings(s), rated)
			save(t, s, finish(99, "a", "b"))
			intact(t, s)
			must(t, s.Close())
			continue
		}
		if !errors.Is(err, database.ErrDamaged) && !errors.Is(err, database.ErrNotDatabase) {
			t.Errorf("page %d: %v", page+1, err)
		}
		wantLine(t, store.Backup(t.Context(), path, newPath(t), false), "standings.db")
		equal(t, "unchanged", bytes.Equal(damaged, got(os.ReadFile(path))), true)
	}
}

// work lets a store retry by itself, until a condition holds.
func work(t *testing.T, s *store.Store, until func() bool) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	go func() {
		for !until() && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		stop()
	}()
	s.Work(ctx)
}

func TestAResultThatMeetsDamageIsReportedAndOutlastsTheFile(t *testing.T) {
	for fault, spoil := range map[string]func(s *store.Store, path string){
		"deleted": func(_ *store.Store, path string) { must(t, os.Remove(path)) },
		"damaged": func(s *store.Store, path string) {
			root := got(strconv.Atoi(s.Ask(t, `SELECT rootpage FROM sqlite_schema WHERE name = 'ratings'`)[0]))
			s.ForgetPages(t)
			must(t, os.WriteFile(path, zeroed(got(os.ReadFile(path)), root-1), 0o600))
		},
	} {
		if fault == "deleted" && runtime.GOOS == "windows" {
			continue // which lets nobody delete an open database
		}
		path, record := newPath(t), solo(t, "record", "a", 0)
		s := openAt(t, path, store.Options{})
		spoil(s, path)
		for _, race := range []store.Race{finish(1, "a", "b"), record, finish(1, "a", "b")} {
			_, err := s.Save(race)
			wantLine(t, err, fault)
		}
		s.Retry()
		wantLine(t, s.Err(), fault)
		wantLine(t, s.Err(), "wait: 2")
		_ = s.Close()

		for _, file := range got(filepath.Glob(path + "*")) {
			must(t, os.Remove(file))
		}
		s = openAt(t, path, store.Options{})
		s.Drain(t, func() {})
		must(t, s.Err())
		equal(t, "the winner's rating", got(s.Rating("a")).Rating, 1532)
		equal(t, "records", len(records(s, record)), 1)
		must(t, s.Close())
		equal(t, "files", len(got(os.ReadDir(filepath.Dir(path)))), 1)
	}
}

func TestAWriteThatWorksDoesNotHideAResultThatWasRefused(t *testing.T) {
	s := lone(t)
	s.Ask(t, `CREATE TRIGGER refuse BEFORE INSERT ON races BEGIN SELECT raise(ABORT, 'refused'); END`)
	_, err := s.Save(finish(1, "a", "b"))
	wantLine(t, err, "refused")
	s.Retry()
	s.Ask(t, `DROP TRIGGER refuse`)
	wantLine(t, s.Err(), "wait: 1")
	work(t, s, func() bool { return s.Err() == nil })
	equal(t, "races", got(s.Rating("a")).Races, 1)
}

func TestABackupReplacesAFileOnlyIfForcedAndNeverADatabaseInUse(t *testing.T) {
	path, other, link, old := newPath(t), newPath(t), newPath(t), newPath(t)
	save(t, openAt(t, path, store.Options{}), finish(1, "a", "b"))
	openAt(t, other, store.Options{})
	must(t, os.Link(path, link))
	for to, want := range map[string]string{path: "to be copied", link: "to be copied", path + "-wal": "to be copied", other: "in use", t.TempDir(): "folder"} {
		wantLine(t, store.Backup(t.Context(), path, to, true), want)
	}
	must(t, os.WriteFile(old, []byte("notes"), 0o600))
	wantLine(t, store.Backup(t.Context(), path, old, false), "--force")
	must(t, store.Backup(t.Context(), path, old, true))
	equal(t, "results", got(openAt(t, old, store.Options{}).Counts()).Results, 1)
}

func TestAnInterruptedBackupLeavesNothing(t *testing.T) {
	path, folder := newPath(t), t.TempDir()
	openAt(t, path, store.Options{})
	interrupted, stop := context.WithCancel(t.Context())
	stop()
	if err := store.Backup(interrupted, path, filepath.Join(folder, "copy.db"), false); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	equal(t, "files", len(got(os.ReadDir(folder))), 0)
}
