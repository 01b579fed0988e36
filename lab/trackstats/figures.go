package trackstats

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"ghostline/lab/internal/stats"
)

// Figures say how the races went, as a whole or up to some point. Counts are means for one race of eight cars.
type Figures struct {
	MeanSpeedMPS   float64 `json:"mean_speed_mps"` // over every moment of every car that is still racing
	Overtakes      float64 `json:"overtakes"`
	Collisions     float64 `json:"collisions"` // with cars and with walls
	CarCollisions  float64 `json:"car_collisions"`
	WallCollisions float64 `json:"wall_collisions"`
	Rescues        float64 `json:"rescues"`
	// PositionChanges is how many places a car is from its grid slot, up or down, on average. Gains holds the signed
	// numbers, whose mean is always 0.
	PositionChanges float64      `json:"position_changes"`
	Gains           Distribution `json:"places_gained"`
	// GapsS are the times from each car to the one before it, at the end of every lap.
	GapsS Distribution `json:"gaps_s"`
	// SpreadS is the time from the first car to the last.
	SpreadS float64 `json:"spread_s"`
	// Finished is the share of cars that got there.
	Finished float64 `json:"finished"`
}

// Distribution describes a sample by its moments.
type Distribution struct {
	Mean     float64 `json:"mean"`
	Variance float64 `json:"variance"`
	Skewness float64 `json:"skewness"`

	values []float64
}

func distributionOf(values []float64) Distribution {
	if len(values) == 0 {
		return Distribution{}
	}
	variance := stat.Moment(2, values, nil)
	d := Distribution{Mean: round(stat.Mean(values, nil)), Variance: round(variance), values: values}
	if d.Variance > 0 {
		d.Skewness = round(stat.Moment(3, values, nil) / variance / math.Sqrt(variance))
	}
	return d
}

// round keeps three decimals, and turns -0 into 0.
func round(x float64) float64 { return math.Round(x*1000)/1000 + 0 }

// raceLogs is the logs of all the grids.
type raceLogs []*raceLog

func (t raceLogs) overall() Figures {
	var lapEnds []float64
	for lap := 1; lap <= t[0].race.Laps; lap++ {
		lapEnds = append(lapEnds, float64(t[0].lapM()*float64(lap)))
	}
	f := t.until(lapEnds...)
	var speed stats.Average
	for _, l := range t {
		speed.Merge(l.speed)
	}
	f.MeanSpeedMPS = round(speed.Mean())
	return f
}

// until returns all but the speed, up to the last of some distances from the start line. Gaps are taken at each.
func (t raceLogs) until(linesM ...float64) Figures {
	var gains, gaps []float64
	var changes, spread, finished stats.Average
	endM, counts := linesM[len(linesM)-1], map[EventKind]float64{}
	for _, l := range t {
		var s standing
		for _, m := range linesM {
			s = l.standingAt(m)
			gaps = append(gaps, s.gapsS()...)
		}
		for slot, place := range s.place {
			gains = append(gains, float64(slot-place))
			changes.Add(math.Abs(float64(slot - place)))
		}
		finished.Add(float64(len(s.timesS)) / Cars)
		if len(s.timesS) > 1 {
			spread.Add(s.timesS[len(s.timesS)-1] - s.timesS[0])
		}
		for _, e := range l.events {
			if e.progressM <= endM || endM >= l.lengthM() {
				counts[e.Kind] += 1.0 / Grids
			}
		}
	}
	return Figures{
		Overtakes: counts[Overtake], Rescues: counts[Rescue], Collisions: counts[CarCollision] + counts[WallCollision],
		CarCollisions: counts[CarCollision], WallCollisions: counts[WallCollision],
		PositionChanges: round(changes.Mean()), Gains: distributionOf(gains), GapsS: distributionOf(gaps),
		SpreadS: round(spread.Mean()), Finished: round(finished.Mean()),
	}
}
