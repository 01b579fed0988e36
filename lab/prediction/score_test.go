package prediction

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/ghost"
	"ghostline/game/ghost/sense"
	"ghostline/game/neural"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/lab/dataset"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/generate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type predictFunc func(*spg.Subject) game.Control

func (f predictFunc) Predict(subjects []*spg.Subject, controls []game.Control) {
	for i, s := range subjects {
		controls[i] = f(s)
	}
}

func (f predictFunc) candidate() candidate {
	return candidate{Name: "test", New: func() (spg.Predictor, error) { return f, nil }}
}

// scripted records 12 s of a race from the green light, in which every car does as it is told.
func scripted(cars int, control func(tick game.Tick, car int) game.Control) *replay.Replay {
	race := game.NewRace(must(trackfile.Load(tracks.DefaultName)), 1)
	s, controls := race.Grid(cars), make([]game.Control, cars)
	r := replay.New(race, make([]game.Entrant, cars), s)
	for s.Tick < game.StartTick+12*game.TicksPerSecond {
		for i := range controls {
			controls[i] = control(s.Tick-game.StartTick, i)
		}
		race.Step(s, controls)
		r.Record(controls, s)
	}
	return r
}

// oneWindow scores car 0's window that begins 2 s after the green light.
func oneWindow(r *replay.Replay, candidates ...candidate) (sample, error) {
	const start = game.StartTick + 100
	only := &take{window: &window{entrant: new(entrant)}, race: r.Race, states: newStates(len(r.Entrants))}
	for s := range must(r.Steps()) {
		if s.Tick <= start {
			only.past.Add(&s.Cars[0])
		}
		if s.Tick >= start && s.Tick <= start+windowTicks {
			only.states[s.Tick-start].CopyFrom(s)
		}
	}
	only.describe()
	p := must(newPlayer(candidates))
	scored := p.play([]*take{only})
	return scored.sample(candidates), p.failure()
}

func pressing(steer, throttle float64) game.Control {
	return game.Control{Input: game.NewInput(steer, throttle, 0)}
}

func scoreAll(t *testing.T, races []scoredRace, names ...string) sample {
	t.Helper()
	var candidates []candidate
	for _, name := range names {
		candidates = append(candidates, named(name))
	}
	return must(playAll(t.Context(), races, nil, candidates...)).sample(candidates)
}

func TestTheTestSetHasEveryHeldOutFamilyAloneAndInTrafficOnUnseenTracks(t *testing.T) {
	families := dataset.Families(dataset.Test)
	races := must((&Options{Split: dataset.Test}).simulate(t.Context(), nil, 2*len(families), nil))
	alone, inTraffic := map[string]bool{}, map[string]bool{}
	for _, r := range races {
		if name := r.replay.Race.Course.Track.Name; !generate.Unseen(name) || r.replay.Race.Laps != 3 {
			t.Errorf("%d laps of %s", r.replay.Race.Laps, name)
		}
		for _, d := range r.Drivers {
			if len(r.Drivers) == 1 {
				alone[d.Family] = true
			} else {
				inTraffic[d.Family] = true
			}
		}
	}
	for _, f := range families {
		if !alone[f.Name] || !inTraffic[f.Name] {
			t.Errorf("%s is not among both %v and %v", f.Name, alone, inTraffic)
		}
	}
	held := scoreAll(t, races, "hold-input")
	if errorM := held.meanM(0, 1); errorM < 0.1 {
		t.Errorf("the drivers are too easy: hold-input errs by %.3f m at 0.6 s", errorM)
	}
	// Every published figure is measured on races like these. If they change, measure them all again.
	sum := sha256.New()
	for _, r := range races {
		sum.Write([]byte(r.replay.Result().StateHash))
	}
	if got := fmt.Sprintf("%d %x", len(held.windows), sum.Sum(nil)[:8]); got != "624 5d26ba7f919d788d" {
		t.Errorf("the test set has changed, to %s", got)
	}
}

