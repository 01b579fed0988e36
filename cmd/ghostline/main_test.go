package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

func call(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(t.Context(), args, &out, &errs)
	return status, out.String(), errs.String()
}

// callJSON runs a command that must succeed, and reads its one line of JSON.
func callJSON[T any](t *testing.T, args ...string) T {
	t.Helper()
	status, stdout, stderr := call(t, append(args, "--json")...)
	if status != cli.StatusDone {
		t.Fatalf("%v: status %d: %s", args, status, stderr)
	}
	return decodeLine[T](t, stdout)
}

func decodeLine[T any](t testing.TB, line string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &value); err != nil || strings.Count(line, "\n") != 1 {
		t.Fatalf("not one line of JSON: %q: %v", line, err)
	}
	return value
}

func TestARecordedRaceVerifiesWithTheSameResult(t *testing.T) {
	file := filepath.Join(t.TempDir(), "race.replay")
	raced := callJSON[game.Result](t, "race", "--bots", "4", "--laps", "1", "--latency-level", "L3", "--record", file)
	if verified := callJSON[game.Result](t, "replay", "verify", file); !reflect.DeepEqual(raced, verified) || raced.Cars[3].GhostS == 0 {
		t.Errorf("raced %+v, verified %+v", raced, verified)
	}
}

func TestAResultSaysHowItsRaceWasRun(t *testing.T) {
	file := filepath.Join(t.TempDir(), "race.replay")
	for flags, want := range map[string]game.Options{
		"--car classic --minutes 9":            {},
		"--car muscle --mode hotlap --reverse": {Car: "muscle", Mode: game.HotLap, Minutes: game.DefaultMinutes, Reverse: true},
	} {
		raced := callJSON[game.Result](t, append(strings.Fields("race --time-limit 1s "+flags), "--record", file)...)
		if verified := callJSON[game.Result](t, "replay", "verify", file); raced.Options != want || verified.Options != want {
			t.Errorf("%s: raced with %+v, verified with %+v", flags, raced.Options, verified.Options)
		}
	}
}

func TestJSONHasTheFieldsThatScriptsRelyOn(t *testing.T) {
	for command, fields := range map[string]string{
		"race --time-limit 1s":               "track sim_s state_hash cars name position finished laps race_time_s best_lap_s wall_hits ghost_s",
		"race --time-limit 1s --mode hotlap": "mode cars name position finished laps race_time_s best_lap_s wall_hits ghost_s",
		"race --time-limit 1s --mode teams":  "mode teams team points cars name position finished laps race_time_s best_lap_s wall_hits ghost_s",
		"track list":                         "tracks name",
		"track info summit":                  "name length_m width_m closed",
		"doctor":                             "version runtime",
	} {
		line := callJSON[json.RawMessage](t, strings.Fields(command)...)
		for field := range strings.FieldsSeq(fields) {
			if !bytes.Contains(line, []byte(`"`+field+`":`)) {
				t.Errorf("%s has no %s: %s", command, field, line)
			}
		}
	}
}

func TestAnOpenTrackCanBeClosedAndRaced(t *testing.T) {
	open, closed := filepath.Join(t.TempDir(), "open.json"), filepath.Join(t.TempDir(), "closed.json")
	hook := tracks.Track{Name: "hook", Segments: []tracks.Segment{tracks.StraightTile(200), tracks.TurnTile(120, 50)}}
	if err := trackfile.Write(open, hook); err != nil {
		t.Fatal(err)
	}
	if callJSON[trackInfo](t, "track", "info", open).Closed || !callJSON[trackInfo](t, "track", "close", open, closed).Closed {
		t.Error("closing changed nothing")
	}
	for file, laps := range map[string]int{open: 1, closed: 3} {
		if last := callJSON[game.Result](t, "race", "--track", file).Cars[7]; last.Laps != laps {
			t.Errorf("%s: %+v", file, last)
		}
	}
}

func TestEveryMistakeGetsOneLineThatNamesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("junk.json", []byte("\x1b[2J{"), 0o600); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]struct {
		status int
		names  string
	}{
		"fly":                            {cli.StatusUsage, "fly"},
		"race --laps 0":                  {cli.StatusUsage, "1 to 99 laps"},
		"race --mode derby":              {cli.StatusUsage, "hotlap"},
		"race --car tank":                {cli.StatusUsage, "rally"},
		"race --rain 1.5":                {cli.StatusUsage, "0 to 1"},
		"race --minutes 0":               {cli.StatusUsage, "--minutes"},
		"serve --minutes 61":             {cli.StatusUsage, "60 minutes"},
		"serve --time-of-day noon":       {cli.StatusUsage, "dusk"},
		"race --laps many":               {cli.StatusUsage, "many"},
		"race --bots 0":                  {cli.StatusUsage, "--bots"},
		"race --bots 65":                 {cli.StatusUsage, "64"},
		"race --driver robot":            {cli.StatusUsage, "human-like"},
		"race --predictor psychic":       {cli.StatusUsage, "follow-road"},
		"race --latency-level L4":        {cli.StatusUsage, "L3"},
		"race --spg-threshold NaN":       {cli.StatusUsage, "threshold"},
		"race --time-limit=-1s":          {cli.StatusUsage, "--time-limit"},
		"race --track nowhere":           {cli.StatusFailed, "parkland"},
		"race --track junk.json":         {cli.StatusFailed, "junk.json"},
		"race --record no/such/folder/r": {cli.StatusFailed, "no/such/folder"},
		"replay watch junk.json":         {cli.StatusFailed, "not a Ghostline replay"},
		"replay verify junk.json":        {cli.StatusFailed, "replay"},
		"track convert parkland out.doc": {cli.StatusFailed, ".json"},
		"serve --min-players 99":         {cli.StatusUsage, "99"},
		"serve --listen 127.0.0.1:99999": {cli.StatusUsage, "99999"},
		"bot :1 --room a --quick-match":  {cli.StatusUsage, "--room"},
		"bot 127.0.0.1:1 --races 0":      {cli.StatusUsage, "--races"},
		"play --size huge":               {cli.StatusUsage, "1280x720"},
	} {
		status, _, stderr := call(t, strings.Fields(command)...)
		if status != want.status || !strings.Contains(stderr, want.names) || strings.Count(stderr, "\n") != 1 || strings.Contains(stderr, "\x1b") {
			t.Errorf("%s: status %d: %q", command, status, stderr)
		}
	}
}

func TestHelpIsNoMistake(t *testing.T) {
	for _, args := range [][]string{{"--help"}, {"bot", "--help"}} {
		if status, stdout, stderr := call(t, args...); status != cli.StatusDone || !strings.Contains(stdout, "Usage") || stderr != "" {
			t.Errorf("%v: status %d: %q", args, status, stderr)
		}
	}
}
