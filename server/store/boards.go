package store

import (
	"math"
	"time"

	"ghostline/net/reason"
)

// ErrNoReplay means that no record's replay is kept under that id.
var ErrNoReplay = reason.NoReplay

// Record is a lap on a board, timed by re-simulating its replay.
type Record struct {
	Key, Name string
	// Rank is its place among the clean laps, from 1. A marked lap has none.
	Rank    int
	LapS    float64
	GhostS  float64 // for how much of the lap a ghost drove, even if late inputs then took its place
	Flagged bool    // the fair play checks found something odd in that car's race
	Time    time.Time

	Race      string // its id, for Store.Replay
	Car, Lap  int    // the grid slot from 0, and the lap from 1
	HasReplay bool
}

// Clean reports whether the lap has no mark.
func (r Record) Clean() bool { return r.GhostS == 0 && !r.Flagged }

// Board is a track's best laps, the fastest first. A player has their best clean lap there, and their best marked
// lap as well if that is faster.
type Board struct {
	Track   Track
	Players int // with a lap on the whole board
	Records []Record
}

// Boards returns the tracks that have records, the last to be raced first. Each has one Record: its best clean lap,
// or failing that its best marked one.
func (s *Store) Boards(limit int) (boards []Board, err error) {
	err = s.read(func(t *tx) {
		boards = t.boards(`ORDER BY time DESC, id LIMIT ?`, rows(limit))
		for i := range boards {
			boards[i].Records = t.records(boards[i].Track.Board(), `marked, ms, time, key`, 1)
		}
	})
	return boards, err
}

// Board returns the first records of the board that Track.Board names. An unknown board is empty.
func (s *Store) Board(id string, limit int) (board Board, err error) {
	err = s.read(func(t *tx) {
		for _, board = range t.boards(`WHERE id = ?`, id) {
			board.Records = t.records(id, `ms, marked, time, key`, rows(limit))
		}
	})
	return board, err
}

// Replay returns the file of a Record's race, which has been verified, or ErrNoReplay.
func (s *Store) Replay(race string) (file []byte, err error) {
	err = s.read(func(t *tx) { t.row(`SELECT file FROM replays WHERE race = ? AND queued = 0`, []any{race}, &file) })
	if err == nil && file == nil {
		return nil, ErrNoReplay
	}
	return file, err
}

func (t *tx) boards(clauses string, args ...any) (boards []Board) {
	var b Board
	t.each(`SELECT name, hash, physics, car, damage, stage, (SELECT count(DISTINCT key) FROM laps WHERE board = id) FROM boards `+clauses, args,
		[]any{&b.Track.Name, &b.Track.Hash, &b.Track.Physics, &b.Track.Car, &b.Track.Damage, &b.Track.Stage, &b.Players}, func() { boards = append(boards, b) })
	return boards
}

func (t *tx) records(board, order string, limit int) (records []Record) {
	var r Record
	var timeMS int64
	var rank int
	t.each(`SELECT key, name, ms / 1000.0, ghost_ms / 1000.0, flagged, time, race, car, lap,
		EXISTS (SELECT 1 FROM replays WHERE replays.race = laps.race) FROM laps WHERE board = ? ORDER BY `+order+` LIMIT ?`, []any{board, limit},
		[]any{&r.Key, &r.Name, &r.LapS, &r.GhostS, &r.Flagged, &timeMS, &r.Race, &r.Car, &r.Lap, &r.HasReplay}, func() {
			r.Rank, r.Time = 0, time.UnixMilli(timeMS).UTC()
			if r.Clean() {
				rank++
				r.Rank = rank
			}
			records = append(records, r)
		})
	return records
}

// mayMakeBoard reports whether a race claims a lap that is worth verifying. The claim does not say in which laps a
// ghost drove, so the best lap is tried as each kind that it might be.
func (s *Store) mayMakeBoard(t *tx, race *Race) bool {
	if race.Unranked {
		return false
	}
	for _, car := range race.Result.Cars {
		key, flagged, ms := race.key(car.Car), race.flagged(car.Car), int64(math.Round(car.BestLapS*1000))
		if key == "" || ms <= 0 {
			continue
		}
		if !flagged && s.makesBoard(t, race.Track.Board(), key, false, ms) ||
			(flagged || car.GhostS > 0 || race.wasLate(car.Car)) && s.makesBoard(t, race.Track.Board(), key, true, ms) {
			return true
		}
	}
	return false
}

// makesBoard reports whether a lap beats the player's own, and the last of its kind on a full board.
func (s *Store) makesBoard(t *tx, board, key string, marked bool, ms int64) bool {
	return t.number(`SELECT NOT EXISTS (SELECT 1 FROM laps WHERE board = ?1 AND key = ?2 AND marked <= ?3 AND ms <= ?4)
		AND (SELECT count(*) FROM laps WHERE board = ?1 AND marked = ?3 AND ms <= ?4) < ?5`, board, key, marked, ms, s.limits.boardLaps) == 1
}
