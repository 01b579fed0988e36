package human_test

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/driver/human/anticipating"
	"ghostline/game/driver/human/heldout"
	"ghostline/game/driver/sight"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

const wetGrip = 0.65

// siblings returns the families that are written apart from this package's parts.
func siblings() []human.Family { return slices.Concat(anticipating.Families(), heldout.Families()) }

func eachFamily(t *testing.T, test func(*testing.T, human.Family)) {
	for _, family := range siblings() {
		t.Run(family.Name, func(t *testing.T) {
			t.Parallel()
			test(t, family)
		})
	}
}

func threeLaps(t testing.TB, track tracks.Track) *game.Race {
	return game.NewRace(compile(t, track), game.DefaultLaps)
}

func TestEveryKindOfRoadIsFinishedWithFewCrashes(t *testing.T) {
	roads := append(tracks.Builtins(), generate.Track(1), generate.Track(2), generate.Stage(1), generate.Stage(2))
	eachFamily(t, func(t *testing.T, family human.Family) {
		var walls []float64
		for i, road := range roads {
			for _, grip := range []float64{1, wetGrip} {
				r := newRace(family, threeLaps(t, road), 1, grip, uint64(len(walls)+i)).finish(t)
				if r.unfinished() || r.rescues > 0 {
					t.Errorf("%s, grip %v: unfinished %v, after %d rescues", road.Name, grip, r.unfinished(), r.rescues)
				}
				hits, _ := r.hits()
				walls = append(walls, hits)
			}
		}
		if mean(walls) > 1 {
			t.Errorf("%.1f walls were hit in a race", mean(walls))
		}
	})
}

func TestAFieldFinishesWithDamageAndPitStops(t *testing.T) {
	eachFamily(t, func(t *testing.T, family human.Family) {
		course, err := compile(t, generate.Track(3)).WithPit()
		if err != nil {
			t.Fatal(err)
		}
		rules := game.NewRace(course, game.DefaultLaps)
		rules.Damage = true
		r := newRace(family, rules, 8, 1, 1)
		r.state.Cars[3].Damage = 1
		walls, cars := r.finish(t).hits()
		if r.unfinished() || walls > 1.5 || cars > 6 {
			t.Errorf("unfinished %v; each hit %.1f walls and %.1f cars", r.unfinished(), walls, cars)
		}
		if damage := r.state.Cars[3].Damage; damage == 1 {
			t.Error("the wreck was never repaired")
		}
	})
}

func TestAStoppedCarIsDrivenRound(t *testing.T) {
	straight := tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(900)}}
	eachFamily(t, func(t *testing.T, family human.Family) {
		const people = 10
		touched := 0
		for seed := range uint64(people) {
			r := newRace(family, threeLaps(t, straight), 2, 1, seed)
			r.drivers = r.drivers[:1]
			r.Place(&r.state.Cars[1], 500, 0)
			for r.state.Tick < game.Ticks(45) {
				r.step(t)
			}
			if !r.state.Cars[0].Finished() || r.rescues > 0 {
				t.Errorf("person %d did not get past", seed)
			}
			touched += min(int(r.state.Cars[0].CarHits), 1)
		}
		if touched > people/5 {
			t.Errorf("%d of %d people hit it", touched, people)
		}
	})
}

// The ranges are those of recordings of people in TORCS, OutRun, a rally game and Forza.
func TestRhythmsAreThoseOfPeople(t *testing.T) {
	eachFamily(t, func(t *testing.T, family human.Family) {
		within := func(what string, got, lo, hi float64) {
			t.Logf("%s: %.3f", what, got)
			if !(got >= lo && got <= hi) {
				t.Errorf("%s: %.3f, want %v to %v", what, got, lo, hi)
			}
		}
		var stints [][]sample
		var spreads []float64
		for seed := range uint64(12) {
			r := newRace(family, game.NewRace(compile(t, generate.Track(seed)), 4), 1, 1, seed).finish(t)
			stints = append(stints, r.stint())
			spreads = append(spreads, r.lapSpread())
		}
		within("spread of lap times", mean(spreads), 0.02, 0.18)
		if family.Draw(0).Device != human.Keys {
			rhythm := analogueRhythm(stints)
			within("reversals a second", rhythm["analogue reversals"], 1.2, 1.5)
			within("autocorrelation at 0.3 s", rhythm["autocorrelation at 0.3 s"], 0.62, 0.89)
			within("autocorrelation at 0.6 s", rhythm["autocorrelation at 0.6 s"], 0.5, 0.77)
			within("time centred", rhythm["time centred"], 0.25, 0.6)
			return
		}
		rhythm := keyRhythm(stints)
		if family.HeldOut {
			for name, got := range rhythm {
				within(name, got, recorded[name].lo, recorded[name].hi)
			}
			return
		}
		within("presses a second", rhythm["presses a second"], 0.56, 1.07)
		pressMS, gapMS := math.Round(rhythm["median press, ms"]), math.Round(rhythm["median gap, ms"])
		if family.Name == "fuzzy" {
			within("median tap", pressMS, 80, 160) // TORCS has up to 120, on gentler roads
			within("median rest", gapMS, 540, 740)
			return
		}
		within("median press", pressMS, 300, 460)
		within("median gap", gapMS, 240, 380)
	})
}

