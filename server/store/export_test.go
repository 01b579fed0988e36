package store

import (
	"context"
	"testing"
)

// OpenIdle is Open without the verifier, which Drain stands in for.
func OpenIdle(path string, options Options) (*Store, error) { return open(path, options) }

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
	s.limits = limits{players, boards, boardLaps, boardFiles, queued, s.limits.fileBytes, replayBytes}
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
