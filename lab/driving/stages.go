package driving

import (
	"context"

	"ghostline/lab/internal/run"
	"ghostline/tracks/generate"
)

// StageRow is how one driver did on the unseen rally stages. A stage on which it was rescued is not finished.
type StageRow struct {
	Driver   string `json:"driver"`
	Stages   int    `json:"stages"`
	Finished int    `json:"finished"`
	Rescued  int    `json:"rescued"` // stages with a rescue
	Helped   int    `json:"helped"`  // stages with a rescue or the recovery code
	Clean    int    `json:"clean"`   // stages finished with no help and no fence hit

	FinishedShare Estimate `json:"finished_share"`
	// TimeRatio is its time over the Reference's, on the stages that both finished. It is nil if there are none.
	TimeRatio *Estimate `json:"time_ratio"`
	FenceHits Estimate  `json:"fence_hits"` // on a stage
	OffRoad   float64   `json:"off_road"`   // the share of the time with the middle of the car beyond the gravel
	Sliding   float64   `json:"sliding"`    // and in a slide of more than 15°
}

// RunStages drives each driver alone down each unseen rally stage, and returns a row for each, the Reference's first.
func RunStages(ctx context.Context, o Options) ([]StageRow, error) {
	o.Laps = 1 // a stage has none, so a caller need not give any
	if err := o.Check(); err != nil {
		return nil, err
	}
	specs := o.specs()
	results := make([][]result, len(specs))
	for i := range results {
		results[i] = make([]result, o.Unseen)
	}
	err := run.EachWithBar(ctx, o.Progress, "stages", o.Unseen, func(stage int) error {
		race, err := o.race(nthTrack(nil, generate.Stage, stage))
		if err != nil {
			return err
		}
		for i, spec := range specs {
			if results[i][stage], err = solo(ctx, race, spec, uint64(stage)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	rows := make([]StageRow, len(specs))
	for i, spec := range specs {
		rows[i] = summariseStages(spec, results[i], results[0])
	}
	return rows, nil
}

func (r *result) finishedUnrescued() bool { return r.car.Finished() && r.rescues == 0 }

func summariseStages(spec string, results, reference []result) StageRow {
	row := StageRow{Driver: spec, Stages: len(results)}
	var ratios, hits []float64
	var habits habits
	for i := range results {
		r := &results[i]
		habits.merge(&r.habits)
		hits = append(hits, float64(r.car.WallHits))
		if r.rescues > 0 {
			row.Rescued++
		}
		if r.helped {
			row.Helped++
		}
		if !r.finishedUnrescued() {
			continue
		}
		row.Finished++
		if !r.helped && r.car.WallHits == 0 {
			row.Clean++
		}
		if reference[i].finishedUnrescued() {
			ratios = append(ratios, float64(r.car.FinishMS)/float64(reference[i].car.FinishMS))
		}
	}
	row.FinishedShare, row.FenceHits = shareOf(row.Finished, row.Stages), meanOf(hits)
	row.OffRoad, row.Sliding = habits[offRoad].Mean(), habits[sliding].Mean()
	if len(ratios) > 0 {
		row.TimeRatio = new(meanOf(ratios))
	}
	return row
}
