package store

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ghostline/internal/database"
	"ghostline/internal/safefile"
)

const (
	maxUnkeptBytes = 64 << 20
	unkeptSuffix   = ".result"
)

var errRetrying = errors.New("the file has refused results, which will be tried again")

// unkept holds the results that the file has refused, until it takes them. Each is also saved in a folder beside the
// file if the disk allows, and so outlasts a restart, and the replacing of a damaged file.
type unkept struct {
	folder string
	log    *slog.Logger
	count  atomic.Int64 // of results, for those who cannot wait for the lock

	mu      sync.Mutex
	results []*unkeptResult // the oldest first
	bytes   int
}

type unkeptResult struct {
	id      string
	message []byte
	path    string
	saved   bool
	ended   time.Time
	refused time.Time // by the last Save
}

// add holds a race's message, and its replay if that could count and leaves a quarter of the room for other results.
// It fails only if there is no room for the result itself, with an error that wraps the cause.
func (u *unkept) add(race *Race, message, file []byte, limits *limits, cause error) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if i := u.index(race.ID); i >= 0 {
		u.results[i].refused = time.Now()
		return nil
	}
	switch held := u.bytes + len(message); {
	case held > limits.unkeptBytes:
		return fmt.Errorf("%w, and %d MiB of results wait already, so this one is lost", cause, limits.unkeptBytes>>20)
	case len(file) <= limits.fileBytes && held+len(file) <= limits.unkeptBytes/4*3:
		message = append(message, file...)
	case len(file) > 0:
		u.log.Warn("a result waits without its replay, so its laps will not count", "race", race.ID, "bytes", len(file))
	}
	name := fmt.Sprintf("%.16x%s", sha256.Sum256([]byte(race.ID)), unkeptSuffix)
	result := &unkeptResult{id: race.ID, message: message, path: filepath.Join(u.folder, name), ended: race.Time, refused: time.Now()}
	result.save()
	u.insert(result)
	return nil
}

func (r *unkeptResult) save() {
	r.saved = r.saved || os.MkdirAll(filepath.Dir(r.path), 0o700) == nil && safefile.Write(r.path, r.message) == nil
}

func (u *unkept) index(id string) int {
	return slices.IndexFunc(u.results, func(r *unkeptResult) bool { return r.id == id })
}

func (u *unkept) insert(result *unkeptResult) {
	i, _ := slices.BinarySearchFunc(u.results, result.ended, func(r *unkeptResult, ended time.Time) int { return r.ended.Compare(ended) })
	u.results = slices.Insert(u.results, i, result)
	u.bytes += len(result.message)
	u.count.Add(1)
}

// remove lets go of a result, if it is held.
func (u *unkept) remove(id string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if i := u.index(id); i >= 0 {
		_ = os.Remove(u.results[i].path) // one that stays counts no further, since its id is known
		_ = os.Remove(u.folder)          // which works once it is empty
		u.bytes -= len(u.results[i].message)
		u.results = slices.Delete(u.results, i, i+1)
		u.count.Add(-1)
	}
}

// oldest returns the oldest result, unless there is none or Save was given it within the delay.
func (u *unkept) oldest(delay time.Duration) *unkeptResult {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.results) == 0 || time.Since(u.results[0].refused) < delay {
		return nil
	}
	return u.results[0]
}

// save tries again to save each result, and reports those that the end of the program would lose.
func (u *unkept) save() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	lost := 0
	for _, result := range u.results {
		if lost == 0 { // a disk that refuses one would refuse the rest
			result.save()
		}
		if !result.saved {
			lost++
		}
	}
	if lost > 0 {
		return fmt.Errorf("results are lost, since neither the database nor %s could be written: %d", safefile.Shown(u.folder), lost)
	}
	return nil
}

// load finds what an earlier run has left. The folder's name does not start with the file's, so that it stays
// behind when a damaged FILE* is moved away.
func (u *unkept) load(databasePath string, log *slog.Logger) {
	folder, name := filepath.Split(database.RealPath(databasePath))
	u.folder = filepath.Join(folder, "unkept-"+name)
	u.log = log
	files, _ := os.ReadDir(u.folder) // there is seldom one
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), unkeptSuffix) {
			continue
		}
		path := filepath.Join(u.folder, file.Name())
		message, err := safefile.Read(path, maxUnkeptBytes)
		b, _, unreadable := decode(message)
		if b.Race == nil {
			log.Warn("passed over a result that was waiting", "path", path, "err", cmp.Or(err, unreadable, ErrUnreadable))
			continue
		}
		u.insert(&unkeptResult{id: b.Race.ID, message: message, path: path, saved: true, ended: b.Race.Time})
	}
}

// retryUnkept commits the results that wait, in the order of their races, until the file refuses one.
func (s *Store) retryUnkept(delay time.Duration) {
	for result := s.unkept.oldest(delay); result != nil; result = s.unkept.oldest(delay) {
		b, file, err := decode(result.message)
		if err == nil {
			_, err = s.commit(b.Race, file)
		}
		switch {
		case err == nil:
			s.options.Log.Info("kept a result that was waiting", "race", result.id)
		case errors.Is(err, errTooOld):
			s.options.Log.Warn("a result that was waiting does not count", "race", result.id, "err", err)
		default:
			return
		}
		s.saveFault.Store(nil)
		s.unkept.remove(result.id)
	}
}
