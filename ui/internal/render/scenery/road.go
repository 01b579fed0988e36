package scenery

import (
	"math"

	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	lineInsetM, lineM = 0.3, 0.22
	deckDepthM        = 1.1
	pierEvery         = 4 // slices
)

func edgeOn(on art.Side, outM float64) func(*Slice) float64 {
	return func(s *Slice) float64 { return s.edge(on, outM) }
}

func wallOn(on art.Side, outM float64) func(*Slice) float64 {
	return func(s *Slice) float64 { return s.Wall(on, outM) }
}

func (b roadBuilder) layRoad() {
	for i := range len(b.Slices) - 1 {
		s, next := &b.Slices[i], &b.Slices[i+1]
		b.begin(s, s.onGround(art.RoadLayer))
		for _, on := range art.BothSides() {
			// Mown bands, like the kerbs and the dashes, show the car's speed.
			runOff := b.surface(s.verge(on).RunOff, i).Times(1 - 0.045*float64(i/2%2))
			if s.Deck {
				runOff = b.surface(tracks.Concrete, i)
			}
			b.m.Soft = 1 << 2 // the outer edge
			b.strip(runOff, s, next, edgeOn(on, 0), wallOn(on, 0))
		}
		b.lanes(i, s, next)
		b.begin(s, s.onGround(art.MarkLayer))
		b.m.Soft = mesh.LongEdges
		b.markRoad(i, s, next)
		if s.Deck {
			b.support(i, s, next)
		}
	}
}

// lanes lays the road in bands that brighten up a banking, which would otherwise look level from above.
func (b roadBuilder) lanes(i int, s, next *Slice) {
	const halfCount, perBank = 2.0, 0.7
	if s.Bank == 0 {
		b.m.Soft = mesh.LongEdges
		b.strip(b.roadway(s, i), s, next, edgeOn(-1, 0), edgeOn(1, 0))
		return
	}
	for _, on := range art.BothSides() {
		for k := 0.0; k < halfCount; k++ {
			across := func(share float64) func(*Slice) float64 {
				return func(s *Slice) float64 { return s.edge(on, 0) * share }
			}
			b.m.Soft = mesh.NoEdges
			if k == halfCount-1 {
				b.m.Soft = 1 // the road's edge
			}
			lift := -float64(on) * (k + 0.5) / halfCount * min(max(s.Bank, -0.3), 0.3)
			b.strip(b.roadway(s, i).Times(1+perBank*lift), s, next, across((k+1)/halfCount), across(k/halfCount))
		}
	}
}

// surface returns the colour of a surface on a slice, which varies a little from each to the next.
func (b roadBuilder) surface(kind tracks.Surface, i int) mesh.Colour {
	return mesh.Hex(b.Theme.Surfaces[kind]).Times(0.99 + 0.02*b.hash(int32(i/2), int32(kind)))
}

// roadway returns the colour of the road itself. Traffic has greyed any snow, which tells it from the land.
func (b roadBuilder) roadway(s *Slice, i int) mesh.Colour {
	c := b.surface(s.segment.Surface, i)
	if s.segment.Surface == tracks.Snow {
		return c.Mix(mesh.Hex(0x74849f), 0.55)
	}
	return c
}

func (b roadBuilder) markRoad(i int, s, next *Slice) {
	paved := s.segment.Surface == tracks.Asphalt || s.segment.Surface == tracks.Concrete
	paint := mesh.Hex(art.White).Times(b.Theme.Gleam())
	for _, on := range art.BothSides() {
		if kerbM := s.verge(on).KerbM; kerbM > 0 && float64(on)*(s.ApronM+next.ApronM) <= 0 {
			kerb := paint
			if i%2 == 0 {
				kerb = mesh.Hex(b.Theme.Accent).Times(b.Theme.Gleam())
			}
			b.strip(kerb, s, next, edgeOn(on, 0), edgeOn(on, kerbM))
		}
		if paved {
			b.strip(paint.Times(0.94), s, next, edgeOn(on, -lineInsetM-lineM), edgeOn(on, -lineInsetM))
			continue
		}
		// A loose road has ruts, and a darker shoulder to tell it from run-off of the same kind.
		loose := b.roadway(s, i)
		b.strip(loose.Times(0.76), s, next, edgeOn(on, -0.45), edgeOn(on, 0))
		for _, fromMiddleM := range [...]float64{1, 2.5} {
			rut := func(m float64) func(*Slice) float64 {
				return func(s *Slice) float64 { return float64(on)*m + 0.3*math.Sin(s.Pos.X/9+s.Pos.Y/7) }
			}
			b.strip(loose.Times(0.92), s, next, rut(fromMiddleM-0.25), rut(fromMiddleM+0.25))
		}
	}
	if paved && i%4 == 2 && !b.onGrid(s.Along) {
		dash := b.roadway(s, i).Mix(paint, 0.45)
		b.strip(dash, s, next, func(*Slice) float64 { return -0.09 }, func(*Slice) float64 { return 0.09 })
	}
}

