package laptime

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/database"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func lapBy(name string, splits ...int) *Lap {
	return &Lap{
		Start: Flying, Name: name, Splits: Splits(splits), Set: time.Unix(1_800_000_000, 0),
		Trace: Trace{{fieldX: int32(splits[0])}, {fieldMS: 60, fieldReached: 2000}},
	}
}

func newStore(t *testing.T) *Store {
	return NewStore(filepath.Join(t.TempDir(), "new folder"), func(err error) { t.Error(err) })
}

func flying(t *testing.T, s *Store, name string, key Key) Board {
	t.Helper()
	boards, err := s.Load(name, key)
	must(t, err)
	return boards[0][Flying]
}

func TestTheFileAndTheBoardKeepEachNamesBestLapAndSectors(t *testing.T) {
	const name = "Zoë'); --"
	s, key, inMemory := newStore(t), KeyOf(oval()), Board{}
	best := lapBy(name, 50, 60, 50)
	for _, lap := range []*Lap{lapBy(name, 60, 55, 60), best, lapBy(name, 40, 90, 90), lapBy(name, 55, 55, 50)} {
		must(t, s.Save(key, lap))
		inMemory.Add(lap)
	}
	for i := range Leaders {
		must(t, s.Save(key, lapBy(fmt.Sprint(i), 30, 30, 30-i)))
	}
	saved := flying(t, s, name, key)
	for _, b := range []Board{saved, inMemory} {
		if b.Record.Splits != best.Splits || !slices.Equal(b.Record.Trace, best.Trace) || b.BestSectors != (Splits{40, 55, 50}) {
			t.Errorf("record %+v, best sectors %v", b.Record, b.BestSectors)
		}
	}
	if len(saved.Leaders) != Leaders || saved.Leaders[0].Name != "4" || len(inMemory.Leaders) != 1 {
		t.Errorf("leaders %v and %v", saved.Leaders, inMemory.Leaders)
	}
}

func TestAnotherRoadOrPhysicsHasItsOwnRecords(t *testing.T) {
	s, key, renamed, edited := newStore(t), KeyOf(oval()), oval(), oval()
	renamed.Name, renamed.Theme, renamed.Segments[0].Name = "mine", "night", "Main straight"
	edited.Segments[0].WidthM++
	must(t, s.Save(key, lapBy("A", 9, 9, 9)))
	for _, other := range []Key{KeyOf(edited), key.In(game.Rally), {key.track, key.physics + 1}} {
		if flying(t, s, "A", other).Record != nil {
			t.Errorf("%v shares a record", other)
		}
		must(t, s.Save(other, lapBy("A", 1, 1, 1)))
	}
	if got := flying(t, s, "A", KeyOf(renamed).In(game.Muscle).In(game.Classic)).Record.MS(); got != 27 {
		t.Errorf("the first record is now %d", got)
	}
}

func TestWindowsThatSaveAtOnceLoseNothing(t *testing.T) {
	first, key := newStore(t), KeyOf(oval())
	var windows sync.WaitGroup
	for window := range 3 {
		windows.Go(func() {
			s := *first
			for lap := range 3 {
				for _, name := range []string{"shared", fmt.Sprint(window)} {
					if err := s.Save(key, lapBy(name, 10, 10+window, 10-lap)); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	windows.Wait()
	if b := flying(t, first, "shared", key); b.Record.MS() != 28 || len(b.Leaders) != 4 || b.Leaders[3].MS() != 30 {
		t.Errorf("record %d, and %d names", b.Record.MS(), len(b.Leaders))
	}
}

func TestTheOldestTracesMakeRoomAndTheirTimesStay(t *testing.T) {
	s, key := newStore(t), KeyOf(oval())
	s.traceBytes = 2 * len(lapBy("", 1, 1, 1).Trace.encode())
	for _, name := range []string{"A", "B", "C"} {
		must(t, s.Save(key, lapBy(name, 1, 1, 1)))
	}
	if a, b := flying(t, s, "A", key).Record, flying(t, s, "B", key).Record; a.MS() != 3 || a.Trace != nil || b.Trace == nil {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func fixture(t *testing.T, version int) (*Store, []byte) {
	t.Helper()
	data, err := os.ReadFile(fmt.Sprintf("testdata/records-v%d.db", version))
	must(t, err)
	s := NewStore(t.TempDir(), func(err error) { t.Error(err) })
	must(t, os.WriteFile(s.path, data, 0o600))
	return s, data
}

// It also pins the track's key, any change of which would orphan everybody's records.
func TestEveryVersionOfTheRecordsStillOpens(t *testing.T) {
	for version := 1; version <= len(schema().Steps); version++ {
		s, _ := fixture(t, version)
		got, want := flying(t, s, "Player", Key{KeyOf(oval()).track, 1}).Record, lapBy("Player", 5000, 6000, 7000)
		if got == nil || got.Splits != want.Splits || !got.Set.Equal(want.Set) || !slices.Equal(got.Trace, want.Trace) {
			t.Errorf("version %d: %+v", version, got)
		}
	}
}

func TestADamagedFileIsSetAsideWithAMessage(t *testing.T) {
	s, whole := fixture(t, 1)
	for i, damaged := range [][]byte{[]byte("these are not records"), whole[:len(whole)/2]} {
		var told error
		s.notify = func(err error) { told = err }
		must(t, os.WriteFile(s.path, damaged, 0o600))
		must(t, s.Save(KeyOf(oval()), lapBy("A", 1, 2, 3)))
		aside := fmt.Sprintf("%s.damaged-%d", s.path, i+1)
		if kept, _ := os.ReadFile(aside); !bytes.Equal(kept, damaged) || !strings.Contains(fmt.Sprint(told), aside) {
			t.Errorf("kept %d bytes, and said %v", len(kept), told)
		}
		if flying(t, s, "A", KeyOf(oval())).Record.MS() != 6 {
			t.Error("the new lap was lost")
		}
	}
}

func TestANewerOrForeignFileIsRefusedAndUntouched(t *testing.T) {
	for change, want := range map[string]string{"user_version = 99": "version 99", "application_id = 7": "another kind of data"} {
		s, _ := fixture(t, 1)
		db, err := database.Connect(s.path, database.ForWriting)
		must(t, err)
		_, err = db.Exec("PRAGMA " + change)
		must(t, err)
		must(t, db.Close())
		before, _ := os.ReadFile(s.path)
		_, loadErr := s.Load("A", KeyOf(oval()))
		for _, err := range []error{loadErr, s.Save(KeyOf(oval()), lapBy("A", 1, 2, 3))} {
			if !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(fmt.Sprint(err), FileName) {
				t.Errorf("%s: %v", change, err)
			}
		}
		if after, _ := os.ReadFile(s.path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file changed", change)
		}
	}
}
