package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

func TestATrackReportComesAsTextJSONAndAPage(t *testing.T) {
	file, page := filepath.Join(t.TempDir(), "sprint.json"), filepath.Join(t.TempDir(), "sprint.html")
	sprint := tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(250), tracks.TurnTile(90, 20), tracks.StraightTile(150)}}
	if err := trackfile.Write(file, sprint); err != nil {
		t.Fatal(err)
	}
	fields := callJSON[map[string]json.RawMessage](t, "track", "report", file, "--html", page)
	for _, name := range []string{"mean_speed_mps", "overtakes", "collisions"} {
		var number float64
		if err := json.Unmarshal(fields[name], &number); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if html, err := os.ReadFile(page); err != nil || !strings.Contains(string(html), "<h1>sprint</h1>") {
		t.Errorf("the page is missing or wrong: %v", err)
	}
	if status, stdout, stderr := call(t, "track", "report", file, "--segments"); status != 0 || !strings.Contains(stdout, "Segment 3") {
		t.Errorf("status %d: %s%s", status, stdout, stderr)
	}
}
