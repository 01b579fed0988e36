// Package run is what the lab's long jobs share: progress bars, parallel loops, and for training, checkpoints,
// resumption and learning curves. It knows nothing of what is being trained.
package run

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/chart"
)

const (
	checkpointVersion  = 1
	maxCheckpointBytes = 1 << 30
	checkpointEvery    = 20 * time.Second
)

// Training is a run of numbered rounds that can be stopped and resumed. Its files are Dir/Name.checkpoint, and its
// learning curve Dir/Name.csv and Dir/Name.svg.
//
// S is all that must survive a stop (weights, optimiser), with exported fields. If each round draws its random
// numbers from the seed and its own number, a resumed run ends exactly as an unbroken one does.
type Training[S any] struct {
	Dir, Name string
	Recipe    string // the settings, as text; a checkpoint of another recipe is refused
	Rounds    int
	Columns   []string // of the learning curve; those of very different size are better left to the CSV
	Plotted   int      // how many of the first columns are drawn; 0 is all
	Progress  io.Writer

	Save    func() S
	Restore func(S) error
	// Round trains one round, and returns a value for each column, or nil to add no point to the curve.
	Round func(round int) ([]float64, error)
}

type header struct {
	Version, Physics int
	Recipe           string
	Done             int
	Curve            [][]float64 // the rounds done, then the columns
}

// Run does the rounds that are left. When ctx ends, it saves a checkpoint after the present round and says so.
func (t *Training[S]) Run(ctx context.Context) error {
	if err := os.MkdirAll(t.Dir, 0o755); err != nil {
		return fmt.Errorf("cannot make the training folder: %w", err)
	}
	h, err := t.resume()
	if err != nil {
		return err
	}
	bar := NewBar(t.Progress, t.Name, t.Rounds)
	bar.Add(h.Done)
	for saved := (time.Time{}); h.Done < t.Rounds; {
		values, err := t.Round(h.Done)
		if err != nil {
			return err
		}
		if h.Done++; values != nil {
			h.Curve = append(h.Curve, slices.Concat([]float64{float64(h.Done)}, values))
			bar.Note(t.describe(values))
		}
		bar.Add(1)
		stopped := ctx.Err() != nil && h.Done < t.Rounds
		if stopped || h.Done == t.Rounds || time.Since(saved) > checkpointEvery {
			if err := t.save(&h); err != nil {
				return err
			}
			saved = time.Now()
		}
		if stopped {
			return fmt.Errorf("%s stopped after round %d of %d; the same command goes on from there", t.Name, h.Done, t.Rounds)
		}
	}
	return nil
}

func (t *Training[S]) path(extension string) string { return filepath.Join(t.Dir, t.Name+extension) }

func (t *Training[S]) describe(values []float64) (text string) {
	for i, value := range values {
		text += fmt.Sprintf("%s %.4g  ", t.Columns[i], value)
	}
	return text
}

func (t *Training[S]) resume() (header, error) {
	fresh := header{Version: checkpointVersion, Physics: game.PhysicsVersion, Recipe: t.Recipe}
	path := t.path(".checkpoint")
	data, err := safefile.Read(path, maxCheckpointBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return fresh, nil
	}
	if err != nil {
		return fresh, err
	}
	var h header
	var state S
	in := gob.NewDecoder(bytes.NewReader(data))
	problem := ""
	switch err := in.Decode(&h); {
	case err == nil && h.Version > checkpointVersion:
		problem = fmt.Sprintf("is of version %d, and this program reads %d", h.Version, checkpointVersion)
	case err == nil && (h.Recipe != fresh.Recipe || h.Physics != fresh.Physics):
		problem = "is from a run with other settings, data or physics"
	case err != nil || !t.fits(&h) || in.Decode(&state) != nil || t.Restore(state) != nil:
		problem = "is damaged"
	default:
		return h, nil
	}
	return fresh, fmt.Errorf("%s %s: choose another folder, or delete it to start again", safefile.Shown(path), problem)
}

func (t *Training[S]) fits(h *header) bool {
	return h.Done >= 0 && h.Done <= t.Rounds && !slices.ContainsFunc(h.Curve, func(row []float64) bool { return len(row) != 1+len(t.Columns) })
}

func (t *Training[S]) save(h *header) error {
	var data bytes.Buffer
	out := gob.NewEncoder(&data)
	if err := errors.Join(out.Encode(h), out.Encode(t.Save())); err != nil {
		return err
	}
	if err := safefile.Write(t.path(".checkpoint"), data.Bytes()); err != nil {
		return err
	}
	return t.saveCurve(h.Curve)
}

func (t *Training[S]) saveCurve(curve [][]float64) error {
	rows := [][]string{slices.Concat([]string{"round"}, t.Columns)}
	series := make([]chart.Series, len(t.Columns))
	for _, point := range curve {
		row := []string{strconv.Itoa(int(point[0]))}
		for i, value := range point[1:] {
			row = append(row, strconv.FormatFloat(value, 'g', 6, 64))
			if !math.IsNaN(value) && !math.IsInf(value, 0) {
				series[i] = chart.Series{Name: t.Columns[i], X: append(series[i].X, point[0]), Y: append(series[i].Y, value)}
			}
		}
		rows = append(rows, row)
	}
	if t.Plotted > 0 {
		series = series[:t.Plotted]
	}
	var table bytes.Buffer
	if err := csv.NewWriter(&table).WriteAll(rows); err != nil {
		return err
	}
	svg, err := chart.Lines(chart.Axes{Title: t.Name, X: "round"}, series...)
	if err != nil {
		return err
	}
	return errors.Join(safefile.Write(t.path(".csv"), table.Bytes()), safefile.Write(t.path(".svg"), svg))
}