func (b roadBuilder) onGrid(along float64) bool {
	const gridM = 80
	gap := b.Course.Gap(along, b.Course.StartM)
	return gap > -2*WantSliceM && gap < gridM
}

// support gives a slice of a bridge its sides, its shadow and, where no road is in the way, piers.
func (b roadBuilder) support(i int, s, next *Slice) {
	const outM = 0.5
	var shadow [4]mesh.V
	for k, on := range art.BothSides() {
		from, to := s.at(s.Wall(on, outM)), next.at(next.Wall(on, outM))
		b.begin(s, art.FasciaLayer)
		b.m.Soft = mesh.LongEdges
		b.m.Face(mesh.Hex(art.Stone), s.at(0), from, to, to.Up(-deckDepthM), from.Up(-deckDepthM))
		b.strip(mesh.Hex(art.Stone), s, next, wallOn(on, 0), wallOn(on, outM))
		for j, p := range [...]mesh.V{from, to} {
			shadow[2*k+(j+k)%2] = b.Theme.Light.Cast(p, mesh.Plane{Origin: b.terrain.land(p.Plan())})
		}
		head := s.at(s.Wall(on, -0.6)).Up(-deckDepthM)
		if foot := b.terrain.land(head.Plan()); i%pierEvery == 0 && head.Z > foot.Z && !b.overRoad(head) {
			b.m.Begin(art.BeneathLayer)
			b.m.Frame = mesh.Upright(foot, s.Dir, 1)
			b.m.Box(mesh.Hex(art.Stone), mesh.P(-0.7, -0.9, 0), mesh.P(0.7, 0.9, head.Z-foot.Z))
		}
	}
	// Near its ends, the shadow would fall on the road that leads up to it.
	if inner, _ := b.Decked(s.Along, 2*WantSliceM); inner {
		b.m.Begin(art.ShadowLayer)
		b.m.Flat(b.Theme.Light.Shadow, shadow[:]...)
	}
}

// overRoad reports whether a road that is no bridge passes under a point, or close by.
func (b roadBuilder) overRoad(p mesh.V) bool {
	for s := range b.road.Near(p.Plan(), WidestM) {
		if near := s.nearest(p.Plan()); near.Z < p.Z-1 && near.Plan().Dist(p.Plan()) < WantSliceM {
			return true
		}
	}
	return false
}

// markLines paints the start and finish lines, and puts a gantry over each.
func (b roadBuilder) markLines() {
	b.chequer(b.Course.StartM)
	b.signal = b.gantry(b.Course.StartM)
	if !b.Course.Track.Closed {
		b.chequer(b.Course.FinishM)
		if beam := b.gantry(b.Course.FinishM); b.Theme.Wooded {
			b.banner(beam, "FINISH")
		}
	}
}

// trail reports whether a slice is a forest track, on which nobody paints.
func (b roadBuilder) trail(s *Slice) bool { return b.Theme.Wooded && art.Loose(s.segment.Surface) }

func (b roadBuilder) chequer(along float64) {
	const rows, squareM = 3, 0.8
	line := b.cut(along)
	if b.trail(&line) {
		b.lineAcross(along, art.White)
		return
	}
	columns := int(math.Round(2 * (line.HalfWidth - lineInsetM - lineM) / squareM))
	b.begin(&line, line.onGround(art.MarkLayer))
	for row := range rows {
		s, next := b.cut(along+float64(row)*squareM), b.cut(along+float64(row+1)*squareM)
		for column := range columns {
			across := func(k int) func(*Slice) float64 {
				return func(s *Slice) float64 { return s.edge(1, -lineInsetM-lineM) * (2*float64(k)/float64(columns) - 1) }
			}
			b.strip(chequered(row+column), &s, &next, across(column), across(column+1))
		}
	}
}

func chequered(i int) mesh.Colour {
	if i%2 == 0 {
		return mesh.Hex(art.White)
	}
	return mesh.Hex(art.Charcoal)
}

// lineAcross chalks a line over the road.
func (b roadBuilder) lineAcross(along float64, rgb uint32) {
	s, next := b.cut(along), b.cut(along+0.5)
	b.begin(&s, s.onGround(art.SkidLayer))
	b.m.Soft = mesh.AllEdges
	b.strip(mesh.Hex(rgb), &s, &next, edgeOn(-1, 0), edgeOn(1, 0))
}
