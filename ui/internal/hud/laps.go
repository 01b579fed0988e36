package hud

import (
	"fmt"
	"math"

	"ghostline/game"
	"ghostline/ui/internal/paint"
)

// laps compares each car with its own best lap of this race.
type laps struct{ cars []lapTimer }

type lapTimer struct {
	done           int     // laps
	lastMS, bestMS int32   // as last seen
	beatenMS       int32   // the best before the last lap, or 0 if that is not known
	startMS        int32   // of this lap, as last seen
	endedS         float64 // the race time at which the last lap was seen to end
	now            mark
	present, top   trace // of this lap, and of the best one if it was seen
}

func (l *laps) observe(race *game.Race, s *game.State) {
	for len(l.cars) < len(s.Cars) { // a hot-lap round gains cars
		l.cars = append(l.cars, lapTimer{})
	}
	for i := range s.Cars {
		l.cars[i].observe(race, &s.Cars[i], (s.Tick - game.StartTick).Seconds())
	}
}

func (t *lapTimer) observe(race *game.Race, c *game.Car, raceS float64) {
	lengthM := race.Course.FinishM - race.Course.StartM
	done, hotLap := race.LapsDone(c), race.Mode == game.HotLap
	// A hot lap's restart forgets the count of laps, and so does the end of each run on an open road.
	if seen := done == t.done+1 || hotLap && c.LastLapMS != t.lastMS; seen || done != t.done && !hotLap {
		t.endedS = float64(c.LapStartMS) / 1000
		t.beatenMS = 0
		if seen {
			t.beatenMS = t.bestMS
		}
		if c.BestLapMS != t.bestMS {
			t.top = t.top[:0]
			if seen && len(t.present) > 0 {
				t.top = append(append(t.top, t.present...), mark{lengthM, float64(c.LastLapMS) / 1000})
			}
		}
		t.lastMS, t.bestMS = c.LastLapMS, c.BestLapMS
		t.present = t.present[:0]
		if seen {
			t.present = append(t.present, mark{}) // the line itself, at which no snapshot falls
		}
	}
	if hotLap && c.LapStartMS != t.startMS {
		t.present = append(t.present[:0], mark{})
	}
	t.done, t.startMS = done, c.LapStartMS
	if c.Finished() {
		t.top = nil
		return
	}
	t.now = mark{race.ProgressM(c) - float64(t.done)*lengthM, raceS - float64(c.LapStartMS)/1000}
	if last := len(t.present) - 1; t.now.seconds >= 0 && (last < 0 || t.now.metres >= t.present[last].metres+markEveryM) {
		t.present = append(t.present, t.now)
	}
}

// liveMS returns how much later than on its best lap a car has got to where it is, if that is known.
func (l *laps) liveMS(car int) (int, bool) {
	t := &l.cars[car]
	bestS, known := t.top.secondsAt(t.now.metres)
	return MS(t.now.seconds - bestS), known
}

// lastMS returns how much slower a car's last lap was than its best before that, if that is known.
func (l *laps) lastMS(car int) (int, bool) {
	t := &l.cars[car]
	return int(t.lastMS - t.beatenMS), t.beatenMS > 0
}

// Delta writes a difference in time to so many decimals. Its sign says what its colour does.
func Delta(ms, decimals int) (string, paint.Colour) {
	size := fmt.Sprintf("%.*f", decimals, math.Abs(float64(ms))/1000)
	switch {
	case size == fmt.Sprintf("%.*f", decimals, 0.0):
		return "±" + size, paint.Bright
	case ms < 0:
		return "−" + size, paint.Accent
	}
	return "+" + size, paint.Danger
}
