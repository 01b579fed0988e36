package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// lightRoad lines the road with lamps, if it is night.
func (b tracksideBuilder) lightRoad() {
	if !b.Theme.Night {
		return
	}
	for i := range int(b.Course.LengthM / lampEveryM) {
		b.streetLamp((float64(i)+0.5)*lampEveryM, art.BothSides()[i%2])
	}
}

// layPuddles leaves water on the road, and more of it in heavier rain. It is only drawn: all the road is equally wet.
func (b roadBuilder) layPuddles() {
	const (
		mostShare      = 0.45 // of the slices that have one
		sides          = 8
		widestM, sheen = 1.1, 0.24
	)
	for i := range len(b.Slices) - 1 {
		s := &b.Slices[i]
		chance := func(k int32) float64 { return b.hash(int32(i), -k) }
		if chance(1) >= mostShare*b.Theme.Rain || s.segment.Surface == tracks.Snow || s.segment.Surface == tracks.Sand {
			continue
		}
		halfM := geom.Lerp(0.4, 1, chance(2)) * widestM
		offset := (2*chance(3) - 1) * max(s.HalfWidth-lineInsetM-lineM-widestM, 0)
		var rim [sides]mesh.V
		for k := range rim {
			out := geom.Dir(float64(k) * 2 * math.Pi / sides).Scale(halfM * geom.Lerp(0.65, 1, chance(int32(4+k))))
			across := b.cut(s.Along + 2.4*out.X)
			rim[k] = across.at(offset + out.Y)
		}
		b.begin(s, s.onGround(art.MarkLayer)).LeadM = -2 * WantSliceM // under the road's paint
		b.m.Soft = mesh.AllEdges
		b.m.Flat(b.Theme.Ground(b.roadway(s, i), s.plane()).Mix(b.Theme.Sheen(), sheen*geom.Lerp(0.5, 1, chance(0))), rim[:]...)
	}
}
