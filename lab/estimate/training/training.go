// Package training fits the models of package estimate to races on generated tracks, and scores them beside the
// method of the thesis on TracksCAD. Real tracks only ever test the model that it writes.
package training

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"ghostline/internal/safefile"
	"ghostline/lab/estimate/internal/model"
	"ghostline/lab/estimate/internal/shape"
	"ghostline/tracks"
)

// Limits on the number of tracks.
const (
	minTracks, maxTracks = 20, 20000
	minReal, maxReal     = 10, 500
)

// Options say what to train on.
type Options struct {
	Dir      string // gets the model, and the labels from which a stopped run resumes
	Tracks   int    // how many to generate
	Seed     uint64
	Real     []tracks.Track // to test on, if any
	Progress io.Writer
}

// Check says what is wrong with the options, if anything is.
func (o *Options) Check() error {
	if o.Tracks < minTracks || o.Tracks > maxTracks {
		return fmt.Errorf("cannot train on %d tracks; ask for %d to %d", o.Tracks, minTracks, maxTracks)
	}
	if n := len(o.Real); n > 0 && (n < minReal || n > maxReal) {
		return fmt.Errorf("cannot score on %d real tracks; give %d to %d, or none", n, minReal, maxReal)
	}
	return nil
}

// Outputs describes the file that Train writes in a folder. The labels are named after hashes, and so replace nothing.
func Outputs(dir string) []safefile.Output {
	isModel := func(head []byte) bool {
		return bytes.HasPrefix(head, []byte(`{"version":`)) && bytes.Contains(head, []byte(`],"figures":{`))
	}
	return []safefile.Output{{Path: filepath.Join(dir, model.Name), Kind: "a model from lab train estimates", Recognise: isModel, MakesFolder: true}}
}

// Train races the tracks, scores every model, and writes the best for each figure.
func Train(ctx context.Context, o Options) (*Results, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	c, err := gather(ctx, o)
	if err != nil {
		return nil, err
	}
	results, figures, err := c.compare(ctx, o.Progress)
	if err != nil {
		return nil, err
	}
	data, err := model.Encode(shape.DrivenNames(), figures)
	if err != nil {
		return nil, err
	}
	results.Model = filepath.Join(o.Dir, model.Name)
	return results, safefile.Write(results.Model, data)
}

func gather(ctx context.Context, o Options) (*comparison, error) {
	l, err := newLabeller(ctx, filepath.Join(o.Dir, "labels"), o.Progress)
	if err != nil {
		return nil, err
	}
	c := &comparison{seed: o.Seed}
	// Real tracks come first, so that a broken one is found before the long wait.
	if c.real, err = l.all(ctx, "real tracks", len(o.Real), func(i int) tracks.Track { return o.Real[i] }); err != nil {
		return nil, err
	}
	if c.again, err = l.all(ctx, "real tracks again", len(o.Real), func(i int) tracks.Track { return nudged(o.Real[i]) }); err != nil {
		return nil, err
	}
	c.generated, err = l.all(ctx, "generated tracks", o.Tracks, func(i int) tracks.Track { return corpusTrack(o.Seed, i) })
	return c, err
}

// nudged changes a track's width by a centimetre. No feature tells the two apart, yet their races soon differ.
func nudged(t tracks.Track) tracks.Track {
	const nudgeM = 0.01
	t.Segments = slices.Clone(t.Segments)
	for i := range t.Segments {
		s := &t.Segments[i]
		s.WidthM, s.EndWidthM = min(s.WidthM+nudgeM, tracks.MaxWidthM), min(s.EndWidthM+nudgeM, tracks.MaxWidthM)
	}
	return t
}
