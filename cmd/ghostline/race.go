package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/server/race"
)

type raceCommand struct {
	Flags     cli.RaceFlags `embed:"" set:"bots=8"`
	Record    string        `placeholder:"FILE" help:"Save a replay."`
	TimeLimit time.Duration `placeholder:"120s" help:"Stop so much simulated time after the start."`
	forceFlag
}

// Validate refuses the one race flag that needs a lobby.
func (c *raceCommand) Validate() error {
	if c.Flags.Rounds > 1 {
		return errors.New("it runs one race; for a championship, give --rounds to play, host or serve")
	}
	return nil
}

func (c *raceCommand) Run(ctx context.Context, out *cli.Output) error {
	if err := cmp.Or(cli.AtLeast("bots", c.Flags.Bots, 1), cli.AtLeast("time-limit", c.TimeLimit, 0)); err != nil {
		return err
	}
	settings, err := c.Flags.Settings(out)
	if err != nil {
		return err
	}
	if err := replay.Output(c.Record).Check(c.Force, c.Flags.Track); err != nil {
		return err
	}
	const longest = 24 * time.Hour // beyond any race, and within a Tick
	limit := game.Tick((min(c.TimeLimit, longest) + game.TickDuration - 1) / game.TickDuration)
	race, err := race.RunBots(ctx, settings, limit, c.Record != "")
	if err != nil {
		return err
	}
	if race.Warning != nil {
		out.Log().Warn(race.Warning.Error())
	}
	// The result comes first, so that a replay that cannot be saved does not lose it.
	if err := out.Result(race.Result); err != nil || c.Record == "" {
		return err
	}
	return cmp.Or(race.Replay.Save(c.Record), checkWhole(race.Replay, c.Record))
}

// checkWhole fails for a replay that holds only the beginning of its race.
func checkWhole(r *replay.Replay, path string) error {
	if !r.Truncated {
		return nil
	}
	return fmt.Errorf("%s holds only the first %.0f s of its race: the recording reached the limit of %d MiB; record fewer cars or laps",
		path, r.Result().SimS, replay.MaxBytes>>20)
}

type replayCommands struct {
	Watch  watchCommand  `cmd:"" help:"Watch a replay in a window."`
	Verify verifyCommand `cmd:"" help:"Simulate a replay again, and fail if it does not match."`
}

type verifyCommand struct {
	File string `arg:""`
}

func (c *verifyCommand) Run(ctx context.Context, out *cli.Output) error {
	r, err := replay.Load(c.File)
	if err != nil {
		return err
	}
	verify := r.VerifyWatching
	if r.FirstTick > 0 {
		verify = r.VerifyPart
		out.Log().Warn("the replay begins where its host took the race over, and what came before is not checked",
			"from_s", (r.FirstTick - game.StartTick).Seconds())
	}
	result, err := verify(func([]game.Control, *game.State) error { return ctx.Err() })
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	return cmp.Or(out.Result(result), checkWhole(r, c.File))
}
