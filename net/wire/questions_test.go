package wire

import (
	"bytes"
	"crypto/ed25519"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
)

func signer(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func TestAProofIsGoodForOnePlayerOnOneConnection(t *testing.T) {
	here, there := transport.HandshakeHash{1}, transport.HandshakeHash{2}
	r, err := DecodeRequest((&Request{Prove: Prove(signer(1), here)}).Encode())
	if err != nil || !r.Prove.Verify(here) || r.Prove.Verify(there) {
		t.Fatalf("%+v, %v", r.Prove, err)
	}
	if Prove(signer(1), transport.HandshakeHash{}).Verify(transport.HandshakeHash{}) {
		t.Error("a connection without a hash was proved")
	}
	key := r.Prove.Key
	spareBits := key[:len(key)-1] + PlayerKey(rune(key[len(key)-1]+1))
	for _, other := range []PlayerKey{KeyOf(signer(2)), "", key + "=", key + "\n", spareBits} {
		if (&Proof{other, r.Prove.Signature}).Verify(here) {
			t.Errorf("it stood for %q", other)
		}
	}
}

func TestHallMessagesOutOfRangeAreRefused(t *testing.T) {
	long := strings.Repeat("x", maxTokenBytes+1)
	for _, text := range []string{
		`{"prove":{"key":"a"}}`, `{"join":{"ticket":"` + long + `"}}`, `{"ask":{"rooms":{"from":-1}}}`, `{"ask":{"board":"` + long + `"}}`,
		`{"ask":{"match":{"pings":[{"ms":-1}]}}}`, `{"ask":{"match":{"pings":[` + strings.Repeat("{},", MaxServers+1) + `{}]}}}`,
	} {
		if _, err := DecodeRequest([]byte(text)); err == nil {
			t.Errorf("%.60s was taken", text)
		}
	}
	for _, text := range []string{
		`{"ticket":{"addr":"224.0.0.1:7777"}}`, `{"ticket":{"token":"` + long + `"}}`, `{"failover":{"servers":[""]}}`,
		`{"failover":{"servers":["255.255.255.255:7777"]}}`, `{"answer":{"ticket":{"addr":"198.18.0.1:0"}}}`,
		`{"answer":{"rooms":{"rooms":[` + strings.Repeat("{},", MaxRoomsPerPage) + `{}]}}}`,
		`{"answer":{"ratings":{"top":[` + strings.Repeat("{},", MaxRows) + `{}]}}}`,
		`{"answer":{"board":{"own":{"time_s":1e300}}}}`, `{"answer":{"tracks":{"tracks":[{"best_s":-1}]}}}`,
		`{"answer":{"record":{"car":-1,"lap":1}}}`, `{"end":{"result":{"cars":[{}]},"ratings":[{"car":1}]}}`,
	} {
		if _, err := DecodeNotice([]byte(text)); err == nil {
			t.Errorf("%.60s was taken", text)
		}
	}
}

func TestTheLargestReplayFitsAMessage(t *testing.T) {
	data := (&Notice{Answer: &Answer{Record: &Record{Replay: make([]byte, MaxReplayBytes), Lap: 1}}}).Encode()
	if _, err := DecodeNotice(data); err != nil || len(data) > transport.MaxReliableBytes {
		t.Errorf("%d bytes, %v", len(data), err)
	}
}

func FuzzAnswer(f *testing.F) {
	const bad = "a\x1b[2J\nb"
	servers := []netip.AddrPort{netip.MustParseAddrPort("198.18.0.1:7777")}
	for _, a := range []Answer{
		{Rooms: &RoomList{Name: bad, Rooms: []RoomInfo{{Name: bad, Track: bad, Options: game.Options{Car: bad}}}, Servers: servers}},
		{Ratings: &Ratings{Top: []RatingRow{{Name: bad}}, Own: &RatingRow{Tag: bad}}},
		{Tracks: &TrackList{[]TrackInfo{{Name: bad, Holder: bad}}}},
		{Board: &Board{Track: bad, Rows: []BoardRow{{Tag: bad}}, Own: &BoardRow{Name: bad}}},
		{Ticket: &Ticket{Addr: servers[0], Room: bad}, Refusal: reason.NoSuchRoom(bad)},
		{Record: &Record{Replay: []byte{1}, Lap: 1}, Waiting: &Waiting{Players: 2}},
	} {
		f.Add((&Notice{Answer: &a}).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if n, err := DecodeNotice(data); err == nil {
			checkShown(t, reflect.ValueOf(n.Answer))
		}
	})
}

// checkShown visits all the text in a value, so that a new field cannot be forgotten. Ids and tokens are never shown.
func checkShown(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		checkText(t, v.String(), MaxChatRunes)
	case reflect.Pointer:
		checkShown(t, v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			checkShown(t, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && !slices.Contains([]string{"ID", "Token"}, field.Name) {
				checkShown(t, v.Field(i))
			}
		}
	}
}
