package hud

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/tracks"
)

func TestAGapIsTheTimeBetweenTwoCarsAtOnePlace(t *testing.T) {
	course, err := tracks.Compile(tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(900)}})
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 1)
	s, controls := race.Grid(2), make([]game.Control, 2)
	race.Place(&s.Cars[1], s.Cars[0].Along, 3) // side by side, but it sets off 1.5 s later
	var g gaps
	for s.Tick < game.StartTick+game.Ticks(15) {
		controls[0].Throttle = game.FullPedal
		if s.Tick == game.StartTick+game.Ticks(1.5) {
			controls[1].Throttle = game.FullPedal
		}
		if race.Step(s, controls); s.Tick%wire.SnapshotEveryTicks != 0 {
			continue
		}
		g.observe(race, s)
		if gap, known := g.behindS(s, 1, 0); known != (s.Cars[1].Gates > 0) || known && math.Abs(gap-1.5) > 0.02 {
			t.Fatalf("tick %d: a gap of %.3f s, known %t", s.Tick, gap, known)
		}
	}
	var late gaps
	late.observe(race, s)
	if _, known := late.behindS(s, 1, 0); known {
		t.Error("someone who has only just joined knows when the leader was here")
	}
}
