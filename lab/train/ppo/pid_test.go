package ppo

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"ghostline/game/driver"
	"ghostline/game/driver/policy"
	"ghostline/tracks/generate"
	"ghostline/tracks/lookup"
)

// lone is one car on the first training stage, paid by a PID reward alone.
type lone struct {
	*world
	score scoring
	rng   *rand.Rand
}

func newLone(pid PID) *lone {
	return &lone{ok(newWorld(newRallyRoadSet(), 0, 1)), scoring{pid: &pid}, rand.New(rand.NewPCG(1, 1))}
}

// place sets the car in the middle of the trail, at an angle to it.
func (l *lone) place(along, angle, speed float64) {
	l.put(0, along, 0, l.rng)
	c := &l.State.Cars[0]
	l.race.Place(c, along, 0)
	c.Heading += angle
	c.Vel = c.Nose().Scale(speed)
}

func (l *lone) coast() outcome {
	outcomes := make([]outcome, 1)
	l.act(make([]float32, policy.Actions), &l.score, outcomes, l.rng)
	return outcomes[0]
}

// crossGate drives the car over the first gate after the start line, and returns what a whole gate would then pay.
func (l *lone) crossGate() float64 {
	l.place(l.race.GateAlong(1)-1, 0, 20)
	o := l.coast()
	return float64(o.reward) * gateM / float64(o.metres)
}

func near(got, want float64) bool { return math.Abs(got-want) < 1e-4 }

func TestEachGateInARowIsWorthMoreUpToALimit(t *testing.T) {
	l := newLone(PID{Streak: 0.05, MostStreak: 0.2})
	for i, want := range []float64{0.05, 0.1, 0.15, 0.2, 0.2} {
		if got := l.crossGate(); !near(got, want) {
			t.Errorf("gate %d pays %v, want %v", i+1, got, want)
		}
	}
}

func TestAFenceOrAWrongTurnTakesTheGateBackAndTheFifthEndsTheEpisode(t *testing.T) {
	for name, mishap := range map[string]func(*lone){
		"fence":      func(l *lone) { l.place(l.race.GateAlong(1)+2, 1.1, 20) },
		"wrong turn": func(l *lone) { l.place(l.race.GateAlong(1)+5, math.Pi, 0) },
	} {
		l := newLone(PID{Streak: 0.05, MostStreak: 1, Fault: -1})
		for fault := 1; fault <= chances; fault++ {
			if first := l.crossGate(); !near(first, 0.05) {
				t.Fatalf("%s %d: the first gate pays %v", name, fault, first)
			}
			l.crossGate()
			mishap(l)
			o := l.coast()
			for !o.crashed {
				o = l.coast()
			}
			if taken := float64(o.reward) - 0.15*float64(o.metres)/gateM; !near(taken, -0.15) || o.spared != (fault < chances) {
				t.Errorf("%s %d takes %v: %+v", name, fault, taken, o)
			}
			if c := &l.State.Cars[0]; o.spared && (c.Speed() != 0 || math.Abs(c.Along-l.race.GateAlong(1)) > 0.1) {
				t.Errorf("%s %d leaves the car at %.1f m and %.1f m/s", name, fault, c.Along, c.Speed())
			}
		}
	}
}

func TestTheGoalPaysDoubleAndTheCarStartsAgain(t *testing.T) {
	l := newLone(PID{Streak: 0.5, MostStreak: 0.5, Goal: 2})
	l.place(l.race.Course.FinishM-1, 0, 20)
	o := l.coast()
	if bonus := float64(o.reward) - 0.5*float64(o.metres)/gateM; !o.arrived || !near(bonus, 1) {
		t.Errorf("the goal pays %v: %+v", bonus, o)
	}
	if c := &l.State.Cars[0]; c.Finished() || math.Abs(c.Along-l.race.Course.StartM) > 0.1 {
		t.Errorf("the car is then at %.1f m", c.Along)
	}
}

func TestTheDistanceToTheGoalCostsItsShareAndItsFallPays(t *testing.T) {
	l := newLone(PID{Distance: -1})
	goalM, lastM := l.race.Course.FinishM, l.race.GateAlong(int32(math.Round((l.race.Course.FinishM-l.race.Course.StartM)/gateM))-2)
	l.place(lastM+(goalM-lastM)/4, 0, 0)
	if got := float64(l.coast().reward); math.Abs(got+0.75) > 0.01 {
		t.Errorf("a quarter of the way from the last gate to the goal costs %v", got)
	}
	for _, speed := range []float64{20, -5} {
		l = newLone(PID{Derivative: 1})
		l.place(100, 0, speed)
		if got, want := float64(l.coast().reward), speed*decisionS/gateM; math.Abs(got/want-1) > 0.1 {
			t.Errorf("%v m/s pays %v, want about %v", speed, got, want)
		}
	}
}

func TestNeitherASparedCrashNorTheGoalCutsOffTheValueToCome(t *testing.T) {
	outcomes := []outcome{{crashed: true, spared: true}, {arrived: true}}
	advantages, targets := make([]float32, 2), make([]float32, 2)
	estimate(outcomes, []float32{1, 1, 0.5, 0.5}, 2, advantages, targets)
	if !near(float64(targets[0]), discount*0.5) || !near(float64(targets[1]), discount) {
		t.Errorf("the targets are %v", targets)
	}
}

func TestAStoppedRallyTrainingEndsAsAnUnbrokenOne(t *testing.T) {
	s, roads, dir := ok(Style(driver.RallyStyle)), newRallyRoadSet(), t.TempDir()
	s.Steps = 2 * roundSteps
	unbroken := ok(os.ReadFile(ok(train(t.Context(), t.TempDir(), s, roads, nil))))
	if err := trainOneRound(t, dir, s, roads); err == nil || !strings.Contains(err.Error(), "round 1 of 2") {
		t.Fatalf("a stopped run gives %v", err)
	}
	if !bytes.Equal(unbroken, ok(os.ReadFile(ok(train(t.Context(), dir, s, roads, nil))))) {
		t.Error("the resumed run gave another model")
	}
	s.PID.Derivative = 0
	if _, err := train(t.Context(), dir, s, roads, nil); err == nil || !strings.Contains(err.Error(), "other settings") {
		t.Errorf("another weight in the same folder gives %v", err)
	}
}

func TestARallyDriverTrainsOnlyOnStagesThatAreNeitherForValidationNorUnseen(t *testing.T) {
	roads, rng := newRallyRoadSet(), rand.New(rand.NewPCG(1, 1))
	var picked []int
	for i := range 20_000 {
		picked = append(picked, roads.pick(lessonCount+i%2, rng))
	}
	for road, seed := range map[int]uint64{
		slices.Min(picked): 0, slices.Max(picked): trainTracks - 1,
		roads.validation(0): firstValidationSeed, roads.validation(carsPerShard - 1): generate.FirstUnseenSeed - 1,
	} {
		if got, want := ok(roads.roads[road]()).Course.Track.Name, lookup.Rally.Name(seed); got != want {
			t.Errorf("road %d is %s, want %s", road, got, want)
		}
	}
}
