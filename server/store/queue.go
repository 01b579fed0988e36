package store

import "context"

func (s *Store) enqueue(t *tx, race *Race, file []byte) {
	t.exec(`INSERT INTO replays VALUES (?, ?, 1, ?, ?)`, race.ID, race.Track.Board(), len(file), file)
}

func (s *Store) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Store) work(ctx context.Context) { <-ctx.Done() }
