// Package config reads the configuration of a dedicated server, which docs/host/server.md describes. It starts nothing.
package config

import (
	"fmt"
	"path/filepath"
	"strings"

	"ghostline/game"
	"ghostline/internal/safefile"
	"ghostline/internal/tomlfile"
	"ghostline/net/transport"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
)

const (
	fileVersion  = 1
	maxFileBytes = 1 << 20
)

// Off stands for no database, or for no HTTP address.
const Off = "off"

// File is a configuration. The tags are its keys.
type File struct {
	Version int `toml:"version"`
	Server  struct {
		Name         string `toml:"name"`
		Listen       string `toml:"listen"`
		Password     string `toml:"password"`
		PasswordFile string `toml:"password_file"`
		BanFile      string `toml:"ban_file"`
		Database     string `toml:"database"`
	} `toml:"server"`
	Limits struct {
		Rooms      int `toml:"rooms"`
		Players    int `toml:"players"`
		PerAddress int `toml:"per_address"`
		Results    int `toml:"results"`
		DrainS     int `toml:"drain_s"`
	} `toml:"limits"`
	HTTP struct {
		Listen string `toml:"listen"`
	} `toml:"http"`
	Fleet struct {
		URL         string `toml:"url"`
		Name        string `toml:"name"`
		Advertise   string `toml:"advertise"`
		Credentials string `toml:"credentials"`
		NKey        string `toml:"nkey"`
		CA          string `toml:"ca"`
		Cert        string `toml:"cert"`
		Key         string `toml:"key"`
		Replicas    int    `toml:"replicas"`
		Jobs        int    `toml:"jobs"`
	} `toml:"fleet"`
	Defaults Rules        `toml:"defaults"`
	Opened   kind         `toml:"opened"`
	Matched  kind         `toml:"matched"`
	Rooms    []namedRules `toml:"room"`

	path  string
	lines tomlfile.Lines
}

// Rules are what a room is like.
type Rules struct {
	Tracks       []string `toml:"tracks"`
	Shuffle      bool     `toml:"shuffle"`
	Vote         bool     `toml:"vote"`
	Laps         int      `toml:"laps"`
	Car          string   `toml:"car"`
	Mode         string   `toml:"mode"`
	Minutes      int      `toml:"minutes"`
	Reverse      bool     `toml:"reverse"`
	Rain         float64  `toml:"rain"`
	TimeOfDay    string   `toml:"time_of_day"`
	Handicap     bool     `toml:"handicap"`
	Damage       bool     `toml:"damage"`
	Bots         int      `toml:"bots"`
	Driver       string   `toml:"driver"`
	Rounds       int      `toml:"rounds"`
	Seed         int      `toml:"seed"`
	MinPlayers   int      `toml:"min_players"`
	NoLending    bool     `toml:"no_lending"`
	Leader       string   `toml:"leader"`
	SpgMode      string   `toml:"spg_mode"`
	SpgThreshold float64  `toml:"spg_threshold"`
	SpgOpenLoop  bool     `toml:"spg_open_loop"`
	Predictor    string   `toml:"predictor"`
	LatencyLevel string   `toml:"latency_level"`
}

// kind is the rooms that come and go.
type kind struct {
	Enabled bool `toml:"enabled"`
	Rules
}

type namedRules struct {
	Name string `toml:"name"`
	Rules
}

func defaultRules() Rules {
	return Rules{
		Tracks: []string{tracks.DefaultName}, Laps: game.DefaultLaps, Driver: "scripted", Rounds: 1, Seed: 1, MinPlayers: 1,
		Leader: string(room.Trusted), SpgMode: string(spg.RealCase), Predictor: spg.DefaultPredictor, LatencyLevel: string(race.L1),
	}
}

// Load reads a file. With no path it returns what a file without keys would give.
func Load(path string) (*File, error) {
	data := []byte("#")
	if path != "" {
		var err error
		if data, err = safefile.Read(path, maxFileBytes); err != nil {
			return nil, err
		}
	}
	return parse(path, data)
}

func parse(path string, data []byte) (*File, error) {
	f := &File{Version: fileVersion, path: path}
	f.Server.Listen = fmt.Sprint(":", transport.DefaultPort)
	f.Limits.Players, f.Limits.DrainS = server.DefaultMaxPlayers, int(server.DefaultDrainFor.Seconds())
	f.Fleet.Replicas, f.Fleet.Jobs, f.Opened.Enabled, f.Matched.Enabled = 1, 1, true, true
	text, err := tomlfile.PlainText(data)
	if err == nil {
		f.lines, err = tomlfile.Survey[File](text, fileVersion, "docs/host/server.md")
	}
	if err == nil {
		err = tomlfile.Decode(text, f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %w", safefile.Shown(path), err)
	}
	f.foldNames()
	f.resolvePaths()
	return f, f.check()
}

// atKey gives an error the file and line of a key, such as server.listen. It returns nil for nil.
func (f *File) atKey(key string, err error) error {
	if err == nil || f.path == "" {
		return err
	}
	return fmt.Errorf("%s, %w", safefile.Shown(f.path), tomlfile.OnLine(f.lines.Of(key), "%w", err))
}

// foldNames lets every named value be written in any case.
func (f *File) foldNames() {
	for _, place := range []*string{&f.Server.Database, &f.HTTP.Listen} {
		if tomlfile.Fold(*place) == Off {
			*place = Off
		}
	}
	for _, b := range f.blocks() {
		r := b.rules
		for _, name := range []*string{&r.Driver, &r.Predictor, &r.Leader, &r.SpgMode, &r.Car, &r.Mode, &r.TimeOfDay} {
			*name = tomlfile.Fold(*name, "onnx:", "exec:")
		}
		r.LatencyLevel = strings.ToUpper(tomlfile.Fold(r.LatencyLevel))
	}
}

// resolvePaths makes every path start from the file's folder.
func (f *File) resolvePaths() {
	beside := func(path string) string {
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		path = filepath.Join(filepath.Dir(f.path), path)
		if filepath.Base(path) == path {
			return "." + string(filepath.Separator) + path // so that it is not taken for a name
		}
		return path
	}
	s, n := &f.Server, &f.Fleet
	for _, path := range []*string{&s.PasswordFile, &s.BanFile, &n.Credentials, &n.NKey, &n.CA, &n.Cert, &n.Key} {
		*path = beside(*path)
	}
	if s.Database != Off {
		s.Database = beside(s.Database)
	}
	for _, b := range f.blocks() {
		for i, track := range b.rules.Tracks {
			if !lookup.Has(strings.ToLower(track)) {
				b.rules.Tracks[i] = beside(track)
			}
		}
		for _, spec := range []*string{&b.rules.Driver, &b.rules.Predictor} {
			scheme, rest, _ := strings.Cut(*spec, ":")
			if program, _, spaced := strings.Cut(rest, " "); scheme == "exec" && strings.ContainsAny(program, `/\`) {
				*spec = "exec:" + beside(program)
				if spaced {
					*spec += rest[len(program):]
				}
			} else if scheme == "onnx" {
				*spec = "onnx:" + beside(rest)
			}
		}
	}
}
