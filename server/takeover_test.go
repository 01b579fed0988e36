package server

import (
	"errors"
	"log/slog"
	"sync"
	"testing"
	"time"

	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room"
)

// hangingWriter waits for as long as it is locked.
type hangingWriter struct{ sync.Mutex }

func (w *hangingWriter) Write(data []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	return len(data), nil
}

func TestABackupTakesASilentHostsRaceOverOnRealSockets(t *testing.T) {
	t.Parallel()
	for name, password := range map[string]string{"a locked game": "open sesame", "an open game": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			takeOverOnSockets(t, password)
		})
	}
}

func takeOverOnSockets(t *testing.T, password string) {
	config := room.Config{Settings: race.DefaultSettings(), Policy: room.Hosted(), HostKey: "a", MinPlayers: 3}
	var hang hangingWriter
	config.Bots, config.Log = 1, slog.New(slog.NewTextHandler(&hang, nil))
	s, err := Host("127.0.0.1:0", password, config)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var sessions []*session.Session
	for _, name := range []string{"a", "b", "c"} {
		player, err := session.Connect(t.Context(), s.Addr().String(), password, session.Config{
			Join: wire.Join{Profile: wire.Profile{Name: name}, Key: name, Seats: 1}, StandBy: StandBy(password, room.Config{}),
			NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
		})
		if err != nil {
			t.Fatal(err)
		}
		defer player.Close()
		for player.Status().Phase == client.Joining { // the order of arrival picks the backup
			time.Sleep(time.Millisecond)
		}
		player.Request(wire.Request{Ready: new(true)})
		sessions = append(sessions, player)
	}
	await := func(what string, done func(session.Status, *client.Frame) bool) {
		t.Helper()
		var frame client.Frame
		for _, player := range sessions[1:] {
			for end := time.Now().Add(20 * time.Second); !player.Frame(&frame) || !done(player.Status(), &frame); time.Sleep(10 * time.Millisecond) {
				if time.Now().After(end) {
					t.Fatalf("waited in vain for %s: %+v", what, player.Status())
				}
			}
		}
	}
	await("a backup", func(s session.Status, f *client.Frame) bool { return s.Backup != 0 && f.Confirmed.Tick > 25 })
	// The host's tick hangs on its next line of log, which a player's leaving gives it.
	hang.Lock()
	defer hang.Unlock()
	sessions[0].Close()
	await("the race to go on", func(s session.Status, f *client.Frame) bool {
		return s.Moves == 1 && !f.Reconnecting && len(f.Mine) == 1 && len(f.Cars) == 4 && f.Confirmed.Tick > 75
	})
	stranger, err := session.Connect(t.Context(), sessions[2].Status().Server.String(), "", session.Config{})
	if err == nil {
		stranger.Close()
	}
	if errors.Is(err, transport.ErrNeedPassword) != (password != "") {
		t.Errorf("at the new host, without a password: %v", err)
	}
}
