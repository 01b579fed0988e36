package store

import (
	"context"
	"testing"
)

// OpenIdle is Open without the verifier, which Drain stands in for.
func OpenIdle(path string, options Options) (*Store, error) {
	s, err := open(path, options)
	if err == nil {
		s.limits.unkeptDelay = 0
	}
	return s, err
}

func (s *Store) Drain(t testing.TB, pause func()) {
	t.Helper()
	for {
		found, err := s.verifyNext(context.Background(), pause)
		if err != nil {
			t.Fatal(err)
		}
		if !found {
			return
		}
	}
}

func (s *Store) Work(ctx context.Context) { s.work(ctx) }

// Shrink sets limits that a test can reach.
func (s *Store) Shrink(players, boards, boardLaps, boardFiles, queued int, replayBytes int64) {
	s.limits = limits{players, boards, boardLaps, boardFiles, queued, s.limits.fileBytes, replayBytes, s.limits.unkeptBytes, 0}
}

// Ask runs a statement, and returns its first column.
func (s *Store) Ask(t testing.TB, query string) (column []string) {
	t.Helper()
	if err := s.write(func(t *tx) { column = t.texts(query) }); err != nil {
		t.Fatal(err)
	}
	return column
}

// MessageOf returns what a server would publish of a race, whatever the file holds.
func MessageOf(race Race, file []byte) ([]byte, error) { return body{Race: &race}.encode(file) }

func MessagesOf(race Race, file []byte) ([]Message, error) { return body{Race: &race}.messages(file) }

const MaxMessageBytes = maxMessageBytes

func DecodeMessage(data []byte) (*Race, error) {
	b, _, err := decode(data)
	return b.Race, err
}

func (s *Store) SkipSyncs(t testing.TB) {
	t.Helper()
	if _, err := s.writer.Exec(`PRAGMA synchronous = OFF`); err != nil {
		t.Fatal(err)
	}
}

// Retry does what a store that has had a fault does every few seconds.
func (s *Store) Retry() { s.retry() }

// ForgetPages makes the next write read from the file itself.
func (s *Store) ForgetPages(t testing.TB) {
	t.Helper()
	if _, err := s.writer.Exec(`PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory`); err != nil {
		t.Fatal(err)
	}
}

// ShrinkBytes sets the limits of one replay, and of the results that wait.
func (s *Store) ShrinkBytes(file, unkept int) {
	s.limits.fileBytes, s.limits.unkeptBytes = file, unkept
}

// VerifyNext is one turn of the verifier.
func (s *Store) VerifyNext(pause func()) error {
	_, err := s.verifyNext(context.Background(), pause)
	return err
}
