package datafolder

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyTheOldestDownloadsAreDeleted(t *testing.T) {
	dir := t.TempDir()
	f, _ := Open(dir)
	savedAt := func(minute int) func(string) error {
		return func(path string) error {
			when := time.Date(2026, 1, 1, 0, minute, 0, 0, time.UTC)
			if err := os.WriteFile(path, nil, 0o600); err != nil {
				return err
			}
			return os.Chtimes(path, when, when)
		}
	}
	named := filepath.Join(dir, replaysFolder, "record-00-car1-5ms, mine"+ReplayExt)
	f.write("replay", filepath.Dir(named), func() error { return savedAt(-1)(named) })
	for i := range keptDownloads + 3 {
		f.SaveDownload([]byte{byte(i)}, i, 1000+i, savedAt(i))
	}
	f.Close()
	kept, err := f.Downloads()
	if err != nil || f.Problem() != nil || len(kept) != keptDownloads {
		t.Fatalf("%d are kept: %v", len(kept), err)
	}
	if oldest := kept[len(kept)-1]; oldest.Car != 3 || oldest.LapMS != 1003 {
		t.Errorf("the oldest is %+v", oldest)
	}
	if _, err := os.Stat(named); err != nil {
		t.Errorf("a replay that the player renamed is gone: %v", err)
	}
}
