package store

const (
	// maxRows is the most that a query returns, whatever limit it is given.
	maxRows = 1000
	// forgetAtOnce lets a lowered limit take effect by degrees, without one long commit.
	forgetAtOnce = 16
)

// limits bounds the file. docs/standings.md lists them.
type limits struct {
	players     int
	boards      int
	boardLaps   int   // of each kind, clean and marked
	boardFiles  int   // how many of the best laps of each kind keep their replays
	queued      int   // replays that wait
	fileBytes   int   // of one replay
	replayBytes int64 // of all that have been verified
}

func defaultLimits() limits {
	return limits{players: 1_000_000, boards: 1000, boardLaps: 100, boardFiles: 10, queued: 500, fileBytes: 8 << 20, replayBytes: 1 << 30}
}

func rows(limit int) int { return min(max(limit, 0), maxRows) }

// forgetResults deletes the oldest results beyond the limit, and moves the horizon up to them. It spares those that
// a fleet has yet to count, and those whose replays are held.
func (s *Store) forgetResults(t *tx) {
	excess := t.number(`SELECT races FROM state`) - int64(s.options.MaxResults)
	for range min(excess, forgetAtOnce) {
		var time int64
		if !t.row(`DELETE FROM races WHERE n = (SELECT n FROM races INDEXED BY races_by_time
			WHERE NOT EXISTS (SELECT 1 FROM replays WHERE replays.race = races.id)
			AND counted IN (?, ?) AND (published OR NOT ?) AND n < (SELECT max(n) FROM races)
			ORDER BY time LIMIT 1) RETURNING time`, []any{agreed, alone, s.options.Fleet}, &time) {
			return
		}
		t.exec(`UPDATE state SET races = races - 1, horizon = max(horizon, ?)`, time)
	}
}

// forgetPlayers deletes the ratings of those who have been away longest, beyond the limit.
func (s *Store) forgetPlayers(t *tx) {
	if excess := t.number(`SELECT players FROM state`) - int64(s.limits.players); excess > 0 {
		t.exec(`DELETE FROM ratings WHERE key IN (SELECT key FROM ratings ORDER BY time, key LIMIT ?)`, excess)
		t.exec(`UPDATE state SET players = players - ?`, excess)
	}
}
