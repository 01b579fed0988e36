package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"ghostline/internal/database"
	"ghostline/internal/safefile"
	"ghostline/net/transport"
	"ghostline/server/daemon/config"
	"ghostline/server/standings"
	"ghostline/server/store"
)

// DatabasePath returns the database that a server with this configuration has, which must exist.
func DatabasePath(file *config.File, home func() (string, error)) (path string, err error) {
	path = file.Server.Database
	switch path {
	case config.Off:
		return "", errors.New("this server's database is off, so there is nothing to copy")
	case "":
		if path, err = defaultDatabase(home, file.Server.Listen, 1); err != nil {
			return "", err
		}
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no database at %s; give --database the one that serve logs when it starts", safefile.Shown(path))
	}
	return path, nil
}

// defaultDatabase names a database after its server's port, so that a server finds its own again whichever starts
// first. The nth is for the rare servers that share a port, or leave it to the system.
func defaultDatabase(home func() (string, error), listen string, nth int) (string, error) {
	_, name, err := net.SplitHostPort(listen)
	if err != nil {
		name = fmt.Sprint(transport.DefaultPort)
	}
	if nth > 1 {
		name += fmt.Sprint("-", nth)
	}
	folder, err := home()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "standings-"+name+".db"), nil
}

// openDatabase opens the server's database, unless that is off. A lone server that has never had one, and has nowhere
// to make the default one, races without it and fails its health check.
func (d *daemon) openDatabase() error {
	path := d.File.Server.Database
	if path == config.Off {
		return nil
	}
	if path != "" {
		return d.openLocked(path)
	}
	var err error
	for nth := 1; nth == 1 || errors.Is(err, database.ErrLocked); nth++ {
		if path, err = defaultDatabase(d.Home, d.File.Server.Listen, nth); err == nil {
			err = d.openLocked(path)
		}
	}
	info, missing := os.Stat(path)
	if err == nil || d.conn != nil || missing == nil && info.Size() > 0 {
		return err
	}
	d.log.Warn("results will not be kept; --database chooses another file", "err", err)
	d.pages.NoStore = fmt.Errorf("results are not being kept: %w", err)
	return nil
}

// openLocked keeps a second server out of a database, where both would publish its results and verify its replays.
func (d *daemon) openLocked(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file for the database", safefile.Shown(path))
	}
	lock, err := database.Lock(path)
	if errors.Is(err, database.ErrLocked) {
		return fmt.Errorf("%s: %w; give each server a database of its own", safefile.Shown(path), err)
	} else if err != nil {
		return fmt.Errorf("cannot keep a database at %s: %w", safefile.Shown(path), safefile.Cause(err))
	}
	slow := time.AfterFunc(2*time.Second, func() { d.log.Info("checking every page of the database", "path", path) })
	defer slow.Stop()
	db, err := store.Open(path, store.Options{Fleet: d.conn != nil, MaxResults: d.File.Limits.Results, Log: d.log})
	if err != nil {
		_ = lock.Close()
		return err
	}
	d.log.Info("keeping results", "database", path)
	d.Config.Store = standings.New(db)
	d.pages.Store = db
	d.closers = append(d.closers, func() {
		if err := errors.Join(db.Close(), lock.Close()); err != nil {
			d.log.Warn("the database was not closed cleanly", "err", err)
		}
	})
	return nil
}
