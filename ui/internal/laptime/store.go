package laptime

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/internal/database"
	"ghostline/internal/safefile"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/ui/internal/datafolder"
)

const (
	// FileName is the records' file in the data folder.
	FileName = datafolder.RecordsFile

	applicationID = 0x47685472 // "GhTr"
	// maxTraceBytes is the room for all traces together. Beyond it the oldest go, and their times stay.
	maxTraceBytes = 64 << 20
)

func schema() database.Schema { return database.Schema{ID: applicationID, Steps: []string{schemaV1}} }

const schemaV1 = `
CREATE TABLE records (
	track TEXT NOT NULL, physics INTEGER NOT NULL,
	start INTEGER NOT NULL, -- 0 standing, 1 flying
	name TEXT NOT NULL,
	sector1_ms INTEGER NOT NULL, sector2_ms INTEGER NOT NULL, sector3_ms INTEGER NOT NULL,
	best1_ms INTEGER NOT NULL, best2_ms INTEGER NOT NULL, best3_ms INTEGER NOT NULL, -- from any lap
	lap_ms INTEGER AS (sector1_ms + sector2_ms + sector3_ms),
	lag_ms INTEGER NOT NULL, set_unix INTEGER NOT NULL,
	ghost BLOB,
	PRIMARY KEY (track, physics, start, name)
) STRICT;`

// Key says which laps can be compared: those on the same road, in the same class and with the same physics.
type Key struct {
	track   string
	physics int
}

// KeyOf returns a track's key in the classic car. Its words and scenery do not count, so renaming it keeps its records.
func KeyOf(t tracks.Track) Key {
	road := tracks.Track{Closed: t.Closed, Segments: slices.Clone(t.Segments)}
	for i := range road.Segments {
		road.Segments[i].Name = ""
	}
	return Key{fmt.Sprintf("%x", sha256.Sum256(format.Encode(road))), game.PhysicsVersion}
}

// In returns the key of the same road in a class.
func (k Key) In(class *game.Class) Key {
	k.track, _, _ = strings.Cut(k.track, "/")
	if class != game.Classic {
		k.track += "/" + class.Name
	}
	return k
}

// Store is the records' file. It is open only during a call, each of which is one transaction, so any number of
// windows can share it. Calls wait for the disk.
type Store struct {
	path       string
	traceBytes int
	notify     func(error)
}

// NewStore returns the store in a data folder. It calls notify when it has set a damaged file aside.
func NewStore(folder string, notify func(error)) *Store {
	return &Store{filepath.Join(folder, FileName), maxTraceBytes, notify}
}

// Load returns the boards of each track, as a player sees it.
func (s *Store) Load(name string, keys ...Key) ([]Boards, error) {
	boards := make([]Boards, len(keys))
	if _, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) {
		return boards, nil
	}
	return boards, s.use(func(tx *sql.Tx) (err error) {
		for i, key := range keys {
			for start := range startCount {
				if boards[i][start], err = loadBoard(tx, key, start, name); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func loadBoard(tx *sql.Tx, key Key, start Start, name string) (b Board, err error) {
	var (
		row   = Lap{Start: start}
		best  Splits
		unix  int64
		trace []byte
	)
	err = database.EachRow(tx, `
		SELECT name, sector1_ms, sector2_ms, sector3_ms, best1_ms, best2_ms, best3_ms, lag_ms, set_unix,
			iif(name = ?, ghost, NULL)
		FROM records WHERE track = ? AND physics = ? AND start = ? ORDER BY lap_ms, set_unix`,
		[]any{name, key.track, key.physics, start},
		[]any{&row.Name, &row.Splits[0], &row.Splits[1], &row.Splits[2], &best[0], &best[1], &best[2], &row.LagMS, &unix, &trace},
		func() error {
			lap := row
			lap.Name, lap.Set = wire.Clean(row.Name, wire.MaxNameRunes), time.Unix(unix, 0)
			if row.Name == name {
				lap.Trace, _ = decodeTrace(trace) // a time is worth keeping without its trace
				b.Record, b.BestSectors = &lap, best
			}
			if len(b.Leaders) < Leaders {
				b.Leaders = append(b.Leaders, &lap)
			}
			return nil
		})
	return b, err
}

// Save keeps whatever is better in a lap than in the file, which another window may have changed.
func (s *Store) Save(key Key, lap *Lap) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	return s.use(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?5, ?6, ?7, ?8, ?9, ?10)
			ON CONFLICT DO UPDATE SET (sector1_ms, sector2_ms, sector3_ms, lag_ms, set_unix, ghost) = (?5, ?6, ?7, ?8, ?9, ?10)
				WHERE ?5 + ?6 + ?7 < lap_ms;
			UPDATE records SET best1_ms = min(best1_ms, ?5), best2_ms = min(best2_ms, ?6), best3_ms = min(best3_ms, ?7)
				WHERE (track, physics, start, name) = (?1, ?2, ?3, ?4);
			UPDATE records SET ghost = NULL WHERE rowid IN (
				SELECT id FROM (
					SELECT rowid AS id, sum(length(ghost)) OVER (ORDER BY set_unix DESC, rowid DESC) AS bytes
					FROM records WHERE ghost IS NOT NULL
				) WHERE bytes > ?11)`,
			key.track, key.physics, lap.Start, lap.Name, lap.Splits[0], lap.Splits[1], lap.Splits[2],
			lap.LagMS, lap.Set.Unix(), lap.Trace.encode(), s.traceBytes)
		return err
	})
}

// use runs a job on the file, or on a new one if that one is damaged.
func (s *Store) use(job func(*sql.Tx) error) error {
	before, _ := os.Stat(s.path)
	err := s.attempt(job)
	if errors.Is(err, database.ErrDamaged) || errors.Is(err, database.ErrNotDatabase) {
		if err = s.setAside(before); err == nil {
			err = s.attempt(job)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", safefile.Shown(s.path), err)
	}
	return nil
}

func (s *Store) attempt(job func(*sql.Tx) error) error {
	db, err := database.Connect(s.path, database.ForWriting)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // what was committed is on disk
	return database.Explain(database.Transact(db, false, func(tx *sql.Tx) error {
		if err := schema().Migrate(tx); err != nil {
			return err
		}
		return job(tx)
	}))
}

func (s *Store) setAside(damaged fs.FileInfo) error {
	if now, _ := os.Stat(s.path); !os.SameFile(damaged, now) {
		return nil // another window was first
	}
	aside, err := datafolder.SetAside(s.path)
	if err != nil {
		return fmt.Errorf("the file is damaged, and cannot be set aside: %w", err)
	}
	s.notify(fmt.Errorf("your %s was damaged, so the records start afresh; the old file is now %s", FileName, safefile.Shown(aside)))
	return nil
}
