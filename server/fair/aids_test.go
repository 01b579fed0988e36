package fair

import (
	"testing"

	"ghostline/game"
	"ghostline/game/assist"
	"ghostline/tracks"
)

func TestTheSteeringAidIsNotTakenForAProgram(t *testing.T) {
	track, _ := tracks.Builtin("quarry")
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	for _, class := range game.Classes() {
		for _, heldTicks := range []game.Tick{5, 25, 500} { // left, neither and right in turn
			race := game.NewRace(course, 1)
			race.Class = class
			var record Record
			for s := race.Grid(1); s.Tick < 60*game.TicksPerSecond && !race.Over(s); record.Drove(race, s, 0) {
				keys := game.NewInput(float64(s.Tick/heldTicks%3-1), 1, 0)
				race.Step(s, []game.Control{{Input: assist.Aids{Steering: true}.Apply(race, s, 0, keys)}})
			}
			if record.frantic.count > 0 {
				t.Errorf("%s, with keys held for %d ticks: the steering was frantic for %d s", class.Name, heldTicks, record.frantic.count)
			}
		}
	}
}
