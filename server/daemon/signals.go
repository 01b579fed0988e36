package daemon

import (
	"context"
	"os/signal"
	"runtime"
	"syscall"
)

// outliveTerminal returns a context that also ends at SIGHUP, unless the program was started with that ignored, as by
// nohup. Until release, no further SIGHUP ends the program, since a terminal that closes sends several. Nor does a
// write to a pipe whose reader has gone with the terminal.
func outliveTerminal(ctx context.Context) (_ context.Context, release func()) {
	_, stopPipes := signal.NotifyContext(ctx, syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) {
		return ctx, stopPipes
	}
	ctx, stopHangUps := signal.NotifyContext(ctx, syscall.SIGHUP)
	return ctx, func() {
		stopPipes()
		stopHangUps()
	}
}

// onConsoleClose calls stop when a Windows console closes, or the system shuts down. Go reports both as SIGTERM, and
// Windows ends the program 5 s later: time to close the database and say goodbye, but not to finish a race.
// The release calls stop too.
func onConsoleClose(stop func()) (release func()) {
	if runtime.GOOS != "windows" {
		return func() {}
	}
	closed, release := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	context.AfterFunc(closed, stop)
	return release
}
