package training

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"ghostline/tracks"
	"ghostline/tracks/closure"
	"ghostline/tracks/generate"
)

// trackSampler draws a training track.
type trackSampler struct{ *rand.Rand }

// between draws evenly on a logarithmic scale.
func (d trackSampler) between(lo, hi float64) float64 { return lo * math.Pow(hi/lo, d.Float64()) }

func (d trackSampler) chance(percent int) bool { return d.IntN(100) < percent }

// corpusTrack returns one of a seed's training tracks. The generator makes only short, twisty loops, so most are
// stretched, joined end to end or replaced by ovals, to cover the range of real circuits.
func corpusTrack(seed uint64, index int) tracks.Track {
	d := trackSampler{rand.New(rand.NewPCG(seed, uint64(index)))}
	for {
		t := d.loop()
		switch kind := d.IntN(100); {
		case kind < 22: // as generated
		case kind < 28:
			t.Closed = false
			t.Segments = d.stretch(t)
		case kind < 42:
			t.Segments = d.oval(t.Segments[0])
		case kind < 80:
			t.Segments = d.stretch(t)
		case kind < 99:
			t.Segments = d.join(t, 2)
		default:
			t.Segments = d.join(t, 4+d.IntN(6))
		}
		if d.chance(30) {
			d.widenRunOff(t.Segments)
		}
		t.Name = fmt.Sprintf("training-%d", index)
		if _, err := tracks.Compile(t); err == nil {
			return t
		}
	}
}

func (d trackSampler) loop() tracks.Track { return generate.Track(d.Uint64N(generate.FirstUnseenSeed)) }

// stretch scales a loop's straights by one factor and each corner by its own, and closes it again. It returns
// nothing if it cannot.
func (d trackSampler) stretch(t tracks.Track) []tracks.Segment {
	straights, corners := d.between(0.7, 3.5), d.between(0.8, 3)
	t.Segments = slices.Clone(t.Segments)
	for i := range t.Segments {
		s, scale := &t.Segments[i], corners*d.between(0.6, 1.7)
		s.LengthM, s.RadiusM, s.EndRadiusM = s.LengthM*straights, s.RadiusM*scale, s.EndRadiusM*scale
	}
	if t.Closed {
		var err error
		if t, err = closure.Close(t); err != nil {
			return nil
		}
	}
	return t.Segments
}

// join drives stretched loops one after another, all on the first one's kind of road. They cross where they meet,
// which cars take as bridges.
func (d trackSampler) join(first tracks.Track, loops int) []tracks.Segment {
	var segments []tracks.Segment
	for ; loops > 0; loops-- {
		var next []tracks.Segment
		for next == nil {
			next = d.stretch(d.loop())
		}
		segments = append(segments, next...)
	}
	road := first.Segments[0]
	for i := range segments {
		s := &segments[i]
		s.WidthM, s.EndWidthM, s.Surface = road.WidthM, road.WidthM, road.Surface
		s.Left.RunOffM, s.Right.RunOffM = road.Left.RunOffM, road.Right.RunOffM
	}
	return segments
}

// oval lays half a turn in one to three bends, twice over, which always closes.
func (d trackSampler) oval(road tracks.Segment) []tracks.Segment {
	road.WidthM = d.between(11, 32)
	road.EndWidthM = road.WidthM
	radiusM, bends, side := d.between(45, 450), 1+d.IntN(3), float64(2*d.IntN(2)-1)
	bankDeg := max(d.Float64()*35-10, 0)
	road.LengthM = d.between(90, 450)
	half := []tracks.Segment{road}
	for range bends {
		bend, straight := road, road
		bend.Shape, bend.LengthM, bend.RadiusM = tracks.Arc, 0, radiusM*d.between(0.7, 1.4)
		bend.TurnDeg, bend.BankDeg = side*180/float64(bends), side*bankDeg
		straight.LengthM = d.between(90, 450) / float64(bends)
		half = append(half, bend, straight)
	}
	return slices.Concat(half, half)
}

func (d trackSampler) widenRunOff(segments []tracks.Segment) {
	runOffM := d.between(3, 20)
	for i := range segments {
		segments[i].Left.RunOffM, segments[i].Right.RunOffM = runOffM, runOffM
	}
}
