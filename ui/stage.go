package ui

import (
	"image"
	"slices"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/named"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
)

const (
	// tagHeightM is how far above the road a car's name floats.
	tagHeightM = 2.6

	demoCars, demoFollowed = 6, 4
	demoHeadStart          = game.StartTick + 3*game.TicksPerSecond
	// demoCatchUp is the most that the demo, or a city, makes up after a stall.
	demoCatchUp = 100 * time.Millisecond
)

// stage is the race that is drawn behind a screen.
type stage struct {
	world   *render.World
	camera  render.Camera
	cars    []render.Car
	tick    float64
	overlay render.Overlay
	area    image.Rectangle // in pixels; if empty, the whole window
}

func (s *stage) viewport(window image.Point) image.Rectangle {
	if s.area.Empty() {
		return image.Rectangle{Max: window}
	}
	return s.area
}

// painted returns a car in a colour, with the number that goes with it.
func painted(car game.Car, colour int) render.Car {
	return render.Car{Car: car, Colour: colour, Number: hud.Number(colour)}
}

// adjust sets a camera as the player likes it.
func (a *app) adjust(camera *render.Camera) {
	camera.NorthUp, camera.Calm = a.settings.NorthUp, a.settings.ReducedMotion
}

// locate returns the place on the sheet just above a car.
func (a *app) locate(car *game.Car) (geom.Vec, bool) { return a.locateOn(a.stage, car) }

func (a *app) locateOn(s *stage, car *game.Car) (geom.Vec, bool) {
	x, y, visible := s.camera.Project(car.Pos, s.world.HeightOf(car)+tagHeightM, s.viewport(a.size))
	return a.form.FromPixels(geom.Vec{X: x, Y: y}), visible
}

// demo is a race of bots, with no server, for the menus to stand on.
type demo struct {
	stage
	race        *game.Race
	before, now game.State
	drivers     []driver.Driver
	controls    []game.Control
	owed        time.Duration
}

func newDemo(course *tracks.Course) *demo {
	d := &demo{race: game.NewRace(course, game.MaxLaps), controls: make([]game.Control, demoCars)}
	d.world = render.NewWorld(course)
	d.restart()
	return d
}

func (d *demo) restart() {
	d.now, d.drivers = *d.race.Grid(demoCars), nil
	for car := range demoCars {
		if bot, err := driver.New(autopilot, driver.Seat{Race: d.race, Car: car}); err == nil {
			d.drivers = append(d.drivers, bot)
		}
	}
	for d.now.Tick < demoHeadStart {
		d.step()
	}
}

func (d *demo) step() {
	for i, bot := range d.drivers {
		d.controls[i].Input, _ = bot.Drive(&d.now) // only an outside program can fail to drive
	}
	d.before.CopyFrom(&d.now)
	d.race.Step(&d.now, d.controls)
}

func (d *demo) advance(elapsed time.Duration) {
	elapsed = min(elapsed, demoCatchUp)
	for d.owed += elapsed; d.owed >= game.TickDuration; d.owed -= game.TickDuration {
		d.step()
	}
	if d.race.Over(&d.now) {
		d.restart()
	}
	share := float64(d.owed) / float64(game.TickDuration)
	d.cars, d.tick = d.cars[:0], float64(d.before.Tick)+share
	for i := range d.now.Cars {
		d.cars = append(d.cars, painted(d.race.Between(&d.before.Cars[i], &d.now.Cars[i], share), i))
	}
	d.camera.Follow(d.world, &d.cars[demoFollowed].Car, elapsed.Seconds())
}

// backdrop keeps a demo running, and builds the next one away from the frame.
type backdrop struct {
	course  *tracks.Course // the one to show
	demo    *demo
	loading chan *demo
}

// showBackdrop puts the demo behind the screen.
func (a *app) showBackdrop() {
	b := &a.backdrop
	if b.course == nil {
		b.course = a.options.Race.Course
	}
	select {
	case b.demo = <-b.loading:
		b.loading = nil
	default:
	}
	if b.loading == nil && (b.demo == nil || b.demo.race.Course != b.course) {
		loading, course := make(chan *demo, 1), b.course
		b.loading = loading
		go func() { loading <- newDemo(course) }()
	}
	if a.stage = nil; b.demo != nil {
		elapsed := a.dt
		if a.settings.ReducedMotion {
			elapsed = 0 // nothing moves behind what is being read
		}
		a.adjust(&b.demo.camera)
		b.demo.advance(elapsed)
		a.stage = &b.demo.stage
	}
}

// mostGenerated is how many generated tracks a catalogue keeps.
const mostGenerated = 16

// catalogue is the tracks that this window can preview, by their names in a lobby.
type catalogue map[string]*preview

type preview struct {
	course    *tracks.Course
	outline   *paint.Outline
	generated bool // by the catalogue, which keeps only a few such
}

func newCatalogue(own *tracks.Course, saved ...*tracks.Course) catalogue {
	c := catalogue{}
	for _, course := range append(slices.Clone(saved), own) {
		c[course.Track.Name] = &preview{course: course, outline: paint.NewOutline(course)}
	}
	return c
}

// find returns nil for a track that only the host has.
func (c catalogue) find(name string) *preview {
	if c[name] != nil || !named.Has(name) || name != strings.ToLower(name) {
		return c[name]
	}
	course, err := namedCourse(name)
	if err != nil {
		return nil
	}
	var made []string
	for name, track := range c {
		if track.generated {
			made = append(made, name)
		}
	}
	if len(made) == mostGenerated {
		for _, name := range made {
			delete(c, name)
		}
	}
	_, _, generated := named.Split(name)
	c[name] = &preview{course, paint.NewOutline(course), generated}
	return c[name]
}

// isOpen reports whether a track is known to be driven once, from a start to a finish.
func (c catalogue) isOpen(name string) bool {
	track := c.find(name)
	return track != nil && !track.course.Track.Closed
}
