package store

import "time"

const (
	// maxRows is the most that a query returns, whatever limit it is given.
	maxRows = 1000
	// forgetAtOnce lets a lowered limit take effect by degrees, without one long commit.
	forgetAtOnce = 16
	// favouriteRaces is how often a track must be raced for its board to outlast those of passing tracks.
	favouriteRaces = 10
)

// limits bounds the file. docs/host/standings.md lists them.
type limits struct {
	players     int
	boards      int
	boardLaps   int   // of each kind, clean and marked
	boardFiles  int   // how many of the best laps of each kind keep their replays
	queued      int   // replays that wait
	fileBytes   int   // of one replay
	replayBytes int64 // of them all
	unkeptBytes int   // of the results that the file has refused
	// unkeptDelay leaves the first retries of a result to the caller of Save, who has players to tell of their ratings.
	unkeptDelay time.Duration
}

func defaultLimits() limits {
	return limits{
		players: 1_000_000, boards: 1000, boardLaps: 100, boardFiles: 10, queued: 250, fileBytes: 4 << 20, replayBytes: 1 << 30,
		unkeptBytes: maxUnkeptBytes, unkeptDelay: 10 * time.Second,
	}
}

func rows(limit int) int { return min(max(limit, 0), maxRows) }

// forgetResults moves the horizon up to the oldest results beyond the limit, and deletes them.
func (s *Store) forgetResults(t *tx) {
	for range forgetAtOnce {
		ids := t.texts(`SELECT id FROM races WHERE time = (SELECT min(time) FROM races WHERE time > (SELECT horizon FROM state))
			AND (SELECT races FROM state) > ? AND time < (SELECT max(time) FROM races)`, s.options.MaxResults)
		if len(ids) == 0 {
			return
		}
		t.exec(`UPDATE state SET races = races - ?, horizon = (SELECT time FROM races WHERE id = ?)`, len(ids), ids[0])
		for _, id := range ids {
			s.forgetResult(t, id)
		}
	}
}

// forgetResult deletes a result from behind the horizon, unless a fleet has yet to count it or its replay is held.
// It is called again when either of those ends.
func (s *Store) forgetResult(t *tx, id string) {
	t.exec(`DELETE FROM races WHERE id = ?1 AND time <= (SELECT horizon FROM state) AND counted IN (?2, ?3) AND (published OR NOT ?4)
		AND NOT EXISTS (SELECT 1 FROM replays WHERE race = ?1)`, id, agreed, alone, s.options.Fleet)
}

// forgetPlayers deletes the ratings of those who have been away longest, beyond the limit.
func (t *tx) forgetPlayers(limit int) {
	if excess := t.number(`SELECT players FROM state`) - int64(limit); excess > 0 {
		t.exec(`DELETE FROM ratings WHERE key IN (SELECT key FROM ratings ORDER BY time, key LIMIT ?)`, excess)
	}
}

// forgetLaps cuts a board to its length, and deletes the replays that none of its best laps needs. One that has yet
// to reach the fleet stays, since other servers want it for the rest of their boards.
func (s *Store) forgetLaps(t *tx, board string) {
	for _, marked := range []bool{false, true} {
		t.exec(`DELETE FROM laps WHERE board = ?1 AND marked = ?2 AND key IN
			(SELECT key FROM laps WHERE board = ?1 AND marked = ?2 ORDER BY ms, time, key LIMIT -1 OFFSET ?3)`, board, marked, s.limits.boardLaps)
	}
	s.forgetReplays(t, t.texts(`SELECT race FROM replays WHERE board = ?1 AND queued = 0
		AND race NOT IN (SELECT race FROM laps WHERE board = ?1 AND marked = 0 ORDER BY ms, time, key LIMIT ?2)
		AND race NOT IN (SELECT race FROM laps WHERE board = ?1 AND marked = 1 ORDER BY ms, time, key LIMIT ?2)
		AND NOT EXISTS (SELECT 1 FROM races WHERE id = replays.race AND counted = ?3)`, board, s.limits.boardFiles, waiting)...)
}

// forgetBoards deletes the least used boards beyond the limit, sparing one, and then the replays of those that have
// lain idle longest, beyond theirs. A run of generated tracks, each raced once, leaves a club's favourites alone.
func (s *Store) forgetBoards(t *tx, spared string) {
	if excess := t.number(`SELECT count(*) FROM boards`) - int64(s.limits.boards); excess > 0 {
		for _, board := range t.texts(`SELECT id FROM boards WHERE id != ? ORDER BY min(races, ?), time LIMIT ?`, spared, favouriteRaces, excess) {
			t.exec(`DELETE FROM boards WHERE id = ?`, board)
			s.forgetLaps(t, board)
		}
	}
	for t.number(`SELECT replay_bytes FROM state`) > s.limits.replayBytes {
		idle := t.texts(`SELECT race FROM boards CROSS JOIN replays ON board = id WHERE queued = 0 ORDER BY time LIMIT 1`)
		if len(idle) == 0 {
			return
		}
		s.forgetReplays(t, idle...)
	}
}

func (s *Store) forgetReplays(t *tx, races ...string) {
	for _, id := range races {
		t.exec(`DELETE FROM replays WHERE race = ?`, id)
		s.forgetResult(t, id)
	}
}
