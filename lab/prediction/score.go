package prediction

import (
	"context"
	"runtime"

	"ghostline/game"
	"ghostline/lab/internal/run"
	"ghostline/lab/internal/stats"
	"ghostline/server/spg"
)

// The splits of the windows: by situation, and by driver.
const (
	onStraight, inCorner, inTraffic = "straight", "corner", "traffic"
	onKeys, onPad                   = "keys", "pad"
	byPeople, byBots                = "people", "bots"
)

// candidate is a predictor to score. New is called once for each core.
type candidate struct {
	Name     string
	New      func() (spg.Predictor, error)
	OpenLoop bool
}

// named returns the candidate that spg.NewPredictor knows by a name.
func named(name string) candidate {
	return candidate{Name: name, New: func() (spg.Predictor, error) { return spg.NewPredictor(name) }}
}

// Row is one predictor's errors at one horizon. The plain ones are means over each window, and then over the
// windows. P95 is the 95th percentile of the windows' means, and End is the mean at the horizon's last tick.
type Row struct {
	Predictor string  `json:"predictor"`
	HorizonS  float64 `json:"horizon_s"`
	Split     string  `json:"split,omitempty"`
	Windows   int     `json:"windows"`

	PositionM      float64 `json:"position_m"`
	VelocityMPS    float64 `json:"velocity_mps"`
	RotationDeg    float64 `json:"rotation_deg"`
	PositionP95M   float64 `json:"position_p95_m"`
	VelocityP95MPS float64 `json:"velocity_p95_mps"`
	RotationP95Deg float64 `json:"rotation_p95_deg"`
	PositionEndM   float64 `json:"position_end_m"`
	VelocityEndMPS float64 `json:"velocity_end_mps"`
	RotationEndDeg float64 `json:"rotation_end_deg"`
}

// Conduct is how a predictor's ghosts behaved over whole windows. Shares run from 0 to 1.
type Conduct struct {
	Predictor string  `json:"predictor"`
	WallHits  float64 `json:"wall_hit_share"` // of the windows in which the driver touched no wall
	Overlaps  float64 `json:"overlap_share"`  // of the windows in traffic in which the driver touched no car
	Progress  float64 `json:"progress"`       // the road that ghosts gained, over what their drivers did

	// How often the rules engine was right at a window's end. Most windows change nothing, so rank is also given for
	// those in which it did change, and laps for those in which the driver or the ghost ended one. Nil means none.
	Laps        float64  `json:"laps_right_share"`
	Rank        float64  `json:"rank_right_share"`
	LapsChanged *float64 `json:"changed_laps_right_share"`
	RankChanged *float64 `json:"changed_rank_right_share"`
}

// score is how one candidate did.
type score struct {
	Rows    [horizonCount]Row // at 0.3, 0.6 and 3 s
	Splits  []Row
	Conduct Conduct

	tally tally
}

// scoreAll runs the candidates over every window, on all cores, and returns their scores in order.
func (w *windowSet) scoreAll(ctx context.Context, bar *run.Bar, candidates ...candidate) ([]score, error) {
	idle := make(chan []contender, runtime.GOMAXPROCS(0))
	for range cap(idle) {
		contenders := make([]contender, len(candidates))
		for i, c := range candidates {
			predictor, err := c.New()
			if err != nil {
				return nil, err
			}
			contenders[i] = contender{name: c.Name, predictor: maskedPredictor{Predictor: predictor}, open: c.OpenLoop}
		}
		idle <- contenders
	}
	byRace := make([][]tally, len(w.races))
	if err := run.Each(ctx, len(w.races), func(i int) (err error) {
		contenders := <-idle
		byRace[i], err = w.races[i].play(ctx, contenders, bar)
		idle <- contenders
		return err
	}); err != nil {
		return nil, err
	}
	scores := make([]score, len(candidates))
	for i := range scores {
		all := &scores[i].tally
		for _, tallies := range byRace { // in the races' order, so that sums do not depend on the cores
			all.outcomes = append(all.outcomes, tallies[i].outcomes...)
			for tick, sum := range tallies[i].byTickM {
				all.byTickM[tick] += sum
			}
		}
		scores[i].summarise(candidates[i].Name)
	}
	return scores, nil
}

func (s *score) summarise(name string) {
	for h := range s.Rows {
		s.Rows[h] = s.tally.row(name, h, "")
		for _, split := range []string{onStraight, inCorner, inTraffic, onKeys, onPad, byPeople, byBots} {
			if row := s.tally.row(name, h, split); row.Windows > 0 {
				s.Splits = append(s.Splits, row)
			}
		}
	}
	s.Conduct = s.tally.conduct(name)
}

func (f *facts) situation(horizon int) string {
	switch {
	case f.traffic:
		return inTraffic
	case f.bendAt < horizons()[horizon]:
		return inCorner
	}
	return onStraight
}

// row summarises the windows of a split, or all if it is empty.
func (t *tally) row(name string, horizon int, split string) Row {
	var mean, end spg.Error
	var positions, velocities, rotations []float64
	for i := range t.outcomes {
		if o := &t.outcomes[i]; split == "" || split == o.facts.driver || split == o.facts.situation(horizon) {
			e := o.mean[horizon]
			addError(&mean, e, 1)
			addError(&end, o.end[horizon], 1)
			positions, velocities, rotations = append(positions, e.PositionM), append(velocities, e.VelocityMPS), append(rotations, e.RotationDeg)
		}
	}
	n := float64(len(positions))
	if n == 0 {
		return Row{}
	}
	return Row{
		name, float64(horizons()[horizon]) / game.TicksPerSecond, split, len(positions),
		mean.PositionM / n, mean.VelocityMPS / n, mean.RotationDeg / n,
		stats.Quantile(positions, 0.95), stats.Quantile(velocities, 0.95), stats.Quantile(rotations, 0.95),
		end.PositionM / n, end.VelocityMPS / n, end.RotationDeg / n,
	}
}

func (t *tally) conduct(name string) Conduct {
	var walls, overlaps, laps, rank, lapsChanged, rankChanged stats.Average
	var ghostM, driverM float64
	for i := range t.outcomes {
		o, f := &t.outcomes[i], t.outcomes[i].facts
		lapsRight, rankRight := o.standing.Laps == f.standing.Laps, o.standing.Rank == f.standing.Rank
		laps.AddFlag(lapsRight)
		rank.AddFlag(rankRight)
		if !f.hitWall {
			walls.AddFlag(o.hitWall)
		}
		if f.traffic && !f.hitCar {
			overlaps.AddFlag(o.hitCar)
		}
		if f.lapEnded || !lapsRight {
			lapsChanged.AddFlag(lapsRight)
		}
		if f.rankChanged {
			rankChanged.AddFlag(rankRight)
		}
		ghostM, driverM = ghostM+o.gainedM, driverM+f.gainedM
	}
	return Conduct{name, walls.Mean(), overlaps.Mean(), ghostM / max(driverM, 1), laps.Mean(), rank.Mean(), lapsChanged.MeanIfAny(), rankChanged.MeanIfAny()}
}
