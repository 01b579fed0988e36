package city

import (
	"image/color"
	"time"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/ui/internal/citymap"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/timedrun"
)

// simulation is a city that runs in the window, for a driver or a spectator.
type simulation struct {
	*city.City
	config  city.Config
	scene   shell.Scene
	streets *citymap.Map

	before game.State
	owed   time.Duration

	lights  []city.Light // as last shown
	lightOf map[timedrun.Place]int
	audible []game.Car
}

func newSimulation(config city.Config) (*simulation, error) {
	c, err := city.New(config)
	if err != nil {
		return nil, err
	}
	t := &simulation{
		City: c, config: config, scene: shell.Scene{World: scene.NewCity(c.Plan())}, streets: citymap.New(c.Plan()),
		before: *c.State().Clone(), lights: c.Lights(nil), lightOf: map[timedrun.Place]int{},
	}
	for i, light := range t.lights {
		t.lightOf[timedrun.Place{Cell: light.Junction, Heading: light.Way}] = i
	}
	return t, nil
}

// advance calls step for each tick that is due, at so many times real time.
func (sim *simulation) advance(elapsed time.Duration, speed int, step func()) {
	for sim.owed += min(elapsed, shell.MaxCatchUp) * time.Duration(speed); sim.owed >= game.TickDuration; sim.owed -= game.TickDuration {
		sim.before.CopyFrom(sim.State())
		step()
	}
}

// setScene sets the scene between the last two ticks, all but its camera, and returns the seconds since it was last set.
func (sim *simulation) setScene(win *shell.Window, withLights bool) (elapsedS float64) {
	s := &sim.scene
	now := sim.State()
	share := float64(sim.owed) / float64(game.TickDuration)
	s.Cars = s.Cars[:0]
	for i := range now.Cars {
		s.Cars = append(s.Cars, scene.Car{Car: game.Between(&sim.before.Cars[i], &now.Cars[i], share), Colour: i, Traffic: true})
	}
	if sim.config.Player {
		s.Cars[0] = shell.Painted(s.Cars[0].Car, win.Settings.Colour)
	}
	o := &s.Overlay
	o.Lights = o.Lights[:0]
	o.Stripes = o.Stripes[:0]
	o.Beacons = o.Beacons[:0]
	o.Rain = sim.config.Rain
	sim.lights = sim.Lights(sim.lights)
	if withLights {
		aspects := [...]scene.Aspect{city.Red: scene.Red, city.Amber: scene.Amber, city.Green: scene.Green}
		for _, light := range sim.lights {
			o.Lights = append(o.Lights, scene.Light{Junction: light.Junction, From: light.Way.Opposite(), Aspect: aspects[light.Signal]})
		}
	}
	win.Adjust(&s.Camera)
	last := s.Tick
	s.Tick, win.Scene = float64(now.Tick)-1+share, s
	return (s.Tick - last) * game.TickSeconds
}

// red goes by the lights that the player has seen.
func (sim *simulation) red(at timedrun.Place) bool {
	i, lit := sim.lightOf[at]
	return lit && sim.lights[i].Signal == city.Red
}

// stripe paints a line on the ground.
func (sim *simulation) stripe(from, to geom.Vec, widthM float64, ink paint.Colour) {
	sim.scene.Overlay.Stripes = append(sim.scene.Overlay.Stripes, scene.Stripe{From: from, To: to, WidthM: widthM, Colour: nrgba(ink)})
}

// chevron paints an arrowhead on the ground.
func (sim *simulation) chevron(tip, dir geom.Vec, ink paint.Colour) {
	const sizeM, widthM = 1.3, 0.45
	for _, side := range [...]float64{-sizeM, sizeM} {
		sim.stripe(tip.Along(dir, -sizeM).Along(dir.Right(), side), tip, widthM, ink)
	}
}

func nrgba(c paint.Colour) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

// drawTraffic puts every car on a map.
func (sim *simulation) drawTraffic(s *paint.Sheet, v citymap.View) {
	for i := range sim.scene.Cars {
		v.Car(s, &sim.scene.Cars[i].Car, paint.Amber)
	}
}

// heardFrom returns the city's sound in one of its cars. The mixer has fewer voices than a city has cars, so those
// that share a voice give it to the nearest.
func (sim *simulation) heardFrom(own int) sound.Moment {
	cars := sim.scene.Cars
	sim.audible = append(sim.audible[:0], cars[own].Car)
	for i := range len(cars) - 1 {
		other, place := &cars[(own+1+i)%len(cars)].Car, 1+i%(game.MaxCars-1)
		if place == len(sim.audible) {
			sim.audible = append(sim.audible, *other)
		} else if other.Pos.Dist(cars[own].Pos) < sim.audible[place].Pos.Dist(cars[own].Pos) {
			sim.audible[place] = *other
		}
	}
	const pastTheStart = float64(game.StartTick + 2*game.TicksPerSecond) // so that no countdown is heard
	return sound.Moment{Place: sim.City, Tick: pastTheStart + sim.scene.Tick, Cars: sim.audible}
}
