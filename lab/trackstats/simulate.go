// Package trackstats races fixed grids of bots on a track and says how it races: speed, overtakes, collisions,
// position changes and time gaps. The method follows the thesis on TracksCAD. The package knows nothing of windows.
package trackstats

import (
	"context"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/lab/internal/run"
	"ghostline/server/race"
	"ghostline/tracks"
)

// Measure races the four grids, without replays, and returns the overall figures.
func Measure(ctx context.Context, course *tracks.Course) (Figures, error) {
	logs, err := simulate(ctx, course, false)
	if err != nil {
		return Figures{}, err
	}
	return logs.overall(), nil
}

// simulate races every grid, in parallel.
func simulate(ctx context.Context, course *tracks.Course, record bool) (raceLogs, error) {
	rules := game.NewRace(course, laps)
	if err := rules.CheckField(Cars); err != nil {
		return nil, err
	}
	logs := make(raceLogs, Grids)
	err := run.Each(ctx, Grids, func(grid int) (err error) {
		logs[grid], err = raceGrid(ctx, rules, grid, record)
		return err
	})
	return logs, err
}

// raceGrid runs one race until every car has finished or is stuck. Unlike a game it does not end soon after its
// winner, which would hide the slower half of the field on a long track.
func raceGrid(ctx context.Context, rules *game.Race, grid int, record bool) (*raceLog, error) {
	drivers := make([]driver.Driver, Cars)
	for car, t := range gridOrder(grid) {
		d, err := t.seat(driver.Seat{Race: rules, Car: car, Seed: uint64(grid + 1)})
		if err != nil {
			return nil, err
		}
		defer d.Close() //nolint:errcheck // these drivers hold nothing
		drivers[car] = d
	}
	state := rules.Grid(Cars)
	deadline, _ := rules.Deadline(state)
	log := newRaceLog(rules, grid, state)
	if record {
		log.replay = replay.New(rules, entrants(grid), state)
	}
	parkStuck := func(controls []game.Control) error {
		for car := range controls {
			if log.cars[car].stuck {
				controls[car] = game.Control{Mode: game.Parked}
			}
		}
		return nil
	}
	loop := race.Loop{
		Race: rules, State: state, Drivers: drivers, Replay: log.replay, Before: parkStuck,
		After: func([]game.Control) { log.observe(state) },
		Done:  func() bool { return log.racing == 0 || state.Tick >= deadline },
	}
	if err := loop.Run(ctx); err != nil {
		return nil, err
	}
	log.end(state)
	return log, nil
}
