package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/nettest"
	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
	"ghostline/ui"
)

// sprint writes a track that takes a few seconds to race.
func sprint(t testing.TB) string {
	file := filepath.Join(t.TempDir(), "sprint.json")
	check(t, trackfile.Write(file, tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(150), tracks.TurnTile(60, 150)}}))
	return file
}

func TestServeFinishesARaceOfEightBotProcesses(t *testing.T) {
	t.Parallel()
	if !nettest.Isolate(t) {
		return
	}
	check(t, nettest.IP("link set lo up"))
	serve := startGame(t, nil, "serve", "--track", sprint(t), "--min-players", "8", "--races", "1", "--password", "pw", "--json")
	var bots []*process
	for i := range 8 {
		bots = append(bots, startGame(t, nil, "bot", "127.0.0.1", "--name", fmt.Sprint("b", i), "--password", "pw", "--json"))
	}
	check(t, serve.Wait())
	for _, car := range decodeLine[game.Result](t, serve.stdout.String()).Cars {
		bot := bots[car.Name[1]-'0']
		check(t, bot.Wait())
		if own := decodeLine[botResult](t, bot.stdout.String()); !own.Finished || own.RaceTimeS != car.RaceTimeS {
			t.Errorf("the server has %+v, and the bot %+v", car, own)
		}
	}
}

// driveByKeys watches a race, and holds the keys that a careful player would hold for its last car.
func driveByKeys(t *testing.T, d *desktop, watcher *session.Session) {
	var frame client.Frame
	await(t, "the race", func() bool { return watcher.Frame(&frame) })
	family, err := driver.FamilyNamed("two-point")
	check(t, err)
	careful := family.Draw(16) // who uses keys, makes no mistakes, and bears the window's delay
	person := driver.NewPerson(careful, driver.Seat{Race: frame.Race, Car: len(frame.Cars) - 1})
	held := map[string]bool{}
	await(t, "the race's end", func() bool {
		watcher.Frame(&frame)
		in, err := person.Drive(&game.State{Tick: game.Tick(frame.Tick), Grip: 1, Cars: frame.Cars})
		check(t, err)
		for key, down := range map[string]bool{"Up": in.Throttle > 0, "Down": in.Brake > 0, "Left": in.Steer < 0, "Right": in.Steer > 0, "r": in.Rescue} {
			if down != held[key] {
				d.send(map[bool]string{true: "keydown", false: "keyup"}[down], key)
			}
			held[key] = down
		}
		return watcher.Status().Phase != client.InRace
	})
}

// watchSoloRoom joins the window's own server, which is one of its two sockets. Both must be on loopback.
func watchSoloRoom(t *testing.T) (watcher *session.Session) {
	await(t, "the solo game", func() bool { return len(udpSockets(t)) == 2 })
	time.Sleep(time.Second) // for the player to join first, and so lead
	for _, addr := range udpSockets(t) {
		if !strings.HasPrefix(addr, "127.0.0.1:") {
			t.Fatalf("a solo race listens on %s", addr)
		}
		if watcher == nil {
			watcher, _ = session.Connect(t.Context(), addr, "", session.Config{})
		}
	}
	if watcher == nil {
		t.Fatal("neither socket is a server")
	}
	return watcher
}

func TestASoloRaceIsDrivenFromTheMenuWithKeys(t *testing.T) {
	if !isolateDesktop(t) {
		return
	}
	d := newDesktop(t, nil)
	laps, args := 3, []string{}
	if os.Getenv("GHOSTLINE_TEST_FULL_RACE") == "" {
		laps, args = 1, []string{"--track", sprint(t)}
	}
	window := d.open(args...)
	if open := udpSockets(t); len(open) > 0 {
		t.Errorf("the menu has opened %v", open)
	}
	d.press("Return")
	watcher := watchSoloRoom(t)
	defer watcher.Close()
	d.press("Return")
	driveByKeys(t, d, watcher)

	result := window.savedResult(t)
	player := result.Cars[slices.IndexFunc(result.Cars, func(c game.CarResult) bool { return c.Car == len(result.Cars)-1 })]
	if t.Logf("%+v", player); !player.Finished || player.Laps != laps {
		t.Error("the keys did not finish the race")
	}
	// Only the results screen answers this key with another race.
	time.Sleep(4 * time.Second)
	d.press("Return")
	await(t, "another race", func() bool { return watcher.Status().Phase == client.InRace })

	check(t, window.Process.Signal(syscall.SIGTERM))
	check(t, window.Wait())
	if stats := decodeLine[ui.Stats](t, window.stdout.String()); stats.Frames == 0 {
		t.Errorf("%+v", stats)
	}
}

// neighbour makes a second machine, with a cable to this one, and returns the prefix that runs a program on it.
func neighbour(t *testing.T) []string {
	holder := exec.Command("unshare", "-n", "sleep", "600")
	start(t, holder)
	pid := fmt.Sprint(holder.Process.Pid)
	await(t, "the namespace", func() bool {
		name, _ := os.ReadFile("/proc/" + pid + "/comm")
		return string(name) == "sleep\n"
	})
	check(t, nettest.IP("link add near type veth peer name far netns "+pid, "addr add 10.9.0.1/24 dev near", "link set near up"))
	prefix := []string{"nsenter", "-t", pid, "-n"}
	setup := exec.Command(prefix[0], append(prefix[1:], "ip", "-batch", "-")...)
	setup.Stdin = strings.NewReader("link set lo up\naddr add 10.9.0.2/24 dev far\nlink set far up\n")
	check(t, setup.Run())
	return prefix
}

func TestTwoWindowsFindEachOtherAndRace(t *testing.T) {
	if !isolateDesktop(t) {
		return
	}
	far := neighbour(t)
	host := newDesktop(t, far).open("host", "--track", sprint(t), "--bots", "1", "--autopilot", "--name", "host")
	near := newDesktop(t, nil)
	near.open("--autopilot", "--name", "guest")
	near.press("Down", "Right", "Return")
	time.Sleep(3 * time.Second)
	near.press("Return")

	var finishers []string
	for _, car := range host.savedResult(t).Cars {
		if car.Finished {
			finishers = append(finishers, car.Name)
		}
	}
	if slices.Sort(finishers); !slices.Equal(finishers, []string{"Bot 3", "guest", "host"}) {
		t.Errorf("%v finished", finishers)
	}
}

func TestWithNoDisplayTheWindowSaysSoInOneLine(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	if status, _, stderr := call(t); status != cli.StatusFailed || !strings.Contains(stderr, "no display") || strings.Count(stderr, "\n") != 1 {
		t.Errorf("status %d: %q", status, stderr)
	}
}
