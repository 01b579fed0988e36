package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/internal/tomlfile"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

const (
	fixture = "testdata/version-1.toml"
	example = "../../../deploy/serve.toml"
)

func typed(rules Rules, keys ...string) Flags {
	return Flags{Rules: rules, Typed: func(key string) bool { return slices.Contains(keys, key) }}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, path string, flags Flags) (*File, server.Config) {
	t.Helper()
	f, err := Load(path)
	must(t, err)
	config, err := f.ServerConfig(flags)
	must(t, errors.Join(err, config.Check()))
	return f, config
}

func TestVersionOneKeepsItsMeaning(t *testing.T) {
	f, c := load(t, fixture, typed(Rules{}))
	password, err := f.Password()
	must(t, err)
	tour, lab := c.Rooms[0], c.Rooms[1]
	got := filepath.ToSlash(fmt.Sprintln(password, f.Server, f.Limits.Results, f.HTTP, f.Fleet, c.MaxRooms, c.MaxPlayers, c.MaxPerAddress, c.DrainFor, "|",
		tour.Name, tour.Rotation[1].Track.Name, tour.Shuffle, tour.Laps, tour.Bots, tour.Driver, tour.Policy.Leader, "|",
		lab.Damage, lab.Rounds, lab.Seed, lab.MinPlayers, lab.NoLending, lab.Policy.Leader, lab.Level, lab.Bots,
		lab.Ghosts.Mode, lab.Ghosts.Threshold, lab.Ghosts.OpenLoop, lab.Ghosts.Predictor, "|", c.Opened, c.Matched.Laps, c.Matched.Policy.Leader))
	want := "open sesame {Café Zürich 127.0.0.1:7800  testdata/password.txt testdata/bans.txt testdata/data/club.db} 5000 {7801} " +
		"{nats://127.0.0.1:4222 club 127.0.0.1:7800 testdata/nats.creds testdata/nats.nk testdata/ca.pem testdata/cert.pem testdata/key.pem 3 2} " +
		"20 200 150 1m30s | Tour parkland true 5 0 scripted:easy trusted | true 2 7 4 true powerless L2 2 testing 0.5 true follow-road | <nil> 2 powerless\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestTypedFlagsWinInEveryRoom(t *testing.T) {
	_, c := load(t, fixture, typed(Rules{Laps: 9, Bots: 60, Tracks: []string{"parkland"}}, "laps", "tracks"))
	for _, r := range append(c.Rooms, *c.Matched) {
		if r.Laps != 9 || r.Bots > 2 || r.Rotation != nil || r.Course.Track.Name != "parkland" {
			t.Errorf("%s has %d laps, %d bots and %d tracks", r.Name, r.Laps, r.Bots, len(r.Rotation))
		}
	}
}

func TestTheExampleLoadsAndItsDrainFitsTheUnit(t *testing.T) {
	_, c := load(t, example, typed(Rules{}))
	unit, err := os.ReadFile(filepath.Join(filepath.Dir(example), "ghostline.service"))
	must(t, err)
	if want := fmt.Sprintf("TimeoutStopSec=%dmin", c.DrainFor/time.Minute+1); !strings.Contains(string(unit), want) || c.DrainFor != server.DefaultDrainFor {
		t.Errorf("the example drains for %v, and the unit should say %s", c.DrainFor, want)
	}
}

func TestTheManualNamesEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/host/server.md")
	must(t, err)
	for table := range reflect.TypeFor[File]().Fields() {
		if table.Type.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(table.Type) {
			if key := tomlfile.KeyOf(field); key != "" && !strings.Contains(string(manual), "`"+key+"`") {
				t.Errorf("%s is missing", key)
			}
		}
	}
}

func TestPathsStartFromTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("club", 0o700))
	must(t, trackfile.Write("club/own.json", tracks.Track{Name: "own", Segments: []tracks.Segment{tracks.StraightTile(400)}}))
	f, err := parse("club/serve.toml", []byte(`defaults = {tracks = ["own.json", "Summit"]}`))
	must(t, err)
	_, err = f.ServerConfig(typed(Rules{}))
	must(t, err)
	for spec, want := range map[string]string{
		"onnx:a b.onnx": "onnx:club/a b.onnx", "exec:./bot a/../b": "exec:club/bot a/../b", "exec:python3 a/b.py": "exec:python3 a/b.py",
	} {
		if f, err := parse("club/serve.toml", fmt.Appendf(nil, "defaults.driver = %q", spec)); err != nil || filepath.ToSlash(f.Defaults.Driver) != want {
			t.Errorf("%s became %s: %v", spec, f.Defaults.Driver, err)
		}
	}
}

func TestEveryFaultHasItsLineAndRemedy(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("empty.txt", []byte("\n"), 0o600))
	for text, want := range map[string]string{
		"version = 2\n[future]":                                      "line 1: the file is version 2",
		`version = "1"`:                                              "line 1: version must be a whole number without quotes; write version = 1",
		"version = 0":                                                "line 1: there is no version 0",
		"\nlaps = 3":                                                 "line 2: unknown key \"laps\"; it belongs under [defaults]",
		"[[room]]\ntrack = 'summit'":                                 "line 2: unknown key \"track\"; did you mean tracks?",
		"[room]\nname = 'a'":                                         "line 1: room must be blocks that each start with [[room]]",
		"[defaults]\nlaps = '3'":                                     "line 2: laps must be a whole number",
		"[defaults]\nbots = 1\nlaps = 0":                             "line 3: a race has 1 to 99 laps",
		"[defaults]\ntracks = []":                                    "line 2: tracks lists 0",
		"[opened]\n\ntracks = ['nowhere']":                           "line 3: ",
		"[matched]\nleader = 'king'":                                 "line 2: a leader cannot be",
		"[defaults]\nspg_mode = 'on'":                                "line 2: ",
		"[limits]\nplayers = 0":                                      "line 2: players is 0; it must be from 1",
		"[http]\nlisten = 'localhost'":                               "line 2: cannot serve HTTP",
		"[server]\nlisten = '7777'":                                  "line 2: cannot listen",
		"[server]\npassword_file = 'empty.txt'":                      "line 2: ./empty.txt must hold the password",
		"[server]\npassword = 'a'\npassword_file = 'b'":              "line 3: there is a password and",
		"[[room]]\nname = 'a'\n[[room]]\nlaps = 1":                   "line 3: the room has no name",
		"[[room]]\nname = 'a'\n[[room]]\nname = 'A'":                 "line 4: two rooms",
		"[[room]]\nname = 'a'\ntracks = ['street-1']\ndamage = true": "line 4: cannot race with damage",
	} {
		f, err := parse("serve.toml", []byte(text))
		if err == nil {
			_, err = f.ServerConfig(typed(Rules{}))
		}
		if err == nil {
			_, err = f.Password()
		}
		if err == nil || !strings.HasPrefix(filepath.ToSlash(err.Error()), "serve.toml, "+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, path := range []string{fixture, example} {
		data, err := os.ReadFile(path)
		must(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := parse("serve.toml", data); err != nil && !strings.HasPrefix(err.Error(), "serve.toml, line ") {
			t.Errorf("a fault without its line: %v", err)
		}
	})
}

func TestNamedValuesIgnoreCaseAndPathsKeepIt(t *testing.T) {
	f, err := parse("serve.toml", []byte(`server.database = "OFF"
		http.listen = "Off"
		opened = {enabled = false, driver = "EXEC:Drive --Fast", predictor = "ONNX:Mine.onnx"}
		[defaults]
		tracks = ["Summit"]
		driver = "Scripted:Hard"
		predictor = "Follow-Road"
		leader = "Powerless"
		spg_mode = "Testing"
		latency_level = "l2"`))
	must(t, err)
	c, err := f.ServerConfig(typed(Rules{}))
	must(t, err)
	r := c.Rooms[0]
	got := filepath.ToSlash(fmt.Sprintln(f.Server.Database, f.HTTP.Listen, f.Opened.Driver, f.Opened.Predictor, r.Driver, r.Ghosts.Predictor, r.Policy.Leader, r.Ghosts.Mode, r.Level))
	if want := "off off exec:Drive --Fast onnx:./Mine.onnx scripted:hard follow-road powerless testing L2\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
