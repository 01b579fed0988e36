// Package startup sees that a failure reaches a person who started the program from an icon, and so has no terminal.
// It shows a message, keeps a log of the window's failures, and gives other commands a console on Windows.
package startup

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"
)

const (
	title   = "Ghostline"
	logName = "ghostline.log"
	// maxLogBytes is the size at which the log replaces the older one, and the most that is kept of a watched crash.
	maxLogBytes = 256 << 10
	// watcherVariable makes the program a crash watcher, and names the data folder.
	watcherVariable = "GHOSTLINE_CRASH_WATCHER"
)

// Window runs a command that opens a window. Its error, or a crash, goes to the log in the data folder, and is shown
// if no terminal has it. With no folder there is no log.
func Window(folder, version string, command func(stdout, stderr io.Writer) (status int)) int {
	stdout, stderr := outputs()
	log := openLog(folder) // a nil file takes nothing, and the game plays all the same
	defer func() { _ = log.Close() }()
	_, _ = fmt.Fprintf(log, "%s %s %s started\n", time.Now().UTC().Format(time.RFC3339), title, version)
	unseen := fromIcon()
	if !unseen || startWatcher(folder) != nil {
		_ = debug.SetCrashOutput(log, debug.CrashOptions{})
	}

	var said bytes.Buffer
	status := command(stdout, io.MultiWriter(&said, stderr))
	_, _ = log.Write(said.Bytes())
	if status != 0 && unseen {
		tell(strings.TrimPrefix(strings.TrimSpace(said.String()), "ghostline: "), log)
	}
	return status
}

func openLog(folder string) *os.File {
	if folder == "" || os.MkdirAll(folder, 0o700) != nil {
		return nil
	}
	path := filepath.Join(folder, logName)
	if info, err := os.Stat(path); err == nil && info.Size() >= maxLogBytes {
		_ = os.Rename(path, path+".old") // Windows refuses while another window has it open; a later start does it
	}
	log, _ := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return log
}

func tell(cause string, log *os.File) {
	message := title + " had to stop: " + cause
	if log != nil {
		message += "\n\nThe details are in " + log.Name()
	}
	alert(message)
}

// startWatcher sends any crash to a second process, because one that has crashed can show nothing.
func startWatcher(folder string) error {
	watcher, err := again()
	if err != nil {
		return err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	defer func() { _ = writer.Close() }()
	watcher.Env = append(os.Environ(), watcherVariable+"="+folder)
	watcher.Stdin, watcher.SysProcAttr = reader, withoutConsole()
	if err := watcher.Start(); err != nil {
		return err
	}
	return debug.SetCrashOutput(writer, debug.CrashOptions{})
}

// WatchForCrash reports whether this process is a crash watcher. If so, it has waited for the game to end.
func WatchForCrash() bool {
	folder, watching := os.LookupEnv(watcherVariable)
	if !watching {
		return false
	}
	report, _ := io.ReadAll(io.LimitReader(os.Stdin, maxLogBytes))
	_, _ = io.Copy(io.Discard, os.Stdin) // or the game could not finish dying
	if len(report) > 0 {
		log := openLog(folder)
		defer func() { _ = log.Close() }()
		_, _ = log.Write(report)
		tell("it has crashed.", log)
	}
	return true
}

// again returns a command that runs this program with the same arguments.
func again() (*exec.Cmd, error) {
	self, err := os.Executable()
	return exec.Command(self, os.Args[1:]...), err
}