// The server takes quicker changes for a program's.
func TestHeldOutKeysAndRestsLastAsLongAsAFingerNeeds(t *testing.T) {
	const leastTicks = 3
	for _, family := range heldout.Families() {
		if family.Draw(0).Device != human.Keys {
			continue
		}
		for seed := range uint64(4) {
			history := newRace(family, threeLaps(t, generate.Track(seed)), 1, 1, seed).finish(t).history
			began := -leastTicks
			for i := 1; i < len(history); i++ {
				if history[i].Input.Steer == history[i-1].Input.Steer {
					continue
				}
				if i-began < leastTicks {
					t.Fatalf("%s %d changed keys after %d ticks", family.Name, seed, i-began)
				}
				began = i
			}
		}
	}
}

// On a loop whose corners are all alike, only habit can make a person take one differently from another on every lap.
func TestHabitsRepeatWhereAFamilySaysSo(t *testing.T) {
	const corners, laps, people = 4, 6, 4
	square := tracks.Track{Name: "square", Closed: true}
	for range corners {
		square.Segments = append(square.Segments, tracks.StraightTile(100), tracks.TurnTile(90, 30), tracks.StraightTile(100))
	}
	eachFamily(t, func(t *testing.T, family human.Family) {
		var between, within float64 // variances of the place across the road, 20 m before a corner
		for seed := range uint64(people) {
			r := newRace(family, game.NewRace(compile(t, square), laps+1), 1, 1, seed).finish(t)
			var offsets [corners][]float64
			sideM := r.Course.LengthM / corners
			for passed, i := corners, 0; i < len(r.history); i++ {
				if c := &r.history[i]; r.ProgressM(c) > float64(passed)*sideM+80 {
					offsets[passed%corners] = append(offsets[passed%corners], r.Bearing(c).Offset)
					passed++
				}
			}
			var usual []float64
			for _, at := range offsets {
				usual = append(usual, mean(at))
				within += variance(at) / corners
			}
			between += laps * variance(usual)
		}
		// Without habits, this is an F ratio of about 1.
		if ratio := between / within; ratio > 3 != family.Draw(0).Habits {
			t.Errorf("corners differ %.1f times as much as laps do, and Habits is %v", ratio, family.Draw(0).Habits)
		}
	})
}

// firstMinute returns the state after a minute of racing with nothing between the people and their cars.
func firstMinute(t testing.TB, family human.Family, seed uint64) *game.State {
	const cars = 4
	rules := threeLaps(t, generate.Track(1))
	var controllers []human.Controller
	for car := range cars {
		controllers = append(controllers, family.Draw(uint64(car)).Start(human.Seat{Race: rules, Car: car, Seed: seed + uint64(car)}))
	}
	s := rules.Grid(cars)
	controls := make([]game.Control, cars)
	var view sight.View
	for s.Tick = game.StartTick; s.Tick < game.Ticks(60); rules.Step(s, controls) {
		for car, controller := range controllers {
			view.Look(rules, s, car)
			controls[car].Input = controller.Control(s, &view)
		}
	}
	return s
}

// Models were trained, and published scores measured, on these very drivers.
func TestASeedGivesOneRaceOnEveryCPU(t *testing.T) {
	pinned := map[string]string{
		"fuzzy":      "e453981b4067bbe0",
		"rehearsal":  "915aa76ab050a2a1",
		"attractor":  "69ef7429066bba27",
		"risk-field": "a2be0446fe7292eb",

		"exemplar":     "e93f102075c8ed9b",
		"oscillator":   "1f26f486b4e4a62a",
		"optic-flow":   "7a2c41ade80846f4",
		"minimum-jerk": "a52cb4a9bb1036fe",
	}
	eachFamily(t, func(t *testing.T, family human.Family) {
		if got := firstMinute(t, family, 1).Hash(); got != pinned[family.Name] {
			t.Errorf("hash %s, want %s", got, pinned[family.Name])
		}
		if firstMinute(t, family, 100).Hash() == pinned[family.Name] {
			t.Error("another seed gave the same race")
		}
	})
}

func TestDrivingAllocatesNothing(t *testing.T) {
	for _, family := range siblings() {
		r := newRace(family, threeLaps(t, generate.Track(1)), 4, 1, 1)
		for r.state.Tick < game.Ticks(8) {
			r.step(t)
		}
		second := func() {
			for range game.TicksPerSecond {
				r.state.Tick++
				_, _ = r.drivers[3].Drive(r.state)
			}
		}
		if n := testing.AllocsPerRun(2, second); n > 0 {
			t.Errorf("%s allocates %v times a second", family.Name, n)
		}
	}
}

func BenchmarkDrive(b *testing.B) {
	const cars = 8
	for _, family := range siblings() {
		b.Run(family.Name, func(b *testing.B) {
			r := newRace(family, threeLaps(b, generate.Track(1)), cars, 1, 1)
			var states []*game.State
			for r.state.Tick < game.Ticks(90) {
				r.step(b)
				states = append(states, r.state.Clone())
			}
			states = states[game.StartTick:]
			for i := 0; b.Loop(); i++ {
				s := states[i/cars%len(states)]
				s.Tick = r.state.Tick + game.Tick(i/cars) + 1 // a tick that repeats would cost nothing
				_, _ = r.drivers[i%cars].Drive(s)
			}
		})
	}
}
