package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/landmark"
	"ghostline/ui/internal/render/mesh"
)

const (
	railsM, railHalfM = 8.0, 2.4 // the height of the railway over the road, and half its width
	spanM, pierM      = 9.0, 1.8
	spansEachSide     = 6
	brick             = 0xf0d0b0
)

// viaduct carries a railway over the middle of the verge's road, with a train on it. To the picture it is a bridge,
// and so turns see-through when it would hide the followed car. It must be built before the road's barriers.
func (v verge) viaduct() {
	s := v.cut(v.middleM)
	if s.Deck || s.Beneath || v.pit.amongGarages(&s, -1) || v.pit.amongGarages(&s, 1) {
		return
	}
	for d := -beneathSpreadM; d <= beneathSpreadM; d += v.sliceM / 2 {
		v.SliceAt(v.middleM + d).Beneath = true
	}
	across := s.Dir.Right()
	v.Bridges.add(s.Pos, &Slice{Point: tracks.Point{Pose: s.Pose, Dir: across, LeftWall: -railHalfM, RightWall: railHalfM}})
	// The frame's X runs along the railway.
	frame := mesh.Upright(mesh.At(s.Pos, s.HeightM), across, 1)
	v.arch(frame, s.Wall(-1, 1), s.Wall(1, 1))
	for _, on := range art.BothSides() {
		v.arcade(frame, s.Wall(on, 1), float64(on))
	}
	for i := range 4 {
		onRails := frame.Turned(mesh.P((float64(i)-1.2)*landmark.CarriageM, 0, railsM), 0)
		landmark.Carriage().Draw(landmark.Pen{Mesh: v.m, Theme: &v.Theme, Frame: onRails, Variant: i, Casting: func(build func()) {
			build()
			piece := &v.m.Pieces[len(v.m.Pieces)-1]
			piece.Layer, piece.Veiled = art.OverheadLayer, true
		}})
	}
	v.landmarks++
}

// arcade builds arches outwards from the road, until they come near another stretch of it.
func (v verge) arcade(frame mesh.Frame, x, way float64) {
	for span := 0; ; span++ {
		middle := frame.Place(mesh.P(x+way*pierM/2, 0, 0)).Plan()
		v.addFlat(flat{plot: plot{middle, spanM}})
		v.m.Begin(art.BeneathLayer)
		v.m.Frame, v.m.Soft = frame, mesh.AllEdges
		foot, _ := v.terrain.level(middle)
		v.m.Box(mesh.Hex(brick), mesh.P(min(x, x+way*pierM), -railHalfM, foot.Z-frame.Origin.Z), mesh.P(max(x, x+way*pierM), railHalfM, railsM))
		v.rails(frame, min(x, x+way*pierM), max(x, x+way*pierM))
		next := x + way*(pierM+spanM)
		if span == spansEachSide || v.clearance(frame.Place(mesh.P(next, 0, 0)).Plan(), 2*railsM) < min(2*railsM, spanM*float64(span+1)) {
			return
		}
		v.claim(frame.Place(mesh.P(x+way*(pierM+spanM/2), 0, 0)).Plan(), spanM/2+1)
		v.arch(frame, min(x+way*pierM, next), max(x+way*pierM, next))
		x = next
	}
}

// arch builds one span, with the railway over it and its shadow under it.
func (v verge) arch(frame mesh.Frame, x0, x1 float64) {
	const stones, springM, crownM = 8, 3.2, 6.9
	curve := func(i int, y float64) mesh.V {
		sin, cos := math.Sincos(math.Pi * float64(i) / stones)
		return mesh.P(geom.Lerp(x0, x1, (1-cos)/2), y, geom.Lerp(springM, crownM, sin))
	}
	v.m.Begin(art.FasciaLayer).Veiled = true
	v.m.Frame, v.m.Soft = frame, 1 // the curve
	for _, y := range [...]float64{-railHalfM, railHalfM} {
		for i := range stones {
			p, q := curve(i, y), curve(i+1, y)
			v.m.Face(mesh.Hex(brick), mesh.P(p.X, 0, railsM), p, q, mesh.P(q.X, y, railsM), mesh.P(p.X, y, railsM))
		}
	}
	v.rails(frame, x0, x1)
}

// rails lays a length of the railway, and its shadow.
func (v verge) rails(frame mesh.Frame, x0, x1 float64) {
	v.casting(mesh.Plane{Origin: frame.Origin}, func() {
		v.m.Begin(art.DeckLayer).Veiled = true
		v.m.Frame, v.m.Soft = frame, mesh.LongEdges
		for _, strip := range [...]struct {
			rgb   uint32
			halfM float64
		}{{art.Stone, railHalfM}, {0x6c645c, railHalfM - 0.5}, {art.Steel, 0.9}, {0x54483c, 0.7}} {
			v.m.Face(mesh.Hex(strip.rgb), mesh.V{},
				mesh.P(x0, -strip.halfM, railsM), mesh.P(x1, -strip.halfM, railsM), mesh.P(x1, strip.halfM, railsM), mesh.P(x0, strip.halfM, railsM))
		}
	})
}
