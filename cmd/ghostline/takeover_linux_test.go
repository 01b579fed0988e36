package main

import (
	"os/exec"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/nettest"
	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

const lanPassword = "open sesame"

// joinAsWindow joins a game as the window does, ready to race.
func joinAsWindow(t *testing.T, addr string) *session.Session {
	t.Helper()
	player, err := session.Connect(t.Context(), addr, lanPassword, session.Config{
		Join:      wire.Join{Profile: wire.Profile{Name: "window"}, Key: "window", Seats: 1},
		StandBy:   server.StandBy(lanPassword, room.Config{}),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	})
	check(t, err)
	t.Cleanup(player.Close)
	await(t, "the lobby", func() bool { return player.Status().Phase != client.Joining })
	return player
}

// hostAsWindow hosts a game on the test's own machine, and returns the host's player and their way to leave.
func hostAsWindow(t *testing.T, settings race.Settings) (host *session.Session, leave func()) {
	t.Helper()
	s, err := server.Host(":7777", lanPassword, room.Config{Settings: settings, Policy: room.Hosted(), HostKey: "window"})
	check(t, err)
	t.Cleanup(s.Close)
	host = joinAsWindow(t, "127.0.0.1")
	return host, func() {
		host.Close()
		s.Close()
	}
}

// addBot starts the game's bot on a machine, and waits until the host sees it.
func addBot(t *testing.T, host *session.Session, m *nettest.Machine) *process {
	t.Helper()
	before := len(host.Status().Lobby.Players)
	bot := startGame(t, m.Prefix, "bot", nettest.OwnIP, "--name", m.IP, "--password", lanPassword, "--json")
	await(t, "the bot", func() bool { return len(host.Status().Lobby.Players) > before })
	return bot
}

// awaitDriving waits until a server has moved the player's car on, and returns the car.
func awaitDriving(t *testing.T, player *session.Session) int {
	t.Helper()
	var frame client.Frame
	var since game.Tick
	await(t, "the car to be driven", func() bool {
		check(t, player.Status().Err)
		if !player.Frame(&frame) || frame.Reconnecting || len(frame.Mine) == 0 {
			return false
		}
		if car := frame.Confirmed.Cars[frame.Mine[0]]; since == 0 || car.Ghosted || car.Speed() < 1 {
			since = frame.Confirmed.Tick
		}
		return frame.Confirmed.Tick > since+2*game.TicksPerSecond
	})
	return frame.Mine[0]
}

func TestALoneGuestOverVethOutlastsAStallALongCutAndAKilledHost(t *testing.T) {
	t.Parallel()
	if !nettest.Isolate(t) {
		return
	}
	far := nettest.NewLAN(t).Add()
	settings := race.DefaultSettings()
	settings.Laps, settings.Bots = 10, 0
	// A bot needs no display, and becomes a host by being handed a game.
	first, leave := hostAsWindow(t, settings)
	host := addBot(t, first, far)
	await(t, "a backup", func() bool { return first.Status().Backup != 0 })
	leave()
	guest := joinAsWindow(t, far.IP)
	guest.Request(wire.Request{Ready: new(true)})
	car := awaitDriving(t, guest)
	awaitTakeOver := func() {
		t.Helper()
		start := time.Now()
		await(t, "the take-over", func() bool { s := guest.Status(); return s.Hosting.IsValid() || s.Err != nil })
		t.Log("took over after", time.Since(start))
		if awaitDriving(t, guest) != car {
			t.Fatal("the guest has another car")
		}
	}

	far.Cut()
	time.Sleep(10 * time.Second)
	if !guest.Status().Reconnecting {
		t.Fatal("the stall went unnoticed")
	}
	far.Mend()
	if awaitDriving(t, guest) != car || guest.Status().Moves > 0 {
		t.Fatalf("after a stall: %+v", guest.Status())
	}

	far.Cut()
	awaitTakeOver()
	far.Mend()
	await(t, "the way back", func() bool { return guest.Status().Returned })
	if awaitDriving(t, guest) != car || guest.Status().Server.Addr().String() != far.IP {
		t.Fatalf("after a long cut: %+v", guest.Status())
	}

	check(t, host.Process.Kill())
	awaitTakeOver()
}

func TestOverVethAHostHandsOverOnlyToABackupThatTheGuestsReach(t *testing.T) {
	if _, err := exec.LookPath("nft"); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	if !nettest.Isolate(t) {
		return
	}
	lan := nettest.NewLAN(t)
	settings := race.DefaultSettings()
	settings.Course, settings.Laps, settings.Bots = sprintCourse(t), 1, 0
	host, leave := hostAsWindow(t, settings)
	var bots []*process
	for range 2 {
		m := lan.Add()
		m.Firewall()
		bots = append(bots, addBot(t, host, m))
	}
	for range 80 {
		if time.Sleep(100 * time.Millisecond); host.Status().Backup != 0 {
			t.Fatalf("a hand-over is promised, though every guest has a firewall: %+v", host.Status())
		}
	}

	open := lan.Add()
	bots = append(bots, addBot(t, host, open))
	await(t, "a backup", func() bool { return host.Status().Backup != 0 })
	host.Request(wire.Request{Ready: new(true)})
	awaitDriving(t, host)
	leave()
	for _, bot := range bots {
		check(t, bot.Wait())
		if own := decodeLine[botResult](t, bot.stdout.String()); !own.Finished || own.Server != open.IP+":7777" && bot != bots[2] {
			t.Errorf("%+v", own)
		}
	}
}

func sprintCourse(t *testing.T) *tracks.Course {
	course, err := tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(400)}})
	check(t, err)
	return course
}
