package fair

import (
	"testing"

	"ghostline/game"
	"ghostline/tracks/format/trackfile"
)

func kinds(found []Finding) (all string) {
	for _, f := range found {
		all += string(f.Kind)
	}
	return all
}

func TestGapsThatFollowTheRaceAreToldFromThoseThatDoNot(t *testing.T) {
	const stretchTicks = 100
	for in, kind := range map[situation]Kind{inBend: "bends", inTraffic: "rivals"} {
		r := Record{raced: 90 * stretchTicks}
		for tick := game.Tick(0); tick < r.raced; tick += sampleTicks {
			r.situations = append(r.situations, [...]situation{in, 0, 0}[tick/stretchTicks%3])
		}
		for every, want := range map[game.Tick]Kind{3 * stretchTicks: kind, 4 * stretchTicks: ""} {
			var gaps []Gap
			for tick := game.Tick(0); tick < r.raced; tick += every {
				gaps = append(gaps, Gap{Start: game.StartTick + tick, Ticks: 25})
			}
			if got := kinds(r.Judge(gaps)); got != string(want) {
				t.Errorf("a gap every %d ticks: got %q, want %q", every, got, want)
			}
		}
	}
}

func TestSteeringFasterThanHandsIsFlagged(t *testing.T) {
	course, err := trackfile.Load("parkland")
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 1)
	for pressTicks, want := range map[game.Tick]Kind{1: "reactions", 3: ""} {
		var r Record
		for s := race.Grid(1); s.Tick < game.Ticks(10); s.Tick++ {
			s.Cars[0].Input.Steer = int8(s.Tick / pressTicks % 2 * game.FullSteer)
			r.Drove(race, s, 0)
		}
		if got := kinds(r.Judge(nil)); got != string(want) {
			t.Errorf("presses of %d ticks: got %q, want %q", pressTicks, got, want)
		}
	}
}
