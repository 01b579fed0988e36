package startup

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	endVariable = "GHOSTLINE_TEST_END"
	failure     = "ghostline: there is no <track>\n"
)

// TestMain lets the test binary stand in for the game.
func TestMain(m *testing.M) {
	if WatchForCrash() {
		return
	}
	end := os.Getenv(endVariable)
	if end == "" {
		m.Run()
		return
	}
	os.Exit(Window(os.Getenv("GHOSTLINE_HOME"), "1.2", func(_, stderr io.Writer) int {
		switch end {
		case "crash":
			go panic("a wheel came off")
			select {}
		case "fail":
			_, _ = fmt.Fprint(stderr, failure)
			return 1
		}
		return 0
	}))
}

// play runs the game with no terminal, on a desktop whose notifications go to a file in the folder.
func play(t *testing.T, folder, end string, stderr io.Writer) (status int) {
	t.Helper()
	tools := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\necho \"$3\" >%q\n", filepath.Join(folder, "shown"))
	if err := os.WriteFile(filepath.Join(tools, "notify-send"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	game := exec.Command(os.Args[0])
	game.Env = []string{endVariable + "=" + end, "GHOSTLINE_HOME=" + folder, "PATH=" + tools, "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	game.Stderr, game.SysProcAttr = stderr, &syscall.SysProcAttr{Setsid: true}
	_ = game.Run() // the status says it all
	return game.ProcessState.ExitCode()
}

func read(folder, name string) string {
	data, _ := os.ReadFile(filepath.Join(folder, name))
	return string(data)
}

func TestFromAnIconAFailureIsShownAndLogged(t *testing.T) {
	for end, want := range map[string]struct{ shown, logged string }{
		"fail":  {"stop: there is no &lt;track&gt;", failure},
		"crash": {"crashed", "panic: a wheel came off"},
	} {
		folder := t.TempDir()
		status := play(t, folder, end, nil)
		for deadline := time.Now().Add(time.Minute); read(folder, "shown") == "" && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
		shown, log := read(folder, "shown"), read(folder, logName)
		if status == 0 || !strings.Contains(shown, want.shown) || !strings.Contains(shown, logName) || !strings.Contains(log, want.logged) {
			t.Errorf("%s: status %d, shown %q, logged %q", end, status, shown, log)
		}
	}
}

func TestAScriptGetsTheFailureAndNoMessageIsShown(t *testing.T) {
	for end, want := range map[string]string{"fail": failure, "crash": "panic: a wheel came off"} {
		folder := t.TempDir()
		var stderr strings.Builder
		play(t, folder, end, &stderr)
		if shown, log := read(folder, "shown"), read(folder, logName); shown != "" || !strings.Contains(stderr.String(), want) || !strings.Contains(log, want) {
			t.Errorf("%s: shown %q, printed %q, logged %q", end, shown, &stderr, log)
		}
	}
}

func TestAFullLogIsSetAsideOnce(t *testing.T) {
	folder := t.TempDir()
	for _, filler := range []string{"a", "b"} {
		full := strings.Repeat(filler, maxLogBytes)
		if err := os.WriteFile(filepath.Join(folder, logName), []byte(full), 0o600); err != nil {
			t.Fatal(err)
		}
		status := play(t, folder, "quit", nil)
		files, _ := os.ReadDir(folder)
		if log := read(folder, logName); status != 0 || len(files) != 2 || len(log) > 100 || read(folder, logName+".old") != full {
			t.Errorf("status %d, with %v and a log of %d bytes", status, files, len(log))
		}
	}
}

func TestTheGameRunsWithNowhereToLog(t *testing.T) {
	for _, folder := range []string{"", filepath.Join(os.DevNull, "home")} {
		if status := play(t, folder, "quit", nil); status != 0 {
			t.Errorf("in %q the status is %d", folder, status)
		}
	}
}
