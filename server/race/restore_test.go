package race

import (
	"math/rand/v2"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
)

// flakyDriver drives the car that the server shows, and sends its inputs late, out of order or never.
type flakyDriver struct {
	driver.Driver
	dice      *rand.Rand
	queue     map[game.Tick][]timedInput // by the tick before which they arrive
	darkUntil game.Tick
	delay     game.Tick
	loses     bool
}

type timedInput struct {
	tick  game.Tick
	input game.Input
}

// send drives the tick after s, and returns what arrives before it.
func (d *flakyDriver) send(s *game.State) []timedInput {
	tick := s.Tick + 1
	if tick > d.darkUntil && d.dice.IntN(60) == 0 {
		longest := []int{10, 40, 150, wire.LateTicks + 50}[min(d.dice.IntN(10)/3, 3)]
		d.darkUntil = tick + game.Tick(d.dice.IntN(longest))
		d.delay = game.Tick(d.dice.IntN(2) * d.dice.IntN(longest)) // a bloated link, or else a stall
		d.loses = d.dice.IntN(25) == 0
	}
	input, _ := d.Drive(s)
	input.Rescue = d.dice.IntN(3000) == 0
	arrives := tick
	switch {
	case tick > d.darkUntil:
	case d.loses:
		arrives = 0
	case d.delay > 0:
		arrives += d.delay + game.Tick(d.dice.IntN(3))
	default:
		arrives = d.darkUntil
	}
	d.queue[arrives] = append(d.queue[arrives], timedInput{tick, input})
	return d.queue[tick]
}

// A tight pack's inputs come late in every way. Whatever is done with one car's must leave all the other cars' ticks
// as they were, and the race must be what stepping the whole field gives.
func TestLateInputsNeverRewriteAnotherCarAndTheReplayVerifies(t *testing.T) {
	for seed, c := range map[int]struct {
		policy LatePolicy
		car    string
	}{0: {Restore, "classic"}, 1: {Restore, "rally"}, 2: {Restore, "muscle"}, 4: {Rewind, "classic"}} {
		const cars = 8
		settings, policy := DefaultSettings(), c.policy
		settings.Car = c.car
		settings.Laps, settings.Bots, settings.Ghosts.Predictor, settings.Late = 1, 0, "follow-road", policy
		o, err := NewOnline(1, settings, Options{Players: make([]game.Entrant, cars), Record: true})
		if err != nil {
			t.Fatal(err)
		}
		s := o.Sim
		var drivers [cars]flakyDriver
		for car := range cars {
			d, _ := driver.New("scripted:hard", driver.Seat{Race: s.Race, Car: car})
			drivers[car] = flakyDriver{Driver: d, dice: rand.New(rand.NewPCG(uint64(seed), uint64(car))), queue: map[game.Tick][]timedInput{}}
		}
		var settled [cars]map[game.Tick]game.Car
		for car := range settled {
			settled[car] = map[game.Tick]game.Car{}
		}
		for !s.Over() {
			for car := range cars {
				for _, in := range drivers[car].send(s.State) {
					o.take(wire.Seat{Car: car, Inputs: []game.Input{in.input}}, in.tick, 0)
				}
				settleAlone(t, s, car)
			}
			if err := o.Step(); err != nil {
				t.Fatal(err)
			}
			for car := range cars {
				state, tick := s.FinalCar(car)
				settled[car][tick] = *state
			}
			if kept := len(s.gaps.ticks); kept > wire.MaxProvisional+1 || s.gaps.lastFinal() == s.State.Tick && kept > 1 {
				t.Fatalf("tick %d: the history has %d ticks", s.State.Tick, kept)
			}
		}
		checkOutcome(t, seed, policy, s.Report(), settled[:])
	}
}

// checkOutcome checks that the replay verifies and holds every state that was settled, and that the race tried enough.
func checkOutcome(t *testing.T, seed int, policy LatePolicy, report Report, settled []map[game.Tick]game.Car) {
	t.Helper()
	verified, err := report.Replay.VerifyWatching(func(_ []game.Control, after *game.State) error {
		for car := range settled {
			if was, ok := settled[car][after.Tick]; ok && was != after.Cars[car] {
				t.Fatalf("seed %d: car %d was changed at tick %d, after that had settled", seed, car, after.Tick)
			}
		}
		return nil
	})
	fates := map[Fate]int{}
	for _, gap := range report.Gaps {
		fates[gap.Fate]++
	}
	if err != nil || verified.StateHash != report.Result.StateHash || len(fates) < 3 || (fates[Converged] > 0) != (policy == Restore) {
		t.Errorf("seed %d: %v, with gaps of these fates: %v", seed, err, fates)
	}
}

// settleAlone uses one car's late inputs, and checks that no tick of any other car has changed.
func settleAlone(t *testing.T, s *Simulation, car int) {
	t.Helper()
	c := &s.gaps.cars[car]
	if c.settled == s.State.Tick || !s.gaps.due(car) {
		return
	}
	var before []*game.State
	for tick := c.settled; tick <= s.State.Tick; tick++ {
		before = append(before, s.gaps.at(tick).state.Clone())
	}
	s.gaps.settle(car)
	for _, was := range before {
		now := &s.gaps.at(was.Tick).state
		was.Cars[car] = now.Cars[car]
		if !was.Equal(now) {
			t.Fatalf("late inputs of car %d changed another at tick %d", car, was.Tick)
		}
	}
}
