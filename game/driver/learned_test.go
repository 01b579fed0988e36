package driver

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver/policy"
	"ghostline/game/neural"
	"ghostline/tracks"
)

// modelFile saves a network, and returns its spec.
func modelFile(t *testing.T, n neural.Network) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "driver.onnx")
	if err := os.WriteFile(path, neural.Encode(n), 0o600); err != nil {
		t.Fatal(err)
	}
	return "onnx:" + path
}

// constant returns a network that always gives the same outputs.
func constant(inputs int, outputs ...float32) neural.Network {
	return neural.Network{Dense: []neural.Dense{{In: inputs, Out: len(outputs), Weights: make([]float32, inputs*len(outputs)), Bias: outputs}}}
}

func TestAFullGridOfLearnedDriversFinishesEveryBuiltInTrack(t *testing.T) {
	for i, track := range tracks.Builtins() {
		t.Run(track.Name, func(t *testing.T) {
			t.Parallel()
			course := ok(tracks.Compile(track))
			for _, spec := range []string{"learned", "learned:" + LearnedStyles()[i%len(LearnedStyles())]} {
				unfinished, walls, cars := newRace(course, 2, 1, grid(spec, 16)...).finish().tally()
				t.Logf("%s: each hit %.2f walls and %.2f cars", spec, walls, cars)
				if unfinished > 0 || walls > 0.5 || cars > 4 {
					t.Errorf("%s: %d did not finish, or there were too many hits", spec, unfinished)
				}
			}
		})
	}
}

func TestLearnedDriversCopeWithRainAndDamage(t *testing.T) {
	for _, track := range tracks.Builtins() {
		course := ok(tracks.Compile(track))
		for _, style := range LearnedStyles() {
			h := newRace(course, 2, 1, "learned:"+style)
			h.state.Grip, h.state.Cars[0].Damage = 0.6, 0.5
			if unfinished, walls, _ := h.finish().tally(); unfinished > 0 || walls > 0 {
				t.Errorf("%s on %s: %d did not finish, after %v wall hits", style, track.Name, unfinished, walls)
			}
		}
	}
}

func TestLearnedMixesTheStyles(t *testing.T) {
	h, models := newRace(defaultCourse(), 1, math.MaxUint64-1, grid("learned", 2*len(LearnedStyles()))...), map[string]bool{}
	for _, d := range h.drivers {
		models[d.(*learned).model.Hash()] = true
	}
	if len(models) != len(LearnedStyles()) {
		t.Errorf("the grid has %d different models", len(models))
	}
}

func TestLearnedDriversGetGoingAgain(t *testing.T) {
	course := openRoad(sized(tracks.StraightTile(700), 8))
	for name, mishap := range map[string]func(*testRace){
		"facing back":      func(h *testRace) { h.put(0, 200, 0, math.Pi, 0) },
		"into a wall":      func(h *testRace) { h.put(0, 200, 1, 1.4, 25) },
		"behind a wreck":   func(h *testRace) { h.put(0, 200, 0, 0, 0); h.put(1, 205, 0, 0, 0) },
		"the road blocked": func(h *testRace) { h.put(0, 200, 0, 0, 20); h.put(1, 300, -2.3, 1.57, 0); h.put(2, 300, 2.3, 1.57, 0) },
	} {
		for _, style := range LearnedStyles() {
			h := newRace(course, 1, 1, "learned:"+style, "", "")
			if mishap(h); !h.run(60).state.Cars[0].Finished() {
				t.Errorf("%s, %s: it got no further than %.0f m", style, name, h.state.Cars[0].Along)
			}
			if name == "facing back" && !Helped(h.drivers[0]) {
				t.Errorf("%s turned round, and says that it had no help", style)
			}
		}
	}
}

func TestLearnedDriversHoldTheWheelStillOnAStraight(t *testing.T) {
	for _, style := range LearnedStyles() {
		h := newRace(openRoad(tracks.StraightTile(1500)), 1, 1, "learned:"+style).run(16)
		travel := 0.0
		for range 10 * game.TicksPerSecond {
			before := h.state.Cars[0].Wheel
			h.step()
			travel += math.Abs(h.state.Cars[0].Wheel - before)
		}
		if travel > 1 || h.state.Cars[0].Speed() < 30 {
			t.Errorf("%s moved the wheel by %.2f locks in 10 s, at %.0f m/s", style, travel, h.state.Cars[0].Speed())
		}
	}
}

