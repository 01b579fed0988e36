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
	"ghostline/net/reason"
	"ghostline/net/transport"
)

func drawInput(t *rapid.T) game.Input {
	return game.Input{
		Steer:     rapid.Int8Range(-game.FullSteer, game.FullSteer).Draw(t, "steer"),
		Throttle:  rapid.Uint8Max(game.FullPedal).Draw(t, "throttle"),
		Brake:     rapid.Uint8Max(game.FullPedal).Draw(t, "brake"),
		Handbrake: rapid.Bool().Draw(t, "handbrake"),
		Rescue:    rapid.Bool().Draw(t, "rescue"),
	}
}

func drawCar(t *rapid.T) game.Car {
	var packed game.Packed
	copy(packed[:], rapid.SliceOfN(rapid.Int32(), game.FieldCount, game.FieldCount).Draw(t, "fields"))
	return packed.Unpack()
}

func TestInputsSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seat := rapid.Custom(func(t *rapid.T) Seat {
			return Seat{rapid.IntRange(0, 1<<carBits-1).Draw(t, "car"), rapid.SliceOfN(rapid.Custom(drawInput), 1, MaxInputs).Draw(t, "inputs"), rapid.Bool().Draw(t, "first")}
		})
		sent := Inputs{
			Race: rapid.Uint8().Draw(t, "race"), StampMS: rapid.Uint16().Draw(t, "stamp"),
			Snapshot: game.Tick(rapid.IntRange(0, maxTick).Draw(t, "snapshot")), Last: game.Tick(rapid.IntRange(0, maxTick).Draw(t, "last")),
			Hash: rapid.Uint16().Draw(t, "hash"), Watching: true, Watched: 63, Seats: rapid.SliceOfN(seat, 1, maxDriven).Draw(t, "seats"),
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

func drawUpdate(t *rapid.T, car int) Update {
	u := Update{Of: car, Car: drawCar(t), Known: rapid.IntRange(0, MaxAhead).Draw(t, "known")}
	for i := range u.Known {
		u.Ahead[i] = drawInput(t)
	}
	if rapid.Bool().Draw(t, "late") {
		u.Provisional = game.Tick(rapid.IntRange(0, MaxProvisional).Draw(t, "provisional"))
		u.Converging = rapid.Bool().Draw(t, "converging")
	}
	u.Tolled = rapid.Bool().Draw(t, "tolled")
	u.LimitMPS = rapid.IntRange(0, MaxLimitMPS).Draw(t, "limit")
	if u.HasFinal() {
		u.Final = drawCar(t)
	}
	if age := game.Tick(rapid.IntRange(0, BaseTicks-1).Draw(t, "age")); age > 0 {
		u.Base = 900 - age
	}
	return u
}

func TestSnapshotsSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := Snapshot{
			Race: 9, Tick: 900, Grip: rapid.Float64Range(0.5, 1).Draw(t, "grip"), Ack: 900 - LateTicks,
			Echo:    Echo{true, rapid.Uint16().Draw(t, "stamp"), rapid.Int32().Draw(t, "held")},
			Updates: []Update{drawUpdate(t, 0), drawUpdate(t, 2), drawUpdate(t, 63)},
			Ghosts:  []Ghost{{Of: 2, Car: drawCar(t), ErrorM: 1.25}},
		}
		history, based := NewHistory(64), false
		for _, u := range sent.Updates {
			history.Put(u.Base, u.Of, new(drawCar(t)))
			based = based || u.Base > 0
		}
		data := sent.Append(nil, history)
		var got Snapshot
		if err := got.Decode(data, 9, NewHistory(64)); errors.Is(err, errNoBase) != based {
			t.Fatalf("without its bases: %v", err)
		}
		if err := got.Decode(data, 9, history); err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestSnapshotsThatShareAHistoryAreEachEncodedAsIfAlone(t *testing.T) {
	filled := func() *History {
		h := NewHistory(2)
		for tick := game.Tick(2); tick < 30; tick += 2 {
			h.Put(tick, 0, &game.Car{Along: float64(tick)})
			h.Put(tick, 1, &game.Car{Along: float64(2 * tick)})
		}
		return h
	}
	rapid.Check(t, func(t *rapid.T) {
		shared := filled()
		for range 40 {
			u := Update{Of: rapid.IntRange(0, 1).Draw(t, "car"), Base: rapid.SampledFrom([]game.Tick{0, 2, 4, 10}).Draw(t, "base")}
			u.Car.Along = float64(rapid.IntRange(0, 1).Draw(t, "along"))
			m := Snapshot{Tick: rapid.SampledFrom([]game.Tick{30, 38}).Draw(t, "tick"), Grip: 1, Updates: []Update{u}}
			if got, want := m.Append(nil, shared), m.Append(nil, filled()); string(got) != string(want) {
				t.Fatalf("%+v is sent as %x; want %x", m, got, want)
			}
		}
	})
}

func TestTheHashNoticesAChangeInAnyField(t *testing.T) {
	m, history := Snapshot{Tick: 3, Updates: []Update{{Of: 1}}}, NewHistory(2)
	hash := func(p game.Packed) uint16 {
		history.Put(3, 1, new(p.Unpack()))
		return history.Hash(&m)
	}
	for field := range game.FieldCount {
		var changed game.Packed
		if changed[field] = 1; hash(changed) == hash(game.Packed{}) {
			t.Errorf("field %d", field)
		}
	}
}

func TestTheLargestInputsFitADatagram(t *testing.T) {
	restless := slices.Repeat([]game.Input{game.NewInput(-1, 1, 0), game.NewInput(1, 0, 1)}, MaxInputs)
	for seats := 1; seats <= maxDriven; seats++ {
		m := Inputs{Last: maxTick, Watching: true, Seats: slices.Repeat([]Seat{{Inputs: restless[:InputsThatFit(seats)]}}, seats)}
		if size := len(m.Append(nil)); size > transport.MaxDatagramBytes {
			t.Errorf("%d seats take %d bytes", seats, size)
		}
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
	f.Add([]byte(`{"horn":3,"fetch":{"race":"a","offset":1},"later":["a"],"vote":"b"}`))
	f.Add([]byte(`{"chat":"\u0007","join":{"seats":3}}`))
	f.Add((&Request{Prove: Prove(signer(1), transport.HandshakeHash{1}), Join: &Join{Room: "a\nb", Ticket: "t"}}).Encode())
	f.Add([]byte(`{"ask":{"id":1,"rooms":{"from":200},"board":"x","record":2,"match":{"pings":[{"addr":"198.18.0.1:7777","ms":9}]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := DecodeRequest(data)
		if err != nil {
			return
		}
		checkText(t, r.Chat, MaxChatRunes)
		if r.Join != nil {
			checkText(t, r.Join.Name, MaxNameRunes)
			checkText(t, r.Join.Room, MaxRoomRunes)
			if r.Join.Seats > MaxSeats {
				t.Errorf("%d seats", r.Join.Seats)
			}
		}
	})
}

func FuzzNotice(f *testing.F) {
	f.Add((&Notice{Start: &RaceStart{Track: []byte("{}"), Laps: 1, Entrants: []game.Entrant{{Name: "\x00"}}, Yours: []int{0}}}).Encode())
	f.Add([]byte(`{"start":{"laps":1,"entrants":[{}],"yours":[1]},"end":{"result":{"cars":[{"car":0}]}},"lobby":{"players":[{}]}}`))
	f.Add([]byte(`{"ticket":{"addr":"[2001:db8::1]:7777","room":"a","token":"t"},"failover":{"servers":["198.18.0.1:7777"]}}`))
	f.Add([]byte(`{"replay":{"size":1,"data":"AA=="},"tally":{"last":{"result":{"cars":[{}]},"entrants":[{}],"people":[{}]}}}`))
	f.Add((&Notice{Chat: &ChatLine{Event: reason.PlayerBanned("a\nb", "\x1b")}}).Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := DecodeNotice(data)
		if err == nil && n.Chat != nil && strings.ContainsFunc(n.Chat.String(), unicode.IsControl) {
			t.Errorf("the chat shows %q", n.Chat)
		}
		if err != nil || n.Start == nil {
			return
		}
		for _, car := range n.Start.Yours {
			checkText(t, n.Start.Entrants[car].Name, MaxLabelRunes)
		}
	})
}

func FuzzInputs(f *testing.F) {
	f.Add((&Inputs{Last: 9, Seats: []Seat{{Car: 3, Inputs: []game.Input{{Steer: -5}, {Brake: 3}}}}}).Append(nil))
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
	received := NewHistory(2)
	received.Put(3, 1, &game.Car{Along: 3})
	seed := Snapshot{Tick: 6, Grip: 1, Ack: 6, Ghosts: make([]Ghost, 1), Updates: []Update{
		{Car: game.Car{Gates: 2}, Provisional: 2}, {Of: 1, Car: game.Car{Along: 4}, Base: 3, Known: 2},
	}}
	f.Add(seed.Append(nil, received))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, again Snapshot
		if m.Decode(data, 0, received) != nil {
			return
		}
		if err := again.Decode(m.Append(nil, received), 0, received); err != nil || !slices.Equal(m.Updates, again.Updates) {
			t.Errorf("%+v came back as %+v, %v", m, again, err)
		}
	})
}
