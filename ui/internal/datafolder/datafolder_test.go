package datafolder

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
)

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func sample() Settings {
	s := sampleV2()
	s.Muted, s.FullScreen, s.NorthUp, s.ReducedMotion = true, true, true, true
	s.SetVolume(35)
	s.Keys, _ = device.ParseBindings(map[string]string{"network_graph": "N"})
	return s
}

func sampleV2() Settings {
	return Settings{
		Name: "Zoë", Colour: 3, Address: "192.0.2.7:7777",
		FieldTest: FieldTest{StudyFile: "/studies/spring.toml", First: 7, Last: 12, Folder: "/studies"},
	}
}

// visit opens a folder that holds these settings, saves the sample, and returns what it had read and reported.
func visit(t *testing.T, dir, settings string) (Settings, error) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, settingsFile), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	f, loaded := Open(dir)
	f.SaveSettings(sample())
	f.Close()
	return loaded, f.Problem()
}

func TestVersion1IsStillRead(t *testing.T) {
	want := sampleV2()
	want.FieldTest = FieldTest{}
	if got, err := visit(t, t.TempDir(), read(t, "testdata", "settings-v1.json")); got != want || err != nil {
		t.Errorf("read %+v and %v", got, err)
	}
}

func TestVersion2IsStillReadAtFullVolume(t *testing.T) {
	if got, err := visit(t, t.TempDir(), read(t, "testdata", "settings-v2.json")); got != sampleV2() || got.Volume() != FullVolume || err != nil {
		t.Errorf("read %+v and %v", got, err)
	}
}

func TestAKeyThatCannotBeUsedIsNamedAndLosesNothingElse(t *testing.T) {
	v3 := read(t, "testdata", "settings-v3.json")
	for entry, cause := range map[string]string{
		`"camera": "Banana"`: "no such key", `"camera": ["C"]`: "no such key", `"camera": "Escape"`: "kept for the menus",
		`"camera": "shift"`: "ShiftLeft or ShiftRight", `"boost": "H"`: "no such action", `"player_1_LEFT ": "N"`: "another action",
	} {
		got, err := visit(t, t.TempDir(), strings.Replace(v3, `"camera": "C"`, entry, 1))
		if got != sample() || err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("with %s, read %+v and %v", entry, got, err)
		}
	}
}

func TestRightShiftIsLeftOnlyWhereItWasSavedAsTheDefault(t *testing.T) {
	v3, v4 := read(t, "testdata", "settings-v3.json"), read(t, "testdata", "settings-v4.json")
	for name, c := range map[string]struct{ text, want string }{
		"saved along":        {v3, "L"},
		"another was chosen": {strings.Replace(v3, "ShiftRight", "P", 1), "P"},
		"L is in use":        {strings.Replace(v3, `"N"`, `"L"`, 1), "ShiftRight"},
		"chosen since":       {strings.Replace(v4, `"L"`, `"ShiftRight"`, 1), "ShiftRight"},
	} {
		got, err := decodeSettings([]byte(c.text))
		if key := got.Keys.Stored()["player_2_rescue"]; key != c.want || err != nil {
			t.Errorf("%s: the key is %s, with %v", name, key, err)
		}
	}
}

func TestVersions3And4AreReadAndVersion4IsWritten(t *testing.T) {
	v3, v4 := read(t, "testdata", "settings-v3.json"), read(t, "testdata", "settings-v4.json")
	for _, text := range []string{v3, v4, "\ufeff" + strings.ReplaceAll(v3, "\n", "\r\n")} {
		dir := t.TempDir()
		if got, err := visit(t, dir, text); got != sample() || err != nil {
			t.Errorf("read %+v and %v", got, err)
		}
		if got := read(t, dir, settingsFile); got != v4 {
			t.Errorf("wrote %s", got)
		}
	}
}

