package study

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// MaxCommentRunes is the length of the longest comment.
const MaxCommentRunes = 2000

// Visit is one participant's way through a study. What a method saves is on disk when it returns. Its readers never
// touch the disk or wait for it, so a screen may draw from them while another goroutine saves.
type Visit struct {
	ID        string
	Code      string
	Number    int
	Simulated bool
	Design    *Design

	store   *Store
	writing sync.Mutex   // held throughout a save, the only thing that changes rows
	reading sync.RWMutex // held for writing only while rows change
	rows    *visitRows
}

// Plan returns the visit's rated races; race i is Plan()[i-1].
func (v *Visit) Plan() []PlannedRace { return v.Design.Plan(v.Number) }

// Next returns the first of the design's Steps that is not done. An answer completes its page, SaveRace completes
// a race, and Pass completes any other.
func (v *Visit) Next() Step {
	v.reading.RLock()
	defer v.reading.RUnlock()
	return v.rows.next()
}

// Background returns the choice made for a background question, from 1, or 0 for none.
func (v *Visit) Background(id string) int { return v.Answer(beforeRaces, id) }

// Answer returns the rating given, or 0 for none.
func (v *Visit) Answer(race int, questionID string) int {
	v.reading.RLock()
	defer v.reading.RUnlock()
	return v.rows.answers[answerKey{race, questionID}]
}

// Comment returns what has been written about a race.
func (v *Visit) Comment(race int) string {
	v.reading.RLock()
	defer v.reading.RUnlock()
	return v.rows.comments[race]
}

// paces returns the rivals' paces, or nil before they are set.
func (v *Visit) paces() []float64 {
	v.reading.RLock()
	defer v.reading.RUnlock()
	return slices.Clone(v.rows.who.Paces)
}

// save commits a job, and only then lets the readers see its effect.
func (v *Visit) save(job func(*sql.Tx) error, show func()) error {
	v.writing.Lock()
	defer v.writing.Unlock()
	err := v.store.write(func(tx *sql.Tx) error {
		present, err := changed(tx.Exec(`UPDATE participants SET trail = trail || hex(randomblob(4)) WHERE id = ?`, v.ID))
		if err != nil || !present {
			return cmp.Or(err, errWithdrawn)
		}
		return job(tx)
	})
	if err == nil {
		v.reading.Lock()
		defer v.reading.Unlock()
		show()
	}
	return err
}

func execute(tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.Exec(statement, args...)
	return err
}

// Pass marks a page as left behind: the code, the controls, a comment, or a question that was skipped.
func (v *Visit) Pass(step Step) error {
	if step.Page == RacePage || !slices.Contains(v.Design.Steps(), step) {
		return fmt.Errorf("the step %v cannot be passed", step)
	}
	return v.save(func(tx *sql.Tx) error {
		return execute(tx, `INSERT OR IGNORE INTO passed VALUES (?, ?, ?, ?)`, v.ID, step.Page, step.Race, step.Item)
	}, func() { v.rows.passed[step] = true })
}

// SaveBackground saves or replaces the choice, counted from 1, for a background question.
func (v *Visit) SaveBackground(id string, value int) error {
	return v.SaveAnswer(beforeRaces, id, value)
}

// SaveAnswer saves or replaces a rating of a race that has been saved.
func (v *Visit) SaveAnswer(race int, questionID string, value int) error {
	key := answerKey{race, questionID}
	return v.save(func(tx *sql.Tx) error {
		if err := v.rows.checkAnswer(key, value); err != nil {
			return err
		}
		return execute(tx, `INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)`, v.ID, race, questionID, value)
	}, func() { v.rows.answers[key] = value })
}

// SaveComment saves or replaces the comment on a race. It may be a draft: the page is done only once it is passed.
func (v *Visit) SaveComment(race int, text string) error {
	text = strings.Map(func(r rune) rune {
		if unprintable(r) {
			return -1
		}
		return r
	}, text)
	if runes := utf8.RuneCountInString(text); runes > MaxCommentRunes {
		return fmt.Errorf("the comment has %d characters; shorten it to %d", runes, MaxCommentRunes)
	}
	return v.save(func(tx *sql.Tx) error {
		if err := v.rows.checkRated(race); err != nil {
			return err
		}
		return execute(tx, `INSERT OR REPLACE INTO comments VALUES (?, ?, ?)`, v.ID, race, text)
	}, func() { v.rows.comments[race] = text })
}

// savePaces sets the rivals' paces. They hold for the whole visit, so they cannot be changed afterwards.
func (v *Visit) savePaces(paces []float64) error {
	text, err := json.Marshal(paces)
	if err != nil || len(paces) == 0 {
		return fmt.Errorf("the rivals' paces cannot be %v", paces)
	}
	return v.save(func(tx *sql.Tx) error {
		set, err := changed(tx.Exec(`UPDATE participants SET paces = ?1 WHERE id = ?2 AND coalesce(paces, ?1) = ?1`, string(text), v.ID))
		if err == nil && !set {
			return errors.New("the rivals' paces are already set")
		}
		return err
	}, func() { v.rows.who.Paces = slices.Clone(paces) })
}

// SaveRace saves a race that was driven to its end. Each is saved once; one that was broken off is driven again.
func (v *Visit) SaveRace(race RaceRecord) error {
	if planned := len(v.Plan()); race.Index < WarmUp || race.Index > planned {
		return fmt.Errorf("there is no race %d in a visit of %d", race.Index, planned)
	}
	race.Predictor, race.StudyHash = predictorLabel(race.Predictor), cmp.Or(race.StudyHash, v.Design.Hash)
	kind := OutageKind
	if race.Index == WarmUp {
		kind = ShadowKind
	}
	race.Outages = slices.Clone(race.Outages)
	for i := range race.Outages {
		race.Outages[i].Kind = cmp.Or(race.Outages[i].Kind, kind)
	}
	return v.save(func(tx *sql.Tx) error { return insertRace(tx, v.ID, &race) }, func() {
		race.Replay, race.FrameMS = nil, nil
		v.rows.races[race.Index] = race
	})
}

func insertRace(tx *sql.Tx, id string, r *RaceRecord) error {
	result, err := json.Marshal(r.Result)
	if err != nil {
		return err
	}
	frames, err := json.Marshal(r.FrameMS)
	if err != nil {
		return err
	}
	added, err := changed(tx.Exec(`INSERT INTO races VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		id, r.Index, r.Level, r.Predictor, r.Control, int64(r.Seed), r.Build, r.ModelHash, r.DriverHash, r.StudyHash,
		string(result), string(frames), r.Replay))
	if err != nil || !added {
		return cmp.Or(err, fmt.Errorf("race %d is already saved; resume the visit to carry on after it", r.Index))
	}
	for i, o := range r.Outages {
		err := execute(tx, `INSERT INTO outages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			id, r.Index, i, o.Kind, o.Car, o.Own, o.OnScreen, o.StartS, o.LengthS,
			o.Mean.PositionM, o.Mean.VelocityMPS, o.Mean.RotationDeg, o.End.PositionM, o.End.VelocityMPS, o.End.RotationDeg)
		if err != nil {
			return err
		}
	}
	return nil
}
