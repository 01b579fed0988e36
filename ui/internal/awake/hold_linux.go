package awake

import (
	"context"
	"time"

	"github.com/ebitengine/purego"
	"github.com/godbus/dbus/v5"
)

// resetEvery is well within the shortest timeout that people set.
const resetEvery = 20 * time.Second

// hold asks both the desktop, which blanks the screen under GNOME, KDE and Xfce, and the X server, which does elsewhere.
func hold(ctx context.Context) {
	go inhibitDesktop(ctx)
	resetIdleTime(ctx)
}

// inhibitDesktop makes a request that lasts as long as its connection, which closes with ctx.
func inhibitDesktop(ctx context.Context) {
	const service = "org.freedesktop.ScreenSaver"
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err == nil && bus.Auth(nil) == nil && bus.Hello() == nil {
		bus.Object(service, "/org/freedesktop/ScreenSaver").CallWithContext(ctx, service+".Inhibit", 0, "Ghostline", "Racing")
	}
}

func resetIdleTime(ctx context.Context) {
	xlib, err := purego.Dlopen("libX11.so.6", purego.RTLD_LAZY)
	if err != nil {
		return
	}
	call := func(name string, argument uintptr) (result uintptr) {
		if function, err := purego.Dlsym(xlib, name); err == nil {
			result, _, _ = purego.SyscallN(function, argument)
		}
		return result
	}
	display := call("XOpenDisplay", 0)
	if display == 0 {
		return
	}
	defer call("XCloseDisplay", display)
	for ctx.Err() == nil {
		call("XResetScreenSaver", display)
		call("XFlush", display)
		select {
		case <-ctx.Done():
		case <-time.After(resetEvery):
		}
	}
}
