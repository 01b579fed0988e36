package laptime

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

func TestNoMedalOfANewClassIsWonWithoutBraking(t *testing.T) {
	for _, name := range []string{"viaduct"} {
		track, _ := tracks.Builtin(name)
		course := compile(t, track)
		for _, class := range game.Classes()[1:] {
			targets, err := DriveTargets(t.Context(), course, class)
			must(t, err)
			rules := game.NewRace(course, int(startCount))
			rules.Class = class
			for _, spec := range []string{"scripted:easy", "scripted:medium", "scripted:hard"} {
				for _, flatOut := range []bool{true, false} {
					laps, err := driveAlone(t.Context(), rules, spec, unbraked(flatOut))
					must(t, err)
					if medal, won := targets.Won(laps[Flying]); won {
						t.Errorf("%s, %s: %s wins %v without brakes", name, class.Name, spec, medal)
					}
				}
			}
			medals := targets[Flying]
			if medals[Bronze].MS() <= medals[Silver].MS() || medals[Silver].MS() <= medals[Gold].MS() {
				t.Errorf("%s, %s: the targets are %d, %d and %d ms", name, class.Name, medals[Bronze].MS(), medals[Silver].MS(), medals[Gold].MS())
			}
			if ms, _ := medals[Bronze].Trace.timeAt(course.LengthM); math.Abs(float64(ms-medals[Bronze].MS())) > 5 {
				t.Errorf("%s, %s: bronze is %d ms, and its pace car takes %d", name, class.Name, medals[Bronze].MS(), ms)
			}
		}
	}
}
