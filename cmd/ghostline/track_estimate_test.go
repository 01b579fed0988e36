package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/assets"
	"ghostline/cmd/internal/cli"
)

func TestEstimatesKeepTheirKeysAndHideWhatIsNotKnown(t *testing.T) {
	fields := callJSON[map[string]*float64](t, "track", "estimate", "parkland")
	if speed := fields["mean_speed_mps"]; speed == nil || *speed < 20 || *speed > 40 || fields["spread_s"] == nil {
		t.Fatalf("the fields are %v", fields)
	}

	data, err := assets.Models.ReadFile("models/estimates.json")
	if err != nil {
		t.Fatal(err)
	}
	model := filepath.Join(t.TempDir(), "model.json")
	if err := os.WriteFile(model, []byte(strings.Replace(string(data), `"spread_s"`, `"unused"`, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	fields = callJSON[map[string]*float64](t, "track", "estimate", "parkland", "--model", model)
	if spread, kept := fields["spread_s"]; !kept || spread != nil {
		t.Errorf("with no model of the spread, the fields are %v", fields)
	}
	if _, text, _ := call(t, "track", "estimate", "parkland", "--model", model); strings.Contains(text, "First to last") || !strings.Contains(text, "km/h") {
		t.Errorf("with no model of the spread, it prints %q", text)
	}
}

func TestTrainingEstimatesRefusesTooFewTracks(t *testing.T) {
	for _, args := range [][]string{{"--tracks", "3"}, {"parkland"}} {
		status, _, stderr := call(t, append([]string{"lab", "train", "estimates", "--out", t.TempDir()}, args...)...)
		if status != cli.StatusUsage || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%v: status %d: %q", args, status, stderr)
		}
	}
}
