package ui

import (
	"errors"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"ghostline/game/city"
	"ghostline/net/client"
	"ghostline/net/transport"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestWithoutADisplayRunSaysSoInOneLine(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	if hasDisplay(runtime.GOOS, func(string) string { return "" }) {
		t.Skip("this system always has a display")
	}
	if _, err := Run(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), "no display") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}

func TestASoloRaceStaysOnLoopbackPausesAndRestarts(t *testing.T) {
	p := newPlayer(t, Options{})
	p.Wait(uitest.FrameTime)
	p.Click("Quick race")
	p.Awaits("Start the race")
	if addr := p.Game().Server.Addr(); !addr.Addr().IsLoopback() {
		t.Errorf("a solo race listens on %v", addr)
	}
	p.Press(widget.Accept)
	p.Awaits("POSITION")
	first := p.Game().Race
	p.Press(widget.Back)
	if !p.Game().Frame.Paused {
		t.Error("Esc did not pause")
	}
	p.Click("Restart")
	p.Until("another race", func() bool { return p.Game().Race != first && p.Sees("POSITION") })
	if p.Game().Frame.Paused {
		t.Error("the new race began paused")
	}
	p.Press(widget.Back)
	p.Click("Change the race")
	p.Awaits("Start the race")
}

func TestTheRaceGoesOnWhileTheWindowMakesNoFrames(t *testing.T) {
	p := newPlayer(t, Options{Start: Play})
	p.Awaits("POSITION")
	var frame client.Frame
	for deadline := time.Now().Add(20 * time.Second); frame.Confirmed.Tick < p.Game().Frame.Confirmed.Tick+10; {
		if time.Now().After(deadline) {
			t.Fatal("the server waits for the window")
		}
		time.Sleep(uitest.FrameTime)
		p.Game().Session.Frame(&frame)
	}
}

func TestAGuestGivesThePasswordChatsTakesOverAndBans(t *testing.T) {
	host := newPlayer(t, Options{Start: Host, Addr: "127.0.0.1:0", Password: "open sesame", Name: "Host"})
	host.Awaits("FRIENDS JOIN AT")
	addr := host.Game().Addresses[0]

	guest := newPlayer(t, Options{Name: "Guest"})
	guest.choose("Join a game")
	guest.Write(addr)
	guest.Press(widget.Accept)
	guest.Awaits("needs a password")
	guest.Write("open")
	guest.Press(widget.Accept)
	guest.Awaits("Wrong password")
	guest.Write("open sesame")
	guest.Press(widget.Accept)
	guest.Awaits("THE LEADER CHOOSES")
	if guest.Settings.Address != addr {
		t.Errorf("remembers %q, not %q", guest.Settings.Address, addr)
	}
	guest.Click("Say something")
	guest.Write("good evening")
	guest.Press(widget.Accept)
	host.Awaits("Guest good evening")

	host.Press(widget.Back)
	if host.Game() == nil {
		t.Fatal("one Esc closed the game")
	}
	host.Until("a backup", func() bool { return host.Game().Status.Backup != 0 })
	host.Press(widget.Back)
	guest.Awaits("You are the host now")
	guest.Awaits("FRIENDS JOIN AT")
	late := newPlayer(t, Options{Start: Join, Addr: guest.Game().Addresses[0], Password: "open sesame", Name: "Late"})
	late.Awaits("THE LEADER CHOOSES")
	guest.Awaits("Mute, kick or ban")
	guest.Click("Mute, kick or ban")
	guest.Click("Late")
	guest.Click("Ban")
	late.Awaits("has banned you from this game.")
	guest.Awaits("BANNED")
}

// silentPort returns a loopback address that is taken, and never answers.
func silentPort(t *testing.T) string {
	t.Helper()
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}

func TestABusyPortEndsACommandLineHostWithItsError(t *testing.T) {
	p := newPlayer(t, Options{Start: Host, Addr: silentPort(t)})
	p.Until("the end", p.Quitting)
	p.Close()
	if !errors.Is(p.Failure, transport.ErrPortBusy) {
		t.Errorf("got %v", p.Failure)
	}
}

