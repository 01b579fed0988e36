package driving

import (
	"context"

	"ghostline/game/assist"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

// AidsRow is how one kind of simulated first-timer did with some of the aids. Each race has another person of the kind.
type AidsRow struct {
	Kind        string  `json:"kind"`
	Aids        string  `json:"aids"` // "none", "steering", "braking" or "both"
	Races       int     `json:"races"`
	Finished    int     `json:"finished"`
	Rescues     float64 `json:"rescues"` // in a race
	MostRescues int     `json:"most_rescues"`
	Crashes     float64 `json:"crashes"` // contacts with a wall, in a race
	// TimeRatio is the mean of its time over the Reference's, in the races that it finished.
	TimeRatio float64 `json:"time_ratio"`
}

type namedAids struct {
	name string
	assist.Aids
}

func choicesOfAids() []namedAids {
	return []namedAids{
		{"none", assist.Aids{}},
		{"steering", assist.Aids{Steering: true}},
		{"braking", assist.Aids{Braking: true}},
		{"both", assist.Aids{Steering: true, Braking: true}},
	}
}

// RunFirstTimers races every kind of first-timer alone with each choice of aids: on all built-in tracks and the unseen
// ones, or on the unseen rally stages. The options' drivers take no part.
func RunFirstTimers(ctx context.Context, o Options, stages bool) ([]AidsRow, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	known, unseen := tracks.Builtins(), generate.Track
	if stages {
		known, unseen = nil, generate.Stage
	}
	results := make([][]result, len(known)+o.Unseen)
	err := run.EachWithBar(ctx, o.Progress, "first-timers", len(results), func(i int) (err error) {
		results[i], err = raceFirstTimers(ctx, &o, nthTrack(known, unseen, i), uint64(i))
		return err
	})
	if err != nil {
		return nil, err
	}
	var rows []AidsRow
	for _, kind := range firstTimerKinds() {
		for _, aids := range choicesOfAids() {
			rows = append(rows, summariseAids(AidsRow{Kind: kind.name, Aids: aids.name}, results, len(rows)))
		}
	}
	return rows, nil
}

// raceFirstTimers returns a result for each row. One person of each kind tries every choice of aids.
func raceFirstTimers(ctx context.Context, o *Options, track tracks.Track, seed uint64) ([]result, error) {
	race, err := o.race(track)
	if err != nil {
		return nil, err
	}
	reference, err := solo(ctx, race, Reference, seed)
	if err != nil {
		return nil, err
	}
	var results []result
	kinds := firstTimerKinds()
	for i, kind := range kinds {
		for _, aids := range choicesOfAids() {
			r, err := watch(ctx, race, newFirstTimer(kind, race, aids.Aids, seed*uint64(len(kinds))+uint64(i)))
			if err != nil {
				return nil, err
			}
			r.ratio = float64(r.car.FinishMS) / float64(max(reference.car.FinishMS, 1))
			results = append(results, r)
		}
	}
	return results, nil
}

func summariseAids(row AidsRow, byTrack [][]result, i int) AidsRow {
	row.Races = len(byTrack)
	for _, results := range byTrack {
		r := &results[i]
		row.Rescues += float64(r.rescues) / float64(row.Races)
		row.MostRescues = max(row.MostRescues, r.rescues)
		row.Crashes += float64(r.car.WallHits) / float64(row.Races)
		if r.car.Finished() {
			row.Finished++
			row.TimeRatio += r.ratio
		}
	}
	row.TimeRatio /= float64(max(row.Finished, 1))
	return row
}
