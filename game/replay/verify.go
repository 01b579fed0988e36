package replay

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"ghostline/game"
)

// Steps re-simulates the race. For each tick it yields the state, and the controls that the step is about to be
// given; both are reused, and must not be changed. It fails if the replay is from other physics.
func (r *Replay) Steps() (iter.Seq2[*game.State, []game.Control], error) {
	if r.Physics != game.PhysicsVersion {
		return nil, fmt.Errorf("the replay was recorded with physics version %d, and this Ghostline has version %d; "+
			"it can be watched, but only the release that recorded it can re-simulate it", r.Physics, game.PhysicsVersion)
	}
	return func(yield func(*game.State, []game.Control) bool) {
		s := r.start()
		for controls := range r.controls() {
			if !yield(s, controls) {
				return
			}
			r.Race.Step(s, controls)
		}
	}, nil
}

func (r *Replay) start() *game.State {
	var s game.State
	r.allAt(float64(r.FirstTick), &s)
	return &s
}

// controls yields each tick's controls, in memory that it reuses.
func (r *Replay) controls() iter.Seq[[]game.Control] {
	return func(yield func([]game.Control) bool) {
		controls := make([]game.Control, len(r.final.Cars))
		for i, b := range r.blocks {
			clear(controls)
			in := reader{data: b.controls}
			for range r.ticksIn(i) {
				if readControls(&in, controls); !yield(controls) {
					return
				}
			}
		}
	}
}

// Verify re-simulates the race from the grid, and returns its result if every sample agrees.
func (r *Replay) Verify() (game.Result, error) { return r.VerifyWatching(nil) }

// Watcher is shown each tick's controls and the state that they led to, neither of which it may keep or change.
// An error ends the re-simulation.
type Watcher func(controls []game.Control, after *game.State) error

// VerifyWatching is Verify, with a watcher unless that is nil.
func (r *Replay) VerifyWatching(watch Watcher) (game.Result, error) {
	if s := r.start(); r.Physics == game.PhysicsVersion && (s.Tick != 0 || s.Grip > 1 || !slices.Equal(s.Cars, r.Race.Grid(len(s.Cars)).Cars)) {
		return game.Result{}, errors.New("the replay does not begin on the starting grid, so its result cannot be trusted")
	}
	return r.VerifyPart(watch)
}

// VerifyPart is VerifyWatching from the replay's first tick on. It takes the state at that tick on trust, as it must for a
// race that one host took over from another, and knows no split from before it.
func (r *Replay) VerifyPart(watch Watcher) (game.Result, error) {
	if _, err := r.Steps(); err != nil {
		return game.Result{}, err
	}
	s := r.start()
	splits := r.Race.NewSplitTimer(s)
	var c cursor
	for controls := range r.controls() {
		r.Race.Step(s, controls)
		splits.Observe(s)
		if watch != nil {
			if err := watch(controls, s); err != nil {
				return game.Result{}, err
			}
		}
		if (s.Tick-r.FirstTick)%sampleTicks != 0 && s.Tick != r.LastTick {
			continue
		}
		for i, recorded := range c.seek(r, int(s.Tick-r.FirstTick)) {
			if recorded != s.Cars[i].Pack() {
				return game.Result{}, fmt.Errorf("the replay first differs from its re-simulation at tick %d, in car %d (%q); "+
					"it was altered or wrongly recorded, so its result cannot be trusted", s.Tick, i, r.Entrants[i].Name)
			}
		}
	}
	result := r.resultAt(s)
	splits.AddTo(&result)
	return result, nil
}
