package shell

import (
	"context"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks"
	"ghostline/ui/internal/render/scene"
)

const (
	demoCars, demoFollowed = 6, 4
	demoHeadStart          = game.StartTick + 3*game.TicksPerSecond
)

// Backdrop is the race of bots that runs behind the menus.
type Backdrop struct {
	Course  *tracks.Course // the one to show
	Build   func(*tracks.Course) *Demo
	Demo    *Demo // nil until the first is built
	loading *Job
}

// ShowBackdrop puts the demo behind this frame's screen. The next one is built away from the frame.
func (w *Window) ShowBackdrop() {
	b := &w.Backdrop
	if !b.loading.Pending() && (b.Demo == nil || b.Demo.race.Course != b.Course) {
		course := b.Course
		build := func(context.Context) (*Demo, error) { return b.Build(course), nil }
		b.loading = Compute(w.Jobs, Concurrent, build, func(built *Demo, _ error) { b.Demo = built })
	}
	w.Scene = nil
	if b.Demo == nil {
		return
	}
	w.Adjust(&b.Demo.Camera)
	b.Demo.advance(w.ambientElapsed)
	w.Scene = &b.Demo.Scene
}

// Demo is a race of bots, with no server, for the menus to stand on.
type Demo struct {
	Scene
	race        *game.Race
	before, now game.State
	drivers     []driver.Driver
	controls    []game.Control
	owed        time.Duration
}

// NewDemo returns a race that is under way. It is slow, and may be called on any goroutine.
func NewDemo(course *tracks.Course) *Demo {
	d := &Demo{race: game.NewRace(course, game.MaxLaps), controls: make([]game.Control, demoCars)}
	d.World = scene.NewWorld(course).For(d.race, demoCars)
	d.restart()
	return d
}

func (d *Demo) restart() {
	d.now, d.drivers = *d.race.Grid(demoCars), nil
	for car := range demoCars {
		if bot, err := driver.New("scripted", driver.Seat{Race: d.race, Car: car}); err == nil {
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
	elapsed = min(elapsed, MaxCatchUp)
	for d.owed += elapsed; d.owed >= game.TickDuration; d.owed -= game.TickDuration {
		d.step()
	}
	if d.race.Over(&d.now) {
		d.restart()
	}
	share := float64(d.owed) / float64(game.TickDuration)
	d.Cars, d.Tick = d.Cars[:0], float64(d.before.Tick)+share
	for i := range d.now.Cars {
		d.Cars = append(d.Cars, Painted(d.race.Between(&d.before.Cars[i], &d.now.Cars[i], share), i))
	}
	d.Camera.Follow(d.World, &d.Cars[demoFollowed].Car, elapsed.Seconds())
}
