package spg

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/game/ghost/sense"
	"ghostline/game/neural"
	"ghostline/tracks/format/trackfile"
)

// constantModel writes a model that always gives this answer, and returns its predictor's name.
func constantModel(t *testing.T, inputs int, answer ...float32) string {
	t.Helper()
	layer := neural.Dense{In: inputs, Out: len(answer), Weights: make([]float32, inputs*len(answer)), Bias: answer}
	file := filepath.Join(t.TempDir(), "own.onnx")
	if err := os.WriteFile(file, neural.Encode(neural.Network{Dense: []neural.Dense{layer}}), 0o600); err != nil {
		t.Fatal(err)
	}
	return "onnx:" + file
}

func TestAResearchersModelDrivesThroughTheStep(t *testing.T) {
	r := newFixture(t, Config{Mode: RealCase, Predictor: constantModel(t, sense.Inputs, 0.25, -1)}, "scripted")
	wheel := r.run(2, true).Wheel
	if car := r.run(0.1, false); car.Input != game.NewInput(wheel+0.1, 0, 1) || car.Mode != game.Driven || Failure(r.predictor) != nil {
		t.Errorf("%+v, %v", car, Failure(r.predictor))
	}
	if car := r.run(2.8, false); car.Speed() < 0 {
		t.Errorf("the ghost reversed: %+v", car)
	}
}

func TestAModelOfTheWrongShapeIsRefusedByName(t *testing.T) {
	for _, name := range []string{constantModel(t, 7, 0, 0), constantModel(t, sense.Inputs, 0, 0, 0)} {
		if _, err := NewPredictor(name); err == nil || !strings.Contains(err.Error(), "own.onnx") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFollowRoadStandsInForAModelThatGivesNaN(t *testing.T) {
	broken := newFixture(t, Config{Mode: RealCase, Predictor: constantModel(t, sense.Inputs, float32(math.NaN()), 0)}, "scripted")
	sound := newFixture(t, Config{Mode: RealCase, Predictor: "follow-road"}, "scripted")
	for _, r := range []*fixture{broken, sound} {
		r.run(6, true)
		r.run(2, false)
	}
	if !broken.state.Equal(sound.state) || !errors.Is(Failure(broken.predictor), neural.ErrNotFinite) {
		t.Errorf("%+v, %v", broken.state, Failure(broken.predictor))
	}
}

// BenchmarkSixteenGhosts gives what a tick costs when ghosts drive sixteen cars, on average and at worst.
func BenchmarkSixteenGhosts(b *testing.B) {
	course, err := trackfile.Load("parkland")
	if err != nil {
		b.Fatal(err)
	}
	race := game.NewRace(course, 3)
	s, controls := race.Grid(16), make([]game.Control, 16)
	past := NewDispatcher(s)
	var drivers []driver.Driver
	for car := range s.Cars {
		drivers = append(drivers, driver.NewPerson(human.Families()[car%len(human.Families())].AtPace(uint64(car), 0.85), driver.Seat{Race: race, Car: car}))
	}
	for s.Tick < game.Ticks(16) {
		for car, d := range drivers {
			controls[car].Input, _ = d.Drive(s)
		}
		race.Step(s, controls)
		past.Add(s)
	}
	for _, name := range []string{"ghost", "lstm"} {
		predictor, err := NewPredictor(name)
		if err != nil {
			b.Fatal(err)
		}
		var ghosts []*Ghost
		for range s.Cars {
			ghosts = append(ghosts, new(Ghost))
		}
		var batch Batch
		// With one tick, all sixteen take over at once on every tick, which is the most that a tick can cost.
		for label, ticks := range map[string]game.Tick{"outage": game.Ticks(0.6), "takeover": 1} {
			b.Run(name+"/"+label, func(b *testing.B) {
				for tick := game.Tick(0); b.Loop(); tick = (tick + 1) % ticks {
					for car, g := range ghosts {
						if tick == 0 {
							g.Begin(race, s, car, past.History(car))
						}
					}
					batch.Predict(predictor, ghosts, s, past)
					for _, g := range ghosts {
						g.Step()
					}
				}
			})
		}
	}
}
