package datafolder

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestReplaysAreListedByWhenTheRaceEnded(t *testing.T) {
	dir := t.TempDir()
	f, _ := Open(dir)
	defer f.Close()
	if found, err := f.Replays(); err != nil || len(found) > 0 {
		t.Fatalf("before any race: %v, %v", found, err)
	}
	folder := filepath.Join(dir, replaysFolder)
	if err := os.MkdirAll(filepath.Join(folder, "folder.replay"), 0o700); err != nil {
		t.Fatal(err)
	}
	want := []string{"race-20250101-000000.000.replay", "final.replay", "race-20230101-000000.000.replay"}
	copied := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, name := range append([]string{"notes.txt", ".unfinished.replay"}, want...) {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, copied, copied); err != nil {
			t.Fatal(err)
		}
	}
	found, err := f.Replays()
	same := func(r Replay, name string) bool { return filepath.Base(r.Path) == name }
	if err != nil || !slices.EqualFunc(found, want, same) || found[0].Name != "" || found[1].Name != "final" {
		t.Errorf("listed %v, %v", found, err)
	}
}
