package study

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ghostline/internal/database"
)

// beforeRaces stands for the race in the key of a background answer.
const beforeRaces = 0

type answerKey struct {
	race     int
	question string
}

// visitRows is all that is stored about one participant, apart from replays.
type visitRows struct {
	who      Participant
	design   *Design
	trail    string
	passed   map[Step]bool
	answers  map[answerKey]int
	comments map[int]string
	races    map[int]RaceRecord
}

// participant returns who the visit belongs to, with its progress.
func (r *visitRows) participant() Participant {
	p := r.who
	p.RacesPlanned, p.Finished = len(r.design.races()), r.next().Page == ThanksPage
	for index := range r.races {
		if index != WarmUp {
			p.RacesDone++
		}
	}
	return p
}

// checkAnswer refuses what the visit's screens could not have given.
func (r *visitRows) checkAnswer(key answerKey, value int) error {
	questions, highest := r.design.Background, ScaleHigh
	if key.race != beforeRaces {
		if err := r.checkRated(key.race); err != nil {
			return err
		}
		questions = r.design.Questions
	}
	i := slices.IndexFunc(questions, func(q Question) bool { return q.ID == key.question })
	if i < 0 {
		return fmt.Errorf("the study has no question %.40q at that point", key.question)
	}
	if key.race == beforeRaces {
		highest = len(questions[i].Choices)
	}
	if value < ScaleLow || value > highest {
		return fmt.Errorf("the answer to %.40q must be %d to %d, not %d", key.question, ScaleLow, highest, value)
	}
	return nil
}

func (r *visitRows) checkRated(race int) error {
	if _, driven := r.races[race]; !driven || race == WarmUp {
		return fmt.Errorf("race %d is not a rated race that has been driven", race)
	}
	return nil
}

// loader reads visits within one transaction.
type loader struct {
	tx      *sql.Tx
	designs map[string]*Design
	frames  bool // also read frame times, which are long
}

func newLoader(tx *sql.Tx) *loader { return &loader{tx: tx, designs: map[string]*Design{}} }

func (l *loader) ids(query string) (ids []string, err error) {
	var id string
	err = database.EachRow(l.tx, query, nil, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

func (l *loader) withdrawals() ([]string, error) { return l.ids(`SELECT id FROM withdrawals`) }

func (l *loader) visits() ([]*visitRows, error) {
	ids, err := l.ids(`SELECT id FROM participants ORDER BY number, consented_unix, id`)
	if err != nil {
		return nil, err
	}
	visits := make([]*visitRows, len(ids))
	for i, id := range ids {
		if visits[i], err = l.visit(id); err != nil {
			return nil, err
		}
	}
	return visits, nil
}

func (l *loader) design(hash string) (*Design, error) {
	if d := l.designs[hash]; d != nil {
		return d, nil
	}
	var source string
	var settings, track []byte
	if err := l.tx.QueryRow(`SELECT source, settings, track FROM studies WHERE hash = ?`, hash).Scan(&source, &settings, &track); err != nil {
		return nil, err
	}
	d, err := restore(hash, source, settings, track)
	l.designs[hash] = d
	return d, err
}

func (l *loader) visit(id string) (*visitRows, error) {
	r := &visitRows{
		who:    Participant{ID: id},
		passed: map[Step]bool{}, answers: map[answerKey]int{}, comments: map[int]string{}, races: map[int]RaceRecord{},
	}
	for _, part := range []func(*visitRows) error{l.who, l.races, l.outages, l.responses} {
		if err := part(r); err != nil {
			return nil, fmt.Errorf("the rows of participant %d cannot be read (%w); use an unedited copy of the file", r.who.Number, err)
		}
	}
	return r, nil
}

func (l *loader) who(r *visitRows) error {
	var consented int64
	var paces []byte
	p := &r.who
	err := l.tx.QueryRow(`SELECT code, number, study, simulated, consented_unix, coalesce(paces, 'null'), trail FROM participants WHERE id = ?`, p.ID).
		Scan(&p.Code, &p.Number, &p.StudyHash, &p.Simulated, &consented, &paces, &r.trail)
	if err != nil {
		return err
	}
	// Export names files after the code and the hash.
	if len(p.Code) != CodeLength || strings.Trim(p.Code, codeLetters) != "" || strings.Trim(p.StudyHash, "0123456789abcdef") != "" {
		return errors.New("the code or the study's hash is malformed")
	}
	p.Consented = time.Unix(consented, 0).UTC()
	if r.design, err = l.design(p.StudyHash); err != nil {
		return err
	}
	return json.Unmarshal(paces, &p.Paces)
}

func (l *loader) races(r *visitRows) error {
	var row RaceRecord
	var seed int64
	var result, frames []byte
	return database.EachRow(l.tx, `SELECT race, level, predictor, control, seed, build, model_hash, driver_hash, study_hash, result,
		iif(?, frame_ms, 'null') FROM races WHERE participant = ?`, []any{l.frames, r.who.ID},
		[]any{&row.Index, &row.Level, &row.Predictor, &row.Control, &seed, &row.Build, &row.ModelHash, &row.DriverHash, &row.StudyHash, &result, &frames},
		func() error {
			race := row
			race.Seed = uint64(seed)
			err := errors.Join(json.Unmarshal(result, &race.Result), json.Unmarshal(frames, &race.FrameMS))
			r.races[race.Index] = race
			return err
		})
}

func (l *loader) outages(r *visitRows) error {
	var index int
	var o Outage
	return database.EachRow(l.tx, `SELECT race, kind, car, own, on_screen, start_s, length_s, mean_position_m, mean_velocity_mps, mean_rotation_deg,
		end_position_m, end_velocity_mps, end_rotation_deg FROM outages WHERE participant = ? ORDER BY race, item`, []any{r.who.ID},
		[]any{
			&index, &o.Kind, &o.Car, &o.Own, &o.OnScreen, &o.StartS, &o.LengthS, &o.Mean.PositionM, &o.Mean.VelocityMPS, &o.Mean.RotationDeg,
			&o.End.PositionM, &o.End.VelocityMPS, &o.End.RotationDeg,
		},
		func() error {
			if race, ok := r.races[index]; ok {
				race.Outages = append(race.Outages, o)
				r.races[index] = race
			}
			return nil
		})
}

func (l *loader) responses(r *visitRows) error {
	var (
		id    = []any{r.who.ID}
		step  Step
		key   answerKey
		value int
		text  string
	)
	return cmp.Or(
		database.EachRow(l.tx, `SELECT page, race, item FROM passed WHERE participant = ?`, id, []any{&step.Page, &step.Race, &step.Item}, func() error {
			r.passed[step] = true
			return nil
		}),
		database.EachRow(l.tx, `SELECT race, question, value FROM answers WHERE participant = ?`, id, []any{&key.race, &key.question, &value}, func() error {
			r.answers[key] = value
			return r.checkAnswer(key, value)
		}),
		database.EachRow(l.tx, `SELECT race, text FROM comments WHERE participant = ?`, id, []any{&key.race, &text}, func() error {
			r.comments[key.race] = text
			return r.checkRated(key.race)
		}),
	)
}
