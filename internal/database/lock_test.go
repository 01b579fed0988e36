package database

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestALockHoldsUnderEveryNameOfItsDatabaseAndLetsSQLiteWork(t *testing.T) {
	t.Chdir(t.TempDir())
	path := filepath.Join("club", "club.db")
	if err := errors.Join(os.Mkdir("club", 0o700), os.Symlink(path, "link.db"), os.Symlink("club", "folder")); err != nil {
		t.Skip(err)
	}
	lock, err := Lock("link.db") // which leads nowhere yet
	if err != nil {
		t.Fatal(err)
	}
	db, _ := Connect(path, ForWriting)
	if err := errors.Join(Transact(db, false, Schema{ID: 1, Steps: []string{`CREATE TABLE t (a)`}}.Prepare), db.Close()); err != nil {
		t.Fatal(err)
	}
	names := []string{path, "link.db", "folder/club.db", "club/../club/club.db"}
	if (runtime.GOOS == "linux" || runtime.GOOS == "windows") && os.Link(path, "hard.db") == nil {
		names = append(names, "hard.db")
	}
	for _, name := range names {
		if _, err := Lock(name); !errors.Is(err, ErrLocked) {
			t.Errorf("%s: %v", name, err)
		}
	}
	_ = lock.Close()
	if lock, err = Lock(path); err != nil {
		t.Fatal("once it is free:", err)
	}
	_ = lock.Close()
}
