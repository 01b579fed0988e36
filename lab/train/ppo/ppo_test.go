package ppo

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/policy"
	"ghostline/game/neural"
	"ghostline/tracks/generate"
)

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stopper ends a run when its progress first shows a round's figures.
type stopper context.CancelFunc

func (stop stopper) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("reward")) {
		stop()
	}
	return len(line), nil
}

func trainOneRound(t *testing.T, dir string, s Settings, roads *roadSet) error {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := train(ctx, dir, s, roads, stopper(stop))
	return err
}

func TestStoppingAndTheNumberOfCoresDoNotChangeTheModel(t *testing.T) {
	s, roads := ok(Style("smooth")), newRoadSet()
	s.BaseSteps, s.Steps = 0, 3*roundSteps
	path := ok(train(t.Context(), t.TempDir(), s, roads, nil))
	if err := driver.Check("onnx:" + path); err != nil {
		t.Fatal(err)
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	dir := t.TempDir()
	for _, want := range []string{"round 1 of 3", "round 2 of 3"} {
		if err := trainOneRound(t, dir, s, roads); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("a stopped run gives %v", err)
		}
	}
	if resumed := ok(train(t.Context(), dir, s, roads, nil)); !bytes.Equal(ok(os.ReadFile(path)), ok(os.ReadFile(resumed))) {
		t.Error("the resumed run gave another model")
	}
	s.Reward.Centre = -1
	if _, err := train(t.Context(), dir, s, roads, nil); err == nil || !strings.Contains(err.Error(), "other settings") {
		t.Errorf("another reward in the same folder gives %v", err)
	}
}

func TestAFewRoundsTeachACarToGo(t *testing.T) {
	s := &phase{schedule: fromScratch(), scoring: scoring{reward: baseReward()}, steps: baseSteps, roads: newRoadSet(), agent: newAgent(1), batch: newBatch()}
	var speeds []float64
	for round := range 5 {
		if err := s.explore(t.Context(), round); err != nil {
			t.Fatal(err)
		}
		if err := s.learn(t.Context(), round); err != nil {
			t.Fatal(err)
		}
		speeds = append(speeds, s.tally().speedMPS())
	}
	// The speed doubles at about the fourth round (1.97 times with this seed), so there the random numbers would decide
	// a bound of 2. By the fifth it is 2.8 times the first. A car that learns nothing stays near 1.
	if speeds[3] < 1.5*speeds[0] || speeds[4] < 2*speeds[0] {
		t.Errorf("the mean speeds were %.1f", speeds)
	}
}

func TestTheShippedDriversFollowTheDefaultRecipe(t *testing.T) {
	for _, name := range driver.ShippedStyles() {
		for _, class := range game.Classes() {
			s, model := ok(Style(name)), driver.ModelName(name, class)
			s.UseClass(class)
			if got, want := ok(neural.Shipped(model)).Meta(recipeKey), recipe(s.phases(nil, nil)); got != want {
				t.Errorf("%s was trained with\n%s\nand the settings are now\n%s", model, got, want)
			}
		}
	}
}

func TestTheSurrogateIsTheSlopeOfTheClippedLoss(t *testing.T) {
	rng, noise := rand.New(rand.NewPCG(1, 1)), spread{0.2, 0.4}
	draw := func(size float64) float32 { return float32(between(rng, -size, size)) }
	clipped := 0
	for range 500 {
		old := []float32{draw(1), draw(1)}
		means, actions, advantage := []float32{old[0] + draw(0.08), old[1] + draw(0.08)}, []float32{old[0] + draw(0.3), old[1] + draw(0.3)}, draw(2)
		loss := func(axis int, nudge float64) float64 {
			ratio := 1.0
			for i, action := range actions {
				now, then := float64(action-means[i])-nudge*when(i == axis), float64(action-old[i])
				ratio *= math.Exp((then*then - now*now) / float64(2*noise[i]*noise[i]))
			}
			return -min(ratio*float64(advantage), min(max(ratio, 1-clipRatio), 1+clipRatio)*float64(advantage))
		}
		slope := make([]float32, policy.Actions)
		surrogate(means, old, actions, noise, advantage, slope)
		for axis, got := range slope {
			if want := (loss(axis, 1e-7) - loss(axis, -1e-7)) / 2e-7; math.Abs(float64(got)-want) > 1e-3 {
				t.Fatalf("the slope is %v, want %v", got, want)
			}
		}
		clipped += int(when(slope[0] == 0))
	}
	if clipped == 0 {
		t.Error("no case was clipped")
	}
}

