package driver

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

func TestADriverKeepsToItsLimitsWithoutCrashing(t *testing.T) {
	for n, track := range tracks.Builtins() {
		course, class := ok(tracks.Compile(track)), game.Classes()[n%len(game.Classes())]
		for _, spec := range []string{"scripted", "learned:fast", "learned:smooth", "learned:inside"} {
			for _, share := range []float64{0.65, 0.4} {
				var limits []float64
				wantS := 0.0
				for i := range 201 {
					limits = append(limits, share*min(LineOf(course, class).Speed(course.LengthM*float64(i)/200), 35))
					wantS += course.LengthM / 201 / limits[i]
				}
				h := newRace(course, 2, 1, "")
				h.Class = class
				h.drivers[0] = ok(New(spec, Seat{Race: h.Race, Seed: 1, LimitsMPS: limits}))
				unfinished, walls, _ := h.finish().tally()
				lapS := float64(h.state.Cars[0].BestLapMS) / 1000
				if math.Abs(lapS/wantS-1) > 0.1 || unfinished > 0 || walls > 0 || Helped(h.drivers[0]) {
					t.Errorf("%s in %s on %s at %v: a lap of %.1f s, not %.1f, with %v wall hits", spec, class.Name, track.Name, share, lapS, wantS, walls)
				}
			}
		}
	}
}

func TestASlowedGridFinishesAnOpenRoad(t *testing.T) {
	course := openRoad(tracks.StraightTile(300), tracks.TurnTile(120, 20), tracks.StraightTile(300))
	for _, spec := range []string{"scripted", "learned"} {
		h := newRace(course, 1, 1, grid("", 8)...)
		for car := range h.drivers {
			h.drivers[car] = ok(New(spec, Seat{Race: h.Race, Car: car, LimitsMPS: []float64{14}}))
		}
		if unfinished, walls, _ := h.finish().tally(); unfinished > 0 || walls > 0 {
			t.Errorf("%s: %d did not finish; each hit %v walls", spec, unfinished, walls)
		}
		for car, c := range h.state.Cars {
			if c.FinishMS < 30_000 {
				t.Errorf("%s: car %d took only %d ms", spec, car, c.FinishMS)
			}
		}
	}
}
