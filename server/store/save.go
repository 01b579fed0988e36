package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"ghostline/server/internal/pace"
)

var errTooOld = errors.New("before the oldest result that is kept; check this machine's clock")

// Save commits a race that this server ran. Once it returns without an error, the race outlasts a crash or a power
// cut. It returns how the ratings changed, which is not at all for fewer than two players with keys, or for a race
// that is unranked or that it knows. In a fleet, it returns how they will change when the stream brings the race back. A lap that would
// make a board is verified later.
//
// If the file cannot take the race, Save says so, and the store holds the race until it can.
func (s *Store) Save(race Race) ([]Change, error) {
	if err := race.check(); err != nil {
		return nil, err
	}
	var file []byte
	if race.Replay != nil {
		var wanted bool
		if err := s.read(func(t *tx) { wanted = s.mayMakeBoard(t, &race) }); wanted || err != nil {
			file = race.Replay.EncodePausing(pace.New())
		}
	}
	message, err := body{Race: &race}.encode(nil)
	if err != nil {
		return nil, fmt.Errorf("the race cannot be kept: %w", err)
	}
	changes, err := s.commit(&race, file)
	switch {
	case err == nil:
		s.unkept.remove(race.ID)
	case !errors.Is(err, errTooOld):
		err = cmp.Or(s.unkept.add(&race, message, file, &s.limits, err), err)
	}
	s.saveFault.Store(&err)
	return changes, err
}

func (s *Store) commit(race *Race, file []byte) ([]Change, error) {
	counted := alone
	if s.options.Fleet {
		counted = waiting
	}
	var changes []Change
	var tooOld bool
	err := s.write(func(t *tx) {
		switch {
		case !s.insert(t, race, file, counted, false):
			tooOld = !t.knows(race.ID)
		case counted == alone:
			changes = s.rate(t, race, alone)
		default:
			changes = t.forecast(race)
		}
	})
	if err != nil {
		return nil, err
	}
	if tooOld {
		return nil, fmt.Errorf("the race ended at %s, %w", race.Time.Format(time.DateTime), errTooOld)
	}
	s.wakeVerifier()
	return changes, nil
}

func (t *tx) knows(race string) bool {
	return t.number(`SELECT count(*) FROM races WHERE id = ?`, race) > 0
}

// insert adds a race, and queues its replay if it has one. It reports false for a race that is known, or so old that
// it may have been known and forgotten.
func (s *Store) insert(t *tx, race *Race, file []byte, counted int, published bool) bool {
	text, err := json.Marshal(race)
	t.fail(err)
	if t.exec(`INSERT INTO races (id, time, counted, published, race)
		SELECT ?1, ?2, ?3, ?4, ?5 FROM state WHERE ?2 > horizon ON CONFLICT DO NOTHING`,
		race.ID, race.Time.UnixMilli(), counted, published, string(text)) == 0 {
		return false
	}
	t.exec(`UPDATE state SET races = races + 1`)
	if !race.Unranked {
		t.exec(`UPDATE boards SET races = races + 1, time = max(time, ?) WHERE id = ?`, race.Time.UnixMilli(), race.Track.Board())
	}
	if len(file) > 0 {
		s.enqueue(t, race, file)
	}
	s.forgetResults(t)
	return true
}

// Recent returns the newest results, the newest first.
func (s *Store) Recent(limit int) (races []Race, err error) {
	err = s.read(func(t *tx) { races = t.races(`ORDER BY time DESC LIMIT ?`, rows(limit)) })
	return races, err
}

// races returns the races that the end of a query selects.
func (t *tx) races(clauses string, args ...any) (races []Race) {
	var text []byte
	t.each(`SELECT race FROM races `+clauses, args, []any{&text}, func() {
		var race Race
		t.fail(json.Unmarshal(text, &race))
		races = append(races, race)
	})
	return races
}

// Counts is how much a store holds.
type Counts struct {
	Results int // up to Options.MaxResults
	Players int // with a rating
	Queued  int // replays that wait to be verified
}

// Counts returns how much the store holds.
func (s *Store) Counts() (c Counts, err error) {
	err = s.read(func(t *tx) {
		t.row(`SELECT races, players, (SELECT count(*) FROM replays WHERE queued = 1) FROM state`, nil, &c.Results, &c.Players, &c.Queued)
	})
	return c, err
}
