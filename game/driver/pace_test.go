package driver

import (
	"math"
	"testing"

	"ghostline/tracks"
)

func TestAPaceIsAShareOfTheDriversOwnSpeed(t *testing.T) {
	for _, track := range tracks.Builtins() {
		course := ok(tracks.Compile(track))
		for _, spec := range []string{"scripted", "learned:fast", "learned:smooth", "learned:inside"} {
			var ownMS, lastMS float64
			for _, pace := range []float64{0, 0.9, 0.65, 0.4} {
				h := newHeat(course, 1, 1, "")
				h.drivers[0] = ok(New(spec, Seat{Race: h.Race, Seed: 1, Pace: pace}))
				unfinished, walls, _ := h.finish().tally()
				timeMS := float64(h.state.Cars[0].FinishMS)
				if pace == 0 {
					ownMS = timeMS
				} else if share := ownMS / timeMS; timeMS <= lastMS || math.Abs(share-pace) > 0.07 {
					t.Errorf("%s on %s: pace %v gives %.3f of its speed", spec, track.Name, pace, share)
				}
				if lastMS = timeMS; unfinished > 0 || walls > 0 || Helped(h.drivers[0]) {
					t.Errorf("%s on %s at pace %v: %d did not finish, %v wall hits, or it needed help", spec, track.Name, pace, unfinished, walls)
				}
			}
		}
	}
}

func TestASlowedGridFinishesAnOpenRoad(t *testing.T) {
	course := openRoad(tracks.StraightTile(300), tracks.TurnTile(120, 20), tracks.StraightTile(300))
	for _, spec := range []string{"scripted", "learned"} {
		h := newHeat(course, 1, 1, grid("", 8)...)
		for car := range h.drivers {
			h.drivers[car] = ok(New(spec, Seat{Race: h.Race, Car: car, Pace: 0.5}))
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

func TestAPaceOutOfRangeIsHarmless(t *testing.T) {
	hash := func(pace float64) string {
		h := newHeat(defaultCourse(), 1, 1, "")
		h.drivers[0] = ok(New("scripted", Seat{Race: h.Race, Pace: pace}))
		return h.run(15).state.Hash()
	}
	for pace, like := range map[float64]float64{-1: 0, 1: 0, math.Inf(1): 0, math.NaN(): 0, 1e-9: leastPace} {
		if hash(pace) != hash(like) {
			t.Errorf("pace %v does not drive as %v does", pace, like)
		}
	}
}
