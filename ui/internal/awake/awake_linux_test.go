package awake

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve runs a server until the test ends, and returns the address that it prints.
func serve(t *testing.T, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
	server := exec.Command(program, args...)
	out, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(address)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// screenSaver is the desktop's side, and passes on who asks.
type screenSaver chan dbus.Sender

func (s screenSaver) Inhibit(sender dbus.Sender, _, _ string) (uint32, *dbus.Error) {
	s <- sender
	return 1, nil
}

func TestTheDesktopIsAskedOnceAndTheRequestEndsWithTheHold(t *testing.T) {
	const service = "org.freedesktop.ScreenSaver"
	t.Setenv("DISPLAY", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", serve(t, "dbus-daemon", "--session", "--print-address", "--address", "unix:dir="+t.TempDir()))
	bus, err := dbus.ConnectSessionBus(dbus.WithContext(t.Context()))
	check(t, err)
	asked := make(screenSaver, 9)
	check(t, bus.Export(asked, "/org/freedesktop/ScreenSaver", service))
	_, err = bus.RequestName(service, 0)
	check(t, err)

	var d Display
	for range 3 {
		d.Keep(true)
	}
	await(t, "a request", func() bool { return len(asked) > 0 })
	game := <-asked
	connected := func() (is bool) {
		check(t, bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, game).Store(&is))
		return is
	}
	if !connected() {
		t.Error("the request ended at once")
	}
	d.Keep(false)
	await(t, "the request's end", func() bool { return !connected() })
	if len(asked) > 0 {
		t.Error("the desktop was asked again")
	}
}
