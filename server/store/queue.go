package store

import (
	"context"
	"math"
	"time"

	"ghostline/server/internal/pace"
)

// retryEvery is how often a store that could not write tries again.
const retryEvery = 2 * time.Second

// enqueue keeps a replay until it has been verified.
func (s *Store) enqueue(t *tx, race *Race, file []byte) {
	switch {
	case len(file) > s.limits.fileBytes:
		s.options.Log.Warn("a replay is too large for its laps to count", "race", race.ID, "bytes", len(file), "limit", s.limits.fileBytes)
	case t.queued() >= s.limits.queued:
		s.options.Log.Warn("too many replays wait to be verified, so a race's laps will not count", "race", race.ID, "limit", s.limits.queued)
	default:
		t.exec(`INSERT INTO replays VALUES (?, ?, 1, ?, ?)`, race.ID, race.Track.Board(), len(file), file)
	}
}

func (t *tx) queued() int { return int(t.number(`SELECT count(*) FROM replays WHERE queued = 1`)) }

func (s *Store) wakeVerifier() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// work empties the queue whenever it is woken, and finds out when a store that could not write can do so again.
func (s *Store) work(ctx context.Context) {
	ticker := time.NewTicker(retryEvery)
	defer ticker.Stop()
	pause := pace.New()
	for logged := false; ctx.Err() == nil; {
		if s.Err() != nil {
			s.retry()
		}
		found, err := s.verifyNext(ctx, pause)
		if err != nil && !logged && ctx.Err() == nil {
			s.options.Log.Error("records must wait", "error", err)
		}
		logged = err != nil
		if found && err == nil {
			continue
		}
		select {
		case <-ctx.Done():
		case <-s.wake:
		case <-ticker.C:
		}
	}
}

// retry finds out whether a fault has passed. Err tells how it went.
func (s *Store) retry() {
	_ = s.write((*tx).probe)
	s.retryUnkept(s.limits.unkeptDelay)
	_ = s.unkept.save() // Close reports what is still in memory alone
}

// verifyNext takes the oldest replay off the queue, if there is one, and puts its laps on their board.
func (s *Store) verifyNext(ctx context.Context, pause func()) (found bool, err error) {
	var race Race
	var file []byte
	err = s.read(func(t *tx) {
		for _, race = range t.races(`WHERE id = (SELECT race FROM replays WHERE queued = 1 ORDER BY rowid LIMIT 1)`) {
			found = true
			if s.mayMakeBoard(t, &race) { // it may have been beaten while it waited
				t.row(`SELECT file FROM replays WHERE race = ?`, []any{race.ID}, &file)
			}
		}
	})
	if err != nil || !found {
		return false, err
	}
	if fault := s.writeFault.Load(); fault != nil && *fault != nil { // the work would be thrown away
		return true, *fault
	}
	var laps []lap
	if file != nil {
		laps, err = verify(ctx, &race, file, pause)
		if ctx.Err() != nil {
			return false, ctx.Err()
		} else if err != nil {
			s.options.Log.Warn("a replay was refused, so its laps do not count", "race", race.ID, "server", race.Server, "error", err)
		}
	}
	return true, s.write(func(t *tx) { s.addLaps(t, &race, laps) })
}

// addLaps puts a race's verified laps on their board, and keeps its replay only if one of them needs it.
func (s *Store) addLaps(t *tx, race *Race, laps []lap) {
	board, track, timeMS, added := race.Track.Board(), race.Track, race.Time.UnixMilli(), false
	for _, l := range laps {
		key, flagged := race.key(l.car), race.flagged(l.car)
		marked := flagged || l.ghost > 0
		if key == "" || !s.makesBoard(t, board, key, marked, int64(l.ms)) {
			continue
		}
		added = true
		t.exec(`INSERT INTO boards VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?) ON CONFLICT DO NOTHING`,
			board, track.Name, track.Hash, track.Physics, track.Damage, track.Stage, timeMS, track.Car)
		t.exec(`DELETE FROM laps WHERE board = ? AND key = ? AND marked >= ? AND ms >= ?`, board, key, marked, l.ms)
		t.exec(`INSERT INTO laps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			board, key, marked, l.name, l.ms, int64(math.Round(l.ghost.Seconds()*1000)), flagged, race.ID, l.car, l.number, timeMS)
	}
	if !added {
		s.forgetReplays(t, race.ID)
		return
	}
	t.exec(`UPDATE replays SET queued = 0 WHERE race = ?`, race.ID)
	s.forgetLaps(t, board)
	s.forgetBoards(t, board)
}
