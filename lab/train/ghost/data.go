package ghost

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/ghost"
	"ghostline/game/ghost/sense"
	"ghostline/lab/dataset"
	"ghostline/lab/internal/run"
)

// startEvery is the number of decisions between the starts of two windows. It does not divide longSteps, so no
// window begins at the moment when another ends.
const startEvery = 7

// mostSimulatedCars of a simulated race are learned from. Races alone then count for as much as crowded ones.
const mostSimulatedCars = 2

// watchedRace is a race being played back, with a pilot watching some of its cars as a server would.
type watchedRace struct {
	race      *game.Race
	pilot     *ghost.Pilot
	cars      []int
	histories []ghost.History // by car
}

// heldCars returns the cars of a race's split, from the back of the grid, where they meet the most traffic.
func heldCars(race dataset.Race) (cars []int) {
	for car := range slices.Backward(race.Drivers) {
		if race.Holds(car) {
			cars = append(cars, car)
		}
	}
	return cars
}

// learnedCars returns the cars of a race that training learns from.
func learnedCars(race dataset.Race) []int {
	cars := heldCars(race)
	if !race.Given {
		return cars[:min(len(cars), mostSimulatedCars)]
	}
	if slices.ContainsFunc(race.Drivers, dataset.Driver.Human) { // or a field of bots would outweigh the people
		return slices.DeleteFunc(cars, func(car int) bool { return !race.Drivers[car].Human() })
	}
	return cars
}

// watch plays a race back, and calls each, if set, for every tick.
func watch(race dataset.Race, cars []int, pilot *ghost.Pilot, each func(w *watchedRace, s *game.State) error) error {
	r, err := race.Load()
	if err != nil {
		return err
	}
	steps, err := r.Steps()
	if err != nil {
		return fmt.Errorf("%s: %w", race.File, err)
	}
	w := &watchedRace{race: r.Race, pilot: pilot, cars: cars, histories: make([]ghost.History, len(r.Entrants))}
	for s := range steps {
		if !slices.ContainsFunc(w.cars, func(car int) bool { return !s.Cars[car].Finished() }) {
			break
		}
		for _, car := range w.cars {
			w.histories[car].Add(&s.Cars[car])
			pilot.Watch(r.Race, s, car, &w.histories[car])
		}
		if each != nil {
			if err := each(w, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather returns what read finds in each race, in the races' order.
func gather[T any](ctx context.Context, races []dataset.Race, progress io.Writer, read func(number int, race dataset.Race) ([]T, error)) ([]T, error) {
	found := make([][]T, len(races))
	err := run.EachWithBar(ctx, progress, "ghost: reading races", len(races), func(i int) (err error) {
		found[i], err = read(i, races[i])
		return err
	})
	return slices.Concat(found...), err
}

// recording is a race as it was at each moment at which a ghost could decide.
type recording struct {
	*game.Race
	states []game.State
}

// window is 3 s that a driver drove, and what a ghost would have known of them at its start.
type window struct {
	race         *recording
	index, start int // the car, and the first state
	briefing     ghost.Briefing
}

func (w *window) world(step int) *game.State { return &w.race.states[w.start+step] }

func (w *window) car(step int) *game.Car { return &w.world(step).Cars[w.index] }

func (w *window) handbrake(step int) bool {
	return w.briefing.Handbrake(game.Tick(step * sense.EveryTicks))
}

// slides reports whether the driver slides in the window's first second.
func (w *window) slides() bool {
	const leastRad, leastMPS = 0.25, 8
	for step := range longSteps / 3 {
		if c := w.car(step); math.Abs(c.Slip()) > leastRad && c.Speed() > leastMPS {
			return true
		}
	}
	return false
}

// loadWindows cuts races into windows, with briefings from a model's forecasters.
func loadWindows(ctx context.Context, races []dataset.Race, model *ghost.Model, progress io.Writer) ([]*window, error) {
	return gather(ctx, races, progress, func(number int, race dataset.Race) ([]*window, error) {
		return cut(number, race, learnedCars(race), model)
	})
}

// cut returns the windows of some cars in the race with that number.
func cut(number int, race dataset.Race, cars []int, model *ghost.Model) ([]*window, error) {
	// Some drivers act every few ticks, so the ticks on which a ghost decides must differ from race to race.
	c := cutter{phase: game.Tick(number % sense.EveryTicks), open: make([][]*window, len(race.Drivers))}
	err := watch(race, cars, ghost.NewPilot(model), c.add)
	return c.whole, err
}

// cutter cuts one race into windows.
type cutter struct {
	recording
	phase game.Tick
	open  [][]*window // by car: begun, and so far driven by its driver
	whole []*window
}

func (c *cutter) add(r *watchedRace, s *game.State) error {
	decides := s.Tick%sense.EveryTicks == c.phase
	if decides {
		c.Race, c.states = r.race, append(c.states, *s.Clone())
	}
	newest := len(c.states) - 1
	for _, i := range r.cars {
		switch history, open := &r.histories[i], c.open[i]; {
		case !dataset.Usable(s.Tick, history.Ago(1), &s.Cars[i]):
			c.open[i] = nil
		case !decides:
		case len(open) > 0 && newest == open[0].start+longSteps:
			c.whole, c.open[i] = append(c.whole, open[0]), open[1:]
		case (newest+i)%startEvery == 0 && !ghost.Manoeuvring(r.race, &s.Cars[i]) && !ghost.Away(history, s.Tick):
			w := &window{race: &c.recording, index: i, start: newest}
			if err := r.pilot.Brief(&w.briefing, r.race, s, i, history); err != nil {
				return err
			}
			c.open[i] = append(open, w)
		}
	}
	return nil
}

// maxLesson is the most looks in a lesson, which is about 4 minutes. A longer race gives several.
const maxLesson = 128 * ghost.RefitLooks

// lesson is one driver's examples for a forecaster, in the order in which they were watched.
type lesson struct {
	inputs   []float32
	outcomes []ghost.Forecast
}

// loadLessons returns a forecaster's lessons. They depend on the model's forecasters before it.
func loadLessons(ctx context.Context, races []dataset.Race, model *ghost.Model, f ghost.Forecaster, progress io.Writer) ([]*lesson, error) {
	return gather(ctx, races, progress, func(_ int, race dataset.Race) (lessons []*lesson, err error) {
		open := make([]*lesson, len(race.Drivers))
		pilot := ghost.NewPilot(model)
		pilot.OnExample = func(car int, of ghost.Forecaster, input []float32, outcome ghost.Forecast) {
			if of != f {
				return
			}
			if open[car] == nil || len(open[car].outcomes) == maxLesson {
				open[car] = new(lesson)
				lessons = append(lessons, open[car])
			}
			l := open[car]
			l.inputs, l.outcomes = append(l.inputs, input...), append(l.outcomes, outcome)
		}
		err = watch(race, learnedCars(race), pilot, nil)
		for _, l := range lessons {
			l.inputs = slices.Clone(l.inputs) // appending has left spare room, which would add up to gigabytes
		}
		return lessons, err
	})
}
