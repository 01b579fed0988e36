package ui

import (
	"errors"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/net/transport"
	"ghostline/ui/internal/widget"
)

func TestWithoutADisplayRunSaysSoInOneLine(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	if hasDisplay(runtime.GOOS, func(string) string { return "" }) {
		t.Skip("this system always has a display")
	}
	if _, err := Run(Options{}); err == nil || !strings.Contains(err.Error(), "no display") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}

func TestASoloRaceStaysOnLoopbackPausesAndRestarts(t *testing.T) {
	p := newPlayer(t, Options{})
	p.wait(frameTime)
	p.click("Quick race")
	p.awaits("Start the race")
	if addr := p.party.server.Addr(); !addr.Addr().IsLoopback() {
		t.Errorf("a solo race listens on %v", addr)
	}
	p.press(widget.Accept)
	p.awaits("POSITION")
	first := p.party.race
	if p.press(widget.Back); !p.party.frame.Paused {
		t.Error("Esc did not pause")
	}
	p.click("Restart")
	p.until("another race", func() bool { return p.party.race != first && p.sees("POSITION") })
	if p.party.frame.Paused {
		t.Error("the new race began paused")
	}
	p.press(widget.Back)
	p.click("Change the race")
	p.awaits("Start the race")
}

func TestTheRaceGoesOnWhileTheWindowMakesNoFrames(t *testing.T) {
	p := newPlayer(t, Options{Start: Play})
	p.awaits("POSITION")
	var frame client.Frame
	for deadline := time.Now().Add(20 * time.Second); frame.Confirmed.Tick < p.party.frame.Confirmed.Tick+10; {
		if time.Now().After(deadline) {
			t.Fatal("the server waits for the window")
		}
		time.Sleep(frameTime)
		p.party.Frame(&frame)
	}
}

func TestAGuestGivesThePasswordChatsTakesOverAndBans(t *testing.T) {
	host := newPlayer(t, Options{Start: Host, Addr: "127.0.0.1:0", Password: "open sesame", Name: "Host"})
	host.awaits("FRIENDS JOIN AT")
	addr := host.party.addresses[0]

	guest := newPlayer(t, Options{Name: "Guest"})
	guest.openJoining(&lan{})
	guest.write(addr)
	guest.press(widget.Accept)
	guest.awaits("needs a password")
	guest.write("open")
	guest.press(widget.Accept)
	guest.awaits("Wrong password")
	guest.write("open sesame")
	guest.press(widget.Accept)
	guest.awaits("THE LEADER CHOOSES")
	if guest.settings.Address != addr {
		t.Errorf("remembers %q, not %q", guest.settings.Address, addr)
	}
	guest.click("Say something")
	guest.write("good evening")
	guest.press(widget.Accept)
	host.awaits("Guest good evening")

	if host.press(widget.Back); host.party == nil {
		t.Fatal("one Esc closed the game")
	}
	host.until("a backup", func() bool { return host.party.status.Backup != 0 })
	host.press(widget.Back)
	guest.awaits("You are the host now")
	guest.awaits("FRIENDS JOIN AT")
	late := newPlayer(t, Options{Start: Join, Addr: guest.party.addresses[0], Password: "open sesame", Name: "Late"})
	late.awaits("THE LEADER CHOOSES")
	guest.awaits(peopleLabel)
	guest.click(peopleLabel)
	guest.click("Late")
	guest.click("Ban")
	late.awaits("has banned you from this game.")
	guest.awaits("BANNED")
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
	if p.until("the end", func() bool { return p.quit }); !errors.Is(p.failure, transport.ErrPortBusy) {
		t.Errorf("got %v", p.failure)
	}
}

func TestConnectingCanBeCancelled(t *testing.T) {
	p := newPlayer(t, Options{})
	p.openJoining(&lan{})
	p.write(silentPort(t))
	p.press(widget.Accept)
	p.wait(2 * quietFor)
	p.press(widget.Accept)
	if !p.sees("OR JOIN BY ADDRESS 127") || p.sees("No reply") || p.party != nil {
		t.Errorf("the screen reads: %s", p.text())
	}
}
