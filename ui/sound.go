package ui

import (
	"context"
	"image"

	"ghostline/game"
	"ghostline/tracks/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/sound"
)

// speakers turns what the app shows into what the player hears.
type speakers struct {
	mixer *sound.Mixer
	ear   *sound.Ear
	cars  []game.Car
}

// openSpeakers hands a new mixer to play, away from the frame. It returns nil if sound is forbidden.
func openSpeakers(a *app, play func(context.Context, *sound.Mixer)) *speakers {
	if a.options.NoAudio {
		return nil
	}
	mixer := sound.NewMixer()
	go play(a.life, mixer)
	return &speakers{mixer: mixer, ear: sound.NewEar(mixer)}
}

// follow sounds the frame that the app has just made.
func (s *speakers) follow(a *app) {
	s.mixer.SetMuted(a.settings.Muted)
	switch moved, pressed := a.form.Worked(); {
	case pressed:
		s.mixer.Cue(sound.Press)
	case moved:
		s.mixer.Cue(sound.Move)
	}

	moment := audible(a)
	if moment.Race == nil || a.stage == nil || moment.Followed >= len(a.stage.cars) {
		s.ear.Rest()
		return
	}
	s.cars = s.cars[:0]
	for i := range a.stage.cars {
		if car := &a.stage.cars[i]; !car.Ghost {
			s.cars = append(s.cars, car.Car)
		}
	}
	moment.Tick, moment.Cars = a.stage.tick, s.cars
	moment.Right = screenRight(a.stage, &s.cars[moment.Followed], a.size)
	s.ear.Hear(&moment, a.dt.Seconds())
}

// audible says which race is on the screen, and who is followed. A race that is only a backdrop does not count.
func audible(a *app) sound.Moment {
	driven := func(r *racing, g *party) sound.Moment {
		if r == nil || g == nil || a.stage != &r.stage || g.frame.Paused {
			return sound.Moment{}
		}
		throttle := a.keys.Driving&device.Throttle != 0 || a.keys.Levers.Throttle > 0
		return sound.Moment{Race: g.frame.Race, Followed: r.followed, Revving: throttle && !r.menuOpen && len(g.frame.Mine) > 0}
	}
	switch screen := a.screen.(type) {
	case *racing:
		return driven(screen, a.party)
	case *viewer:
		if screen.running && !screen.paused && screen.speed() == 1 {
			return sound.Moment{Race: screen.replay.Race, Followed: screen.followed}
		}
	case *visit:
		if screen.race != nil {
			return driven(screen.race.view, screen.race.party)
		}
	}
	return sound.Moment{}
}

// screenRight returns the direction on the ground, at a car, that the camera draws to the right.
func screenRight(s *stage, car *game.Car, size image.Point) geom.Vec {
	height := s.world.HeightOf(car)
	across := func(offset geom.Vec) float64 {
		x, _, _ := s.camera.Project(car.Pos.Add(offset), height, image.Rectangle{Max: size})
		return x
	}
	here := across(geom.Vec{})
	return geom.Dir(geom.Vec{X: across(geom.Vec{X: 1}) - here, Y: across(geom.Vec{Y: 1}) - here}.Angle())
}
