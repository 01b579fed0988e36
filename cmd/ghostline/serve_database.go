package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"ghostline/cmd/ghostline/internal/hosting"
	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/net/transport"
	"ghostline/server/store"
)

var errTaken = errors.New("another server is using it; give each server a database of its own")

// defaultDatabase names a database after its server's port, so that a server finds its own again whichever starts
// first. The nth is for the rare servers that share a port, or leave it to the system.
func defaultDatabase(listen string, nth int) (string, error) {
	_, name, err := net.SplitHostPort(listen)
	if err != nil {
		name = fmt.Sprint(transport.DefaultPort)
	}
	if nth > 1 {
		name += fmt.Sprint("-", nth)
	}
	folder, err := cli.Home()
	return filepath.Join(folder, "standings-"+name+".db"), err
}

// openStandings opens a server's database. It returns none if that is off, or if nobody needs the default one and
// it cannot be had.
func openStandings(file *hosting.File, log *slog.Logger) (standings *store.Store, release func(), err error) {
	options := store.Options{Fleet: file.Fleet.URL != "", MaxResults: file.Limits.Results, Log: log}
	switch path := file.Server.Database; path {
	case hosting.Off:
		return nil, nil, nil
	case "":
	default:
		return openLocked(path, options)
	}
	for nth := 1; nth == 1 || errors.Is(err, errTaken); nth++ {
		var path string
		if path, err = defaultDatabase(file.Server.Listen, nth); err == nil {
			standings, release, err = openLocked(path, options)
		}
	}
	if err != nil && !options.Fleet {
		log.Warn("results will not be kept; --database chooses another file", "err", err)
		return nil, nil, nil
	}
	return standings, release, err
}

// openLocked keeps a second server out of a database, where both would publish its results and verify its replays.
func openLocked(path string, options store.Options) (*store.Store, func(), error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder; name a file for the database", safefile.Shown(path))
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	var lock *os.File
	if err == nil {
		lock, err = os.OpenFile(path+".lock", os.O_CREATE|os.O_RDONLY, 0o600)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot keep a database at %s: %w", safefile.Shown(path), errors.Unwrap(err))
	}
	if taken(lock) {
		_ = lock.Close()
		return nil, nil, fmt.Errorf("%s: %w", safefile.Shown(path), errTaken)
	}
	standings, err := store.Open(path, options)
	if err != nil {
		_ = lock.Close()
		return nil, nil, err
	}
	options.Log.Info("keeping results", "database", path)
	return standings, func() {
		if err := errors.Join(standings.Close(), lock.Close()); err != nil {
			options.Log.Warn("the database was not closed cleanly", "err", err)
		}
	}, nil
}
