package replay

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ghostline/game"
)

const fixture = "testdata/v1.replay"

// This test must go on passing, unchanged, whatever happens to the physics or the format.
func TestVersion1CanStillBeWatched(t *testing.T) {
	r := ok(Load(fixture))
	result := r.Result()
	winner := result.Cars[0]
	if r.Physics != 1 || result.Track != "ring" || len(result.Cars) != 3 || r.LastTick != 1187 ||
		winner.Name != "Bøt 2" || winner.RaceTimeS != 18.653 || winner.Laps != 1 {
		t.Errorf("got physics %d, last tick %d and %+v", r.Physics, r.LastTick, result)
	}
	var s game.State
	for tick := game.StartTick + game.TicksPerSecond; tick < r.LastTick; tick++ {
		r.StateAt(float64(tick)+0.5, &s)
		c := &s.Cars[winner.Car]
		if at := r.Race.Bearing(c); c.Speed() <= 0 || max(at.Offset, -at.Offset) > at.Road.HalfWidth {
			t.Fatalf("at tick %d the winner is not driving on the road: %+v", tick, *c)
		}
	}
}

func TestASavedReplayLoads(t *testing.T) {
	path, made := filepath.Join(t.TempDir(), "race.replay"), record(ring(), 2, 300, nil)
	for range 2 { // the second replaces the first
		if err := made.Save(path); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(ok(Load(path)).Encode(), made.Encode()) {
		t.Error("the loaded replay differs")
	}
	_, err := Load(path + "x")
	wantError(t, err, "race.replayx")
}

func TestANewerFileIsRefusedAndLeftUntouched(t *testing.T) {
	path, newer := filepath.Join(t.TempDir(), "race.replay"), []byte(signature+"\x04\x00 and the rest")
	if err := os.WriteFile(path, newer, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Load(path)
	wantError(t, err, "format version 4")
	wantError(t, Output(path).Check(false), "another name")
	if !bytes.Equal(ok(os.ReadFile(path)), newer) {
		t.Error("the file was changed")
	}
}

func TestEveryTruncationIsNamed(t *testing.T) {
	data := record(ring(), 1, 220, nil).Encode()
	for size := range data {
		_, err := Decode(data[:size])
		wantError(t, err, "cut short")
	}
}

func TestADamagedByteNeverGivesAnotherRace(t *testing.T) {
	data := record(ring(), 1, 220, nil).Encode()
	for i := range data {
		damaged := slices.Clone(data)
		damaged[i] ^= 0x10
		// A few bytes, such as gzip's date, mean nothing.
		if r, err := Decode(damaged); err == nil && !bytes.Equal(r.Encode(), data) {
			t.Errorf("damage to byte %d went unnoticed", i)
		}
	}
}

func TestForeignAndOversizedFilesAreRefused(t *testing.T) {
	claiming := func(size uint32) []byte {
		data := wrap(make([]byte, 1<<20), func() {})
		binary.LittleEndian.PutUint32(data[headerBytes-4:], size)
		return data
	}
	for words, data := range map[string][]byte{
		"not a Ghostline replay": []byte(`{"version": 1}`),
		"the limit is":           claiming(MaxBytes + 1),
		"damaged":                claiming(100),
	} {
		_, err := Decode(data)
		wantError(t, err, words)
	}
}

func TestNamesCannotActOnATerminal(t *testing.T) {
	race := ring()
	r := ok(Decode(New(race, []game.Entrant{{Name: "a\x1b[2J\n", Colour: 200}}, race.Grid(1)).Encode()))
	if e := r.Entrants[0]; e.Name != "a\ufffd[2J\ufffd" || e.Colour >= game.Colours {
		t.Errorf("got %+v", e)
	}
}

// FuzzDecode tries its bytes as a body too, since hardly any change to a file gets past the checksum.
func FuzzDecode(f *testing.F) {
	made := record(ring(), 2, 230, everyKind(1))
	f.Add(made.Encode())
	f.Add(made.body())
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Decode(data)
		if err != nil {
			wantError(t, err, "replay")
			if r, err = readBody(data, version, func() {}); err != nil {
				return
			}
		}
		var s game.State
		for _, share := range []float64{0, 0.37, 0.99, 1} {
			if r.StateAt(share*float64(r.LastTick), &s); len(s.Cars) != len(r.Result().Cars) {
				t.Fatalf("%d cars for %d entrants", len(s.Cars), len(r.Entrants))
			}
		}
		if result, err := r.Verify(); err == nil && result.StateHash != r.Result().StateHash {
			t.Error("a verified result differs from the recorded one")
		}
	})
}

func TestVersion3HoldsAClassAModeAndItsConditions(t *testing.T) {
	r := ok(Load("testdata/v3.replay"))
	want := game.Options{Car: game.Rally.Name, Mode: game.Teams, Minutes: game.DefaultMinutes, Reverse: true, Rain: 0.5}
	if r.Race.Options != want || r.Race.Class != game.Rally {
		t.Errorf("the options are %+v", r.Race.Options)
	}
	if result, err := r.VerifyPart(nil); err != nil || result.StateHash != "803a282d90553eca" {
		t.Errorf("it gives the hash %s (%v)", result.StateHash, err)
	}
}
