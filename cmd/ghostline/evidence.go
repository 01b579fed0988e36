package main

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game/replay"
)

// maxFlaggedReplays bounds what a cheat can make a server write to its disk.
const maxFlaggedReplays = 50

// logEvidence keeps the replay of a flagged race, and says where it is.
func logEvidence(r *replay.Replay, log *slog.Logger) {
	folder, err := cli.Home()
	if err == nil {
		var path string
		if path, err = keepEvidence(filepath.Join(folder, "flagged"), time.Now(), r.Save); path != "" {
			log.Warn("kept the replay of a flagged race", "path", path)
		}
	}
	if err != nil {
		log.Warn("cannot keep the replays of flagged races", "err", err)
	}
}

// keepEvidence saves a replay, and removes the oldest beyond the limit. The path is empty if nothing was saved.
func keepEvidence(folder string, now time.Time, save func(path string) error) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	const layout = "race-20060102-150405.000.replay"
	path := filepath.Join(folder, now.UTC().Format(layout))
	if err := save(path); err != nil {
		return "", err
	}
	files, err := os.ReadDir(folder) // by name, and so by age
	files = slices.DeleteFunc(files, func(f os.DirEntry) bool {
		_, renamed := time.Parse(layout, f.Name())
		return renamed != nil || f.Name() == filepath.Base(path)
	})
	for _, old := range files[:max(len(files)+1-maxFlaggedReplays, 0)] {
		err = errors.Join(err, os.Remove(filepath.Join(folder, old.Name())))
	}
	return path, err
}
