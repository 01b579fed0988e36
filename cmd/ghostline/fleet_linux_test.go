package main

import (
	"crypto/ed25519"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/internal/natstest"
	"ghostline/net/session"
	"ghostline/net/wire"
	"ghostline/server/store"
)

// startFleet runs three servers, and returns once each knows of the others.
func startFleet(t *testing.T) (nats *natstest.Server, servers []*served) {
	nats = natstest.Start(t)
	for range 3 {
		servers = append(servers, startMember(t, nats, filepath.Join(t.TempDir(), "standings.db")))
	}
	for _, s := range servers {
		s.logged(`(?s)(a server is in the fleet.*){2}`)
	}
	return nats, servers
}

func startMember(t *testing.T, nats *natstest.Server, database string) *served {
	return startServe(t, t.TempDir(), "--fleet", nats.URL, "--track", dash(t), "--min-players", "3", "--database", database)
}

func fleetPlayer(n int, room string) session.Config {
	return session.Config{
		Join:      wire.Join{Profile: wire.Profile{Name: fmt.Sprint("Player ", n)}, Seats: 1, Room: room},
		Signer:    ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%032d", n)),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	}
}

// enterEach sends one player to the same room by way of each server.
func enterEach(t *testing.T, servers []*served) (players []*session.Session) {
	for i, s := range servers {
		player, err := session.Connect(t.Context(), s.addr, "", fleetPlayer(i, "club"))
		check(t, err)
		t.Cleanup(player.Close)
		players = append(players, player)
	}
	return players
}

// meeting waits until the players are all in one lobby that is not on a given server, and returns its server.
func meeting(t *testing.T, players []*session.Session, servers []*served, not *served) (home *served) {
	t.Helper()
	await(t, "one room", func() bool {
		first := players[0].Status()
		for _, p := range players {
			s := p.Status()
			check(t, s.Err)
			if s.Reconnecting || s.Lobby.RoomID != first.Lobby.RoomID || len(s.Lobby.Players) != len(players) {
				return false
			}
		}
		home = servers[slices.IndexFunc(servers, func(s *served) bool { return s.addr == first.Server.String() })]
		return home != not
	})
	return home
}

func setOff(t *testing.T, players []*session.Session) (finish func() error) {
	var racing errgroup.Group
	for _, p := range players {
		racing.Go(func() error { _, err := p.Race(t.Context()); return err })
	}
	await(t, "the start", func() bool { return players[0].Status().Lobby.Racing })
	return racing.Wait
}

func TestALostServersPlayersMeetOnAnotherWithinTenSeconds(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			_, servers := startFleet(t)
			players := enterEach(t, servers)
			home := meeting(t, players, servers, nil)
			if signal != syscall.SIGTERM { // which would let the race end
				setOff(t, players)
			}
			start := time.Now()
			check(t, home.Process.Signal(signal))
			meeting(t, players, servers, home)
			took := time.Since(start)
			if t.Logf("they met again after %.1f s", took.Seconds()); took > 10*time.Second {
				t.Fail()
			}
		})
	}
}

func TestARaceOutlivesNATSAndItsServerAndThenCountsOnceEverywhere(t *testing.T) {
	t.Parallel()
	nats, servers := startFleet(t)
	players := enterEach(t, servers)
	home := meeting(t, players, servers, nil)
	finish := setOff(t, players)
	nats.Stop()
	check(t, finish())
	for _, p := range players {
		if s := p.Status(); s.Reopened > 0 || slices.ContainsFunc(s.Last.Result.Cars, unfinished) {
			t.Errorf("the race was disturbed: %+v", s.Last.Result)
		}
	}
	told := players[0].Status().Last.Ratings
	home.kill() // between keeping the result and publishing it
	servers[slices.Index(servers, home)] = startMember(t, nats, home.logged(`database=(\S+)`))
	nats.Start()
	var first []store.Rating
	for i, s := range servers {
		directory, err := session.OpenDirectory(t.Context(), s.addr, "", fleetPlayer(i, ""))
		check(t, err)
		downloadRecord(t, directory)
		await(t, "the ratings", func() bool { // the server that ran the race has the record before the stream brings them
			time.Sleep(250 * time.Millisecond)
			ratings, err := directory.Ratings(t.Context())
			return err == nil && len(ratings.Top) > 0
		})
		directory.Close()
		backup := filepath.Join(t.TempDir(), "backup.db")
		callJSON[struct{}](t, "backup", backup, "--database", s.logged(`database=(\S+)`))
		standings, err := store.Open(backup, store.Options{Fleet: true})
		check(t, err)
		ratings, err := standings.Ratings(10)
		check(t, err)
		if check(t, standings.Close()); i == 0 {
			first = ratings
		}
		if races := keptRaces(t, backup); len(races) != 1 || ratings[0].Races != 1 || !reflect.DeepEqual(ratings, first) {
			t.Errorf("server %d has %d races, and the ratings %v; the first has %v", i, len(races), ratings, first)
		}
	}
	for _, rating := range first {
		if !slices.ContainsFunc(told, func(c wire.RatingChange) bool { return c.After == int(math.Round(rating.Rating)) }) {
			t.Errorf("%s has %v, and the players were told %v", rating.Name, rating.Rating, told)
		}
	}
}

// downloadRecord waits until a server has a record, and fetches its replay.
func downloadRecord(t *testing.T, directory *session.Directory) {
	var list *wire.TrackList
	await(t, "a record", func() bool {
		time.Sleep(250 * time.Millisecond) // a server answers five questions a second
		list, _ = directory.Tracks(t.Context())
		return list != nil && len(list.Tracks) > 0
	})
	board, err := directory.Board(t.Context(), list.Tracks[0].ID)
	check(t, err)
	record, err := directory.Record(t.Context(), board.Rows[0].Record)
	check(t, err)
	_, err = replay.Decode(record.Replay)
	check(t, err)
}

func unfinished(car game.CarResult) bool { return !car.Finished }

func TestQuickMatchGathersPlayersFromAllServersWithTicketsThatWorkOnce(t *testing.T) {
	t.Parallel()
	_, servers := startFleet(t)
	players, tickets := make([]*session.Session, 8), make([]*wire.Ticket, 8)
	var seeking errgroup.Group
	for i := range players {
		seeking.Go(func() error {
			directory, err := session.OpenDirectory(t.Context(), servers[i%3].addr, "", fleetPlayer(i, ""))
			if err != nil {
				return err
			}
			t.Cleanup(directory.Close)
			if tickets[i], err = directory.QuickMatch(t.Context(), func(wire.Waiting) {}); err != nil {
				return err
			}
			if players[i], err = directory.Join(t.Context(), *tickets[i], fleetPlayer(i, "")); err == nil {
				t.Cleanup(players[i].Close)
			}
			return err
		})
	}
	check(t, seeking.Wait())
	home := meeting(t, players, servers, nil)

	config := fleetPlayer(0, tickets[0].Room)
	config.Ticket = tickets[0].Token
	again, err := session.Connect(t.Context(), home.addr, "", config)
	if err == nil {
		defer again.Close()
		await(t, "an answer", func() bool {
			s := again.Status()
			err = s.Err
			return err != nil || s.Lobby.Room != ""
		})
	}
	if !strings.Contains(fmt.Sprint(err), "has been used") {
		t.Errorf("a used ticket got %v", err)
	}
}