func TestEachDamagedFileIsSetAsideWithAMessage(t *testing.T) {
	dir := t.TempDir()
	for i, text := range []string{`{"version": 1, "na`, "", "null", `{"version": 1, "colour": "red"}`} {
		aside := settingsFile + ".damaged-" + string(rune('1'+i))
		if _, err := visit(t, dir, text); err == nil || !strings.Contains(err.Error(), aside) {
			t.Errorf("%q reports %v", text, err)
		}
		if got := read(t, dir, aside); got != text {
			t.Errorf("%q was kept as %q", text, got)
		}
	}
}

func TestANewerFileIsLeftUntouched(t *testing.T) {
	const newer = `{"name": {"first": "Zoë"}, "version": 5}`
	dir := t.TempDir()
	if _, err := visit(t, dir, newer); !errors.Is(err, errNewer) || !strings.Contains(err.Error(), "version 5") {
		t.Errorf("reports %v", err)
	}
	if got := read(t, dir, settingsFile); got != newer {
		t.Errorf("the file is now %s", got)
	}
}

func TestOnlyTheNewestReplaysAndRenamedOnesAreKept(t *testing.T) {
	dir, start := t.TempDir(), time.Date(2030, 1, 2, 3, 4, 0, 0, time.UTC)
	f, _ := Open(dir)
	f.SaveReplay(start, func(path string) error { return os.WriteFile(filepath.Dir(path)+"/race-1st-win.replay", nil, 0o600) })
	for i := range keptReplays + 3 {
		f.SaveReplay(start.Add(time.Duration(i)*time.Second), func(path string) error { return os.WriteFile(path, nil, 0o600) })
	}
	f.Close()
	kept, err := os.ReadDir(filepath.Join(dir, replaysFolder))
	if err != nil || len(kept) != keptReplays+1 || kept[1].Name() != "race-20300102-030403.000.replay" {
		t.Errorf("kept %v, with %v", kept, err)
	}
}

func TestAStuckDiskHoldsUpNobodyAndItsFailureIsReported(t *testing.T) {
	f, _ := Open(t.TempDir())
	stuck, full := make(chan struct{}), errors.New("disk full")
	f.SaveReplay(time.Now(), func(string) error { <-stuck; return full })
	f.SaveSettings(sample())
	close(stuck)
	f.Close()
	if err := f.Problem(); !errors.Is(err, full) {
		t.Errorf("reports %v", err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(read(f, "testdata", "settings-v1.json")))
	f.Add([]byte(read(f, "testdata", "settings-v3.json")))
	f.Add([]byte(`{"version": 4, "aids": [{"braking": true}], "pads": [{"device": "1", "levers": {"brake": {"lever": "axis 2", "rest": 1, "full": -1}}}]}`))
	f.Add([]byte(`{"version": 1, "colour": -9, "name": "\u001b[2J and far too long a name"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _ := decodeSettings(data)
		for a := range device.Actions {
			if first, _ := s.Keys.Action(s.Keys.Key(a)); first != a {
				t.Errorf("%v and %v share a key", first, a)
			}
		}
		if s.Volume() < 0 || s.Volume() > FullVolume || s.Colour < 0 || s.Colour >= game.Colours || utf8.RuneCountInString(s.Name) > wire.MaxNameRunes ||
			strings.ContainsAny(s.Name+s.Address, "\x1b\n") {
			t.Errorf("got %+v", s)
		}
	})
}

func TestOnlySomeoneWhoHasNeverRacedStartsWithTheAids(t *testing.T) {
	all := Aids{BrakingLine: true, Steering: true, Braking: true}
	for found, want := range map[string]Aids{"identity.json": all, replaysFolder: {}, RecordsFile: {}, settingsFile: {}} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, found), []byte(`{"version": 3}`), 0o600); err != nil {
			t.Fatal(err)
		}
		for run := range 2 {
			f, s := Open(dir)
			f.SaveReplay(time.Now(), func(string) error { return nil })
			f.Close()
			if s.Aids[0] != want || s.Aids[device.Seats-1] != want {
				t.Errorf("with %s, run %d has %+v", found, run, s.Aids)
			}
		}
	}
}
