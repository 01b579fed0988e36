package torcs

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

const (
	// ownSection and ownName hold what TORCS has no key for. It passes over them.
	ownSection, ownName = "Ghostline", "ghostline name"

	blendM       = 10 // how far to each side of a joint Compile spreads a step in slope or banking
	profileStepM = 5
	boxWidthM    = 5
	pitWallM     = 1
	innerShare   = 0.8 // of a turn's radius, that the road and its inner side may take
)

// Encode writes a valid track as version 4, with its surfaces, so that it needs no other file. The stem is the
// file's name without its extension, by which TORCS finds the track's 3D model.
func Encode(t tracks.Track, stem string) ([]byte, error) {
	original, err := tracks.Compile(t)
	if err != nil {
		return nil, err
	}
	course, err := tracks.Compile(asArcs(t))
	if err != nil {
		return nil, fmt.Errorf("as the arcs that TORCS needs, %w", err)
	}
	w := &writer{depth: 1, widthM: original.MeanWidth()}
	w.WriteString(xml.Header + `<params name="` + escaped(t.Name) + `" type="param" mode="mw">` + "\n")
	w.header(&t, stem)
	w.surfaces()
	w.open("Main Track")
	w.number("width", "m", w.widthM)
	w.number("profil steps length", "m", profileStepM)
	if t.Pit != nil {
		w.pit(course)
	}
	w.open("Track Segments")
	for i := range course.Track.Segments {
		w.segment(course, i)
	}
	w.close()
	w.close()
	w.WriteString("</params>\n")
	return w.Bytes(), nil
}

// IsExport reports whether Encode wrote a file.
func IsExport(data []byte) bool {
	return bytes.HasPrefix(data, []byte(xml.Header+"<params ")) && bytes.Contains(data, []byte(`<section name="`+ownSection+`">`))
}

// asArcs returns the track with its spirals as short arcs, since a TORCS spiral is another curve, and with joints
// where its slope and banking settle.
func asArcs(t tracks.Track) tracks.Track {
	const spiralErrorM = 0.05
	var segments []tracks.Segment
	for i, s := range t.Segments {
		lengthM := s.Length()
		if s.Shape == tracks.Spiral {
			count := math.Ceil(lengthM * math.Sqrt(math.Abs(1/s.RadiusM-1/s.EndRadiusM)/(12*spiralErrorM)))
			count = max(count, math.Ceil(lengthM/(4*blendM)))
			for k := 0.0; k < count; k++ {
				arc := adapt.Part(s, k/count, (k+1)/count)
				curvature := arc.Curvature(0.5)
				adapt.Shape(&arc, lengthM/count, curvature, curvature)
				segments = append(segments, arc)
			}
			continue
		}
		differs := func(step int) bool {
			other := &t.Segments[(i+step+len(t.Segments))%len(t.Segments)]
			return lengthM > 3*blendM && (math.Abs(other.SlopePct-s.SlopePct) > 0.5 || math.Abs(other.BankDeg-s.BankDeg) > 0.5)
		}
		parts := []tracks.Segment{s}
		if differs(-1) {
			parts = adapt.Cut(parts, blendM, 0)
		}
		if differs(1) {
			parts = adapt.Cut(parts, lengthM-blendM, 0)
		}
		segments = append(segments, parts...)
	}
	pit := t.Pit
	t.Segments, t.Pit = segments, nil
	if t.Closed {
		t = adapt.Close(t)
	}
	if pit != nil {
		t.Pit = new(*pit)
		for _, atM := range []*float64{&t.Pit.EntryM, &t.Pit.LimitStartM, &t.Pit.LimitEndM, &t.Pit.ExitM} {
			*atM = min(*atM, t.Length())
		}
		t.Segments = cutAtPit(t.Segments, t.Pit)
	}
	return t
}

type writer struct {
	bytes.Buffer
	depth  int
	widthM float64
	sides  [2]beside // as last written, since a segment inherits them
}

func (w *writer) header(t *tracks.Track, stem string) {
	w.open("Header")
	w.text("name", t.Name)
	w.text("description", t.Description)
	w.text("author", "")
	w.text("category", "road")
	w.number("version", "", 4)
	w.close()
	w.open(ownSection)
	w.text("theme", t.Theme)
	if !t.Closed {
		w.text("closed", "no")
	}
	if t.Pit != nil {
		w.number("pit lane width", "m", t.Pit.WidthM)
	}
	w.close()
	w.open("Graphic")
	w.text("3d description", stem+".ac")
	w.open("Terrain Generation")
	w.number("track step", "m", profileStepM) // TORCS's trackgen crashes without one
	w.close()
	w.close()
}

// material is a surface as TORCS describes it. The textures come with TORCS.
type material struct {
	name, texture     string
	friction, rolling float64
}

func grounds() [tracks.SurfaceCount]material {
	return [...]material{
		tracks.Asphalt:  {"asphalt", "tr-asphalt.rgb", 1.2, 0.001},
		tracks.Concrete: {"concrete", "concrete.rgb", 1.1, 0.0015},
		tracks.Kerb:     {"kerb", "tr-curb-l.rgb", 1, 0.002},
		tracks.Dirt:     {"dirt", "tr-dirt.rgb", 0.9, 0.006},
		tracks.Gravel:   {"gravel", "tr-gravel.rgb", 0.8, 0.02},
		tracks.Grass:    {"grass", "tr-grass.rgb", 0.6, 0.03},
		tracks.Sand:     {"sand", "tr-sand.rgb", 0.6, 0.08},
		tracks.Snow:     {"snow", "tr-snow.rgb", 0.7, 0.01},
	}
}

