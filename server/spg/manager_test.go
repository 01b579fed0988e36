package spg

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks/format/trackfile"
)

// fixture is one driver alone on the default track, under a manager.
type fixture struct {
	t *testing.T
	*Manager
	state  *game.State
	driver driver.Driver
}

func newFixture(t *testing.T, config Config, spec string) *fixture {
	t.Helper()
	course, err := trackfile.Load("parkland")
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 9)
	r := &fixture{t: t, state: race.Grid(1)}
	r.state.Tick = game.StartTick
	if r.Manager, err = NewManager(config, race, r.state, 1); err != nil {
		t.Fatal(err)
	}
	if r.driver, err = driver.New(spec, driver.Seat{Race: race, Seed: 1}); err != nil {
		t.Fatal(err)
	}
	return r
}

// run races for a time, with the driver's inputs arriving or not.
func (r *fixture) run(seconds float64, arrive bool) *game.Car {
	controls := make([]game.Control, 1)
	for range game.Ticks(seconds) {
		input, err := r.driver.Drive(r.state)
		if err != nil {
			r.t.Fatal(err)
		}
		r.Decide(r.state, []Feed{{Input: input, Arrived: arrive}}, controls)
		r.race.Step(r.state, controls)
		r.Observe(r.state)
	}
	return &r.state.Cars[0]
}

func realCase() Config { return Config{Mode: RealCase, Predictor: DefaultPredictor} }

func TestTheBudgetRunsOutParksTheCarAndRefills(t *testing.T) {
	r := newFixture(t, realCase(), "scripted")
	r.run(2, true)
	if car := r.run(12, false); car.GhostTicks.Seconds() != 3 || !car.Intangible() || car.Vel.Len() > 0 {
		t.Fatalf("after a long outage: %+v", car)
	}
	if car := r.run(5, true); car.Intangible() || car.Speed() < 10 {
		t.Fatalf("after the driver's return: %+v", car)
	}
	if car := r.run(2, false); car.GhostTicks.Seconds() != 4 || car.Mode != game.Parked {
		t.Errorf("after 5 s of driving: %+v", car)
	}
}

func TestInOtherModesAMissingInputRepeatsTheLast(t *testing.T) {
	for _, mode := range []Mode{Testing, Off} {
		r := newFixture(t, Config{Mode: mode, Predictor: "freeze"}, "scripted")
		last := r.run(3, true).Input
		if car := r.run(4, false); car.Input != last || car.Mode != game.Driven || car.GhostTicks > 0 {
			t.Errorf("%s: %+v", mode, car)
		}
	}
}

func TestTheThresholdOverridesOnlyACarThatDeparts(t *testing.T) {
	ghostS := func(threshold float64) float64 {
		config := realCase()
		config.Threshold = threshold
		return newFixture(t, config, "human-like").run(60, true).GhostTicks.Seconds()
	}
	// However strict it is, the ghost keeps to its budget: 3 s, and a sixth of the rest.
	if off, lax, strict := ghostS(0), ghostS(100), ghostS(0.05); off > 0 || lax > 0 || strict < 3 || strict > 3+57.0/6 {
		t.Errorf("ghost time: %v s off, %v s lax, %v s strict", off, lax, strict)
	}
}

func TestBetterPredictorsErrLessAndAnOpenLoopHelps(t *testing.T) {
	errorM := func(predictor string, open bool) float64 {
		r := newFixture(t, Config{Mode: Testing, Predictor: predictor, OpenLoop: open}, "human-like")
		r.run(300, true)
		return r.MeanErrorM(0)
	}
	freeze, reckon, hold, road := errorM("freeze", false), errorM("dead-reckoning", false), errorM("hold-input", false), errorM("follow-road", false)
	if open := errorM("follow-road", true); open > road/2 {
		t.Errorf("follow-road ignores the driver in an open loop: %.2f m, and %.2f in a closed one", open, road)
	}
	if open := errorM("freeze", true); open != freeze {
		t.Errorf("a frozen ghost moved in an open loop: %.2f m, not %.2f", open, freeze)
	}
	if open := errorM("hold-input", true); freeze < reckon || reckon < 2*road || hold < 2*road || open > hold/2 || road == 0 {
		t.Errorf("errors of %.2f, %.2f, %.2f (open loop %.2f) and %.2f m", freeze, reckon, hold, open, road)
	}
}

// counter counts the predictions that it is asked for.
type counter struct{ subjects int }

func (c *counter) Predict(subjects []*Subject, controls []game.Control) {
	c.subjects += len(subjects)
	controls[0].Rescue = true
}

func TestThePredictorRunsOnlyForMissingInputsAndCannotRescue(t *testing.T) {
	r, c := newFixture(t, realCase(), "scripted"), &counter{}
	r.predictor = c
	r.run(5, true)
	if car := r.run(0.2, false); c.subjects != 10 || car.Speed() < 10 {
		t.Errorf("%d predictions; %+v", c.subjects, car)
	}
}

func TestAGhostStartsTheRaceButLeavesAStandingCarStanding(t *testing.T) {
	for _, predictor := range []string{"follow-road", "ghost"} {
		for _, stoodS := range []float64{0, 2} {
			r := newFixture(t, Config{Mode: RealCase, Predictor: predictor}, "scripted")
			r.state.Tick += game.Ticks(stoodS)
			if car := r.run(2, false); (car.Speed() > 5) != (stoodS == 0) {
				t.Errorf("%s, after standing for %v s: %+v", predictor, stoodS, car)
			}
		}
	}
}

func TestABadConfigIsRefused(t *testing.T) {
	for _, c := range []Config{
		{Mode: "on", Predictor: "freeze"}, {Mode: Off, Predictor: "psychic"}, {Mode: Off, Predictor: "onnx:missing.onnx"},
		{Mode: Off, Predictor: "freeze", Threshold: -1}, {Mode: Off, Predictor: "freeze", Threshold: math.NaN()},
	} {
		if c.Check() == nil {
			t.Errorf("%+v was taken", c)
		}
	}
}
