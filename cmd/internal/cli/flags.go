package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"ghostline/game"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks"
)

// FlagDefaults returns the values that the tags of flags refer to.
func FlagDefaults() kong.Vars {
	return kong.Vars{
		"track":      tracks.DefaultName,
		"track_help": "A built-in track's name, street-N, rally-N, or a file.",
		"laps":       fmt.Sprint(game.DefaultLaps),
		"minutes":    fmt.Sprint(game.DefaultMinutes),
		"max_rounds": fmt.Sprint(wire.MaxRounds),
		"predictor":  spg.DefaultPredictor,
		"predictors": strings.Join(spg.Predictors(), ", "),
		"drivers":    "scripted, scripted:easy|medium|hard, human-like, human-like:FAMILY, learned, learned:fast|smooth|inside|rally, onnx:FILE or exec:COMMAND",
		"listen":     fmt.Sprintf(":%d", transport.DefaultPort),
	}
}

// RaceFlags describe a race. Each command that embeds them sets its own default number of bots.
type RaceFlags struct {
	Track        string  `default:"${track}" help:"${track_help}"`
	Laps         int     `default:"${laps}" help:"Laps of a loop."`
	Car          string  `default:"classic" placeholder:"CLASS" help:"The class of every car; see 'ghostline car list' (default: classic)."`
	Mode         string  `default:"race" enum:"race,elimination,hotlap,teams" help:"What is raced for: race, elimination (the last car drops out at intervals), hotlap (the best lap wins) or teams."`
	Minutes      int     `default:"${minutes}" help:"The length of a hot-lap round."`
	Reverse      bool    `help:"Drive the track the other way."`
	Rain         float64 `placeholder:"0..1" help:"How hard it rains, which takes grip from every car."`
	TimeOfDay    string  `placeholder:"TIME" help:"dawn, day, dusk or night (default: the track's own)."`
	Handicap     bool    `help:"Slow those who are far ahead of the last player."`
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

// Settings loads the track, and checks the race.
func (f *RaceFlags) Settings(out *Output) (race.Settings, error) {
	if err := AtLeast("minutes", f.Minutes, 1); err != nil {
		return race.Settings{}, err
	}
	course, err := out.LoadTrack(f.Track, 1)
	if err != nil {
		return race.Settings{}, err
	}
	s := race.Settings{
		Course: course, Laps: f.Laps, Bots: f.Bots, Driver: f.Driver, Rounds: f.Rounds, Seed: f.Seed, Level: race.Level(f.LatencyLevel),
		Options: game.Options{
			Car: f.Car, Mode: game.RaceModeNamed(f.Mode), Minutes: f.Minutes, Damage: f.Damage,
			Reverse: f.Reverse, Rain: f.Rain, TimeOfDay: game.TimeOfDay(f.TimeOfDay), Handicap: f.Handicap,
		},
		Ghosts: spg.Config{Mode: spg.Mode(f.SpgMode), Predictor: f.Predictor, Threshold: f.SpgThreshold, OpenLoop: f.SpgOpenLoop},
	}
	if err := s.Check(); err != nil {
		return s, Usage(err)
	}
	return s, nil
}

// FleetFlags say how to reach a fleet.
type FleetFlags struct {
	Fleet            string `group:"Fleet" placeholder:"URL" help:"The fleet's NATS, such as nats://HOST:4222. Put commas between several."`
	FleetName        string `group:"Fleet" placeholder:"NAME" help:"Keeps apart the fleets that share a NATS (default: ghostline)."`
	FleetCredentials string `group:"Fleet" placeholder:"FILE" help:"A NATS credentials file."`
	FleetNkey        string `group:"Fleet" placeholder:"FILE" help:"A NATS nkey seed."`
	FleetCA          string `group:"Fleet" placeholder:"FILE" help:"The certificate that signed that of NATS."`
	FleetCert        string `group:"Fleet" placeholder:"FILE" help:"A client certificate."`
	FleetKey         string `group:"Fleet" placeholder:"FILE" help:"The client certificate's key."`
}

// AtLeast refuses a flag's value below a limit.
func AtLeast[N ~int | ~int64](flag string, value, limit N) error {
	if value < limit {
		return Usage(fmt.Errorf("--%s is %v; it must be %v or more", flag, value, limit))
	}
	return nil
}
