// Package ui is the game's window: its screens, and the glue between them and a server, a session and the renderer.
// Importing it needs no display; only Run does. It knows nothing of flags, and decides nothing about a race.
package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/game/city"
	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/server"
	"ghostline/ui/internal/icon"
)

const (
	defaultWidth, defaultHeight = 1280, 720
	minWidth, minHeight         = 320, 240
)

// Start is what the window opens on.
type Start uint8

// The ways to start.
const (
	Menu  Start = iota
	Play        // a solo race, at once
	Host        // a lobby that listens on Options.Addr
	Join        // the lobby at Options.Addr
	Visit       // a field test's visit
	Watch       // the viewer, on Options.Replay
	Edit        // the track studio, on Options.Track
	City        // the city of Options.City
)

// Options says how to run the window. The zero value opens the menu.
type Options struct {
	Start    Start
	Addr     string // to join, or to listen on
	Password string
	// NoLending keeps a hosted game's bots on this machine.
	NoLending bool
	Guest     client.Config   // of a game that is joined, its Link, RunBots and Room
	Name      string          // the player's; if empty, the remembered one
	Race      server.Settings // of the first race that this window hosts
	Replay    *replay.Replay  // to watch
	Track     string          // to edit: a built-in track's name or a file; if empty, a new one

	// For a city. The autopilot goes straight in, whatever the mode.
	City     city.Config
	CityMode CityMode

	// For a field test. Without them, the study and the next number are those that its organiser has chosen.
	StudyFile   string
	Participant int

	Width, Height int
	NoAudio       bool          // no sound device is opened
	Autopilot     bool          // a scripted driver drives, and is always ready
	ExitAfter     time.Duration // 0 is never
	Screenshot    string        // a PNG file for the last frame
	Home          string        // the data folder; if empty, nothing is kept
}

// Run shows the window until the player quits, the time is up or the process is told to stop. Call it once, from
// the main goroutine. If the game that Options asks for cannot be hosted or joined, that is its error.
func Run(options Options) (Stats, error) {
	if !hasDisplay(runtime.GOOS, os.Getenv) {
		return Stats{}, errors.New("there is no display to open a window on: run this on a desktop, or use race, serve or bot, which need none")
	}
	a, err := newApp(options)
	if err != nil {
		return Stats{}, err
	}
	stopped, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()

	ebiten.SetWindowTitle("Ghostline")
	ebiten.SetWindowIcon(icon.Images())
	ebiten.SetWindowSize(cmp.Or(options.Width, defaultWidth), cmp.Or(options.Height, defaultHeight))
	ebiten.SetWindowSizeLimits(minWidth, minHeight, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetFullscreen(a.settings.FullScreen)
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetScreenClearedEveryFrame(false) // each frame covers all of it
	// One Update for each Draw: the race keeps its own time, and each frame samples it at the moment of drawing.
	ebiten.SetTPS(ebiten.SyncWithFPS)

	w := &window{app: a, stopped: stopped.Done(), fullScreen: a.settings.FullScreen}
	err = ebiten.RunGame(w)
	if a.close(); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return Stats{}, fmt.Errorf("cannot show the window; check the display (DISPLAY) and the graphics driver: %s", cause)
	}
	return w.meter.stats(), a.failure
}

func hasDisplay(goos string, getenv func(string) string) bool {
	return goos == "windows" || goos == "darwin" || getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != ""
}
