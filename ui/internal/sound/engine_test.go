package sound

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
)

func studioFor(t *testing.T, class *game.Class, speedMPS float64) *studio {
	t.Helper()
	s := newStudio(t, 1)
	s.Race.Class = class
	s.cruise(speedMPS)
	s.play(20)
	return s
}

// loudestHz returns the strongest note in some samples.
func loudestHz(samples []float64) (best float64) {
	most := 0.0
	for hz := 60.0; hz < 1200; hz += 5 {
		if level := strength(samples, hz); level > most {
			best, most = hz, level
		}
	}
	return best
}

func TestEachClassHasItsOwnNoteAndMuchTheSameLoudness(t *testing.T) {
	var notes, levels []float64
	for _, class := range []*game.Class{game.Rally, game.Muscle, game.Classic, game.Formula} {
		samples := studioFor(t, class, class.TopSpeedMPS).play(5)
		notes, levels = append(notes, loudestHz(samples)), append(levels, rms(samples))
	}
	slices.Sort(notes)
	for i := range notes[1:] {
		if notes[i+1] < 1.05*notes[i] {
			t.Errorf("two classes are within a semitone: %v Hz", notes)
		}
	}
	if slices.Max(levels) > 1.5*slices.Min(levels) {
		t.Errorf("their levels are %.3f", levels)
	}
}

func TestEveryGearboxReachesItsClasssTopSpeedInTopGear(t *testing.T) {
	for _, class := range game.Classes() {
		e := &engines[engineOf(class)]
		if top := class.TopSpeedMPS; e.topMPS(e.gears-1) < top || e.topMPS(e.gears-2) > top {
			t.Errorf("%s does %v m/s, and its last two gears %.0f and %.0f", class.Name, top, e.topMPS(e.gears-2), e.topMPS(e.gears-1))
		}
	}
}

func TestSlidesSlipstreamsAndHornsAreHeardAndControlsAreNot(t *testing.T) {
	heard := func(change func(*studio)) []float64 {
		s := studioFor(t, game.Rally, 30)
		change(s)
		samples := s.play(1)
		s.Horns = nil
		return append(samples, s.play(10)...)
	}
	plain := heard(func(*studio) {})
	for name, change := range map[string]func(*studio){
		"a slide":      func(s *studio) { s.Cars[0].Heading += 0.6 },
		"a slipstream": func(s *studio) { s.Cars[0].Slipstream = 1 },
		"a horn":       func(s *studio) { s.Horns = []int{0} },
	} {
		if samples := heard(change); rms(samples) < 1.1*rms(plain) || peak(samples) >= ceiling {
			t.Errorf("%s has the level %.3f against %.3f, and peaks at %.2f", name, rms(samples), rms(plain), peak(samples))
		}
	}
	pressed := heard(func(s *studio) { s.Cars[0].Input = game.Input{Throttle: game.FullPedal, Handbrake: true} })
	if !slices.Equal(pressed, plain) {
		t.Error("the controls can be heard")
	}
}

func TestACrashIsLouderThanAHitExceptInAFieldTest(t *testing.T) {
	level := func(afterMPS float64, plain bool) float64 {
		s := studioFor(t, game.Classic, 30)
		s.Plain = plain
		s.cruise(afterMPS)
		s.Cars[0].WallHits++
		return rms(s.play(15))
	}
	if crash, hit := level(5, false), level(5, true); crash < 1.1*hit {
		t.Errorf("a crash has the level %.3f, and in a field test %.3f", crash, hit)
	}
	if math.Abs(level(29, false)-level(29, true)) > 0 {
		t.Error("a touch sounds as a crash")
	}
}

func TestAStutteringEngineCutsInAndOut(t *testing.T) {
	swing := func(stutter uint8) float64 {
		s := studioFor(t, game.Formula, 15)
		var levels []float64
		for tick := range uint8(24) {
			s.Cars[0].Stutter = max(stutter, tick) - tick
			levels = append(levels, rms(s.play(1)))
		}
		return slices.Max(levels) / slices.Min(levels)
	}
	if steady, stuttering := swing(0), swing(100); stuttering < 1.3*steady {
		t.Errorf("its level swings by %.2f, and a sound one's by %.2f", stuttering, steady)
	}
}
