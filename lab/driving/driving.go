// Package driving races drivers alone on known and unseen tracks and on rally stages, and measures how well and in what
// style they drive. It does the same for simulated first-timers, with and without the beginners' aids. It knows nothing
// of how a driver was made.
package driving

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

const (
	// Reference is the driver against whose laps all are measured.
	Reference = "scripted:hard"
	// Its skill varies a little with the seed, so its best lap is the best of this many races.
	referenceRaces = 8

	maxTracks = 1000
)

// Options describe a comparison.
type Options struct {
	Drivers  []string // Reference is always added
	Unseen   int      // how many generated tracks or stages, from generate.FirstUnseenSeed on
	Laps     int
	Class    *game.Class // nil for the classic car
	Progress io.Writer
}

// Check reports whether the comparison can be run.
func (o *Options) Check() error {
	if o.Unseen < 1 || o.Unseen > maxTracks {
		return fmt.Errorf("cannot race on %d unseen tracks; give 1 to %d", o.Unseen, maxTracks)
	}
	if o.Laps < 1 || o.Laps > game.MaxLaps {
		return fmt.Errorf("cannot race for %d laps; give 1 to %d", o.Laps, game.MaxLaps)
	}
	for _, spec := range o.Drivers {
		if err := driver.Check(spec); err != nil {
			return err
		}
	}
	return nil
}

// specs returns the Reference, and then the other drivers.
func (o *Options) specs() []string {
	others := slices.DeleteFunc(slices.Clone(o.Drivers), func(spec string) bool { return spec == Reference })
	return append([]string{Reference}, others...)
}

func (o *Options) race(track tracks.Track) (*game.Race, error) {
	course, err := tracks.Compile(track)
	if err != nil {
		return nil, err
	}
	race := game.NewRace(course, o.Laps)
	race.Class = cmp.Or(o.Class, game.Classic)
	return race, nil
}

// nthTrack counts through some known tracks, and then through a generator's unseen ones.
func nthTrack(known []tracks.Track, unseen func(seed uint64) tracks.Track, n int) tracks.Track {
	if n < len(known) {
		return known[n]
	}
	return unseen(generate.FirstUnseenSeed + uint64(n-len(known)))
}

// Row is how one driver did on one set of tracks. Times, speeds and laps are those of the races that it finished.
type Row struct {
	Driver   string  `json:"driver"`
	Tracks   string  `json:"tracks"` // "known", the built-in ones that training uses, or "unseen"
	Races    int     `json:"races"`
	Finished int     `json:"finished"`
	TimeS    float64 `json:"time_s"`
	SpeedMPS float64 `json:"speed_mps"`
	Crashes  int     `json:"crashes"` // contacts with a wall
	Helped   int     `json:"helped"`  // races with a rescue or the recovery code
	// LapRatio is the mean of its best lap over the Reference's on each track, and WorstLapRatio the highest.
	LapRatio      float64 `json:"lap_ratio"`
	WorstLapRatio float64 `json:"worst_lap_ratio"`
	Style
}

// Run returns a row for each driver on the known tracks, and then for each on the unseen ones.
func Run(ctx context.Context, o Options) ([]Row, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	specs, known := o.specs(), tracks.Reference()
	results := make([][]result, len(known)+o.Unseen)
	err := run.EachWithBar(ctx, o.Progress, "drivers", len(results), func(i int) (err error) {
		results[i], err = raceAll(ctx, &o, nthTrack(known, generate.Track, i), uint64(i))
		return err
	})
	if err != nil {
		return nil, err
	}
	return append(summarise("known", specs, results[:len(known)]), summarise("unseen", specs, results[len(known):])...), nil
}

// raceAll gives each driver one race on a track.
func raceAll(ctx context.Context, o *Options, track tracks.Track, seed uint64) ([]result, error) {
	race, err := o.race(track)
	if err != nil {
		return nil, err
	}
	specs, bestMS := o.specs(), math.Inf(1)
	for i := range uint64(referenceRaces) {
		r, err := solo(ctx, race, Reference, seed+i)
		if err != nil {
			return nil, err
		}
		if r.car.BestLapMS > 0 {
			bestMS = min(bestMS, float64(r.car.BestLapMS))
		}
	}
	results := make([]result, len(specs))
	for i, spec := range specs {
		if results[i], err = solo(ctx, race, spec, seed); err != nil {
			return nil, err
		}
		results[i].ratio = float64(results[i].car.BestLapMS) / bestMS
	}
	return results, nil
}

func summarise(set string, specs []string, byTrack [][]result) []Row {
	rows := make([]Row, len(specs))
	for i, spec := range specs {
		row := Row{Driver: spec, Tracks: set, Races: len(byTrack)}
		var habits habits
		for _, results := range byTrack {
			r := &results[i]
			habits.merge(&r.habits)
			row.Crashes += int(r.car.WallHits)
			if r.helped {
				row.Helped++
			}
			if r.car.Finished() {
				row.Finished++
				row.TimeS += float64(r.car.FinishMS) / 1000
				row.SpeedMPS += r.habits[speed].Mean()
				row.LapRatio, row.WorstLapRatio = row.LapRatio+r.ratio, max(row.WorstLapRatio, r.ratio)
			}
		}
		count := float64(max(row.Finished, 1))
		row.TimeS, row.SpeedMPS, row.LapRatio, row.Style = row.TimeS/count, row.SpeedMPS/count, row.LapRatio/count, habits.style()
		rows[i] = row
	}
	return rows
}
