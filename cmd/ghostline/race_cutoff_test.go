package main

import (
	"path/filepath"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/replay"
)

func TestARaceCutOffByItsTimeLimitSaysSoAndSoDoesItsReplay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "race.replay")
	for _, command := range [][]string{{"race", "--time-limit", "5s", "--record", file}, {"replay", "verify", file}} {
		_, text, _ := call(t, command...)
		fields := callJSON[struct {
			CutShort string `json:"cut_short"`
		}](t, command...)
		if fields.CutShort != "time-limit" || !strings.Contains(text, "cut off by its time limit") {
			t.Errorf("%s gave %+v and\n%s", command, fields, text)
		}
	}
	whole, err := replay.Load(file)
	if err != nil || checkWhole(whole, file) != nil {
		t.Fatalf("a replay that holds its whole race is refused: %v", err)
	}
	whole.Truncated = true
	if err := checkWhole(whole, file); err == nil || !strings.Contains(err.Error(), "first 5 s") || whole.Result().CutShort != game.RecordingLimit {
		t.Errorf("a truncated replay gives %v", err)
	}
}
