package daemon

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// outliveTerminal returns a context that also ends at SIGHUP, unless the program was started with that ignored, as by
// nohup. Until release, no further SIGHUP ends the program, since a terminal that closes sends several. Nor does a
// write to a pipe whose reader has gone with the terminal.
func outliveTerminal(ctx context.Context) (_ context.Context, release func()) {
	ctx, hangUp := context.WithCancel(ctx)
	stopPipes := onSignal(syscall.SIGPIPE, func() {})
	stopHangUps := func() {}
	if !signal.Ignored(syscall.SIGHUP) {
		stopHangUps = onSignal(syscall.SIGHUP, hangUp)
	}
	return ctx, func() {
		hangUp()
		stopPipes()
		stopHangUps()
	}
}

// onConsoleClose calls stop when a Windows console closes, or the system shuts down. Go reports both as SIGTERM, and
// Windows ends the program 5 s later: time to close the database and say goodbye, but not to finish a race.
func onConsoleClose(stop func()) (release func()) {
	if runtime.GOOS != "windows" {
		return func() {}
	}
	return onSignal(syscall.SIGTERM, stop)
}

// onSignal calls do at a signal's first arrival, and keeps it from ending the program, until release.
func onSignal(s os.Signal, do func()) (release func()) {
	arrived, stop := signal.NotifyContext(context.Background(), s)
	forget := context.AfterFunc(arrived, do)
	return func() {
		forget()
		stop()
	}
}
