package daemon

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ghostline/game/replay"
)

// maxFlaggedReplays bounds what a cheat can make a server write to its disk.
const maxFlaggedReplays = 50

// saveFlagged keeps the replay of a flagged race, and says where it is.
func (d *daemon) saveFlagged(r *replay.Replay) {
	folder, err := d.Home()
	if err == nil {
		var path string
		if path, err = saveAndPrune(filepath.Join(folder, "flagged"), time.Now(), r.Save); path != "" {
			d.log.Warn("kept the replay of a flagged race", "path", path)
		}
	}
	if err != nil {
		d.log.Warn("cannot keep the replays of flagged races", "err", err)
	}
}

// saveAndPrune saves a replay, and removes the oldest beyond the limit. The path is empty if nothing was saved.
func saveAndPrune(folder string, now time.Time, save func(path string) error) (string, error) {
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
