package wire

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"ghostline/game"
	"ghostline/net/transport"
)

func drawInput(t *rapid.T) game.Input {
	return game.Input{
		Steer:    rapid.Int8Range(-game.FullSteer, game.FullSteer).Draw(t, "steer"),
		Throttle: rapid.Uint8Max(game.FullPedal).Draw(t, "throttle"),
		Brake:    rapid.Uint8Max(game.FullPedal).Draw(t, "brake"),
		Rescue:   rapid.Bool().Draw(t, "rescue"),
	}
}

func drawCar(t *rapid.T) game.Car {
	var packed game.Packed
	copy(packed[:], rapid.SliceOfN(rapid.Int32(), game.FieldCount, game.FieldCount).Draw(t, "fields"))
	return packed.Unpack()
}

func TestInputsSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, MaxInputs).Draw(t, "count")
		sent := Inputs{
			Race: rapid.Uint8().Draw(t, "race"), StampMS: rapid.Uint16().Draw(t, "stamp"),
			Snapshot: game.Tick(rapid.IntRange(0, maxTick).Draw(t, "snapshot")), Last: game.Tick(rapid.IntRange(0, maxTick).Draw(t, "last")),
			Seats: rapid.SliceOfN(rapid.SliceOfN(rapid.Custom(drawInput), count, count), 0, MaxSeats).Draw(t, "seats"),
		}
		data := sent.Append(nil)
		var got Inputs
		if err := got.Decode(data); err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if got.Decode(data[:len(data)-1]) == nil || got.Decode(append(data, 0)) == nil {
			t.Fatal("a datagram of the wrong length was taken")
		}
	})
}

func TestSnapshotsSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cars := rapid.SliceOfN(rapid.Custom(drawCar), 3, 3)
		sent := Snapshot{
			Race: 9, State: game.State{Tick: 900, Grip: rapid.Float64Range(0.5, 1).Draw(t, "grip"), Cars: cars.Draw(t, "cars")},
			Ack: 905, Echo: Echo{true, rapid.Uint16().Draw(t, "stamp"), rapid.Int32().Draw(t, "held")},
			Ghosts: []Ghost{{Of: 2, Car: drawCar(t), ErrorM: 1.25}},
		}
		received := game.NewRing(BaseTicks)
		var base *game.State
		if age := game.Tick(rapid.IntRange(0, BaseTicks-1).Draw(t, "age")); age > 0 {
			base = &game.State{Tick: 900 - age, Grip: 1, Cars: cars.Draw(t, "base")}
			if err := new(Snapshot).Decode(sent.Append(nil, base), 9, received); !errors.Is(err, ErrNoBase) {
				t.Fatalf("without its base: %v", err)
			}
			received.Put(base)
		}
		var got Snapshot
		if err := got.Decode(sent.Append(nil, base), 9, received); err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestTheLargestSnapshotFitsADatagram(t *testing.T) {
	const hours = 12 * 3600 * 1000
	late := game.Car{
		Heading: 3, Spin: 3, Wheel: 1, Along: 49999, Damage: 1, Input: game.NewInput(-1, 1, 1), Ghosted: true, Shield: 99, Scrape: 25, Bump: 25,
		Gates: 99 * 5000, LapStartMS: hours, LastLapMS: hours, BestLapMS: hours, FinishMS: hours, WallHits: 9999, CarHits: 9999, GhostTicks: 1 << 18,
	}
	late.Pos.X, late.Pos.Y, late.Vel.X, late.Vel.Y = 35000, -35000, 28, 28
	m := Snapshot{State: game.State{Tick: maxTick, Grip: 1, Cars: slices.Repeat([]game.Car{late}, game.MaxCars)}, Ack: maxTick}
	m.Ghosts = make([]Ghost, game.MaxCars)
	if size := len(m.Append(nil, nil)); size > transport.MaxDatagramBytes {
		t.Errorf("%d bytes", size)
	}
}

