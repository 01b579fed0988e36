package server

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks"
)

func connect(ctx context.Context, s *Server, password string) (*client.Session, error) {
	return client.Connect(ctx, s.Addr().String(), password, client.Config{
		Join:      wire.Join{Seats: 1},
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	})
}

func TestARaceOverRealSocketsOnTheHostsOwnTrack(t *testing.T) {
	t.Parallel()
	config := Config{Settings: DefaultSettings(), Password: "open sesame", MinPlayers: 2, Races: 1}
	var err error
	// So many segments need several KCP packets.
	sprint := tracks.Track{Name: "sprint", Segments: slices.Repeat([]tracks.Segment{tracks.StraightTile(0.5)}, 500)}
	if config.Course, err = tracks.Compile(sprint); err != nil {
		t.Fatal(err)
	}
	var reports []Report
	config.Bots, config.OnResult = 1, func(r Report) { reports = append(reports, r) }
	s, err := Start("127.0.0.1:0", config)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := Start(s.Addr().String(), config); !errors.Is(err, transport.ErrPortBusy) {
		t.Errorf("a second server on the port: %v", err)
	}
	if _, err := connect(t.Context(), s, "guess"); !errors.Is(err, transport.ErrWrongPassword) {
		t.Errorf("with a wrong password: %v", err)
	}

	var players sync.WaitGroup
	var seen [2]client.Status
	for i := range seen {
		session, err := connect(t.Context(), s, config.Password)
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		players.Go(func() {
			var err error
			if seen[i], err = session.Race(t.Context()); err != nil {
				t.Error(err)
			}
			if _, err := session.Race(t.Context()); err == nil || !strings.Contains(err.Error(), "last race") {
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