// A ghost that fails this on the families that it was trained on is broken. It has no place on the test set, where it
// would choose among models by the held-out families.
func TestTheShippedGhostBeatsEverySimpleRule(t *testing.T) {
	s := scoreAll(t, must((&Options{Split: dataset.Validation}).simulate(t.Context(), nil, 6, nil)), spg.Predictors()...)
	for _, lead := range s.leads(slices.Index(s.names, "ghost"), Lead{}) {
		if *lead.OverBestRule >= 1 {
			t.Errorf("over %g s the ghost errs by %.3f m, and %s by %.3f m", lead.HorizonS, lead.PositionM, lead.BestRule, lead.BestRuleM)
		}
	}
}

func TestAPredictorSeesNothingOfTheRealCarsFuture(t *testing.T) {
	spyOn := func(future game.Control, open bool) (seen []game.Car) {
		r := scripted(2, func(tick game.Tick, car int) game.Control {
			return [2][2]game.Control{{pressing(0, 1), future}, {}}[car][min(max(tick, 0)/100, 1)]
		})
		spy := predictFunc(func(s *spg.Subject) game.Control {
			seen = append(append(seen, s.World.Cars...), *s.Car(), *s.Past.Ago(1), *s.Past.Ago(ghost.HistoryTicks - 1))
			return pressing(0, 0.5)
		}).candidate()
		spy.OpenLoop = open
		must(oneWindow(r, spy))
		return seen
	}
	on, off := pressing(0, 1), pressing(0.3, 0)
	if !reflect.DeepEqual(spyOn(on, false), spyOn(off, false)) {
		t.Error("in closed loop, what the predictor saw depends on the real car's future")
	}
	if reflect.DeepEqual(spyOn(on, true), spyOn(off, true)) {
		t.Error("in open loop, the predictor was not shown the real car")
	}
}

func TestErrorsAreThoseThatArithmeticGives(t *testing.T) {
	const speedMPS = 10
	steady := scripted(1, func(game.Tick, int) game.Control { return game.Override(geom.Vec{X: speedMPS}, 0) })
	scores := must(oneWindow(steady, named("freeze"), named("dead-reckoning")))
	for h, row := range scores.rows(0, 1) {
		endM, meanM := speedMPS*row.HorizonS, speedMPS*(row.HorizonS+game.TickSeconds)/2
		if math.Abs(row.PositionM/meanM-1) > 0.01 || math.Abs(row.PositionEndM/endM-1) > 0.01 || math.Abs(row.VelocityMPS-speedMPS) > 0.01 {
			t.Errorf("freeze: %+v, want a mean of %v and an end of %v", row, meanM, endM)
		}
		if exact := scores.row(1, h); exact.PositionP95M != 0 || exact.HorizonS != [...]float64{0.3, 0.6, 3}[h] {
			t.Errorf("dead-reckoning: %+v", exact)
		}
	}
	if a, b := scores.conduct(0).Progress, scores.conduct(1).Progress; math.Abs(a) > 0.001 || b != 1 {
		t.Errorf("progress is %v and %v", a, b)
	}
}

func TestConductCountsOnlyWhatTheDriverDidNot(t *testing.T) {
	drive := func(control game.Control) candidate {
		return predictFunc(func(*spg.Subject) game.Control { return control }).candidate()
	}
	// Car 2 starts behind car 0, and follows it.
	convoy := scripted(3, func(game.Tick, int) game.Control { return pressing(0, 0.6) })
	scores := must(oneWindow(convoy, drive(pressing(0, 0.6)), named("freeze"), drive(pressing(-0.5, 1))))
	if c := scores.conduct(0); c.WallHits != 0 || c.Overlaps != 0 || c.Rank != 1 || c.Laps != 1 {
		t.Errorf("a perfect ghost: %+v", c)
	}
	if c := scores.conduct(1); c.WallHits != 0 || c.Overlaps != 1 || c.Rank != 0 {
		t.Errorf("a ghost that stops: %+v", c)
	}
	if c := scores.conduct(2); c.WallHits != 1 {
		t.Errorf("a ghost that swerves: %+v", c)
	}
	crash := scripted(1, func(tick game.Tick, _ int) game.Control {
		return pressing(-0.5*float64(min(max(tick, 0)/100, 1)), 1)
	})
	if s := must(oneWindow(crash, drive(pressing(-0.5, 1)))); s.conduct(0).WallHits != 0 || !s.windows[0].outcomes[0].hitWall {
		t.Errorf("a ghost that crashes with its driver: %+v", s.conduct(0))
	}
}

