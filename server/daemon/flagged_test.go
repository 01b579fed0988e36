package daemon

import (
	"os"
	"testing"
	"time"
)

func TestOnlyTheNewestFlaggedReplaysAreKept(t *testing.T) {
	folder := t.TempDir()
	var paths []string
	for i := range maxFlaggedReplays + 2 {
		path, err := saveAndPrune(folder, time.Unix(int64(i), 0), func(path string) error { return os.WriteFile(path, nil, 0o600) })
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	for i, path := range paths {
		if _, err := os.Stat(path); (err == nil) != (i >= 2) {
			t.Errorf("replay %d: %v", i, err)
		}
	}
}
