package database

import (
	"errors"
	"os"
	"path/filepath"
)

const (
	fileMode = 0o644 // as SQLite makes a file
	// lockOffset is beyond the largest database, and so apart from SQLite's own locks and from the data.
	lockOffset = 1 << 60
)

// ErrLocked means that a database has been locked already.
var ErrLocked = errors.New("another server is using it")

// Lock claims a database, by whatever path it is named, until the returned file is closed or the program ends. It
// makes the database's folder and an empty file if need be, and keeps out only another Lock. Close the database first.
func Lock(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, fileMode)
	if err != nil {
		return nil, err
	}
	lock, err := lockFile(file)
	if lock != file {
		_ = file.Close()
	}
	return lock, err
}

// RealPath returns a path without symbolic links, or the path itself if the file is not there. What belongs beside a
// database goes beside this.
func RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
