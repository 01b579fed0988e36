package bodywork

import (
	"cmp"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

// node is one part, or a plane with parts on both sides. There is no depth buffer, so this tree is what puts a car's
// parts in order for any eye.
type node struct {
	part         *part
	axis         mesh.V
	atM          float64
	below, above *node
}

func (n *node) sides(eye mesh.V) (far, near *node) {
	if eye.Dot(n.axis) > n.atM {
		return n.below, n.above
	}
	return n.above, n.below
}

// assemble returns the body that some parts make.
func assemble(rollRad, diveRad float64, parts []*part) *Body {
	for _, p := range parts {
		p.joinFaces()
	}
	return &Body{RollRad: rollRad, DiveRad: diveRad, parts: divide(parts), outline: outlineOf(parts)}
}

// divide splits parts by the plane that cuts least deeply into them, and then does the same on each side.
func divide(parts []*part) *node {
	if len(parts) == 1 {
		return &node{part: parts[0]}
	}
	var best node
	var below, above []*part
	shallowestM := math.Inf(1)
	for _, axis := range [...]mesh.V{{Z: 1}, {Y: 1}, {X: 1}} {
		spans := make([]span, len(parts))
		for i, p := range parts {
			spans[i] = spanOf(p, axis)
		}
		slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.loM+a.hiM, b.loM+b.hiM) })
		for i := 1; i < len(spans); i++ {
			under := slices.MaxFunc(spans[:i], func(a, b span) int { return cmp.Compare(a.hiM, b.hiM) })
			over := slices.MinFunc(spans[i:], func(a, b span) int { return cmp.Compare(a.loM, b.loM) })
			if depthM := under.hiM - over.loM; depthM < shallowestM {
				shallowestM = depthM
				best = node{axis: axis, atM: (under.hiM + over.loM) / 2}
				below, above = partsOf(spans[:i]), partsOf(spans[i:])
			}
		}
	}
	best.below, best.above = divide(below), divide(above)
	return &best
}

// span is how far a part reaches along an axis.
type span struct {
	part     *part
	loM, hiM float64
}

func spanOf(p *part, axis mesh.V) span {
	s := span{p, math.Inf(1), math.Inf(-1)}
	for _, corner := range p.corners() {
		s.loM, s.hiM = min(s.loM, corner.Dot(axis)), max(s.hiM, corner.Dot(axis))
	}
	return s
}

func partsOf(spans []span) (parts []*part) {
	for _, s := range spans {
		parts = append(parts, s.part)
	}
	return parts
}

// outlineOf returns the corners that lie farthest out in each of many directions.
func outlineOf(parts []*part) (outline []mesh.V) {
	const headings = 16
	var corners []mesh.V
	for _, p := range parts {
		corners = append(corners, p.corners()...)
	}
	for _, rise := range [...]float64{-1, 0, 0.5, 1.2} {
		for i := range headings {
			out := mesh.At(geom.Dir((float64(i)+0.5)*2*math.Pi/headings), rise)
			farthest := slices.MaxFunc(corners, func(a, b mesh.V) int { return cmp.Compare(a.Dot(out), b.Dot(out)) })
			if !slices.Contains(outline, farthest) {
				outline = append(outline, farthest)
			}
		}
	}
	return outline
}
