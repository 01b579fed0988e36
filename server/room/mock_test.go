package room

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
)

// mockHost is a line that plays events back, and the standby of the client at its end.
type mockHost struct {
	events []transport.Event
	update func([]byte)
}

func (*mockHost) Send(transport.ConnID, transport.Channel, []byte) {}
func (*mockHost) Disconnect(transport.ConnID, reason.Reason)       {}
func (*mockHost) Close()                                           {}
func (*mockHost) Addr() netip.AddrPort                             { return netip.AddrPort{} }
func (*mockHost) TookOver() bool                                   { return false }
func (m *mockHost) Keep(update []byte)                             { m.update(update) }

func (m *mockHost) Poll() (e transport.Event, ok bool) {
	if ok = len(m.events) > 0; ok {
		e, m.events = m.events[0], m.events[1:]
	}
	return e, ok
}

// hostsWords returns one notice of each kind that a backup who runs a bot gets in a championship, and a snapshot.
func hostsWords(t *testing.T) (notices []wire.Notice, snapshot []byte) {
	n := newLAN(t, func(c *Config) {
		c.Rounds = 2
		c.Course, _ = tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(400)}})
	}, "a")
	n.lender("b", 1)
	n.race(0)
	r := n.room()
	c, b, lobby := r.race, r.players.Find(2), r.view()
	lobby.You = b.ID
	var fresh race.Peer
	start := c.online.Admit(&fresh, b.Cars)
	stamp := wire.Inputs{Race: c.online.Start.ID} // its echo sets the client's clock going
	if err := c.online.Receive(&fresh, stamp.Append(nil), 0); err != nil {
		t.Fatal(err)
	}
	return []wire.Notice{
		{Lobby: &lobby}, {Chat: &wire.ChatLine{From: b.Profile, Text: "hello"}}, {Backup: &wire.Backup{Player: b.ID}}, {Backup: &wire.Backup{Player: b.ID, Addr: n.ports[1].addr}},
		start, {LentBots: &wire.LentBots{Driver: "scripted", Bots: []wire.LentBot{{}}}},
		{Replica: updateOf(r)}, {End: &wire.RaceEnd{Result: new(c.report().Result)}},
	}, c.online.SnapshotFor(&fresh)
}

// spoil calls try with each document that differs from this one in a single value. Tracks have their own fuzz targets.
func spoil(document json.RawMessage, texts []string, try func(json.RawMessage)) {
	encode := func(value any) json.RawMessage { data, _ := json.Marshal(value); return data }
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	switch try(json.RawMessage("null")); {
	case json.Unmarshal(document, &fields) == nil:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if was := fields[key]; key != "track" || was[0] != '{' {
				spoil(was, texts, func(value json.RawMessage) { fields[key] = value; try(encode(fields)) })
				fields[key] = was
			}
		}
	case json.Unmarshal(document, &items) == nil && len(items) > 0:
		try(encode(items[1:]))
		try(encode(slices.Repeat(items, 2)))
		spoil(items[0], texts, func(value json.RawMessage) { items[0] = value; try(encode(items)) })
	case document[0] == '"':
		for _, text := range texts {
			try(encode(text))
		}
	default:
		for _, number := range []int{-1, 2, game.MaxCars, 1<<31 - 1} {
			try(encode(number))
		}
	}
}

// hear gives a client these notices, each with the snapshot. If it is sent an update, it takes over.
func hear(notices [][]byte, snapshot []byte) (status session.Status, seized bool) {
	now, host := time.Unix(0, 0), &mockHost{}
	host.update = func(data []byte) {
		if room := seize(data); room != nil {
			room.Tick(now)
			seized = room.race != nil
			room.Close()
		}
	}
	dial := func(netip.AddrPort, time.Duration, bool) session.Conn { return &mockHost{} }
	c := session.NewReconnector(host, transport.Event{}, dial, session.Config{
		RunBots: 1, StandBy: func(bool) (session.Standby, error) { return host, nil },
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	}, now)
	defer c.Leave()
	var frame client.Frame
	for _, data := range notices {
		host.events = []transport.Event{
			{Kind: transport.Received, Channel: transport.Reliable, Data: data, At: now},
			{Kind: transport.Received, Channel: transport.Datagram, Data: snapshot, At: now},
		}
		now = now.Add(2 * game.TickDuration)
		c.Advance(now)
		c.Frame(&frame)
	}
	return c.Status(), seized
}

func TestNoSpoiltNoticeCrashesAClientOrRunsAProgram(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("touch"); err != nil {
		t.Skip(err)
	}
	marker := filepath.Join(t.TempDir(), "ran")
	ran := func() bool { return os.Remove(marker) == nil }
	program := "exec:touch " + marker
	settings := race.DefaultSettings()
	settings.Bots, settings.Driver = 1, program
	if _, _ = race.RunBots(t.Context(), settings, 1, false); !ran() {
		t.Fatal("a program that ran would go unnoticed")
	}

	words, snapshot := hostsWords(t)
	var notices [][]byte
	for _, n := range words {
		notices = append(notices, n.Encode())
	}
	if status, seized := hear(notices, snapshot); !seized || status.Races != 1 || status.Malformed > 0 {
		t.Fatalf("unspoilt, the notices give %+v, and a take-over: %t", status, seized)
	}
	tried := 0
	for i, sound := range notices {
		spoil(sound, []string{program, "onnx:" + marker}, func(spoilt json.RawMessage) {
			heard := slices.Clone(notices)
			heard[i], tried = spoilt, tried+1
			// A take-over is slow, and only an update has a bearing on it.
			heard = slices.DeleteFunc(heard, func(n []byte) bool { return words[i].Replica == nil && bytes.HasPrefix(n, []byte(`{"replica"`)) })
			if hear(heard, snapshot); ran() {
				t.Fatalf("a program was run by %s", spoilt)
			}
		})
	}
	t.Log(tried, "notices")
}
