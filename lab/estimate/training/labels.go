package training

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"ghostline/internal/safefile"
	"ghostline/lab/internal/run"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

const maxLabelBytes = 1 << 16

// example is a track, and how it raced.
type example struct {
	track   tracks.Track
	figures label
}

// label is the figures of the whole races, and of their first laps.
type label struct {
	trackstats.Figures
	FirstLap trackstats.Figures `json:"first_lap"`
}

// labeller races tracks, and keeps each result in a file that is named after the road and the simulation.
type labeller struct {
	dir      string
	probe    string // how one fixed track races, which changes when the physics or the drivers do
	progress io.Writer
}

func newLabeller(ctx context.Context, dir string, progress io.Writer) (*labeller, error) {
	course, err := tracks.Compile(generate.Track(1))
	if err != nil {
		return nil, err
	}
	f, err := trackstats.Measure(ctx, course)
	if err != nil {
		return nil, err
	}
	probe := fmt.Sprint(f.MeanSpeedMPS, f.Overtakes, f.Collisions, f.PositionChanges, f.SpreadS)
	return &labeller{dir, probe, progress}, os.MkdirAll(dir, 0o750)
}

// all labels so many tracks, on every core.
func (l *labeller) all(ctx context.Context, job string, count int, track func(i int) tracks.Track) ([]example, error) {
	examples := make([]example, count)
	return examples, run.EachWithBar(ctx, l.progress, job, count, func(i int) (err error) {
		e := &examples[i]
		e.track = track(i)
		if e.figures, err = l.label(ctx, e.track); err != nil {
			return fmt.Errorf("%s: %w", e.track.Name, err)
		}
		return nil
	})
}

func (l *labeller) label(ctx context.Context, t tracks.Track) (label, error) {
	course, err := tracks.Compile(t)
	if err != nil {
		return label{}, err
	}
	path := filepath.Join(l.dir, l.key(course)+".json")
	// A label that cannot be read is only raced again.
	var kept label
	if data, err := safefile.Read(path, maxLabelBytes); err == nil && json.Unmarshal(data, &kept) == nil && kept.MeanSpeedMPS > 0 {
		return kept, nil
	}
	report, err := trackstats.Analyse(ctx, course, trackstats.Options{})
	if err != nil {
		return label{}, err
	}
	raced := label{report.Figures, report.FirstLap[len(report.FirstLap)-1].Figures}
	data, err := json.Marshal(raced)
	if err != nil {
		return label{}, err
	}
	return raced, safefile.Write(path, data)
}

// key hashes all of a course that a car can feel.
func (l *labeller) key(c *tracks.Course) string {
	data := fmt.Append(nil, l.probe, c.Track.Closed)
	for i := range c.Points {
		p := &c.Points[i]
		s := &c.Track.Segments[p.Segment]
		for _, x := range [...]float64{p.Heading, p.Slope, p.Bank, p.HalfWidth, p.LeftWall, p.RightWall, s.Left.KerbM, s.Right.KerbM} {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
		data = append(data, byte(s.Surface), byte(s.Left.RunOff), byte(s.Right.RunOff))
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(data))
}
