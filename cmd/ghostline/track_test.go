package main

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/streets"
)

func TestEachKindIsGeneratedAsTheTrackOfItsName(t *testing.T) {
	_, listed, _ := call(t, "track", "list")
	for _, kind := range []string{"street", "rally"} {
		file := filepath.Join(t.TempDir(), "made.json")
		callJSON[trackInfo](t, "track", "generate", "--kind", kind, "--seed", "5", file)
		made, err := trackfile.Read(file)
		if byName, _ := trackfile.Read(kind + "-5"); err != nil || !reflect.DeepEqual(made, byName) {
			t.Errorf("the file holds %s, not %s: %v", made.Name, byName.Name, err)
		}
		if !strings.Contains(listed, kind+"-N") {
			t.Errorf("%s-N is not listed in\n%s", kind, listed)
		}
	}
	if _, listed, _ := call(t, "track", "list", "--json"); strings.Contains(listed, "-N") {
		t.Errorf("scripts are offered a name that is no track: %s", listed)
	}
}

func TestBotsFinishStreetCircuitsAndTheReplayKeepsTheCity(t *testing.T) {
	for seed := range uint64(4) {
		file := filepath.Join(t.TempDir(), "race.replay")
		raced := callJSON[game.Result](t, "race", "--track", fmt.Sprint("street-", seed), "--bots", "8", "--laps", "1", "--record", file)
		for _, car := range raced.Cars {
			if !car.Finished {
				t.Errorf("%s did not finish %s", car.Name, raced.Track)
			}
		}
		recorded, err := replay.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		if got := recorded.Race.Course.Track; !reflect.DeepEqual(got, streets.Circuit(seed)) {
			t.Errorf("the replay of %s holds %+v", raced.Track, got)
		}
	}
}