func checkText(t *testing.T, text string, maxRunes int) {
	t.Helper()
	if utf8.RuneCountInString(text) > maxRunes || strings.ContainsFunc(text, unicode.IsControl) {
		t.Errorf("%q is not safe to show", text)
	}
}

func TestPeoplesTextIsCleanedNotRefused(t *testing.T) {
	sent := Request{Join: &Join{Profile: Profile{Name: " \x1b[2J山田\u202e " + strings.Repeat("é", 50), Colour: -1}}}
	got, err := DecodeRequest(sent.Encode())
	if want := (Profile{"[2J山田 " + strings.Repeat("é", 14), game.Colours - 1}); err != nil || got.Join.Profile != want {
		t.Errorf("got %+v, %v", got.Join, err)
	}
}

func TestAChampionshipThatCannotBeShownIsRefused(t *testing.T) {
	const one = `"standings":[{"places":[1]}]`
	for fields, sound := range map[string]bool{
		`"tracks":["a","b"],"raced":1,` + one:  true,
		`"tracks":["a","b"],"raced":2,` + one:  false,
		`"tracks":["a","b"],"raced":-1,` + one: false,
		`"tracks":[],"raced":1,` + one:         false,
		`"tracks":["a","b"],"raced":1`:         false,
	} {
		if _, err := DecodeNotice([]byte(`{"lobby":{"championship":{` + fields + `}}}`)); (err == nil) != sound {
			t.Errorf("%s: %v", fields, err)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add((&Request{Join: &Join{Profile: Profile{Name: "a\nb"}, Seats: 1}}).Encode())
	f.Add([]byte(`{"chat":"\u0007","join":{"seats":3}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := DecodeRequest(data)
		if err != nil {
			return
		}
		checkText(t, r.Chat, MaxChatRunes)
		if r.Join != nil {
			checkText(t, r.Join.Name, MaxNameRunes)
			if r.Join.Seats > MaxSeats {
				t.Errorf("%d seats", r.Join.Seats)
			}
		}
	})
}

func FuzzNotice(f *testing.F) {
	f.Add((&Notice{Start: &RaceStart{Track: []byte("{}"), Laps: 1, Entrants: []game.Entrant{{Name: "\x00"}}, Yours: []int{0}}}).Encode())
	f.Add([]byte(`{"start":{"laps":1,"entrants":[{}],"yours":[1]},"end":{"result":{"cars":[{"car":0}]}},"lobby":{"players":[{}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := DecodeNotice(data)
		if err != nil || n.Start == nil {
			return
		}
		for _, car := range n.Start.Yours {
			checkText(t, n.Start.Entrants[car].Name, MaxLabelRunes)
		}
	})
}

func FuzzInputs(f *testing.F) {
	f.Add((&Inputs{Last: 9, Seats: [][]game.Input{{{Steer: -5}, {Brake: 3}}}}).Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, again Inputs
		if m.Decode(data) != nil {
			return
		}
		if err := again.Decode(m.Append(nil)); err != nil || !reflect.DeepEqual(m, again) {
			t.Errorf("%+v came back as %+v, %v", m, again, err)
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	base := &game.State{Tick: 3, Grip: 1, Cars: make([]game.Car, 2)}
	received := game.NewRing(BaseTicks)
	received.Put(base)
	seed := Snapshot{State: game.State{Tick: 6, Grip: 1, Cars: []game.Car{{Gates: 2}, {Along: 4}}}, Ack: 6, Ghosts: make([]Ghost, 1)}
	f.Add(seed.Append(nil, nil))
	f.Add(seed.Append(nil, base))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, again Snapshot
		if m.Decode(data, 0, received) != nil {
			return
		}
		if err := again.Decode(m.Append(nil, nil), 0, received); err != nil || !m.State.Equal(&again.State) {
			t.Errorf("%+v came back as %+v, %v", m, again, err)
		}
	})
}