func TestScoresDependNeitherOnTheCoresNorOnTheOtherCandidates(t *testing.T) {
	races := must((&Options{Split: dataset.Validation}).simulate(t.Context(), nil, 2, nil))[1:]
	open := named("ghost")
	open.OpenLoop = true
	many := must(playAll(t.Context(), races, nil, named("ghost"), open, named("lstm")))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if one := must(playAll(t.Context(), races, nil, named("ghost"))); one.byTickM[0] != many.byTickM[0] {
		t.Errorf("one core gave %v, and many %v", one.byTickM[0], many.byTickM[0])
	}
}

// Windows are driven long after their race has moved on, and must not gain from what was watched since.
func TestAWindowScoresTheSameWhenItsRaceEndsWithIt(t *testing.T) {
	whole := must((&Options{Split: dataset.Validation}).simulate(t.Context(), nil, 2, nil))[1]
	short := whole
	for s, controls := range must(whole.replay.Steps()) {
		if s.Tick == whole.replay.FirstTick {
			short.replay = replay.New(whole.replay.Race, whole.replay.Entrants, s)
		}
		if s.Tick == whole.firstStart(0)+13*whole.stride+windowTicks+1 {
			break
		}
		next := s.Clone()
		whole.replay.Race.Step(next, controls)
		short.replay.Record(controls, next)
	}
	all, first := scoreAll(t, []scoredRace{whole}, "lstm", "ghost"), scoreAll(t, []scoredRace{short}, "lstm", "ghost")
	for i, w := range first.windows {
		if !slices.Equal(w.outcomes, all.windows[i].outcomes) || w.watched != all.windows[i].watched {
			t.Errorf("window %d: %+v, and in the whole race %+v", i, w, all.windows[i])
		}
	}
	if len(first.windows) < 10 || len(all.windows) <= len(first.windows) {
		t.Errorf("%d windows of %d", len(first.windows), len(all.windows))
	}
}

func TestGivenReplaysAreScoredOnlyWhereTheirDriversDrove(t *testing.T) {
	path := filepath.Join(t.TempDir(), "race.replay")
	compare := func(ghostDrives bool) (*Report, error) {
		lagged := func(tick game.Tick, _ int) game.Control { return game.Control{Ghost: ghostDrives && tick%100 == 0} }
		if err := scripted(1, lagged).Save(path); err != nil {
			t.Fatal(err)
		}
		return Compare(t.Context(), Options{Replays: []string{path}, Predictors: []string{"freeze"}})
	}
	if _, err := compare(true); err == nil || !strings.Contains(err.Error(), "no 3 s window") {
		t.Errorf("a ghost's driving was scored: %v", err)
	}
	// The car stands still, so errors are 0, and must not be divided by.
	report := must(compare(false))
	if _, err := json.Marshal(report); err != nil || len(report.Results) != 3*len(spg.Predictors()) {
		t.Errorf("%d results: %v", len(report.Results), err)
	}
	if page, err := report.HTML(); err != nil || strings.Count(string(page), "<img") != 7 {
		t.Errorf("the page lacks its plots: %v", err)
	}
}

func TestAModelThatFailsDoesNotGetFollowRoadsScore(t *testing.T) {
	layer := func(in, out int) neural.Dense {
		huge := []float32{1e30}
		return neural.Dense{In: in, Out: out, Weights: slices.Repeat(huge, in*out), Bias: slices.Repeat(huge, out)}
	}
	overflowing := neural.Network{Dense: []neural.Dense{layer(sense.Inputs, 1), layer(1, sense.Outputs)}}
	model := must(neural.Decode("overflowing", neural.Encode(overflowing)))
	steady := scripted(1, func(game.Tick, int) game.Control { return pressing(0, 1) })
	race := scoredRace{dataset.Race{Drivers: make([]dataset.Driver, 1)}, steady, givenStride}
	_, err := playAll(t.Context(), []scoredRace{race}, nil, candidate{New: func() (spg.Predictor, error) { return spg.NewModelPredictor(model) }})
	if !errors.Is(err, neural.ErrNotFinite) {
		t.Errorf("got %v", err)
	}
}
