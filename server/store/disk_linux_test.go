package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"ghostline/internal/database/disktest"
	"ghostline/server/store"
)

func TestAFullDiskIsOneClearLineAndLosesNothing(t *testing.T) {
	disktest.Run(t, func(dir string) {
		path, filler := filepath.Join(dir, "standings.db"), filepath.Join(dir, "filler")
		s := openAt(t, path, store.Options{})
		save(t, s, finish(1, "a", "b"))
		wantLine(t, os.WriteFile(filler, make([]byte, 2<<20), 0o600), "no space")
		_, err := s.Save(finish(2, "a", "b"))
		wantLine(t, err, "the disk is full")
		wantLine(t, s.Err(), "the disk is full")
		wantLine(t, store.Backup(t.Context(), path, filepath.Join(dir, "backup.db"), false), "the disk is full")
		equal(t, "races while it is full", got(s.Rating("a")).Races, 1)
		must(t, os.Remove(filler))
		work(t, s, func() bool { return s.Err() == nil }) // which finds the room by itself
		must(t, s.Err())
		equal(t, "races once there is room", got(s.Rating("a")).Races, 2)
		save(t, s, finish(3, "a", "b"))
		intact(t, s)
		must(t, s.Close())
		equal(t, "files", len(got(os.ReadDir(dir))), 1)
	})
}

func TestAReadOnlyDiskIsOneClearLineAndCanBeBackedUp(t *testing.T) {
	disktest.Run(t, func(dir string) {
		path := filepath.Join(dir, "standings.db")
		s := openAt(t, path, store.Options{})
		save(t, s, finish(1, "a", "b"))
		must(t, s.Close())
		must(t, disktest.Freeze(dir))
		for _, name := range []string{"standings.db", "new.db", "folder/new.db"} {
			_, err := store.Open(filepath.Join(dir, name), store.Options{})
			wantLine(t, err, "read-only")
		}
		must(t, store.Backup(t.Context(), path, newPath(t), false))
	})
}
