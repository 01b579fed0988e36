// Package centreline makes a track from points along a road: surveyed, recorded or drawn. It cleans them, finds the
// lap among them, and fits straights and arcs to it. It knows nothing of any file's syntax.
package centreline

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

// The limits of a line.
const (
	MaxPoints     = 1_000_000
	maxRecordingM = 500_000 // with all of its laps
)

const (
	// DefaultWidthM is the width of a road whose line gives none.
	DefaultWidthM = 12
	// tightestM is the radius to which sharper corners are rounded off.
	tightestM = 5.5
)

// Point is a place on a road. As on a track, X runs east and Y south.
type Point struct {
	Pos     geom.Vec
	HeightM float64 // NaN if a traced line has none here
	WidthM  float64
	MiddleM float64 // how far to the right the middle of the road is
	Line    int     // of the file, or 0

	alongM float64 // from the first point, while the lap is looked for
}

// Ends says whether a line is a loop.
type Ends uint8

// What may be known of a line's ends.
const (
	Unknown Ends = iota // its shape must tell
	Loop
	Open
)

// Line is points in driving order, which may go round a lap many times.
type Line struct {
	Points    []Point
	HasWidths bool
	// Traced lines come from a GPS receiver, a map or a hand. They are never models, and their heights are doubtful.
	Traced  bool
	GridM   float64 // the step to which its places were rounded, if that is known
	Ends    Ends
	Changes adapt.Changes // that were made in reading it
}

// Options are choices about a track. The zero value follows the line.
type Options struct {
	Scale     float64
	WidthM    float64 // of the whole road, after scaling
	TightestM float64 // the least radius of a corner
	Reverse   bool
	Start     *geom.Vec // a loop starts as near as it can to this place, which is given as the line's points are
}

// Road is a track, and how it came from a line.
type Road struct {
	Track   tracks.Track
	Changes []string

	origin, dir geom.Vec
	scale       float64
}

// Place returns where a place on the track lies among the line's points.
func (r *Road) Place(pos geom.Vec) geom.Vec { return r.origin.Add(pos.World(r.dir)).Scale(1 / r.scale) }

// ScaleError is the refusal of a line that another scale may mend.
type ScaleError struct {
	Cause  string
	Better float64 // a scale to try
}

func (e *ScaleError) Error() string { return e.Cause }

// wrongScale returns a ScaleError that suggests some multiple of the present scale.
func (b *builder) wrongScale(times float64, format string, args ...any) error {
	return &ScaleError{fmt.Sprintf(format, args...), b.options.Scale * times}
}

// builder is one line on its way to being a track.
type builder struct {
	line    Line
	options Options
	changes adapt.Changes
	noiseM  float64 // how far the points stray from the road, as a standard deviation
	// noiseDensity is its square times the distance between points, since many points make up for their noise.
	noiseDensity float64
	likeModel    bool // the line is as narrow, or as finely drawn, as a scale model's
}

// Build makes a valid track of a line, and gives it that name.
func Build(line Line, name string, options Options) (Road, error) {
	options.Scale = cmp.Or(options.Scale, 1)
	options.TightestM = max(options.TightestM, tightestM)
	b := &builder{line: line, options: options, changes: slices.Clone(line.Changes)}
	b.changes.Scaled(options.Scale)
	p, err := b.middle()
	if err != nil {
		return Road{}, err
	}
	if p, err = b.raceable(p); err != nil {
		return Road{}, err
	}
	pieces, err := fit(p)
	if err != nil {
		return Road{}, err
	}
	t := tracks.Track{Name: name, Theme: "meadow", Closed: p.closed, Segments: segmentsOf(p, pieces)}
	if t, err = adapt.Finish(t, &b.changes); err != nil {
		return Road{}, err
	}
	if err := b.checkOverlaps(t, p); err != nil {
		return Road{}, err
	}
	return Road{t, b.changes, pieces[0].from, pieces[0].dir, options.Scale}, nil
}

