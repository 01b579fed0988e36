package daemon

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
)

func TestAnEditedBanFileAppliesAtOnceAndAFaultyOneChangesNothing(t *testing.T) {
	t.Parallel()
	s, err := server.Start("127.0.0.1:0", server.Config{Rooms: []room.Config{{Name: "main", Settings: race.DefaultSettings()}}})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	logged, log := io.Pipe()
	path := filepath.Join(t.TempDir(), "bans.txt")
	var following sync.WaitGroup
	following.Go(func() {
		watchBanFile(s, path, nil, slog.New(slog.NewTextHandler(log, nil)))
		_ = log.Close()
	})
	defer func() { stop(); s.Close(); _ = logged.Close(); following.Wait() }()
	lines := bufio.NewScanner(logged)
	edit := func(text, answer string) {
		t.Helper()
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for !strings.Contains(lines.Text(), answer) {
			if !lines.Scan() {
				t.Fatalf("the log never said %q", answer)
			}
		}
	}
	join := func() *session.Session {
		player, err := session.Connect(ctx, s.Addr().String(), "", session.Config{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(player.Close)
		return player
	}
	await := func(player *session.Session, phase client.Phase) {
		t.Helper()
		for ; player.Status().Phase != phase; time.Sleep(10 * time.Millisecond) {
			if ctx.Err() != nil {
				t.Fatalf("%+v", player.Status())
			}
		}
	}

	present := join()
	await(present, client.InLobby)
	edit("127.0.0.0/8 # this machine\n", "count=1")
	await(present, client.Closed)
	edit("someone\n", "line 1")
	await(join(), client.Closed)
	edit("", "count=0")
	time.Sleep(100 * time.Millisecond) // the bans change at the server's next tick
	await(join(), client.InLobby)
}

func TestAnOperatorsBansAreReadWithCommentsAndAnyLineEnds(t *testing.T) {
	networks, err := parseBans("\ufeff# bans\r\n 198.18.0.0/24 # the attic\r\n\r\n::ffff:198.18.2.2")
	if err != nil || fmt.Sprint(networks) != "[198.18.0.0/24 198.18.2.2/32]" {
		t.Errorf("got %v, %v", networks, err)
	}
	if _, err := parseBans("198.18.0.1\nsomeone"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Error(err)
	}
}

func FuzzParseBans(f *testing.F) {
	f.Add("198.18.0.0/24 # x\nfe80::1%eth0\n")
	f.Fuzz(func(t *testing.T, text string) {
		if networks, _ := parseBans(text); slices.ContainsFunc(networks, func(p netip.Prefix) bool { return !p.IsValid() }) {
			t.Error(networks)
		}
	})
}