func TestAModelFileDrivesTheCar(t *testing.T) {
	h := newRace(defaultCourse(), 1, 1, modelFile(t, constant(policy.Sensors, -0.2, 0.6))).run(4.5)
	if got := h.state.Cars[0].Input; got != game.NewInput(-0.2, 0.6, 0) || Helped(h.drivers[0]) {
		t.Errorf("the input is %+v", got)
	}
}

func TestAThirdOutputPullsTheHandbrake(t *testing.T) {
	for output, want := range map[float32]bool{0.1: true, 0: false, -1: false} {
		h := newRace(defaultCourse(), 1, 1, modelFile(t, constant(policy.Sensors, 0, 1, output))).run(4.5)
		if got := h.state.Cars[0].Input; got.Handbrake != want || got.Throttle != game.FullPedal {
			t.Errorf("with %v, the input is %+v", output, got)
		}
	}
}

func TestAModelThatLearnedInTheClassicCarDrivesEveryClass(t *testing.T) {
	for i, track := range tracks.Reference() {
		class := game.Classes()[1+i%(len(game.Classes())-1)]
		h := seatAll(oneLap(track, class), 1, "onnx:../../assets/models/driver-smooth.onnx")
		if unfinished, walls, _ := h.finish().tally(); unfinished > 0 || walls > 0 || Helped(h.drivers[0]) {
			t.Errorf("%s, %s: %d did not finish, after %v wall hits", class.Name, track.Name, unfinished, walls)
		}
	}
}

func TestAFieldOfLearnedDriversFinishesInEveryClass(t *testing.T) {
	t.Parallel()
	const cars, mostWallHits, mostCarHits = 8, 0.75, 3 // for each car, in a lap
	for i, track := range tracks.Builtins() {
		class := game.Classes()[1+i%(len(game.Classes())-1)]
		h := seatAll(oneLap(track, class), uint64(i), grid("learned", cars)...)
		if name := h.drivers[0].(*learned).model.Name(); !strings.Contains(name, class.Name) {
			t.Errorf("%s is driven by %s", class.Name, name)
		}
		if unfinished, walls, hits := h.finish().tally(); unfinished > 0 || walls > mostWallHits || hits > mostCarHits {
			t.Errorf("%s, %s: %d did not finish; each hit %.1f walls and %.1f cars", class.Name, track.Name, unfinished, walls, hits)
		}
	}
}

func TestAModelThatGivesNoNumberHandsOverToTheScriptedDriver(t *testing.T) {
	n := constant(policy.Sensors, 0, 1)
	n.Dense[0].Weights[0] = math.MaxFloat32 // finite in the file, but not once it is multiplied by the speed's sensor
	h := newRace(defaultCourse(), 1, 1, modelFile(t, n))
	if unfinished, walls, _ := h.finish().tally(); unfinished > 0 || walls > 0 || !Helped(h.drivers[0]) {
		t.Errorf("%d did not finish, after %v wall hits", unfinished, walls)
	}
}

func TestAModelThatCannotDriveIsRefusedInOneLine(t *testing.T) {
	damaged := modelFile(t, constant(policy.Sensors, 0, 1))
	if err := os.Truncate(strings.TrimPrefix(damaged, "onnx:"), 100); err != nil {
		t.Fatal(err)
	}
	newer := constant(policy.Sensors, 0, 1)
	newer.Meta = map[string]string{policy.VersionKey: "99"}
	for spec, want := range map[string]string{
		"onnx:":                         "names no file",
		"onnx:missing.onnx":             "missing.onnx",
		"learned:reckless":              "learned:smooth",
		damaged:                         "driver.onnx",
		modelFile(t, newer):             "train it again",
		modelFile(t, constant(7, 0, 1)): "91",
		modelFile(t, constant(policy.Sensors, 0, 1, 0, 0)): "driver.onnx",
	} {
		if err := Check(spec); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s gives %v, want one line with %q", spec, err, want)
		}
	}
}