func barriers() []material {
	return []material{
		tracks.Rail:  {"rail", "tr-barrier.rgb", 0, 0},
		tracks.Wall:  {"wall", "concrete.rgb", 0, 0},
		tracks.Tyres: {"tyres", "tr-tirewall.rgb", 0, 0},
		tracks.Fence: {"fence", "tr-barrier.rgb", 0, 0},
	}
}

func (w *writer) surfaces() {
	w.open("Surfaces")
	all := grounds()
	for _, m := range append(all[:], barriers()...) {
		w.open(m.name)
		w.number("friction", "", m.friction)
		w.number("rolling resistance", "", m.rolling)
		w.text("texture name", m.texture)
		w.close()
	}
	w.close()
}

// segmentID names a section. A segment's own name will not do, since TORCS refuses a repeated one and splits at a slash.
func segmentID(index int) string { return "s" + strconv.Itoa(index+1) }

func (w *writer) segment(course *tracks.Course, i int) {
	s, fromM := &course.Track.Segments[i], course.SegmentStartM[i]
	w.open(segmentID(i))
	if s.Name != "" {
		w.text(ownName, s.Name)
	}
	if s.Shape == tracks.Straight {
		w.text("type", "str")
		w.number("lg", "m", s.LengthM)
	} else {
		w.text("type", map[bool]string{true: "rgt", false: "lft"}[s.TurnDeg > 0])
		w.number("radius", "m", s.RadiusM)
		w.number("arc", "deg", math.Abs(s.TurnDeg))
	}
	w.text("surface", grounds()[s.Surface].name)
	if i == 0 {
		w.height("start", course.At(0))
	}
	w.height("end", course.At(fromM+s.Length()))
	for k, name := range []string{"Left", "Right"} {
		if side := w.beside(course, i, k == 0); i == 0 || side != w.sides[k] {
			w.side(name, side)
			w.sides[k] = side
		}
	}
	w.close()
}

func (w *writer) height(end string, p tracks.Point) {
	rounded := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	w.number("z "+end, "m", rounded(p.HeightM))
	w.number("profil "+end+" tangent", "%", rounded(100*p.Slope))
	w.number("banking "+end, "deg", rounded(geom.Degrees(geom.Atan2(p.Bank, 1))))
}

// beside is one side of a segment as it is written.
type beside struct {
	tracks.Side
	pitWall bool
}

func (w *writer) beside(course *tracks.Course, i int, left bool) beside {
	s := &course.Track.Segments[i]
	b := beside{Side: s.Right}
	if left {
		b.Side = s.Left
	}
	if lane := course.Lane; lane != nil && (lane.Side < 0) == left {
		if intoM := course.IntoLane(course.SegmentStartM[i] + float64(s.Length()/2)); intoM > 0 && intoM < lane.LengthM {
			b.KerbM, b.RunOffM, b.RunOff, b.pitWall = 0, lane.WidthM+boxWidthM, tracks.Asphalt, lane.Limited(intoM)
		}
	}
	if s.Shape == tracks.Arc && (s.TurnDeg < 0) == left {
		roomM := max(float64(innerShare*s.RadiusM)-float64(w.widthM/2), 0)
		b.KerbM = min(b.KerbM, roomM)
		b.RunOffM = min(b.RunOffM, roomM-b.KerbM)
	}
	return b
}

func (w *writer) side(name string, b beside) {
	w.open(name + " Border")
	if b.pitWall {
		w.edge("wall", "wall", pitWallM, 1)
	} else {
		w.edge("curb", grounds()[tracks.Kerb].name, b.KerbM, 0.05)
	}
	w.close()
	w.open(name + " Side")
	w.number("start width", "m", b.RunOffM)
	w.number("end width", "m", b.RunOffM)
	w.text("surface", grounds()[b.RunOff].name)
	w.close()
	w.open(name + " Barrier")
	w.edge(map[bool]string{true: "fence", false: "wall"}[b.Barrier == tracks.Fence], barriers()[b.Barrier].name, 0.3, 1)
	w.close()
}

func (w *writer) edge(style, surface string, widthM, heightM float64) {
	w.text("style", style)
	w.text("surface", surface)
	w.number("width", "m", widthM)
	w.number("height", "m", heightM)
}

func (w *writer) open(name string) {
	w.line(`<section name="` + name + `">`)
	w.depth++
}

func (w *writer) close() {
	w.depth--
	w.line("</section>")
}

func (w *writer) text(key, text string) {
	w.line(`<attstr name="` + key + `" val="` + escaped(text) + `"/>`)
}

func (w *writer) number(key, unit string, x float64) {
	if unit != "" {
		unit = ` unit="` + unit + `"`
	}
	w.line(`<attnum name="` + key + `"` + unit + ` val="` + strconv.FormatFloat(x+0, 'g', 10, 64) + `"/>`)
}

func (w *writer) line(text string) { w.WriteString(strings.Repeat("\t", w.depth) + text + "\n") }

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}
