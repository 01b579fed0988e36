package main

import (
	"math"
	"path/filepath"
	"testing"

	"ghostline/game"
)

func TestAnExportedTrackIsRacedDirectly(t *testing.T) {
	for _, name := range []string{"eight.xml", "eight.csv"} {
		path := filepath.Join(t.TempDir(), name)
		want := callJSON[trackInfo](t, "track", "convert", "flyover", path)
		if got := callJSON[trackInfo](t, "track", "info", path); !got.Closed || math.Abs(got.LengthM/want.LengthM-1) > 0.001 {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
		for _, car := range callJSON[game.Result](t, "race", "--track", path, "--laps", "1", "--bots", "2").Cars {
			if car.Laps != 1 {
				t.Errorf("%s: %+v", name, car)
			}
		}
	}
}
