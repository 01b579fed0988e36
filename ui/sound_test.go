package ui

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"ghostline/lab/study"
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

func noDevice(context.Context, *sound.Mixer) {}

// hear makes a frame, and returns the next fifth of a second of its sound.
func (p *player) hear(s *speakers, key widget.Keys) []byte {
	p.frame(device.State{Input: widget.Input{Pressed: key}})
	s.follow(p.app)
	samples := make([]byte, sound.SampleRateHz/5*sound.FrameBytes)
	_, _ = s.mixer.Read(samples) // it never fails
	return samples
}

func silent(samples []byte) bool {
	for sample := range slices.Chunk(samples, 4) {
		if math.Float32frombits(binary.LittleEndian.Uint32(sample)) != 0 {
			return false
		}
	}
	return true
}

func TestNoAudioOpensNoDevice(t *testing.T) {
	if openSpeakers(newPlayer(t, Options{NoAudio: true}).app, noDevice) != nil {
		t.Error("there are speakers")
	}
}

func TestTheMenuIsSilentButForItsControls(t *testing.T) {
	p := newPlayer(t, Options{})
	p.backdrop.demo = newDemo(p.options.Race.Course)
	s := openSpeakers(p.app, noDevice)
	if !silent(p.hear(s, 0)) || p.stage == nil {
		t.Error("the backdrop is heard, or missing")
	}
	if silent(p.hear(s, widget.Down)) || !silent(p.hear(s, 0)) || silent(p.hear(s, widget.Accept)) {
		t.Error("a move and a press should each sound once")
	}
}

func TestARaceIsHeardUntilPausedButNotItsGhostsOrItsKeys(t *testing.T) {
	record := func(ghost bool, key widget.Keys) []byte {
		p := newPlayer(t, Options{})
		game, s := p.inRace(), openSpeakers(p.app, noDevice)
		game.frame.Mine = []int{0}
		p.screen.(*racing).followed = 0
		if game.frame.Ghosts = nil; ghost {
			game.frame.Ghosts = []wire.Ghost{{Car: game.frame.Cars[0]}}
		}
		samples := p.hear(s, key)
		if car := &game.frame.Cars[0]; screenRight(p.stage, car, p.size).Dot(car.Nose().Right()) < 0.9 {
			t.Error("the speakers are not on the car's left and right")
		}
		game.frame.Paused = true
		if p.hear(s, 0); !silent(p.hear(s, 0)) {
			t.Error("a paused race is heard")
		}
		return samples
	}
	if plain := record(false, 0); silent(plain) || !slices.Equal(plain, record(true, widget.Up)) {
		t.Error("the race is silent, or a ghost or a driving key is heard")
	}
}

func TestAReplayIsHeardOnlyAtNormalSpeed(t *testing.T) {
	p, v := watch(t)
	s := openSpeakers(p.app, noDevice)
	if silent(p.hear(s, 0)) {
		t.Error("the replay is silent")
	}
	v.changeSpeed(1)
	if p.hear(s, 0); !silent(p.hear(s, 0)) {
		t.Error("it is heard at double speed")
	}
}

func TestAFieldTestsRaceIsHeard(t *testing.T) {
	p := consenting(t, laptop(t, shortStudy))
	p.advanceTo(study.RacePage, study.WarmUp)
	p.racing()
	if silent(p.hear(openSpeakers(p.app, noDevice), 0)) {
		t.Error("it is silent")
	}
}

func TestInSplitScreenBothPlayersListen(t *testing.T) {
	p := newPlayer(t, Options{})
	game := p.crowd()
	game.startRace(p.options.Race.Course)
	game.frame.Mine = []int{3, 9}
	p.wait(2 * frameTime)
	p.frame(device.State{Seats: [2]device.Hands{1: {Driving: device.Throttle}}})
	m := audible(p.app, p.screen)
	if m.Followed != 3 || m.Revving || m.Second == nil || m.Second.Followed != 9 || !m.Second.Revving {
		t.Errorf("the listeners are %+v and %+v", m.Listener, m.Second)
	}
	p.screen.(*racing).second.switchCar(&game.frame, 1)
	if heard, watched := audible(p.app, p.screen).Second.Followed, p.screen.(*racing).second.followed; heard != watched || heard == 9 {
		t.Errorf("the second player watches car %d, and hears car %d", watched, heard)
	}
	if silent(p.hear(openSpeakers(p.app, noDevice), 0)) {
		t.Error("it is silent")
	}
}
