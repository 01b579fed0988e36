package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/alecthomas/kong"

	"ghostline/game"
	"ghostline/lab/train/ghost"
	"ghostline/net/client"
	"ghostline/net/link"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

func flagDefaults() kong.Vars {
	return kong.Vars{
		"track":        tracks.DefaultName,
		"track_help":   "A built-in track's name, street-N, rally-N, or a file.",
		"laps":         fmt.Sprint(game.DefaultLaps),
		"max_rounds":   fmt.Sprint(wire.MaxRounds),
		"predictor":    spg.DefaultPredictor,
		"predictors":   strings.Join(spg.Predictors(), ", "),
		"drivers":      "scripted, scripted:easy|medium|hard, human-like, learned, learned:fast|smooth|inside|rally, onnx:FILE or exec:COMMAND",
		"ghost_rounds": fmt.Sprint(ghost.DefaultOptions().Rounds),
		"ghost_width":  fmt.Sprint(ghost.DefaultOptions().Width),
		"listen":       fmt.Sprintf(":%d", transport.DefaultPort),
	}
}

// raceFlags describe a race. Each command that embeds them sets its own default number of bots.
type raceFlags struct {
	Track        string  `default:"${track}" help:"${track_help}"`
	Laps         int     `default:"${laps}" help:"Laps of a loop."`
	Damage       bool    `help:"Contact does damage, which slows a car until it stops in the pit lane."`
	Bots         int     `default:"${bots}" help:"How many bots race."`
	Driver       string  `default:"scripted" help:"The bots' driver: ${drivers}."`
	Rounds       int     `default:"1" help:"For play, host and serve: 2 to ${max_rounds} make a championship, which opens on --track."`
	Seed         uint64  `default:"1" help:"The same seed gives the same race."`
	SpgMode      string  `default:"real-case" enum:"real-case,testing,off" help:"What ghosts do: real-case (drive for whoever lags), testing (drive beside each car) or off."`
	SpgThreshold float64 `placeholder:"X" help:"Also let a ghost take over a car that departs from its prediction by more than this."`
	SpgOpenLoop  bool    `help:"In testing mode, predict from the real car and not from the ghost."`
	Predictor    string  `default:"${predictor}" help:"What drives a ghost: ${predictors}."`
	LatencyLevel string  `default:"L1" enum:"L1,L2,L3" help:"Discard the bots' inputs: L1 never, L2 for 0.3 s every 10 s, L3 for 0.6 s every 8 s."`
}

func (f *raceFlags) settings() (server.Settings, error) {
	course, err := format.Load(f.Track)
	if err != nil {
		return server.Settings{}, err
	}
	s := server.Settings{
		Course: course, Laps: f.Laps, Bots: f.Bots, Driver: f.Driver, Rounds: f.Rounds, Seed: f.Seed, Level: server.Level(f.LatencyLevel),
		Damage: f.Damage, Ghosts: spg.Config{Mode: spg.Mode(f.SpgMode), Predictor: f.Predictor, Threshold: f.SpgThreshold, OpenLoop: f.SpgOpenLoop},
	}
	if err := s.Check(); err != nil {
		return s, usageError{err}
	}
	return s, nil
}

// guestFlags are taken by the commands that join somebody else's game.
type guestFlags struct {
	Link    string `placeholder:"SPEC" help:"Make the network worse: wifi, mobile, party, awful, or such as 150ms,jitter=30ms,loss=5%."`
	RunBots int    `placeholder:"N" help:"Offer to run up to so many of the host's bots on this machine."`
}

func (f *guestFlags) config() (client.Config, error) {
	if f.RunBots < 0 || f.RunBots > game.MaxCars {
		return client.Config{}, usageError{fmt.Errorf("--run-bots is %d; it must be from 0 to %d", f.RunBots, game.MaxCars)}
	}
	config := client.Config{RunBots: f.RunBots}
	if f.Link != "" {
		conditions, err := link.Parse(f.Link)
		if err != nil {
			return config, usageError{err}
		}
		config.Link = link.Impair(conditions, rand.Uint64())
	}
	return config, nil
}

// Validate refuses the one race flag that needs a lobby.
func (c *raceCommand) Validate() error {
	if c.Flags.Rounds > 1 {
		return errors.New("it runs one race; for a championship, give --rounds to play, host or serve")
	}
	return nil
}

// atLeast refuses a flag's value below a limit.
func atLeast[N ~int | ~int64](flag string, value, limit N) error {
	if value < limit {
		return usageError{fmt.Errorf("--%s is %v; it must be %v or more", flag, value, limit)}
	}
	return nil
}
