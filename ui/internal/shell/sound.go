package shell

import (
	"context"

	"ghostline/game"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/sound"
)

// Speakers turns what the window shows into what the player hears.
type Speakers struct {
	Mixer   *sound.Mixer
	tracker *sound.Tracker
	cars    []game.Car
	volume  float64
}

// OpenSpeakers hands a new mixer to play, away from the frame. It returns nil if sound is forbidden.
func OpenSpeakers(w *Window, play func(context.Context, *sound.Mixer)) *Speakers {
	if w.NoAudio {
		return nil
	}
	mixer := sound.NewMixer(w.volume())
	w.Jobs.Start(Job{Work: func(ctx context.Context) error { play(ctx, mixer); return nil }})
	return &Speakers{Mixer: mixer, tracker: sound.NewTracker(mixer), volume: w.volume()}
}

// volume returns how loud the game is to be, from 0 to 1.
func (w *Window) volume() float64 {
	if w.FullVolume {
		return 1
	}
	if w.Settings.Muted {
		return 0
	}
	return float64(w.Settings.Volume()) / datafolder.FullVolume
}

// Follow sounds the frame that the window has just made.
func (s *Speakers) Follow(w *Window) {
	before := s.volume
	s.volume = w.volume()
	s.Mixer.SetVolume(s.volume)
	switch moved, pressed := w.Form.Worked(); {
	case pressed, s.volume != before: // so that the player hears the volume that they choose
		s.Mixer.Cue(sound.Press)
	case moved:
		s.Mixer.Cue(sound.Move)
	}

	moment := w.Heard()
	if moment.Place == nil || w.Scene == nil || moment.Followed >= len(w.Scene.Cars) {
		s.tracker.Silence()
		return
	}
	if moment.Cars == nil {
		s.cars = s.cars[:0]
		for i := range w.Scene.Cars {
			if car := &w.Scene.Cars[i]; !car.Ghost {
				s.cars = append(s.cars, car.Car)
			}
		}
		moment.Tick, moment.Cars = w.Scene.Tick, s.cars
	}
	moment.Right = w.Scene.Right(&moment.Cars[moment.Followed], w.Size)
	for i := range moment.Others {
		other := &moment.Others[i]
		other.Right = w.Beside[i].Right(&moment.Cars[other.Followed], w.Size)
	}
	s.tracker.Update(&moment, w.Elapsed.Seconds())
}

// Sounder is a screen that shows a race to be heard. A race that is only a backdrop does not count.
type Sounder interface {
	// Heard says where the cars are, and who listens. No place is silence. With no cars, they and the tick are the scene's.
	Heard(*Window) sound.Moment
}

// Heard returns the sound of the screen on show, or of the one behind it.
func (w *Window) Heard() sound.Moment {
	for _, s := range stack(w.screen) {
		if sounder, ok := s.(Sounder); ok {
			return sounder.Heard(w)
		}
	}
	return sound.Moment{}
}
