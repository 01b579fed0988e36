package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ghostline/internal/database"
	"ghostline/internal/safefile"
)

// Backup copies the store at path, as of one moment, into a new file. A server may be running on it, in this process
// or another. The copy appears whole or not at all. If to exists and is not to be replaced, the error wraps
// fs.ErrExist: an earlier backup may be the only good one.
func Backup(ctx context.Context, path, to string, replace bool) error {
	taken := fmt.Errorf("%s: %w; back up under another name, or give --force to replace it", safefile.Shown(to), fs.ErrExist)
	if err := checkTarget(path, to); err != nil {
		return err
	}
	if _, err := os.Lstat(to); err == nil && !replace {
		return taken
	}
	db, err := openToCopy(path)
	if err != nil {
		return explain(path, err)
	}
	defer func() { _ = db.Close() }()
	to = database.RealPath(to)
	part, err := os.CreateTemp(filepath.Dir(to), ".backup-*")
	if err != nil {
		return explain(to, safefile.Cause(err))
	}
	defer func() { _, _ = part.Close(), os.Remove(part.Name()) }()
	name, err := filepath.Abs(part.Name()) // which SQLite cannot take for a URI
	if err == nil {
		_, err = db.ExecContext(ctx, `VACUUM INTO ?`, name)
	}
	if errors.Is(database.Explain(err), database.ErrDamaged) {
		return explain(path, err)
	}
	if err == nil {
		err = errors.Join(part.Sync(), part.Close())
	}
	if err == nil {
		err = place(name, to, replace)
	}
	if errors.Is(err, fs.ErrExist) {
		return taken
	}
	return explain(to, safefile.Cause(err))
}

// checkTarget refuses what a backup must never replace: a file of its own database, or a database that has a log.
func checkTarget(path, to string) error {
	if err := (safefile.Output{Path: to}).Check(true); err != nil {
		return err
	}
	target, _ := os.Stat(to)
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if own, _ := os.Stat(database.RealPath(path) + suffix); os.SameFile(own, target) {
			return fmt.Errorf("%s is the database that is to be copied; back up under another name", safefile.Shown(to))
		}
	}
	if _, err := os.Stat(database.RealPath(to) + "-wal"); err == nil {
		return fmt.Errorf("%s is a database that is in use, or was not closed; back up under another name", safefile.Shown(to))
	}
	return nil
}

func openToCopy(path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, safefile.Cause(err)
	}
	db, err := database.Connect(path, database.ForReading)
	if err != nil {
		return nil, err
	}
	err = database.Transact(db, true, func(t *sql.Tx) error {
		version, err := schema().Verify(t)
		if err == nil && version == 0 {
			return errors.New("the file is empty")
		}
		return err
	})
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

// place gives a file a name, which nothing else may have unless it is to be replaced.
func place(from, to string, replace bool) error {
	name := os.Link
	if replace {
		name = safefile.Rename
	}
	err := name(from, to)
	if err != nil && !replace && !errors.Is(err, fs.ErrExist) { // some disks have no links, so the name is claimed first
		var claim *os.File
		if claim, err = os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
			err = errors.Join(claim.Close(), safefile.Rename(from, to))
		}
	}
	if folder, fault := os.Open(filepath.Dir(to)); fault == nil {
		_, _ = folder.Sync(), folder.Close() // not every system can sync a folder
	}
	return err
}
