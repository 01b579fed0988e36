package server

import (
	"context"
	"errors"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"ghostline/game/driver"
	"ghostline/net/discovery"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

func dialServer(ctx context.Context, s *Server, password string) (*session.Session, error) {
	return session.Connect(ctx, s.Addr().String(), password, session.Config{
		Join:      wire.Join{Seats: 1},
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	})
}

func TestARaceOverRealSocketsOnTheHostsOwnTrack(t *testing.T) {
	t.Parallel()
	config := room.Config{Name: "main", Settings: race.DefaultSettings(), MinPlayers: 2}
	var err error
	// So many segments need several KCP packets.
	sprint := tracks.Track{Name: "sprint", Segments: slices.Repeat([]tracks.Segment{tracks.StraightTile(0.5)}, 500)}
	if config.Course, err = tracks.Compile(sprint); err != nil {
		t.Fatal(err)
	}
	var reports []race.Report
	config.Bots = 1
	const password = "open sesame"
	s, err := Start("127.0.0.1:0", Config{
		Rooms: []room.Config{config}, Password: password, Races: 1, OnResult: func(_ string, r race.Report) { reports = append(reports, r) },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := Host(s.Addr().String(), "", config); !errors.Is(err, transport.ErrPortBusy) {
		t.Errorf("a second server on the port: %v", err)
	}
	if _, err := dialServer(t.Context(), s, "guess"); !errors.Is(err, transport.ErrWrongPassword) {
		t.Errorf("with a wrong password: %v", err)
	}

	var players sync.WaitGroup
	var seen [2]session.Status
	for i := range seen {
		player, err := dialServer(t.Context(), s, password)
		if err != nil {
			t.Fatal(err)
		}
		defer player.Close()
		players.Go(func() {
			var err error
			if seen[i], err = player.Race(t.Context()); err != nil {
				t.Error(err)
			}
			if _, err := player.Race(t.Context()); err == nil || !strings.Contains(err.Error(), "last race") {
				t.Errorf("after the server's last race: %v", err)
			}
		})
	}
	players.Wait()
	<-s.Done()
	for _, status := range seen {
		if !status.Last.Own().Finished || !reflect.DeepEqual(status.Last.Result, &reports[0].Result) {
			t.Errorf("a player saw %+v, and the server %+v", status.Last.Result, reports[0].Result)
		}
	}
}

func TestAHostedGameIsListedAsItsRoomAndReportsItsRace(t *testing.T) {
	t.Parallel()
	reports := make(chan race.Report, 1)
	config := sprintRoom("Ann's game")
	config.Policy, config.MinPlayers = room.Hosted(), 1
	config.OnResult = func(r race.Report) { reports <- r }
	s, err := Host("127.0.0.1:0", "", config)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	player := connect(t, s, "a", "a name that only a dedicated server reads")
	defer player.Close()
	status, err := player.Race(t.Context())
	if report := <-reports; err != nil || !reflect.DeepEqual(status.Last.Result, &report.Result) || report.Replay == nil || status.Lobby.Room != "" {
		t.Errorf("the player saw %+v, and the host %+v: %v", status, report, err)
	}
	_, answered := discovery.Ping(t.Context(), s.Addr(), nil)
	if info := s.view.Load().info; !answered || info.Name != config.Name || info.Players != 1 || info.Rooms != 0 || info.MaxPlayers != wire.MaxPlayers {
		t.Errorf("the LAN hears %+v, or nothing", info)
	}
}

func TestAWindowCanHostWithoutADatabaseOrAFleet(t *testing.T) {
	t.Parallel()
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(listing)) {
		if strings.Contains(path, "sqlite") || strings.Contains(path, "nats") {
			t.Errorf("the server imports %s", path)
		}
	}
}
