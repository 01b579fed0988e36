package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/session"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func connect(t *testing.T, h *Server, name, room string) *session.Session {
	t.Helper()
	s, err := session.Connect(t.Context(), h.Addr().String(), "", session.Config{
		Join: wire.Join{Profile: wire.Profile{Name: name}, Key: name, Seats: 1, Room: room}, Signer: signer(name),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// It is not parallel, since it counts goroutines.
func TestAClosedServerLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	h, err := Start("127.0.0.1:0", sprintServer())
	if err != nil {
		t.Fatal(err)
	}
	var sessions []*session.Session
	for i := range 3 {
		sessions = append(sessions, connect(t, h, fmt.Sprint("p", i), fmt.Sprint("room ", i)))
		sessions[i].Request(wire.Request{Ready: new(true)})
	}
	eventually(t, "three races", func() bool {
		s := h.Stats()
		return s.Racing == 3 && s.Rooms == 4 && s.Players == 3 && h.Healthy() == nil
	})
	if _, answered := discovery.Ping(t.Context(), h.Addr(), nil); !answered || h.view.Load().info.Rooms != 4 {
		t.Errorf("the LAN is not told of the server, or hears %+v", h.view.Load().info)
	}
	h.Close()
	for _, s := range sessions {
		eventually(t, "the goodbye", func() bool { return s.Status().Phase == client.Closed })
		if err := s.Status().Err; !errors.Is(err, reason.GameClosed) {
			t.Errorf("a player heard %q", err)
		}
		s.Close()
	}
	eventually(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestADrainingServerKeepsAndDeliversItsLastResult(t *testing.T) {
	t.Parallel()
	db, config, keptFirst := newDisk(t), sprintServer(), false
	config.Store, config.OnResult = db, func(string, race.Report) {
		counts, err := db.file.Counts()
		keptFirst = err == nil && counts.Results == 1
	}
	h, err := Start("127.0.0.1:0", config)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	s := connect(t, h, "a", "")
	defer s.Close()
	s.Request(wire.Request{Ready: new(true)})
	eventually(t, "the race", func() bool { return h.Stats().Racing == 1 })
	if races := h.Drain(); races != 1 || h.Healthy() == nil {
		t.Errorf("a draining server waits for %d races, or asks for players", races)
	}
	eventually(t, "the result", func() bool { return s.Status().Last.Result != nil })
	if <-h.Done(); !keptFirst {
		t.Error("the result was not kept and then reported")
	}
}

func TestATaskThatNeverEndsDoesNotKeepAServerFromStopping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		e, disk := newWorkers(&Config{MaxRooms: 1}), make(chan struct{})
		defer close(disk)
		finish := e.work(slog.New(slog.NewTextHandler(&log, nil)))
		e.keeping.offer(task{run: func(context.Context) func() { <-disk; return nil }})
		if finish(); !strings.Contains(log.String(), "stuck") {
			t.Errorf("the log says %q", &log)
		}
	})
}

func quietCore(b *testing.B, rooms int) *core {
	config := Config{Opened: &room.Config{Settings: race.DefaultSettings()}}
	for i := range rooms {
		config.Rooms = append(config.Rooms, room.Config{Name: fmt.Sprint(i), Settings: config.Opened.Settings})
	}
	c := newCore(config, linksim.New(1).Server(), time.Now)
	if err := c.openConfigured(); err != nil {
		b.Fatal(err)
	}
	return c
}

func BenchmarkATickOfAHundredEmptyRooms(b *testing.B) {
	c := quietCore(b, 100)
	for b.Loop() {
		c.step(c.now, 0)
	}
}

func BenchmarkOpeningARoom(b *testing.B) {
	c := quietCore(b, 1)
	for b.Loop() {
		if err := c.build(newSlot("new", c.config.Opened, opened)); err != nil {
			b.Fatal(err)
		}
	}
}