// middle returns one lap of the road as even, smooth points, at the chosen scale.
func (b *builder) middle() (path, error) {
	// Cleaning goes by sizes in real metres. A traced line is in those already, and any other only once it is scaled.
	before, after := b.options.Scale, 1.0
	if b.line.Traced {
		before, after = after, before
	}
	p, err := b.cleaned(path{points: b.line.Points}.scaled(before))
	if err != nil {
		return p, err
	}
	first := p.points[0].Pos
	lap := b.lap(p)
	p = b.withHeights(lap).smooth(b.noiseDensity)
	if p.closed && lap.points[0].Pos != first {
		p = p.from(p.nearest(first))
	}
	if b.line.Traced {
		p = b.evenHeights(p)
	}
	if err := b.checkLength(p.length() * after); err != nil {
		return p, err
	}
	if after != 1 {
		p = p.scaled(after).resampled().smooth(0)
	}
	for i := range p.points {
		if b.options.WidthM > 0 || !b.line.HasWidths {
			p.points[i].WidthM = cmp.Or(b.options.WidthM, DefaultWidthM)
		}
	}
	return p.centred().resampled(), nil
}

// raceable gives a road room for its width and its corners, and chooses its direction and its start.
func (b *builder) raceable(p path) (path, error) {
	const leastShare, leastModelShare, worthSayingShare = 0.8, 0.95, 0.005
	if b.options.Reverse {
		p = p.reversed()
	}
	first := p.points[0].Pos
	if err := b.checkRetraced(p); err != nil {
		return p, err
	}
	givenM := p.length()
	p = b.apart(p)
	if share := p.length() / givenM; math.Abs(1-share) > worthSayingShare {
		b.changes.Add("changed the length by %+.1f%% in making room", 100*(share-1))
	}
	out := p.rounded(b.options.TightestM, roundingPasses)
	switch share := out.length() / p.length(); {
	case b.likeModel && out.length() < leastModelShare*givenM:
		return p, b.wrongScale(10, "this is a scale model, %.0f m long, with no room for a car", givenM)
	case share < leastShare:
		return p, b.wrongScale(2, "the corners are too tight and too close together to race")
	case 1-share > worthSayingShare:
		b.changes.Add("rounded the corners to a radius of %.3g m, which took off %.1f%%", b.options.TightestM, 100*(1-share))
	}
	if err := b.checkLength(out.length()); err != nil {
		return p, err
	}
	if out.closed {
		out = out.from(b.start(out, first))
	}
	return out, nil
}

func (b *builder) checkLength(lengthM float64) error {
	times := tenfold(lengthM)
	switch {
	case lengthM < tracks.MinLengthM:
		return b.wrongScale(times, "the track is %.4g m long, and the least is %d m", lengthM, tracks.MinLengthM)
	case lengthM > tracks.MaxLengthM:
		return b.wrongScale(times, "the track is %.0f m long, and the limit is %d m", lengthM, tracks.MaxLengthM)
	}
	return nil
}

// tenfold returns the power of ten that brings a length to between 1 and 10 km, as most circuits are.
func tenfold(lengthM float64) float64 {
	return math.Pow(10, 3-math.Floor(math.Log10(max(lengthM, 1e-3))))
}

// checkOverlaps refuses a track that mostly lies over itself, and records a little of that.
func (b *builder) checkOverlaps(t tracks.Track, p path) error {
	const mostShare = 0.1
	course, err := tracks.Compile(t)
	if err != nil {
		return err
	}
	overlaps, overlapM := course.Overlaps(), 0.0
	for _, o := range overlaps {
		overlapM += o.ToM - o.FromM
	}
	switch {
	case overlapM > mostShare*course.LengthM:
		return p.at(int(overlaps[0].FromM / stepM)).fault(b.wrongScale(2,
			"%.0f m of the road lie over the rest of it, since it uses a stretch more than twice or is too cramped", overlapM))
	case overlapM > 0:
		b.changes.Add("left %.0f m of the road overlapping, first at %.0f m", math.Ceil(overlapM), overlaps[0].FromM)
	}
	return nil
}

// fault says where in its file a point is, if that is known.
func (a Point) fault(err error) error {
	if a.Line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", a.Line, err)
}

func turnsBack(at Point) error {
	return at.fault(errors.New("the road turns back on itself; check that the points are in driving order"))
}
