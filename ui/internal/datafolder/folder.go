// Package datafolder keeps what the window remembers in the player's data folder: settings and recent replays. It writes on
// a goroutine of its own, so that no frame or tick waits for the disk. It knows nothing of screens.
package datafolder

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	// keptReplays is how many replays stay; older ones are deleted.
	keptReplays = 50
	// ReplayExt ends the name of a replay's file.
	ReplayExt = ".replay"
	// RecordsFile holds the time trial's records.
	RecordsFile = "records.db"

	replaysFolder = "replays"
	replayLayout  = "race-20060102-150405.000"
	queueLength   = 64
)

// Folder is the data folder. Its methods may be called from any goroutine, until Close.
type Folder struct {
	path     string
	readOnly bool // the settings file is not ours to replace
	jobs     chan func() error
	problems chan error
	done     chan struct{}
}

// Open reads the settings. Whatever goes wrong, it returns usable ones, and reports the trouble through Problem.
// With an empty path, nothing is kept.
func Open(path string) (*Folder, Settings) {
	f := &Folder{
		path: path, jobs: make(chan func() error, queueLength), problems: make(chan error, queueLength),
		done: make(chan struct{}),
	}
	settings, err := f.loadSettings()
	f.Report(err)
	go func() {
		defer close(f.done)
		for job := range f.jobs {
			f.Report(job())
		}
	}()
	return f, settings
}

// Path returns where the folder is. If it is empty, nothing is kept.
func (f *Folder) Path() string { return f.path }

// Problem returns the next thing that the player should be told, or nil.
func (f *Folder) Problem() error {
	select {
	case err := <-f.problems:
		return err
	default:
		return nil
	}
}

// Close waits until everything is written.
func (f *Folder) Close() {
	close(f.jobs)
	<-f.done
}

// Report adds to what Problem returns.
func (f *Folder) Report(err error) {
	if err == nil {
		return
	}
	select {
	case f.problems <- err:
	default: // the player has plenty to read already
	}
}

// write queues a job that saves something in a folder, which it makes first.
func (f *Folder) write(what, folder string, job func() error) {
	f.queue("save the "+what, func() error {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		return job()
	})
}

func (f *Folder) queue(what string, job func() error) {
	if f.path == "" {
		return
	}
	select {
	case f.jobs <- func() error {
		if err := job(); err != nil {
			return fmt.Errorf("could not %s (GHOSTLINE_HOME chooses another folder): %w", what, err)
		}
		return nil
	}:
	default:
		f.Report(fmt.Errorf("could not %s: the disk is not keeping up", what))
	}
}

// SaveReplay has save write the replay of a race that ended at this time, and then deletes the oldest. It returns where
// the file will be.
func (f *Folder) SaveReplay(ended time.Time, save func(path string) error) string {
	folder := filepath.Join(f.path, replaysFolder)
	path := filepath.Join(folder, ended.UTC().Format(replayLayout)+ReplayExt)
	f.write("replay", folder, func() error {
		if err := save(path); err != nil {
			return err
		}
		return prune(folder)
	})
	return path
}

// DeleteReplay removes a file of the replays folder, once any writing of it is done.
func (f *Folder) DeleteReplay(path string) {
	f.queue("delete the replay", func() error {
		if err := os.Remove(path); !os.IsNotExist(err) {
			return err
		}
		return nil
	})
}

// prune deletes only files that SaveReplay named, so a player keeps a replay by renaming it.
func prune(folder string) error {
	entries, err := os.ReadDir(folder) // sorted by name, and so by time
	if err != nil {
		return err
	}
	ours := regexp.MustCompile(`^race-\d{8}-\d{6}\.\d{3}` + regexp.QuoteMeta(ReplayExt) + `$`)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !ours.MatchString(e.Name()) })
	for _, old := range entries[:max(len(entries)-keptReplays, 0)] {
		if err := os.Remove(filepath.Join(folder, old.Name())); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}
