package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
)

func TestACityRunsTheCarsThatItsRefusalSaysFit(t *testing.T) {
	status, _, refusal := call(t, "city", "run", "--size", "9", "--cars", "100")
	var most int
	if _, err := fmt.Sscanf(refusal, "ghostline: this city of size 9 holds %d cars", &most); status != cli.StatusUsage || err != nil {
		t.Fatalf("status %d: %s", status, refusal)
	}
	line := callJSON[json.RawMessage](t, "city", "run", "--tiles", "9", "--cars", fmt.Sprint(most), "--minutes", "2")
	for _, want := range []string{`"collisions":0,`, `"longest_wait_s":`, `"trips":`, `"gridlock":false`, `"sim_s":120,`} {
		if !strings.Contains(string(line), want) {
			t.Errorf("no %s in %s", want, line)
		}
	}
}

func TestCityRunRefusesWhatIsBeyondItsLimits(t *testing.T) {
	for _, flag := range []string{"minutes=0", "minutes=NaN", "minutes=1441", "cars=5001", "rain=2", "size=1000"} {
		name, _, _ := strings.Cut(flag, "=")
		if status, _, stderr := call(t, "city", "run", "--"+flag); status != cli.StatusUsage || !strings.Contains(stderr, name) {
			t.Errorf("%s: status %d: %s", flag, status, stderr)
		}
	}
}

func TestCityRunCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stderr strings.Builder
	if status := run(ctx, []string{"city", "run", "--minutes", "1440"}, io.Discard, &stderr); status != cli.StatusFailed ||
		!strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("status %d: %s", status, stderr.String())
	}
}