func TestACrashCutsOffWhatFollowsIt(t *testing.T) {
	// Two cars and two steps. The first car crashes at once.
	outcomes := []outcome{{crashed: true}, {}, {reward: valueScale}, {reward: valueScale}}
	advantages, targets := make([]float32, 4), make([]float32, 4)
	estimate(outcomes, []float32{0.5, 0, 0, 0, 0, 0}, 2, advantages, targets)
	if want := []float32{-0.5, discount * traceDecay, 1, 1}; !slices.Equal(advantages, want) || targets[0] != 0 {
		t.Errorf("the advantages are %v, want %v; the targets are %v", advantages, want, targets)
	}
}

func TestEveryRewardTermActsWithItsWeightsSign(t *testing.T) {
	roads := newRoadSet()
	for _, term := range new(Reward).terms() {
		var s Settings
		if err := s.Set(term.name, 1); err != nil {
			t.Fatal(err)
		}
		// Wild driving in a pack, from just before the end of a lap, does all that a term can be about.
		rng, total := rand.New(rand.NewPCG(1, 1)), 0.0
		w := ok(newWorld(roads, lessonCount, 12))
		for i := range w.Seats {
			w.put(i, w.race.Course.LengthM-2-5*float64(i), 25, rng)
		}
		w.State.Cars[5].Vel = w.State.Cars[5].Vel.Scale(-1)
		answers, outcomes := make([]float32, 12*policy.Actions), make([]outcome, 12)
		for step := range 150 {
			for i := range answers {
				if step%10 == 0 {
					answers[i] = float32(between(rng, -0.6, 1))
				}
			}
			w.act(answers, &scoring{reward: s.Reward}, outcomes, rng)
			for _, o := range outcomes {
				total += float64(o.reward)
			}
		}
		if !(total > 0) {
			t.Errorf("%s gave %v", term.name, total)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	_, style := Style("reckless")
	var r Settings
	for want, err := range map[string]error{
		"smooth":   style,
		"off-road": r.Set("offroad", 1),
		"NaN":      r.Set("gate", math.NaN()),
		"0 steps":  (&Settings{}).Check(),
		"base":     (&Settings{Steps: 1, BaseSteps: -1}).Check(),
		"muscle":   (&Settings{Steps: 1, Class: game.Muscle}).Check(),
		"a goal":   (&Settings{Steps: 1, PID: &PID{}}).Check(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTheCurriculumGoesFromOneCarToTwelve(t *testing.T) {
	s := phase{schedule: fromScratch()}
	for lesson, want := range []int{1, 4, 8, 12, 12} {
		cars, total := fields(s.lesson((float64(lesson)+0.5)*lessonShare)), 0
		for _, count := range cars {
			total += count
		}
		if slices.Max(cars) != want || total != carsPerShard {
			t.Errorf("lesson %d has fields of %v", lesson+1, cars)
		}
	}
}

func TestTrainingKeepsOffTheValidationAndUnseenTracks(t *testing.T) {
	roads, rng := newRoadSet(), rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		if road := roads.pick(practiceLesson, rng); road >= roads.validation(0) {
			t.Fatalf("road %d is for validation", road)
		}
	}
	last := ok(roads.roads[roads.validation(carsPerShard-1)]()).Course.Track.Name
	if want := generate.Track(generate.FirstUnseenSeed - 1).Name; last != want {
		t.Errorf("the last validation track is %s, want %s", last, want)
	}
}

func TestNoCarReachesTheEndOfAnOpenRoad(t *testing.T) {
	roads, rng := newRoadSet(), rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		class := game.Classes()[i%len(game.Classes())]
		w := ok(newWorld(roads.in(class), lessonCount+roads.builtins+i%5, mostInField))
		w.scatter(rng, lessonCount)
		furthestM := w.State.Cars[mostInField-1].Along + mostRounds*horizon*decisionS*class.TopSpeedMPS
		if w.race.Class != class || w.race.Course.FinishM < furthestM {
			t.Fatalf("%s: a %s car may get to %.0f m, and the finish is at %.0f m", class.Name, w.race.Class.Name, furthestM, w.race.Course.FinishM)
		}
	}
}
