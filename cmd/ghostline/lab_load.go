package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/lab/load"
)

const (
	// maxLoadPlayers each need a socket and some 200 kB.
	maxLoadPlayers = 16_000
	maxLoadTime    = 24 * time.Hour
	// loadPaceMPS is that of the last car in a race, near enough to tell how long one lasts.
	loadPaceMPS = 24
	soakRooms   = 100
)

type loadCommand struct {
	Rooms   []int         `placeholder:"N" help:"Measure with so many rooms, each count in turn (default: 10,50,100, or 100 for a soak)."`
	Players int           `default:"8" help:"How many simulated players are in each room."`
	Track   string        `default:"${track}" help:"${track_help}"`
	Laps    int           `default:"1" help:"Laps of a loop."`
	WarmUp  time.Duration `placeholder:"TIME" help:"The rooms start one by one over this time (default: about one race)."`
	Time    time.Duration `default:"1m" help:"How long to measure."`

	Server   string `placeholder:"ADDR" help:"Use this server of your own, and start none. Its rooms set the track and laps, and it keeps the results."`
	HTTP     string `placeholder:"ADDR" help:"That server's --http address, for its metrics."`
	Password string `help:"That server's password."`

	Soak  bool `help:"Instead, have players come and go, and compare memory and goroutines before and after."`
	Races int  `default:"1000" help:"How many races a soak lasts, after a fifth as many to warm up."`
}

func (c *loadCommand) check() error {
	switch {
	case c.Players < 1 || c.Players > game.MaxCars:
		return fmt.Errorf("--players is %d; it must be from 1 to %d", c.Players, game.MaxCars)
	case c.Laps < 1 || c.Laps > game.MaxLaps:
		return fmt.Errorf("--laps is %d; it must be from 1 to %d", c.Laps, game.MaxLaps)
	case c.Time < time.Second || c.Time > maxLoadTime || c.WarmUp < 0 || c.WarmUp > maxLoadTime:
		return fmt.Errorf("--time must be from 1s to %v, and --warm-up from 0 to the same", maxLoadTime)
	case (c.Server == "") != (c.HTTP == "") || c.Server == "" && c.Password != "":
		return errors.New("a server of your own needs both --server and --http")
	case c.Soak && (c.Server != "" || len(c.Rooms) > 1):
		return errors.New("a soak runs its own server, with one count of rooms")
	}
	for _, rooms := range c.Rooms {
		if most := maxLoadPlayers / c.Players; rooms < 1 || rooms > most {
			return fmt.Errorf("--rooms is %d; with %d players in each it must be from 1 to %d", rooms, c.Players, most)
		}
	}
	return nil
}

func (c *loadCommand) Run(ctx context.Context, out *cli.Output) error {
	if len(c.Rooms) == 0 && c.Soak {
		c.Rooms = []int{soakRooms}
	} else if len(c.Rooms) == 0 {
		c.Rooms = []int{10, 50, 100}
	}
	if err := cmp.Or(c.check(), cli.AtLeast("races", c.Races, 1)); err != nil {
		return cli.Usage(err)
	}
	if c.Soak {
		return c.soak(ctx, out)
	}
	course, err := out.LoadTrack(c.Track, 1)
	if err != nil {
		return err
	}
	raceM := float64(game.NewRace(course, c.Laps).Laps) * (course.FinishM - course.StartM)
	options := load.Options{
		Players: c.Players, WarmUp: cmp.Or(c.WarmUp, time.Duration(game.StartTick.Seconds()+raceM/loadPaceMPS)*time.Second), Time: c.Time,
		Track: c.Track, Laps: c.Laps, Addr: c.Server, HTTP: c.HTTP, Password: c.Password, Progress: out.Stderr,
	}
	if options.Program, err = os.Executable(); err != nil {
		return err
	}
	var all struct {
		Loads []load.Figures `json:"loads"`
	}
	for _, options.Rooms = range c.Rooms {
		var figures load.Figures
		if figures, err = load.Measure(ctx, options); err != nil {
			break
		}
		all.Loads = append(all.Loads, figures)
	}
	if len(all.Loads) == 0 {
		return err
	}
	return cmp.Or(err, cli.Report(out, all, loadRows(all.Loads)...)) // a count that fails does not lose those before it
}

func loadRows(loads []load.Figures) [][]string {
	rows := [][]string{{"Rooms", "Cores", "Tick p50", "p99", "Max", "Over 5 ms", "MB a room", "kB/s in", "kB/s out", "Stalled", "Ghosts", "On time", "Races"}}
	within := func(ms float64) string {
		if ms < 0 {
			return "off the scale"
		}
		return fmt.Sprintf("≤ %g ms", ms)
	}
	for _, f := range loads {
		rows = append(rows, []string{
			fmt.Sprint(f.Rooms), fmt.Sprintf("%.3f", f.Cores), within(f.TickMSP50), within(f.TickMSP99), within(f.TickMSMax),
			fmt.Sprintf("%.2f%%", 100*f.TicksOver5MS), fmt.Sprintf("%.2f", f.BytesPerRoom/1e6), fmt.Sprintf("%.0f", f.BytesIn/1e3),
			fmt.Sprintf("%.0f", f.BytesOut/1e3), fmt.Sprintf("%.1f%%", 100*f.StalledShare), fmt.Sprintf("%.1f%%", 100*f.GhostShare),
			fmt.Sprintf("%.2f%%", 100*f.OnTimeShare), fmt.Sprint(f.Races),
		})
	}
	return rows
}

func (c *loadCommand) soak(ctx context.Context, out *cli.Output) error {
	r, err := load.Soak(ctx, load.SoakOptions{Rooms: c.Rooms[0], Players: c.Players, WarmUp: max(c.Races/5, 1), Races: c.Races, Progress: out.Stderr})
	if err != nil {
		return err
	}
	row := func(when string, f load.Footprint) []string {
		return []string{when, fmt.Sprintf("%.2f MB", float64(f.HeapBytes)/1e6), fmt.Sprint(f.Goroutines)}
	}
	return cli.Report(out, r,
		[]string{fmt.Sprintf("%d races in %d rooms: %d players joined, %d left and %d dropped", r.Races, r.Rooms, r.Joined, r.Left, r.Dropped)},
		[]string{"", "Live heap", "Goroutines"}, row(fmt.Sprintf("After %d races of warm-up", r.WarmUpRaces), r.Before), row("At the end", r.After))
}
