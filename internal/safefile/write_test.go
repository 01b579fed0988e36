package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnUnfinishedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	must(t, Write(path, []byte("old")))
	stopped := errors.New("stopped")
	err := Stream(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return stopped
	})
	if !errors.Is(err, stopped) {
		t.Errorf("got %v", err)
	}
	draft, err := NewDraft(path, []byte("new"))
	must(t, err)
	DiscardDrafts()
	if draft.Commit() == nil {
		t.Error("a discarded draft was committed")
	}
	checkHolds(t, path, "old")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestARenameWaitsForAVirusScannerButNotForEver(t *testing.T) {
	const sharingViolation, notFound = syscall.Errno(32), syscall.Errno(2)
	for _, c := range []struct {
		system      string
		code        syscall.Errno
		held, takes time.Duration
		fails       bool
	}{
		{"windows", sharingViolation, time.Second, time.Second, false},
		{"windows", sharingViolation, time.Hour, renameWait + renameEvery, true},
		{"windows", notFound, time.Second, 0, true},
		{"linux", sharingViolation, time.Second, 0, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := retryWhileHeld(c.system, func() error {
				if time.Since(start) < c.held {
					return &os.LinkError{Op: "rename", Err: c.code}
				}
				return nil
			})
			if took := time.Since(start); took != c.takes || (err != nil) != c.fails {
				t.Errorf("%+v: took %v, and gave %v", c, took, err)
			}
		})
	}
}
