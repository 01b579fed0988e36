package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/lab/prediction"
)

type splitSizes struct{ Splits []struct{ Races int } }

func TestAGivenRaceCountsOnceIsNeverOverwrittenAndCanBeTakenOut(t *testing.T) {
	t.Chdir(t.TempDir())
	callJSON[game.Result](t, "race", "--bots", "1", "--time-limit", "12s", "--record", "a.replay")
	for _, slip := range []string{"lab ghost --html a.replay a.replay", "lab record --out d --csv a.replay", "lab examples --data d --csv a.replay"} {
		status, _, stderr := call(t, strings.Fields(slip)...)
		if _, err := replay.Load("a.replay"); status != cli.StatusUsage || err != nil {
			t.Fatalf("%s: status %d, %s; %v", slip, status, stderr, err)
		}
	}
	once := callJSON[prediction.Report](t, "lab", "ghost", "--replay", "a.replay").Windows
	if twice := callJSON[prediction.Report](t, "lab", "ghost", "--replay", "a.replay", "a.replay").Windows; twice != once {
		t.Errorf("%d windows, and %d when the file is named twice", once, twice)
	}

	record := []string{"lab", "record", "--out", "d", "--races", "1"}
	with := callJSON[splitSizes](t, append(record, "--replay", "a.replay")...)
	given, _ := filepath.Glob("d/given-*")
	if len(given) != 1 || os.Remove(given[0]) != nil {
		t.Fatalf("given races: %v", given)
	}
	if without := callJSON[splitSizes](t, record...); with.Splits[0].Races != 2 || without.Splits[0].Races != 1 {
		t.Errorf("%+v, then %+v", with, without)
	}
}
