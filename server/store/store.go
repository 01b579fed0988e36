// Package store keeps a server's results, ratings and leaderboards in one SQLite file. In a fleet the same file is
// the outbox of its own results and the copy of everyone's. The package knows nothing of rooms, NATS or HTTP.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"ghostline/internal/database"
	"ghostline/internal/safefile"
)

const (
	defaultMaxResults = 1_000_000
	readers           = 2

	// With a write-ahead log, a commit is one sync, and neither a reader nor a backup holds it up. The log is
	// folded into the file often, since that work cannot be paused.
	forWriting = "mode=rwc&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)" +
		"&_pragma=journal_size_limit(16777216)&_pragma=wal_autocheckpoint(200)"
)

var errMoved = errors.New("the file has been moved, replaced or deleted; restart the server")

// Options says how a store is used. The zero value suits a lone server.
type Options struct {
	// Fleet makes ratings change only in Apply. It may differ from one opening to the next.
	Fleet bool
	// MaxResults is how many results are kept, the oldest going first. 0 means a million.
	MaxResults int
	// Log is told of refused replays, and of faults in verifying them.
	Log *slog.Logger
}

// Store is an open file. It is safe for concurrent use. Its methods wait for the disk, so none belongs on a tick,
// but for Err.
type Store struct {
	path           string
	options        Options
	limits         limits
	writer, reader *sql.DB
	file           fs.FileInfo           // that was opened
	damage         atomic.Pointer[error] // once any is found, nothing more is written
	writeFault     atomic.Pointer[error] // of the last write
	saveFault      atomic.Pointer[error] // of the last result
	unkept         unkept

	wake    chan struct{} // there may be a replay to verify
	stop    context.CancelFunc
	working sync.WaitGroup
}

// Open opens the file at path, making it and its folder if need be, and starts verifying queued replays.
// It leaves a foreign, damaged or newer file untouched.
func Open(path string, options Options) (*Store, error) {
	s, err := open(path, options)
	if err != nil {
		return nil, err
	}
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.working.Go(func() { s.work(ctx) })
	return s, nil
}

func open(path string, options Options) (*Store, error) {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.MaxResults = cmp.Or(max(options.MaxResults, 0), defaultMaxResults)
	s := &Store{path: path, options: options, limits: defaultLimits(), wake: make(chan struct{}, 1), stop: func() {}}
	if err := s.connect(); err != nil {
		_ = s.Close()
		return nil, explain(path, err)
	}
	s.unkept.load(path, options.Log)
	s.retryUnkept(0)
	return s, nil
}

func (s *Store) connect() (err error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o750); err != nil {
		return err
	}
	if s.writer, err = database.Connect(s.path, forWriting); err != nil {
		return err
	}
	if err := database.Transact(s.writer, false, schema().Prepare); err != nil {
		return err
	}
	if _, err := s.writer.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	if s.reader, err = database.Connect(s.path, database.ForReading); err != nil {
		return err
	}
	s.reader.SetMaxOpenConns(readers)
	if s.file, err = os.Stat(s.path); err != nil {
		return err
	}
	return transact(s.writer, false, func(t *tx) {
		t.probe()
		if s.options.Fleet {
			t.joinFleet()
		} else {
			s.leaveFleet(t)
		}
	})
}

// Close stops verifying, and closes the file. What is still queued is verified after the next Open.
func (s *Store) Close() error {
	s.stop()
	s.working.Wait()
	s.retryUnkept(0)
	var err error
	if s.reader != nil {
		err = s.reader.Close()
		// Without its log, the file can be read on a read-only disk. If a backup is running, the log stays.
		_, _ = s.writer.Exec(`PRAGMA journal_mode = DELETE`)
	}
	if s.writer != nil {
		err = cmp.Or(err, s.writer.Close())
	}
	return errors.Join(explain(s.path, err), s.unkept.save())
}

// Err returns why results are not being kept, or nil. It does not wait. After a fault that may pass, the store tries a
// write of its own every few seconds.
func (s *Store) Err() error {
	var cause error
	for _, fault := range []*error{s.damage.Load(), s.writeFault.Load(), s.saveFault.Load()} {
		if fault != nil {
			cause = cmp.Or(cause, *fault)
		}
	}
	if n := s.unkept.count.Load(); n > 0 {
		return fmt.Errorf("%w (results that wait: %d)", cmp.Or(cause, errRetrying), n)
	}
	return cause
}

// write does a job whole and durably, or not at all. What went into a damaged or deleted file would be lost with it.
func (s *Store) write(job func(*tx)) (err error) {
	defer func() { s.writeFault.Store(&err) }()
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	if now, _ := os.Stat(s.path); !os.SameFile(now, s.file) {
		return explain(s.path, errMoved)
	}
	return s.noteDamage(transact(s.writer, false, job))
}

func (s *Store) read(job func(*tx)) error { return s.noteDamage(transact(s.reader, true, job)) }

func (s *Store) noteDamage(err error) error {
	err = explain(s.path, err)
	if errors.Is(err, database.ErrDamaged) || errors.Is(err, database.ErrNotDatabase) {
		s.damage.Store(&err)
	}
	return err
}

func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	err = database.Explain(err)
	if errors.Is(err, database.ErrDamaged) {
		err = fmt.Errorf("%w; with the server stopped, move it away, and restore a backup or start afresh", err)
	}
	return fmt.Errorf("%s: %w", safefile.Shown(path), err)
}
