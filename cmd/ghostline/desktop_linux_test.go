package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/nettest"
)

// asGame makes the test binary be the game, so that tests can start it as a process.
const asGame = "GHOSTLINE_TEST_AS_GAME"

func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		main()
	}
	m.Run()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolateDesktop is nettest.Isolate for a test that opens windows.
func isolateDesktop(t *testing.T) bool {
	for _, program := range []string{"Xvfb", "xdotool", "nsenter", "ss"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	t.Parallel()
	if !nettest.Isolate(t) {
		return false
	}
	check(t, nettest.IP("link set lo up"))
	return true
}

// start runs a process until the test ends.
func start(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(game.TickDuration) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// process is the game, running.
type process struct {
	*exec.Cmd
	home   string
	stdout bytes.Buffer
}

// startGame runs the game from an empty folder, behind a prefix such as nsenter.
func startGame(t testing.TB, prefix []string, args ...string) *process {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	p := &process{Cmd: exec.Command("env", slices.Concat(prefix, []string{self}, args)...), home: t.TempDir()}
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), &p.stdout, os.Stderr
	p.Env = append(os.Environ(), asGame+"=1", "GHOSTLINE_HOME="+p.home)
	start(t, p.Cmd)
	return p
}

func (p *process) replays() []string {
	files, _ := filepath.Glob(filepath.Join(p.home, "replays", "[^.]*.replay"))
	return files
}

// savedResult waits for the replay that a window keeps of its race, and verifies it.
func (p *process) savedResult(t testing.TB) game.Result {
	t.Helper()
	await(t, "a replay", func() bool { return len(p.replays()) > 0 })
	r, err := replay.Load(p.replays()[0])
	check(t, err)
	result, err := r.Verify()
	check(t, err)
	return result
}

// desktop is a virtual display with a keyboard.
type desktop struct {
	t       testing.TB
	prefix  []string // the arguments of env that run a program on it
	xdotool io.Writer
}

// newDesktop starts a display on the machine that a prefix names.
func newDesktop(t testing.TB, machine []string) *desktop {
	t.Helper()
	// Each namespace has abstract sockets of its own, so every test may take the first free display.
	d := &desktop{t: t, prefix: machine}
	xvfb := d.command("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "unix", "-screen", "0", "1280x720x24")
	out, err := xvfb.StdoutPipe()
	check(t, err)
	start(t, xvfb)
	number, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	d.prefix = append([]string{"DISPLAY=:" + strings.TrimSpace(number)}, machine...)
	keys := d.command("xdotool", "-")
	d.xdotool, err = keys.StdinPipe()
	check(t, err)
	start(t, keys)
	return d
}

func (d *desktop) command(args ...string) *exec.Cmd {
	return exec.Command("env", slices.Concat(d.prefix, args)...)
}

// open starts the game on this desktop, and waits until it takes keys.
func (d *desktop) open(args ...string) *process {
	d.t.Helper()
	p := startGame(d.t, d.prefix, append(args, "--size", "480x360", "--no-audio", "--json")...)
	await(d.t, "the window", func() bool {
		return d.command("xdotool", "search", "--onlyvisible", "--name", "Ghostline", "windowfocus").Run() == nil
	})
	time.Sleep(2 * time.Second)
	return p
}

func (d *desktop) send(command, key string) {
	_, err := fmt.Fprintln(d.xdotool, command, "--delay 0", key)
	check(d.t, err)
}

// press presses keys one after another, each for long enough that a slow frame sees it.
func (d *desktop) press(keys ...string) {
	for _, key := range keys {
		d.send("keydown", key)
		time.Sleep(150 * time.Millisecond)
		d.send("keyup", key)
		time.Sleep(350 * time.Millisecond)
	}
}

// udpSockets returns the local address of every UDP socket in this namespace.
func udpSockets(t testing.TB) []string {
	t.Helper()
	out, err := exec.Command("ss", "-Huln").Output()
	check(t, err)
	var addrs []string
	for line := range strings.Lines(string(out)) {
		addrs = append(addrs, strings.Fields(line)[3])
	}
	return addrs
}
