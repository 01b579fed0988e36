package serve

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"

	"github.com/alecthomas/kong"

	"ghostline/game"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
)

func TestFlagsWinOverTheEnvironmentAndThatOverTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "serve.toml")
	if err := os.WriteFile(path, []byte("server = {password = 'file', listen = ':1'}\nhttp.listen = '2'\ndefaults.laps = 5"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ environment, flags, want string }{
		{"", "", "file :1 2 5"},
		{"env", "--http --laps 3", "env :1 7780 3"}, // 3 is the flag's default, and still wins
		{"env", "--password flag --listen :7777 --http off", "flag :7777 off 5"},
		{"env", "--password= --http=:9", " :1 :9 5"},
	} {
		t.Setenv("GHOSTLINE_PASSWORD", c.environment)
		var command Command
		line, err := kong.Must(&command, cli.FlagDefaults()).Parse(append(strings.Fields(c.flags), "--config", path))
		if err != nil {
			t.Fatal(err)
		}
		options, err := command.configure(line, &cli.Output{Stderr: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		file := options.File
		if got := fmt.Sprintf("%s %s %s %d", file.Server.Password, file.Server.Listen, file.HTTP.Listen, options.Config.Rooms[0].Laps); got != c.want {
			t.Errorf("%s: got %q, want %q", c.flags, got, c.want)
		}
	}
}

func TestARacesOptionsComeFromTheFileAndTheFlags(t *testing.T) {
	path := filepath.Join(t.TempDir(), "serve.toml")
	text := "[defaults]\ncar = 'Rally'\nmode = 'HotLap'\nminutes = 3\nreverse = true\nrain = 1\ntime_of_day = 'night'\nhandicap = true"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]game.Options{
		"": {Car: "rally", Mode: game.HotLap, Minutes: 3, Reverse: true, Rain: 1, TimeOfDay: game.Night, Handicap: true},
		"--car muscle --mode race --minutes 9 --reverse=false --rain 0.5 --time-of-day dawn --handicap=false": {
			Car: "muscle", Minutes: 9, Rain: 0.5, TimeOfDay: game.Dawn,
		},
	} {
		var command Command
		line, err := kong.Must(&command, cli.FlagDefaults()).Parse(append(strings.Fields(flags), "--config", path))
		if err != nil {
			t.Fatal(err)
		}
		options, err := command.configure(line, &cli.Output{Stderr: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		if got := options.Config.Rooms[0].Options; got != want {
			t.Errorf("%q gives %+v", flags, got)
		}
	}
}

func TestAResultThatWasNotKeptIsMarked(t *testing.T) {
	for mark, json := range map[string]bool{`"unkept":true`: true, "(not kept)": false} {
		for _, unkept := range []bool{false, true} {
			var text strings.Builder
			err := printResult(&cli.Output{Stdout: &text, JSON: json}, "", &race.Report{Unkept: unkept})
			if err != nil || strings.Contains(text.String(), mark) != unkept {
				t.Errorf("unkept is %t, and it printed %s: %v", unkept, &text, err)
			}
		}
	}
}

func TestACheckShowsEachRoomsOptions(t *testing.T) {
	settings := race.DefaultSettings()
	settings.Options = game.Options{Car: "rally", Mode: game.HotLap, Rain: 0.5}
	config := server.Config{Rooms: []room.Config{{Settings: settings}}}
	for want, json := range map[string]bool{
		`"car":"rally","mode":"hotlap","minutes":5,"rain":0.5`: true,
		"rally, 5-minute hot lap, rain 0.5":                    false,
	} {
		var text strings.Builder
		if err := printRooms(&cli.Output{Stdout: &text, JSON: json}, &config); err != nil || !strings.Contains(text.String(), want) {
			t.Errorf("it printed %s: %v", &text, err)
		}
	}
}
