// Package trackstats races fixed grids of bots on a track and says how it races: speed, overtakes, collisions,
// position changes and time gaps. The method follows the thesis on TracksCAD. The package knows nothing of windows.
package trackstats

import (
	"context"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/lab/internal/run"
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
func simulate(ctx context.Context, course *tracks.Course, record bool) (trial, error) {
	race := game.NewRace(course, Laps)
	if err := race.CheckField(Cars); err != nil {
		return nil, err
	}
	logs := make(trial, Grids)
	err := run.Each(ctx, Grids, func(grid int) (err error) {
		logs[grid], err = raceGrid(ctx, race, grid, record)
		return err
	})
	return logs, err
}

// raceGrid runs one race until every car has finished or is stuck. Unlike a game it does not end soon after its
// winner, which would hide the slower half of the field on a long track.
func raceGrid(ctx context.Context, race *game.Race, grid int, record bool) (*raceLog, error) {
	var drivers [Cars]driver.Driver
	for car, t := range gridOrder(grid) {
		d, err := t.seat(driver.Seat{Race: race, Car: car, Seed: uint64(grid + 1)})
		if err != nil {
			return nil, err
		}
		defer d.Close() //nolint:errcheck // these drivers hold nothing
		drivers[car] = d
	}
	state, controls := race.Grid(Cars), make([]game.Control, Cars)
	deadline, _ := race.Deadline(state)
	log := newRaceLog(race, grid, state)
	if record {
		log.replay = replay.New(race, entrants(grid), state)
	}
	for log.racing > 0 && state.Tick < deadline {
		if state.Tick%game.TicksPerSecond == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for car, d := range drivers {
			in, err := d.Drive(state)
			if err != nil {
				return nil, err
			}
			controls[car] = game.Control{Input: in}
			if log.cars[car].stuck {
				controls[car] = game.Control{Mode: game.Parked}
			}
		}
		race.Step(state, controls)
		log.observe(state)
		if record {
			log.replay.Record(controls, state)
		}
	}
	log.end(state)
	return log, nil
}
