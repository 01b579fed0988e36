// Package torcs reads and writes the XML tracks of TORCS and Speed Dreams. It opens no file, so a track cannot make
// it read another.
package torcs

import (
	"cmp"
	"fmt"
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

const defaultWidthM = 15

// reader walks the segments. Most values that a segment leaves out are those of the one before.
type reader struct {
	err       error // the first fault
	main      *section
	materials materials
	own       bool // Ghostline wrote the file, so its sections have numbers for names

	widthM, stepM float64
	surface       string
	left, right   verge
	end           crossSection
	grade         float64 // NaN until a segment gives one
	begun         bool
	tightTurns    int // tighter than a track may have
}

// Decode reads a track from UTF-8 text. It is called name if the file gives it none.
func Decode(text []byte, name string, changes *adapt.Changes) (tracks.Track, error) {
	root, err := parse(text)
	if err != nil {
		return tracks.Track{}, err
	}
	header, main := root.child("Header"), root.child("Main Track")
	list := main.child("Track Segments", "segments")
	if list == nil {
		return tracks.Track{}, fmt.Errorf(`line %d: this is not a track: it has no "Main Track" with "Track Segments"; `+
			"if it is an editor's project file, open the track that the editor exports", cmp.Or(main, root).line)
	}
	r := newReader(root, main)
	t := tracks.Track{
		Name:        cmp.Or(adapt.Text(header.text("name", ""), tracks.MaxNameRunes), adapt.Text(root.name, tracks.MaxNameRunes), name),
		Description: description(header),
		Closed:      root.child(ownSection).text("closed", "yes") != "no",
	}
	spans := r.segments(list, &t)
	if r.err != nil {
		return tracks.Track{}, r.err
	}
	if r.tightTurns > 0 {
		changes.Add("widened %s to a radius of %d m", adapt.Count(r.tightTurns, "turn"), tracks.MinRadiusM)
	}
	t.Theme = theme(root, t.Segments)
	if t, err = adapt.Finish(t, changes); err != nil {
		return tracks.Track{}, err
	}
	return adapt.WithPit(t, pit(root, &t, spans), changes), nil
}

func newReader(root, main *section) *reader {
	r := &reader{main: main, materials: readMaterials(root), surface: main.text("surface", "asphalt"), grade: math.NaN()}
	r.own = root.child(ownSection) != nil
	r.widthM = r.number(main, "width", defaultWidthM)
	r.stepM = r.number(main, "profil steps length", 0)
	r.left, r.right = newVerge("Left", "lside"), newVerge("Right", "rside")
	r.side(main, &r.left)
	r.side(main, &r.right)
	return r
}

// description keeps the author's credit with the track.
func description(header *section) string {
	text := header.text("description", "")
	if author := adapt.Text(header.text("author", ""), tracks.MaxDescriptionRunes/2); author != "" {
		text = adapt.Text(text, tracks.MaxDescriptionRunes/2-len(" (by )")) + " (by " + author + ")"
	}
	return adapt.Text(text, tracks.MaxDescriptionRunes)
}

// span is where a segment of the file lies, as distances from the start.
type span struct{ fromM, toM float64 }

// segments adds the road to t, and returns where each name lies on it.
func (r *reader) segments(list *section, t *tracks.Track) map[string]span {
	spans, lengthM := map[string]span{}, 0.0
	for _, s := range list.sections {
		if _, ok := s.value("type"); !ok {
			continue
		}
		road := r.stretch(s)
		if r.err != nil {
			return nil
		}
		if _, repeated := spans[s.name]; !repeated {
			spans[s.name] = span{lengthM, lengthM + road.lengthM}
		}
		if lengthM += road.lengthM; lengthM > tracks.MaxLengthM {
			r.fail(s.line, "the track is longer than %d m, which is the limit", tracks.MaxLengthM)
			return nil
		}
		if road.lengthM > 0 {
			t.Segments = road.appendTo(t.Segments, 0, 1)
		}
		if len(t.Segments) > tracks.MaxSegments {
			r.fail(s.line, "the track needs more than %d segments, which is the limit", tracks.MaxSegments)
		}
	}
	if len(t.Segments) == 0 {
		r.fail(list.line, `there is no segment; each needs a "type" and a length`)
	}
	return spans
}

func (r *reader) stretch(s *section) stretch {
	r.surface = s.text("surface", r.surface)
	name := s.name
	if r.own {
		name = ""
	}
	road := stretch{segment: tracks.Segment{
		Name: adapt.Text(s.text(ownName, name), tracks.MaxNameRunes), WidthM: r.widthM, EndWidthM: r.widthM,
		Surface: r.materials.surface(r.surface, tracks.Asphalt),
	}}
	if road.segment.Surface == tracks.Kerb && !r.own {
		road.segment.Surface = tracks.Asphalt
	}
	road.segment.Left, road.runOffM[0] = r.side(s, &r.left)
	road.segment.Right, road.runOffM[1] = r.side(s, &r.right)
	nominalM := r.plan(s, &road)
	r.heights(s, &road, nominalM)
	return road
}

// plan reads a segment's shape, and returns the length that TORCS reckons its heights by.
func (r *reader) plan(s *section, road *stretch) float64 {
	kind, _ := s.value("type")
	if kind.text == "str" {
		road.lengthM = r.size(s, "lg")
		road.steps = r.steps(s, road.lengthM)
		return road.lengthM
	}
	if kind.text != "lft" && kind.text != "rgt" {
		r.fail(kind.line, "the segment's type is %.40q; it must be str, lft or rgt", kind.text)
	}
	radiusM, angle := r.size(s, "radius"), r.size(s, "arc")
	endRadiusM := r.number(s, "end radius", radiusM)
	if min(radiusM, endRadiusM) < 0.001 {
		r.fail(s.line, "the turn %.40q needs a radius above 0", s.name)
	}
	if min(radiusM, endRadiusM) < tracks.MinRadiusM {
		r.tightTurns++
	}
	if angle > 4*math.Pi {
		r.fail(s.line, `the turn %.40q is %.0f degrees, and the limit is 720; is unit="deg" missing?`, s.name, geom.Degrees(angle))
	}
	nominalM := float64(angle * (radiusM + endRadiusM) / 2)
	road.steps, road.lengthM = r.steps(s, nominalM), nominalM
	if r.err != nil {
		return 0
	}
	road.curvatures = []float64{1 / radiusM}
	if road.steps > 1 && endRadiusM != radiusM {
		// A spiral is a chain of equally long arcs, whose radii change evenly.
		road.curvatures = make([]float64, road.steps)
		sum := 0.0
		for i := range road.curvatures {
			road.curvatures[i] = 1 / geom.Lerp(radiusM, endRadiusM, float64(i)/float64(road.steps-1))
			sum += road.curvatures[i]
		}
		road.lengthM = float64(road.steps) * angle / sum
	}
	if kind.text == "lft" {
		for i := range road.curvatures {
			road.curvatures[i] *= -1
		}
	}
	return nominalM
}

// steps returns the number of pieces that TORCS builds a segment from.
func (r *reader) steps(s *section, nominalM float64) int {
	const maxSteps = 1000 // finer steps move the road by centimetres
	if s.text("profil", "spline") != "spline" {
		return 1
	}
	steps := math.Trunc(r.number(s, "profil steps", 1))
	if stepM := r.number(s, "profil steps length", r.stepM); steps == 1 && stepM > 0 {
		steps = math.Floor(nominalM/stepM) + 1
	}
	return int(geom.Clamp(steps, 1, maxSteps))
}

// size reads a number that a segment cannot do without.
func (r *reader) size(s *section, key string) float64 {
	v, ok := s.value(key)
	x := r.number(s, key, 0)
	if !ok {
		r.fail(s.line, "the segment %.40q has no %q", s.name, key)
	} else if x < 0 {
		r.fail(v.line, "%q is negative", key)
	}
	return x
}

func (r *reader) number(s *section, key string, otherwise float64) float64 {
	v, ok := s.value(key)
	if !ok {
		return otherwise
	}
	x, err := v.number()
	if err != nil {
		r.fail(v.line, "%q %v", key, err)
	}
	return x
}

// extra reads a number that the plan does not depend on. TORCS passes over a mistake in one, so real files have them.
func extra(s *section, key string, otherwise float64) float64 {
	if v, ok := s.value(key); ok {
		if x, err := v.number(); err == nil {
			return x
		}
	}
	return otherwise
}

func (r *reader) fail(line int, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
}
