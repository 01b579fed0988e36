package cup

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// storeWith returns a store whose file has some contents, and what it has told the player.
func storeWith(t *testing.T, data []byte) (Store, *[]error) {
	t.Helper()
	var told []error
	s := Store{t.TempDir(), func(err error) { told = append(told, err) }}
	if err := os.WriteFile(s.path(), data, 0o600); err != nil {
		t.Fatal(err)
	}
	return s, &told
}

func TestTheFirstVersionOpensWhole(t *testing.T) {
	fixture := read(t, "testdata/trophies-v1.json")
	s, _ := storeWith(t, fixture)
	all, err := s.Load()
	cups := All()
	if err != nil || all.Place(&cups[0], Easy) != 1 || all.Place(&cups[2], Hard) != 3 || all.Place(&cups[0], Hard) != 0 {
		t.Errorf("it holds %v: %v", all, err)
	}
	if !bytes.Equal(encode(all), fixture) {
		t.Errorf("it is written as %s", encode(all))
	}
}

func TestOnlyABetterTrophyTakesAnothersPlace(t *testing.T) {
	s := Store{Folder: filepath.Join(t.TempDir(), "new")}
	unknown, best := Trophy{"lunar", "brutal", 2, 10}, Trophy{"apex", "easy", 1, 80}
	for _, won := range []Trophy{unknown, {"apex", "easy", 2, 90}, {"apex", "easy", 1, 70}, best, {"apex", "easy", 1, 79}, {"apex", "easy", 3, 99}} {
		if err := s.Save(Trophies{won}); err != nil {
			t.Fatal(err)
		}
	}
	if all, err := s.Load(); err != nil || !slices.Equal(all, Trophies{unknown, best}) {
		t.Errorf("the file holds %v: %v", all, err)
	}
}

func TestANewerOrUnreadableFileIsLeftAlone(t *testing.T) {
	for want, data := range map[string][]byte{
		"newer Ghostline": []byte(`{"version": 2, "trophies": {"apex": "gold"}}`),
		FileName:          bytes.Repeat([]byte(" "), maxFileBytes+1),
	} {
		s, _ := storeWith(t, data)
		if err := s.Save(Trophies{{"apex", "easy", 1, 1}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("saving says %v; want %q", err, want)
		}
		if !bytes.Equal(read(t, s.path()), data) {
			t.Errorf("the file that gives %q has changed", want)
		}
	}
}

func TestADamagedFileIsSetAside(t *testing.T) {
	won := Trophies{{"apex", "easy", 1, 1}}
	for _, data := range []string{"", `{"version": 1, "troph`, `{"trophies": []}`, `{"version": 1, "trophies": [{"place": 9}]}`} {
		s, told := storeWith(t, []byte(data))
		if err := s.Save(won); err != nil || len(*told) != 1 {
			t.Fatalf("%q: %v, and the player is told %v", data, err, *told)
		}
		if all, _ := s.Load(); string(read(t, s.path()+".damaged-1")) != data || !slices.Equal(all, won) {
			t.Errorf("%q is lost, or the new file holds %v", data, all)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(read(f, "testdata/trophies-v1.json"))
	f.Add([]byte(`{"version": 2}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		all, err := decode(data)
		if err != nil {
			return
		}
		if again, err := decode(encode(all)); err != nil || !slices.Equal(again, all) {
			t.Errorf("%v is read back as %v: %v", all, again, err)
		}
	})
}
