package torcs

import (
	"strings"

	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

// verge is what lies beside the road in TORCS: a border, a side and a barrier.
type verge struct {
	name, oldName string // version 3 has prefixed keys in place of sections

	borderM, sideM                             float64
	borderStyle, barrierStyle                  string
	borderSurface, sideSurface, barrierSurface string
}

func newVerge(name, oldName string) verge {
	return verge{name: name, oldName: oldName, borderSurface: "grass", sideSurface: "grass"}
}

// side reads a segment's changes to a verge. It returns the run-off's width at both ends apart.
func (r *reader) side(s *section, v *verge) (tracks.Side, [2]float64) {
	side, border, barrier := s.child(v.name+" Side"), s.child(v.name+" Border"), s.child(v.name+" Barrier")
	width := func(key string, otherwise float64) float64 {
		return extra(side, key, extra(s, v.oldName+" "+key, otherwise))
	}
	startM := width("start width", v.sideM)
	v.sideM = width("end width", width("width", startM))
	if s == r.main || !r.begun && startM == 0 {
		startM = v.sideM
	}
	v.sideSurface = side.text("surface", s.text(v.oldName+" surface", v.sideSurface))
	v.borderM = extra(border, "width", v.borderM)
	v.borderStyle, v.borderSurface = border.text("style", v.borderStyle), border.text("surface", v.borderSurface)
	v.barrierStyle, v.barrierSurface = barrier.text("style", v.barrierStyle), barrier.text("surface", v.barrierSurface)

	out := tracks.Side{RunOff: r.materials.surface(v.sideSurface, tracks.Grass), Barrier: barrierOf(v.barrierStyle, v.barrierSurface)}
	switch {
	case v.borderM <= 0:
		return out, [2]float64{startM, v.sideM}
	case v.borderStyle == "wall":
		out.Barrier = barrierOf("wall", v.borderSurface)
		return out, [2]float64{v.borderM, v.borderM}
	case v.borderStyle == "curb" || r.materials.surface(v.borderSurface, tracks.Grass) == tracks.Kerb:
		out.KerbM = v.borderM
		return out, [2]float64{startM, v.sideM}
	case max(startM, v.sideM) < v.borderM:
		out.RunOff = r.materials.surface(v.borderSurface, tracks.Grass)
	}
	return out, [2]float64{v.borderM + startM, v.borderM + v.sideM}
}

func barrierOf(style, surface string) tracks.Barrier {
	switch {
	case mentions(surface, "tire tyre"):
		return tracks.Tyres
	case mentions(surface, "fence grille"):
		return tracks.Fence
	case mentions(surface, "armco rail metal"):
		return tracks.Rail
	case style == "wall" || mentions(surface, "wall conc"):
		return tracks.Wall
	}
	return tracks.Rail
}

// materials holds the friction of each surface that the file itself defines.
type materials map[string]float64

func readMaterials(root *section) materials {
	m, list := materials{}, root.child("Surfaces")
	if old := list.child("List"); old != nil {
		list = old
	}
	if list != nil {
		for _, s := range list.sections {
			m[s.name] = extra(s, "friction", 0)
		}
	}
	return m
}

// surface tells a surface by its name, since most are defined in a file that is never opened, or else by its friction.
func (m materials) surface(name string, otherwise tracks.Surface) tracks.Surface {
	const pavedFriction = 1
	friction := m[name]
	// A name such as "b-asphalt-grass" is a blend at the road's edge, so loose ground comes first.
	for _, kind := range []struct {
		words   string
		surface tracks.Surface
	}{
		{"curb kerb", tracks.Kerb}, {"snow", tracks.Snow}, {"gravel", tracks.Gravel}, {"sand", tracks.Sand},
		{"grass", tracks.Grass}, {"dirt mud", tracks.Dirt}, {"conc", tracks.Concrete}, {"asphalt road tar pit", tracks.Asphalt},
	} {
		if mentions(name, kind.words) {
			return kind.surface
		}
	}
	if friction >= pavedFriction {
		return tracks.Asphalt
	}
	return otherwise
}

// mentions reports whether the start of a text has any of the words in it.
func mentions(text, words string) bool {
	const enough = 200
	text = strings.ToLower(text[:min(len(text), enough)])
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// theme picks the scenery that suits the track's name and its verges.
func theme(root *section, segments []tracks.Segment) string {
	if own, ok := root.child(ownSection).value("theme"); ok {
		return strings.ToLower(adapt.Text(own.text, tracks.MaxNameRunes))
	}
	var coversM [tracks.SurfaceCount]float64
	for i := range segments {
		s := &segments[i]
		for _, surface := range []tracks.Surface{s.Surface, s.Left.RunOff, s.Right.RunOff} {
			coversM[surface] += s.Length()
		}
	}
	switch name := root.child("Header").text("name", ""); {
	case mentions(name, "alpine mountain snow") || coversM[tracks.Snow] > coversM[tracks.Grass]:
		return "alpine"
	case mentions(name, "night street city"):
		return "night"
	case mentions(name, "desert") || coversM[tracks.Sand]+coversM[tracks.Dirt] > 2*coversM[tracks.Grass]:
		return "desert"
	}
	return "meadow"
}