func TestConnectingCanBeCancelled(t *testing.T) {
	p := newPlayer(t, Options{})
	p.choose("Join a game")
	p.Write(silentPort(t))
	p.Press(widget.Accept)
	p.Wait(2 * shell.QuietFor)
	p.Press(widget.Accept)
	if !p.Sees("OR JOIN BY ADDRESS 127") || p.Sees("No reply") || p.Game() != nil {
		t.Errorf("the screen reads: %s", p.Text())
	}
}

// The race screen's tests of motion hold for a window only if a live session also gives the very moment at which it is asked.
func TestALiveSessionGivesEachFrameItsOwnMoment(t *testing.T) {
	p := newPlayer(t, Options{Start: Play})
	p.Until("the clock to start", func() bool { return p.Game() != nil && p.Game().Frame.Tick > 10 })
	var before, after client.Frame
	const tries = 40
	moved := 0
	for range tries {
		p.Game().Session.Frame(&before)
		for asked := time.Now(); time.Since(asked) < 50*time.Microsecond; { // far less than the session's pump
			runtime.Gosched()
		}
		p.Game().Session.Frame(&after)
		if after.Tick > before.Tick {
			moved++
		}
	}
	if moved < tries*3/4 {
		t.Errorf("only %d of %d frames were later than the one before", moved, tries)
	}
}

func TestALostConnectionSaysWhy(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.InRace()
	s.Says.Phase, s.Says.Err = client.Closed, transport.ErrTimedOut
	p.Wait(uitest.FrameTime)
	if !p.Sees("timed out") || p.Game() != nil {
		t.Errorf("the screen reads: %s", p.Text())
	}
}

func TestABadPortIsExplained(t *testing.T) {
	p := newPlayer(t, Options{})
	p.choose("Host a game")
	p.Click("7777")
	p.Write("70000")
	p.Press(widget.Accept)
	if !p.Sees("1 to 65535") {
		t.Errorf("the screen reads: %s", p.Text())
	}
}

func TestTheMenuOpensAStageWhoseNumberCanBeSteppedAndTyped(t *testing.T) {
	p := newPlayer(t, Options{})
	p.Wait(uitest.FrameTime)
	p.Click("Rally stage")
	p.Awaits("Start the race")
	chosen := func() string { return p.Game().Status.Lobby.Choice.Track }
	if kind, _, _ := lookup.Split(chosen()); kind != lookup.Rally || p.Sees("Laps") || p.Sees("Damage") {
		t.Fatalf("%s: %s", chosen(), p.Text())
	}
	p.Click("Number")
	p.Write("41")
	p.Press(widget.Accept, widget.Right)
	p.Until("stage 42", func() bool { return chosen() == "rally-42" })
	p.CheckLayout("a stage's setup", "Each number is another")
	p.Press(widget.Up, widget.Left)
	p.Until("circuit 42", func() bool { return chosen() == "street-42" && p.Sees("Laps") })
}

func TestSplitScreenSeatsANamedSecondPlayer(t *testing.T) {
	p := newPlayer(t, Options{Name: "Ada"})
	p.choose("Split screen")
	p.Awaits("2 players")
	p.Click("Split screen: 2 players")
	p.Click("Player 2")
	p.Write("Zoë")
	p.Press(widget.Back, widget.Accept)
	p.Until("the race", func() bool { return p.Game().Race != nil })
	frame := &p.Game().Frame
	if first, second := frame.Entrants[frame.Mine[0]], frame.Entrants[frame.Mine[1]]; first.Name != "Ada" || second.Name != "Zoë" || first.Colour == second.Colour {
		t.Errorf("the players are %+v and %+v", first, second)
	}
}

func TestTheCitysSetUpLeadsInEveryWayAndBack(t *testing.T) {
	p := newPlayer(t, Options{Start: City, City: city.Config{Seed: 3, Size: 13, Cars: 10}})
	previews(p, "City 3 has room")
	for way, shows := range map[string]string{"Free drive": "km/h", "Timed run": "GET READY", "Watch": "LONGEST WAIT"} {
		p.Click(way)
		p.Awaits(shows)
		p.Press(widget.Back)
		if way != "Watch" {
			p.Click("Change the city")
		}
		previews(p, "City 3 has room")
	}
	p.Press(widget.Back)
	if !p.Sees(quickRaceLabel) {
		t.Errorf("not the menu: %s", p.Text())
	}
}

func previews(p *player, text string) {
	p.T.Helper()
	p.Until(text, func() bool { return !p.Jobs.Blocked() && p.Sees(text) })
}
