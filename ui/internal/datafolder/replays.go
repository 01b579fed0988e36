package datafolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// listedReplays is how many replays Replays returns at most.
const listedReplays = 500

// Replay is a file in the replays folder.
type Replay struct {
	Path  string
	Name  string // empty unless the player has named it
	Saved time.Time
}

// Replays returns the saved replays, newest first. It waits for the disk.
func (f *Folder) Replays() ([]Replay, error) {
	if f.path == "" {
		return nil, nil
	}
	folder := filepath.Join(f.path, replaysFolder)
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("could not list the replays (GHOSTLINE_HOME chooses another folder): %w", err)
	}
	var found []Replay
	for _, entry := range entries {
		name, isReplay := strings.CutSuffix(entry.Name(), ReplayExt)
		info, err := entry.Info()
		if !isReplay || err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		r := Replay{filepath.Join(folder, entry.Name()), name, info.ModTime()}
		if ended, err := time.Parse(replayLayout, name); err == nil { // unlike the file's own time, this survives a copy
			r.Name, r.Saved = "", ended
		}
		found = append(found, r)
	}
	slices.SortStableFunc(found, func(a, b Replay) int { return b.Saved.Compare(a.Saved) })
	return found[:min(len(found), listedReplays)], nil
}
