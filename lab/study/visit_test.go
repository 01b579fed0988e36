package study

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/server/race"
	"ghostline/server/spg"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v; want one line with %q", err, words)
	}
}

func designOf(t testing.TB, text string) *Design {
	t.Helper()
	d, err := parse([]byte(text), t.TempDir())
	must(t, err)
	return d
}

// shortDesign has two races and two questions.
func shortDesign(t testing.TB) *Design {
	t.Helper()
	return designOf(t, `levels = ["L1", "L3"]
		repeats = 1
		predictors = ["hold-input"]
		background = [{id = "age", text = "Age?", choices = ["1-2", "3-4"]}]
		questions = [{id = "fun", text = "Fun?", low = "No", high = "Sì"}, {id = "jumps", text = "Jumps?", low = "No", high = "Yes"}]`)
}

func openAt(t testing.TB, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func newStore(t testing.TB) *Store {
	t.Helper()
	return openAt(t, filepath.Join(t.TempDir(), "dati è #1 100%", "study.db"))
}

func begin(t testing.TB, s *Store, d *Design, number int) *Visit {
	t.Helper()
	v, err := s.Begin(d, number, true)
	must(t, err)
	return v
}

func simulatedRace(v *Visit, index int) RaceRecord {
	race := RaceRecord{
		Index: index, Level: race.L1, Predictor: "hold-input", Seed: math.MaxUint64 - uint64(index),
		Replay: bytes.Repeat([]byte(fmt.Sprint("replay of ", v.Code, index)), 1000),
		Result: game.Result{Track: "Parkland", Cars: []game.CarResult{{Car: 1, Position: 1, Finished: true, RaceTimeS: 80.5}, {Position: 2}}},
		Build:  "1.10", ModelHash: "12e345", DriverHash: "007", StudyHash: v.Design.Hash, FrameMS: []float64{16.5, 17, 33.25},
		Outages: []Outage{{
			Kind: ShadowKind, Car: 1, Own: true, StartS: 8.02, LengthS: 0.6, OnScreen: true,
			Mean: spg.Error{PositionM: 1, VelocityMPS: 2, RotationDeg: 3}, End: spg.Error{PositionM: 4, VelocityMPS: 5, RotationDeg: 6},
		}},
	}
	if index != WarmUp {
		race.Level, race.Outages[0].Kind = v.Plan()[index-1].Level, OutageKind
	}
	return race
}

// take does a visit's next step as a simulated participant.
func take(v *Visit) error {
	switch step := v.Next(); step.Page {
	case BackgroundPage:
		return v.SaveBackground(v.Design.Background[step.Item].ID, 2)
	case RacePage:
		return v.SaveRace(simulatedRace(v, step.Race))
	case QuestionPage:
		return v.SaveAnswer(step.Race, v.Design.Questions[step.Item].ID, 1+(step.Race+step.Item)%ScaleHigh)
	case CommentPage:
		if err := v.SaveComment(step.Race, "simulated comment of "+v.Code); err != nil {
			return err
		}
	}
	return v.Pass(v.Next())
}

// walk takes steps until the visit reaches a page.
func walk(t testing.TB, v *Visit, until Page) *Visit {
	t.Helper()
	for v.Next().Page != until {
		must(t, take(v))
	}
	return v
}

func read(t testing.TB, paths ...string) *Data {
	t.Helper()
	data, err := Read(paths...)
	must(t, err)
	return data
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestAVisitResumesAtEveryStepUnderItsOwnDesign(t *testing.T) {
	s, d := newStore(t), shortDesign(t)
	code := begin(t, s, d, 2).Code
	for _, want := range d.Steps() {
		must(t, s.Close())
		s = openAt(t, s.path)
		v, err := s.Resume(" " + strings.ToLower(code[:3]) + "-" + code[3:])
		must(t, err)
		if v.Next() != want || !reflect.DeepEqual(v.Design, d) {
			t.Fatalf("resumed at %v, want %v; same design: %v", v.Next(), want, reflect.DeepEqual(v.Design, d))
		}
		must(t, take(v))
	}
	if visits, err := s.Visits(); err != nil || len(visits) != 1 || !visits[0].Finished || visits[0].RacesDone != 2 || !visits[0].Simulated {
		t.Errorf("progress %+v, %v", visits, err)
	}
}

func TestARaceIsReadAsItWasSaved(t *testing.T) {
	s := newStore(t)
	v := walk(t, begin(t, s, shortDesign(t), 1), ThanksPage)
	data := read(t, s.path)
	if len(data.Races) != 3 || len(data.Answers) != 4 || len(data.Comments) != 2 || len(data.Outages) != 3 || data.Background[0].Choice != "3-4" {
		t.Fatalf("%+v", data)
	}
	for i, race := range data.Races {
		want := simulatedRace(v, i)
		if want.Replay = nil; !reflect.DeepEqual(race.RaceRecord, want) {
			t.Errorf("got %+v, want %+v", race.RaceRecord, want)
		}
	}
	if want := (Answer{RaceKey{v.ID, 2, race.L3, "hold-input", false}, "jumps", 4}); data.Answers[3] != want {
		t.Errorf("got %+v, want %+v", data.Answers[3], want)
	}
}

func TestGoingBackReplacesAnAnswerAndADraftKeepsItsPage(t *testing.T) {
	s := newStore(t)
	v := walk(t, begin(t, s, shortDesign(t), 1), CommentPage)
	must(t, v.SaveAnswer(1, "fun", 5))
	must(t, v.SaveComment(1, "half a\x1b thou"))
	again, err := s.Resume(v.Code)
	must(t, err)
	for _, v := range []*Visit{v, again} {
		if v.Answer(1, "fun") != 5 || v.Comment(1) != "half a thou" || v.Background("age") != 2 || v.Next() != (Step{CommentPage, 1, 0}) {
			t.Errorf("answer %d, comment %q, next %v", v.Answer(1, "fun"), v.Comment(1), v.Next())
		}
	}
}

func TestAVisitRefusesWhatItsScreensCouldNotGive(t *testing.T) {
	s := newStore(t)
	v := walk(t, begin(t, s, shortDesign(t), 1), QuestionPage)
	must(t, v.savePaces([]float64{0.9, 0.8}))
	must(t, v.savePaces([]float64{0.9, 0.8}))
	before := contents(t, s.path)
	for want, err := range map[string]error{
		"must be 1 to 5":   v.SaveAnswer(1, "fun", 6),
		"must be 1 to 2":   v.SaveBackground("age", 3),
		"no question":      v.SaveAnswer(1, "age", 1),
		"has been driven":  v.SaveAnswer(2, "fun", 1),
		"not a rated race": v.SaveComment(WarmUp, "x"),
		"shorten it":       v.SaveComment(1, strings.Repeat("é", MaxCommentRunes+1)),
		"already saved":    v.SaveRace(simulatedRace(v, 1)),
		"no race 3":        v.SaveRace(RaceRecord{Index: 3}),
		"already set":      v.savePaces([]float64{1}),
		"cannot be passed": v.Pass(Step{RacePage, 2, 0}),
	} {
		wantError(t, err, want)
	}
	if !bytes.Equal(before, contents(t, s.path)) || !reflect.DeepEqual(v.paces(), []float64{0.9, 0.8}) {
		t.Error("a refused write changed something")
	}
}
