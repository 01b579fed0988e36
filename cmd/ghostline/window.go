package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"ghostline/cmd/internal/cli"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/ui"
)

// The limits of --size.
const minWidth, minHeight, maxSide = 320, 240, 8192

// windowFlags are taken by every command that opens a window.
type windowFlags struct {
	Size       string        `default:"1280x720" help:"The window's size."`
	Quality    *string       `enum:"auto,low,medium,high" placeholder:"LEVEL" help:"The graphics quality for this run: auto, low, medium or high."`
	NoAudio    bool          `help:"Play in silence."`
	Autopilot  bool          `help:"Let a scripted driver drive your car, and always be ready."`
	ExitAfter  time.Duration `placeholder:"20s" help:"Close the window after this long."`
	Screenshot string        `placeholder:"FILE.png" help:"Save the last frame."`
	Name       string        `help:"The name that other players see."`
	forceFlag
}

// open shows the window. A race's settings come from flags, if there are any.
func (f *windowFlags) open(ctx context.Context, out *cli.Output, flags *cli.RaceFlags, options ui.Options) (err error) {
	if options.Width, options.Height, err = parseSize(f.Size); err != nil {
		return err
	}
	if flags != nil {
		options.Race, err = flags.Settings(out)
	}
	if err := cmp.Or(err, cli.AtLeast("exit-after", f.ExitAfter, 0)); err != nil {
		return err
	}
	if options.Home, err = cli.Home(); err != nil {
		return err
	}
	if err := screenshotOutput(f.Screenshot).Check(f.Force); err != nil { // no input is a screenshot
		return err
	}
	if f.Screenshot != "" {
		options.LastFrame = func(frame image.Image) error { return saveScreenshot(f.Screenshot, frame) }
	}
	if f.Quality != nil {
		options.Quality = new(ui.Quality(strings.TrimPrefix(*f.Quality, "auto")))
	}
	options.NoAudio = f.NoAudio
	options.Autopilot = f.Autopilot
	options.ExitAfter = f.ExitAfter
	options.Name = f.Name
	stats, err := ui.Run(ctx, options)
	if err != nil {
		return err
	}
	return cli.Report(out, stats)
}

func parseSize(size string) (width, height int, err error) {
	w, h, _ := strings.Cut(strings.ToLower(size), "x")
	width, _ = strconv.Atoi(w) // whatever is not a number fails the limits
	height, _ = strconv.Atoi(h)
	if width < minWidth || height < minHeight || max(width, height) > maxSide {
		return 0, 0, cli.Usage(fmt.Errorf("--size is %q; give one like 1280x720, from %dx%d to %dx%[4]d", size, minWidth, minHeight, maxSide))
	}
	return width, height, nil
}

type menuCommand struct {
	Track  string      `default:"${track}" help:"The track to offer first. ${track_help}"`
	Window windowFlags `embed:""`
}

func (c *menuCommand) Run(ctx context.Context, out *cli.Output) error {
	course, err := out.LoadTrack(c.Track, 1)
	if err != nil {
		return err
	}
	race := race.DefaultSettings()
	race.Course = course
	return c.Window.open(ctx, out, nil, ui.Options{Start: ui.Menu, Race: race})
}

type playCommand struct {
	Players int           `default:"1" help:"How many people share the screen, from 1 to 4."`
	Flags   cli.RaceFlags `embed:"" set:"bots=7"`
	Window  windowFlags   `embed:""`
}

func (c *playCommand) Run(ctx context.Context, out *cli.Output) error {
	if c.Players < 1 || c.Players > wire.MaxSeats {
		return cli.Usage(fmt.Errorf("--players is %d; it must be from 1 to %d", c.Players, wire.MaxSeats))
	}
	return c.Window.open(ctx, out, &c.Flags, ui.Options{Start: ui.Play, Players: c.Players})
}

type hostCommand struct {
	Listen    string        `default:"${listen}" placeholder:"ADDR" help:"The UDP address to listen on."`
	Password  string        `help:"Players need this to join."`
	NoLending bool          `help:"Run every bot here, even if players offer their machines."`
	Flags     cli.RaceFlags `embed:"" set:"bots=3"`
	Study     cli.StudyFlag `embed:""`
	Window    windowFlags   `embed:""`
}

func (c *hostCommand) Run(ctx context.Context, line *kong.Context, out *cli.Output) error {
	options := ui.Options{Start: ui.Host, Addr: c.Listen, Password: c.Password, NoLending: c.NoLending}
	design, err := c.Study.Design(line)
	if err != nil {
		return err
	}
	if design != nil {
		options.Start, options.StudyFile = ui.HostStudy, c.Study.Study
	}
	return c.Window.open(ctx, out, &c.Flags, options)
}

type joinCommand struct {
	Addr     string      `arg:"" help:"The host: HOST or HOST:PORT."`
	Password string      `help:"The host's password."`
	Room     string      `placeholder:"NAME" help:"The room to join or open, on a server of many."`
	Guest    guestFlags  `embed:""`
	Window   windowFlags `embed:""`
}

func (c *joinCommand) Run(ctx context.Context, out *cli.Output) error {
	guest, err := c.Guest.config()
	if err := cmp.Or(err, checkRoom(c.Room)); err != nil {
		return err
	}
	guest.Room = c.Room
	return c.Window.open(ctx, out, nil, ui.Options{Start: ui.Join, Addr: c.Addr, Password: c.Password, Guest: guest})
}

type watchCommand struct {
	File   string      `arg:""`
	Window windowFlags `embed:""`
}

func (c *watchCommand) Run(ctx context.Context, out *cli.Output) error {
	r, err := replay.Load(c.File)
	if err != nil {
		return err
	}
	return c.Window.open(ctx, out, nil, ui.Options{Start: ui.Watch, Replay: r})
}
