//go:build unix && !linux

package database

import (
	"errors"
	"os"
	"syscall"
)

// lockFile locks a file beside the database, since on macOS and the BSDs a flock on that would shut SQLite out.
func lockFile(database *os.File) (*os.File, error) {
	lock, err := os.OpenFile(RealPath(database.Name())+".lock", os.O_CREATE|os.O_RDONLY, fileMode)
	if err == nil && errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = lock.Close()
		return nil, ErrLocked
	}
	return lock, err
}
