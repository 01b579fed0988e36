//go:build !windows

package startup

import (
	"html"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// Console runs a command that has no window.
func Console(command func(stdout, stderr io.Writer) (status int)) int { return command(outputs()) }

func outputs() (stdout, stderr io.Writer) { return os.Stdout, os.Stderr }

func withoutConsole() *syscall.SysProcAttr { return nil }

// fromIcon reports whether neither a terminal nor another program takes the errors.
func fromIcon() bool {
	if runtime.GOOS == "darwin" {
		return os.Getppid() == 1 // launchd starts what Finder opens
	}
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close()
		return false
	}
	stderr, err := os.Stderr.Stat()
	return err == nil && stderr.Mode()&os.ModeNamedPipe == 0 && os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

// alert passes the message as an argument, so that none of it is run as a script or read as markup.
func alert(message string) {
	command := exec.Command("notify-send", "--urgency=critical", title, html.EscapeString(message))
	if runtime.GOOS == "darwin" {
		command = exec.Command("/usr/bin/osascript", "-e", "on run argv", "-e", "activate",
			"-e", "display alert (item 1 of argv) message (item 2 of argv) as critical", "-e", "end run", title, message)
	}
	_ = command.Run() // there is nobody else to tell
}
