// Package backdrop is the race of bots that runs behind the menus.
package backdrop

import (
	"context"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
)

const (
	demoCars, demoFollowed = 6, 4
	demoHeadStart          = game.StartTick + 3*game.TicksPerSecond
)

// Backdrop keeps a demo running, and builds the next one away from the frame.
type Backdrop struct {
	Course  *tracks.Course // the one to show
	Build   func(*tracks.Course) *Demo
	Demo    *Demo // nil until the first is built
	loading *shell.Job
}

// New returns a backdrop that begins on a course.
func New(course *tracks.Course) *Backdrop { return &Backdrop{Course: course, Build: NewDemo} }

// Show puts the demo behind this frame's screen.
func (b *Backdrop) Show(win *shell.Window) {
	if !b.loading.Pending() && (b.Demo == nil || b.Demo.race.Course != b.Course) {
		var built *Demo
		course := b.Course
		b.loading = win.Jobs.Start(shell.Job{
			Work: func(context.Context) error { built = b.Build(course); return nil },
			Then: func(error) { b.Demo = built },
		})
	}
	win.Scene = nil
	if b.Demo == nil {
		return
	}
	elapsed := win.Elapsed
	if win.Settings.ReducedMotion {
		elapsed = 0 // nothing moves behind what is being read
	}
	win.Adjust(&b.Demo.Camera)
	b.Demo.advance(elapsed)
	win.Scene = &b.Demo.Scene
}

// Demo is a race of bots, with no server, for the menus to stand on.
type Demo struct {
	shell.Scene
	race        *game.Race
	before, now game.State
	drivers     []driver.Driver
	controls    []game.Control
	owed        time.Duration
}

// NewDemo returns a race that is under way. It is slow, and may be called on any goroutine.
func NewDemo(course *tracks.Course) *Demo {
	d := &Demo{race: game.NewRace(course, game.MaxLaps), controls: make([]game.Control, demoCars)}
	d.World = scene.NewWorld(course)
	d.restart()
	return d
}

func (d *Demo) restart() {
	d.now, d.drivers = *d.race.Grid(demoCars), nil
	for car := range demoCars {
		if bot, err := driver.New(play.Autopilot, driver.Seat{Race: d.race, Car: car}); err == nil {
			d.drivers = append(d.drivers, bot)
		}
	}
	for d.now.Tick < demoHeadStart {
		d.step()
	}
}

func (d *Demo) step() {
	for i, bot := range d.drivers {
		d.controls[i].Input, _ = bot.Drive(&d.now) // only an outside program can fail to drive
	}
	d.before.CopyFrom(&d.now)
	d.race.Step(&d.now, d.controls)
}

func (d *Demo) advance(elapsed time.Duration) {
	elapsed = min(elapsed, shell.MaxCatchUp)
	for d.owed += elapsed; d.owed >= game.TickDuration; d.owed -= game.TickDuration {
		d.step()
	}
	if d.race.Over(&d.now) {
		d.restart()
	}
	share := float64(d.owed) / float64(game.TickDuration)
	d.Cars, d.Tick = d.Cars[:0], float64(d.before.Tick)+share
	for i := range d.now.Cars {
		d.Cars = append(d.Cars, shell.Painted(d.race.Between(&d.before.Cars[i], &d.now.Cars[i], share), i))
	}
	d.Camera.Follow(d.World, &d.Cars[demoFollowed].Car, elapsed.Seconds())
}
