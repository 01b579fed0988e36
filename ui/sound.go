package ui

import (
	"context"
	"image"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/sound"
)

// speakers turns what the app shows into what the player hears.
type speakers struct {
	mixer  *sound.Mixer
	ear    *sound.Ear
	cars   []game.Car
	volume float64
}

// openSpeakers hands a new mixer to play, away from the frame. It returns nil if sound is forbidden.
func openSpeakers(a *app, play func(context.Context, *sound.Mixer)) *speakers {
	if a.options.NoAudio {
		return nil
	}
	mixer := sound.NewMixer(a.volume())
	go play(a.life, mixer)
	return &speakers{mixer: mixer, ear: sound.NewEar(mixer), volume: a.volume()}
}

// volume returns how loud the game is to be, from 0 to 1.
func (a *app) volume() float64 {
	if a.settings.Muted {
		return 0
	}
	return float64(a.settings.Volume()) / home.FullVolume
}

// follow sounds the frame that the app has just made.
func (s *speakers) follow(a *app) {
	before := s.volume
	s.volume = a.volume()
	s.mixer.SetVolume(s.volume)
	switch moved, pressed := a.form.Worked(); {
	case pressed, s.volume != before: // so that the player hears the volume that they choose
		s.mixer.Cue(sound.Press)
	case moved:
		s.mixer.Cue(sound.Move)
	}

	moment := audible(a, a.screen)
	if moment.Place == nil || a.stage == nil || moment.Followed >= len(a.stage.cars) {
		s.ear.Rest()
		return
	}
	if moment.Cars == nil {
		s.cars = s.cars[:0]
		for i := range a.stage.cars {
			if car := &a.stage.cars[i]; !car.Ghost {
				s.cars = append(s.cars, car.Car)
			}
		}
		moment.Tick, moment.Cars = a.stage.tick, s.cars
	}
	moment.Right = screenRight(a.stage, &moment.Cars[moment.Followed], a.size)
	if second := moment.Second; second != nil {
		second.Right = screenRight(a.beside, &moment.Cars[second.Followed], a.size)
	}
	s.ear.Hear(&moment, a.dt.Seconds())
}

// sounder is a screen that shows a race to be heard. A race that is only a backdrop does not count.
type sounder interface {
	// heard says where the cars are, and who listens. No place is silence. With no cars, they and the tick are the stage's.
	heard(a *app) sound.Moment
}

// raceWrapper is a screen that shows the party's race through a race screen of its own, or nil while it does not.
type raceWrapper interface {
	raceView() *racing
}

func audible(a *app, s screen) sound.Moment {
	switch s := s.(type) {
	case sounder:
		return s.heard(a)
	case raceWrapper:
		return s.raceView().heardIn(a, a.party)
	}
	return sound.Moment{}
}

func (r *racing) heard(a *app) sound.Moment { return r.heardIn(a, a.party) }

func (r *racing) heardIn(a *app, g *party) sound.Moment {
	if r == nil || g == nil || a.stage != &r.stage || g.frame.Race == nil || g.frame.Paused {
		return sound.Moment{}
	}
	mine := g.frame.Mine
	revving := func(seat int) bool {
		hands := a.hands(seat, len(mine))
		return seat < len(mine) && !r.menuOpen && (hands.Driving&device.Throttle != 0 || hands.Levers.Throttle > 0)
	}
	m := sound.Moment{Place: g.frame.Race, Listener: sound.Listener{Followed: r.followed, Revving: revving(0)}}
	if r.second != nil && a.beside != nil {
		m.Second = &sound.Listener{Followed: r.second.followed, Revving: revving(1)}
	}
	return m
}

func (v *viewer) heard(*app) sound.Moment {
	if !v.running || v.paused || v.speed() != 1 {
		return sound.Moment{}
	}
	return sound.Moment{Place: v.replay.Race, Listener: sound.Listener{Followed: v.followed}}
}

func (v *visit) heard(a *app) sound.Moment {
	if v.race == nil {
		return sound.Moment{}
	}
	return v.race.view.heardIn(a, v.race.party)
}

func (s *settingsScreen) heard(a *app) sound.Moment { return audible(a, s.back) }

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
