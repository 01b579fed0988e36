// Package ui is the game's window. It wires the features in internal/screens to the shell that shows them, and gives
// each what it needs. Importing it needs no display; only Run does. It knows nothing of flags, and decides nothing
// about a race.
package ui

import (
	"context"
	"errors"
	"image"
	"os"
	"runtime"
	"time"

	"ghostline/game/city"
	"ghostline/game/replay"
	"ghostline/net/session"
	"ghostline/server/race"
	"ghostline/ui/internal/datafolder"
	cityui "ghostline/ui/internal/screens/city"
	"ghostline/ui/internal/shell"
)

// Start is what the window opens on.
type Start uint8

// The ways to start.
const (
	Menu      Start = iota
	Play            // a solo race, at once
	Host            // a lobby that listens on Options.Addr
	Join            // the lobby at Options.Addr
	Visit           // a field test's visit
	Watch           // the viewer, on Options.Replay
	Edit            // the track studio, on Options.Track
	City            // the city of Options.City
	HostStudy       // Options.StudyFile, for those who join at Options.Addr
)

// CityMode is a way into a city.
type CityMode = cityui.Mode

// The ways into a city. The zero value is its set-up screen.
const (
	FreeDrive    = cityui.FreeDrive
	TimedRun     = cityui.TimedRun
	WatchTraffic = cityui.WatchTraffic
)

// Quality is a graphics quality, by its name. The empty one is automatic.
type Quality = datafolder.Quality

// Stats says how smoothly the window ran.
type Stats = shell.Stats

// Options says how to run the window. The zero value opens the menu.
type Options struct {
	Start    Start
	Addr     string // to join, or to listen on
	Password string
	// NoLending keeps a hosted game's bots on this machine.
	NoLending bool
	Guest     session.Config // of a game that is joined, its Link, RunBots and Room
	Name      string         // the player's; if empty, the remembered one
	Race      race.Settings  // of the first race that this window hosts
	Players   int            // who share the screen in a race that starts at once
	Replay    *replay.Replay // to watch
	Track     string         // to edit: a built-in track's name or a file; if empty, a new one

	// For a city. The autopilot goes straight in, whatever the mode.
	City     city.Config
	CityMode CityMode

	// For a field test. Without them, the study and the next number are those that its organiser has chosen.
	StudyFile   string
	Participant int

	Width, Height int
	Quality       *Quality                // for this run; if nil, the setting
	NoAudio       bool                    // no sound device is opened
	Autopilot     bool                    // a scripted driver drives, and is always ready
	ExitAfter     time.Duration           // 0 is never
	LastFrame     func(image.Image) error // if set, takes a picture of the window as it closes
	Home          string                  // the data folder; if empty, nothing is kept
}

// Run shows the window until the player quits, the time is up or ctx ends. Call it once, from
// the main goroutine. If the game that Options asks for cannot be hosted or joined, that is its error.
func Run(ctx context.Context, options Options) (Stats, error) {
	if !hasDisplay(runtime.GOOS, os.Getenv) {
		return Stats{}, errors.New("there is no display to open a window on: run this on a desktop, or use race, serve or bot, which need none")
	}
	f, err := open(options)
	if err != nil {
		return Stats{}, err
	}
	return f.shell.Run(ctx, shell.Display{Width: options.Width, Height: options.Height, ExitAfter: options.ExitAfter, LastFrame: options.LastFrame})
}

func hasDisplay(goos string, getenv func(string) string) bool {
	return goos == "windows" || goos == "darwin" || getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != ""
}
