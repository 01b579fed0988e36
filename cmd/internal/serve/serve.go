// Package serve turns the flags of serve and backup into calls, for both ghostline and ghostline-server.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"ghostline/cmd/internal/cli"
	"ghostline/server/daemon"
	"ghostline/server/daemon/config"
	"ghostline/server/race"
)

const defaultHTTPPort = "7780"

// Command runs a dedicated server.
type Command struct {
	Config     string         `placeholder:"FILE" help:"A TOML file of rooms and settings; see docs/host/server.md. Flags win over it."`
	Check      bool           `help:"Check the configuration, list its rooms, and exit."`
	Listen     string         `default:"${listen}" placeholder:"ADDR" help:"The UDP address to listen on."`
	Flags      cli.RaceFlags  `embed:"" set:"bots=0"`
	Study      cli.StudyFlag  `embed:""`
	Name       string         `help:"The name in the LAN list (default: this machine's)."`
	MinPlayers int            `default:"1" help:"Start when so many players are ready."`
	Races      int            `placeholder:"N" help:"Exit after so many races (default: never)."`
	Password   string         `help:"Players need this to join. GHOSTLINE_PASSWORD keeps it off the command line."`
	NoLending  bool           `help:"Run every bot here, even if players offer their machines."`
	BanFile    string         `placeholder:"FILE" help:"Addresses or networks to keep out, one on each line. Changes apply at once."`
	Database   string         `placeholder:"FILE" help:"Where to keep results, ratings and records, or off (default: standings-PORT.db in the game's folder)."`
	HTTP       httpAddress    `placeholder:"[ADDR]" help:"Serve standings, metrics and a health check. A port alone is on loopback (default: 7780)."`
	Fleet      cli.FleetFlags `embed:""`
	Advertise  string         `group:"Fleet" placeholder:"ADDR" help:"Where players reach this server (default: its address on the default route)."`
	Jobs       int            `group:"Fleet" default:"1" placeholder:"N" help:"Do so many of the fleet's jobs at a time; 0 for none (default: 1). ghostline-server does none."`

	// Only the full program has these to give the daemon.
	Worker      *daemon.Worker `kong:"-"`
	HeadingFont string         `kong:"-"`
}

// httpAddress is a flag whose value may be left out.
type httpAddress string

func (a *httpAddress) Decode(ctx *kong.DecodeContext) error {
	text := defaultHTTPPort
	if ctx.Scan.Peek().IsValue() {
		text = ctx.Scan.Pop().String()
	}
	*a = httpAddress(text)
	_, err := config.HTTPAddress(text)
	return err
}

// Run runs the command.
func (c *Command) Run(ctx context.Context, line *kong.Context, out *cli.Output) error {
	options, err := c.configure(line, out)
	if err != nil {
		return err
	}
	if options.Study, err = c.Study.Design(line); err != nil {
		return err
	}
	options.Log = out.Stderr
	options.Print = func(room string, r *race.Report) error { return printResult(out, room, r) }
	if !c.Check {
		return daemon.Run(ctx, options)
	}
	if err := daemon.Check(ctx, options); err != nil {
		return err
	}
	if options.Study != nil {
		return printStudy(out, options.Study)
	}
	return printRooms(out, &options.Config)
}

// configure lays the environment over the file, and the flags that were typed over both.
func (c *Command) configure(line *kong.Context, out *cli.Output) (options daemon.Options, err error) {
	if err := cmp.Or(cli.AtLeast("min-players", c.MinPlayers, 1), cli.AtLeast("races", c.Races, 0), cli.AtLeast("minutes", c.Flags.Minutes, 1)); err != nil {
		return options, err
	}
	if c.Jobs < 0 || c.Jobs > config.MaxJobs {
		return options, cli.Usage(fmt.Errorf("--jobs is %d; it must be from 0 to %d", c.Jobs, config.MaxJobs))
	}
	file, err := config.Load(c.Config)
	if err != nil {
		return options, err
	}
	typed := map[string]bool{}
	for _, step := range line.Path {
		if step.Flag != nil {
			typed[strings.ReplaceAll(step.Flag.Name, "-", "_")] = true
		}
	}
	c.override(file, typed)
	f := &c.Flags
	typed["tracks"] = typed["track"]
	rooms, err := file.ServerConfig(config.Flags{Imported: out.Imported, Typed: func(key string) bool { return typed[key] }, Rules: config.Rules{
		Tracks: []string{f.Track}, Laps: f.Laps, Damage: f.Damage, Bots: f.Bots, Driver: f.Driver, Rounds: f.Rounds, Seed: int(f.Seed),
		Car: f.Car, Mode: f.Mode, Minutes: f.Minutes, Reverse: f.Reverse, Rain: f.Rain, TimeOfDay: f.TimeOfDay, Handicap: f.Handicap,
		MinPlayers: c.MinPlayers, NoLending: c.NoLending, SpgMode: f.SpgMode, SpgThreshold: f.SpgThreshold, SpgOpenLoop: f.SpgOpenLoop,
		Predictor: f.Predictor, LatencyLevel: f.LatencyLevel,
	}})
	if errors.As(err, new(config.FlagError)) {
		err = cli.Usage(err)
	}
	rooms.Races = c.Races
	return daemon.Options{File: file, Config: rooms, Home: cli.Home, Worker: c.Worker, HeadingFont: c.HeadingFont}, err
}

func (c *Command) override(file *config.File, typed map[string]bool) {
	s, f := &file.Server, &file.Fleet
	f.URL = cmp.Or(os.Getenv("GHOSTLINE_FLEET"), f.URL)
	if password := os.Getenv("GHOSTLINE_PASSWORD"); password != "" || typed["password"] {
		s.Password, s.PasswordFile = password, ""
	}
	for flag, change := range map[string]struct {
		setting *string
		value   string
	}{
		"name": {&s.Name, c.Name}, "listen": {&s.Listen, c.Listen}, "password": {&s.Password, c.Password},
		"ban_file": {&s.BanFile, c.BanFile}, "database": {&s.Database, c.Database}, "http": {&file.HTTP.Listen, string(c.HTTP)},
		"fleet": {&f.URL, c.Fleet.Fleet}, "fleet_name": {&f.Name, c.Fleet.FleetName}, "advertise": {&f.Advertise, c.Advertise},
		"fleet_credentials": {&f.Credentials, c.Fleet.FleetCredentials}, "fleet_nkey": {&f.NKey, c.Fleet.FleetNkey},
		"fleet_ca": {&f.CA, c.Fleet.FleetCA}, "fleet_cert": {&f.Cert, c.Fleet.FleetCert}, "fleet_key": {&f.Key, c.Fleet.FleetKey},
	} {
		if typed[flag] {
			*change.setting = change.value
		}
	}
	if typed["jobs"] {
		f.Jobs = c.Jobs
	}
}
