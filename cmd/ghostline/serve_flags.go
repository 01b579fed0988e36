package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"ghostline/cmd/ghostline/internal/hosting"
	"ghostline/cmd/internal/cli"
	"ghostline/server/hall"
)

const defaultHTTPPort = "7780"

type serveCommand struct {
	Config     string         `placeholder:"FILE" help:"A TOML file of rooms and settings; see docs/hosting.md. Flags win over it."`
	Check      bool           `help:"Check the configuration, list its rooms, and exit."`
	Listen     string         `default:"${listen}" placeholder:"ADDR" help:"The UDP address to listen on."`
	Flags      cli.RaceFlags  `embed:"" set:"bots=0"`
	Name       string         `help:"The name in the LAN list (default: this machine's)."`
	MinPlayers int            `default:"1" help:"Start when so many players are ready."`
	Races      int            `placeholder:"N" help:"Exit after so many races (default: never)."`
	Password   string         `help:"Players need this to join. GHOSTLINE_PASSWORD keeps it off the command line."`
	NoLending  bool           `help:"Run every bot here, even if players offer their machines."`
	BanFile    string         `placeholder:"FILE" help:"Addresses or networks to keep out, one on each line. Changes apply at once."`
	Database   string         `placeholder:"FILE" help:"Where to keep results, ratings and records, or off (default: standings-PORT.db in the game's folder)."`
	HTTP       httpAddress    `placeholder:"[ADDR]" help:"Serve standings, metrics and a health check. A port alone is on loopback (default: 7780)."`
	Fleet      cli.FleetFlags `embed:""`
	Advertise  string         `group:"Fleet" placeholder:"ADDR" help:"Where players reach this server (default: the address by which it reaches NATS)."`
	Jobs       int            `group:"Fleet" default:"1" placeholder:"N" help:"Do so many of the fleet's jobs at a time; 0 for none (default: 1)."`
}

// httpAddress is a flag whose value may be left out.
type httpAddress string

func (a *httpAddress) Decode(ctx *kong.DecodeContext) error {
	text := defaultHTTPPort
	if ctx.Scan.Peek().IsValue() {
		text = ctx.Scan.Pop().String()
	}
	*a = httpAddress(text)
	_, err := hosting.HTTPAddress(text)
	return err
}

// configure lays the environment over the file, and the flags that were typed over both.
func (c *serveCommand) configure(line *kong.Context) (file *hosting.File, config hall.Config, err error) {
	if err := cmp.Or(cli.AtLeast("min-players", c.MinPlayers, 1), cli.AtLeast("races", c.Races, 0)); err != nil {
		return nil, config, err
	}
	if c.Jobs < 0 || c.Jobs > hosting.MaxJobs {
		return nil, config, cli.Usage(fmt.Errorf("--jobs is %d; it must be from 0 to %d", c.Jobs, hosting.MaxJobs))
	}
	if file, err = hosting.Load(c.Config); err != nil {
		return nil, config, err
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
	config, err = file.Hall(hosting.Flags{Typed: func(key string) bool { return typed[key] }, Rules: hosting.Rules{
		Tracks: []string{f.Track}, Laps: f.Laps, Damage: f.Damage, Bots: f.Bots, Driver: f.Driver, Rounds: f.Rounds, Seed: int(f.Seed),
		MinPlayers: c.MinPlayers, NoLending: c.NoLending, SpgMode: f.SpgMode, SpgThreshold: f.SpgThreshold, SpgOpenLoop: f.SpgOpenLoop,
		Predictor: f.Predictor, LatencyLevel: f.LatencyLevel,
	}})
	if errors.As(err, new(hosting.FlagError)) {
		err = cli.Usage(err)
	}
	if err != nil {
		return nil, config, err
	}
	machine, _ := os.Hostname() // without one, the last choice serves
	config.Name, config.Races = cmp.Or(file.Server.Name, machine, "Ghostline"), c.Races
	if config.Password, err = file.Password(); err == nil {
		config.Blocked, err = readBans(file.Server.BanFile)
	}
	return file, config, err
}

func (c *serveCommand) override(file *hosting.File, typed map[string]bool) {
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

// printRooms answers --check.
func printRooms(out *cli.Output, config *hall.Config) error {
	type room struct {
		Kind   string   `json:"kind"`
		Name   string   `json:"name,omitempty"`
		Tracks []string `json:"tracks"`
		Laps   int      `json:"laps"`
		Bots   int      `json:"bots"`
		Leader string   `json:"leader"`
	}
	var list struct {
		Rooms []room `json:"rooms"`
	}
	rows := [][]string{{"Room", "Laps", "Bots", "Leader", "Tracks"}}
	add := func(kind, name string, r *hall.Room) {
		if r == nil {
			return
		}
		names := []string{r.Course.Track.Name}
		for _, course := range r.Rotation[min(1, len(r.Rotation)):] {
			names = append(names, course.Track.Name)
		}
		list.Rooms = append(list.Rooms, room{kind, name, names, r.Laps, r.Bots, string(r.Leader)})
		rows = append(rows, []string{cmp.Or(name, "("+kind+")"), fmt.Sprint(r.Laps), fmt.Sprint(r.Bots), string(r.Leader), strings.Join(names, ", ")})
	}
	for i, r := range config.Rooms {
		add("configured", r.Name, &config.Rooms[i])
	}
	add("opened", "", config.Opened)
	add("matched", "", config.Matched)
	return cli.Report(out, list, rows...)
}
