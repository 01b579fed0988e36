package trackstats

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ghostline/game/replay"
	"ghostline/lab/internal/stats"
	"ghostline/tracks"
)

// Report is all that the races say about a track.
type Report struct {
	Track   string  `json:"track"`
	LengthM float64 `json:"length_m"`
	WidthM  float64 `json:"width_m"`
	Closed  bool    `json:"closed"`
	Laps    int     `json:"laps"` // 1 on an open road
	Figures
	Overtaking Class `json:"overtaking_class,omitempty"`
	Gaps       Class `json:"gap_class,omitempty"`
	// Notice says why the figures must be read with care, if cars got stuck.
	Notice string `json:"notice,omitempty"`

	FirstLap    []LapPart    `json:"first_lap"`
	Suggestions []Suggestion `json:"suggestions"`
	Sections    []Stretch    `json:"sections"` // corners and straights
	Segments    []Stretch    `json:"segments"`
	Events      []Event      `json:"events"` // race by race, in order of time

	Course   *tracks.Course   `json:"-"`
	HeatMaps []HeatMap        `json:"-"`
	Replays  []*replay.Replay `json:"-"` // by race, if Options asked for them
}

// LapPart is the races from the start to some share of the first lap.
type LapPart struct {
	Share float64 `json:"share"`
	Figures
	Overtaking Class `json:"overtaking_class,omitempty"`
}

// Options says what a report is to hold besides its figures.
type Options struct {
	Replays bool
}

// Analyse races the four grids and reports on them.
func Analyse(ctx context.Context, course *tracks.Course, options Options) (*Report, error) {
	t, err := simulate(ctx, course, options.Replays)
	if err != nil {
		return nil, err
	}
	r := &Report{
		Track: course.Track.Name, LengthM: round(course.LengthM), WidthM: round(course.MeanWidth()),
		Closed: course.Track.Closed, Laps: t[0].race.Laps, Figures: t.overall(), FirstLap: t.firstLap(),
		Sections: sectionsOf(course), Segments: segmentsOf(course), Events: []Event{}, Course: course,
	}
	for _, l := range t {
		r.Events = append(r.Events, l.events...)
		if options.Replays {
			r.Replays = append(r.Replays, l.replay)
		}
	}
	t.fill(r.Sections, r.Events)
	t.fill(r.Segments, r.Events)
	r.HeatMaps, r.Notice, r.Suggestions = t.heatMaps(r.Events), r.notice(), r.suggest()
	return r, r.classify()
}

func (t raceLogs) firstLap() []LapPart {
	var parts []LapPart
	for _, share := range []float64{0.3, 0.5, 1} {
		m := float64(share * t[0].lapM())
		part := LapPart{Share: share, Figures: t.until(m)}
		var speed stats.Average
		for _, l := range t {
			for car := range l.cars {
				if seconds, ok := l.timeAt(car, m); ok {
					speed.Add((m - l.cars[car].gridM) / seconds)
				}
			}
		}
		part.MeanSpeedMPS = round(speed.Mean())
		parts = append(parts, part)
	}
	return parts
}

func (r *Report) notice() string {
	worst := slices.MaxFunc(r.Sections, func(a, b Stretch) int { return cmp.Compare(a.Stuck, b.Stuck) })
	if worst.Stuck == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f of %d cars did not finish, and the gaps leave them out. The worst place is %s.",
		(1-r.Finished)*Grids*Cars, Grids*Cars, worst.Name)
}
