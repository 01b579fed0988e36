package scene

import (
	"math"

	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

const (
	lineInsetM, lineM = 0.3, 0.22
	deckDepthM        = 1.1
	pierEvery         = 4 // slices
)

// begin starts a piece that belongs to a slice, and so turns see-through with a bridge.
func (b *builder) begin(s *slice, layer mesh.Layer) { b.m.Begin(layer).Veiled = s.deck }

// strip lays a band of colour between two slices, from one pair of offsets to another.
func (b *builder) strip(c mesh.Colour, s, next *slice, from, to func(*slice) float64) {
	if from(s) != to(s) || from(next) != to(next) {
		b.m.Flat(b.theme.ground(c, s.plane()), s.at(from(s)), next.at(from(next)), next.at(to(next)), s.at(to(s)))
	}
}

func edgeOn(on side, outM float64) func(*slice) float64 {
	return func(s *slice) float64 { return s.edge(on, outM) }
}

func wallOn(on side, outM float64) func(*slice) float64 {
	return func(s *slice) float64 { return s.wall(on, outM) }
}

func (b *builder) layRoad() {
	for i := range len(b.slices) - 1 {
		s, next := &b.slices[i], &b.slices[i+1]
		b.begin(s, s.onGround(roadLayer))
		for _, on := range bothSides() {
			// Mown bands, like the kerbs and the dashes, show the car's speed.
			runOff := b.surface(s.verge(on).RunOff, i).Times(1 - 0.045*float64(i/2%2))
			if s.deck {
				runOff = b.surface(tracks.Concrete, i)
			}
			b.m.Soft = 1 << 2 // the outer edge
			b.strip(runOff, s, next, edgeOn(on, 0), wallOn(on, 0))
		}
		b.lanes(i, s, next)
		b.begin(s, s.onGround(markLayer))
		b.m.Soft = mesh.LongEdges
		b.markRoad(i, s, next)
		if s.deck {
			b.support(i, s, next)
		}
	}
}

// lanes lays the road in bands that brighten up a banking, which would otherwise look level from above.
func (b *builder) lanes(i int, s, next *slice) {
	const halfCount, perBank = 2.0, 0.7
	for _, on := range bothSides() {
		for k := 0.0; k < halfCount; k++ {
			across := func(share float64) func(*slice) float64 {
				return func(s *slice) float64 { return s.edge(on, 0) * share }
			}
			if b.m.Soft = mesh.NoEdges; k == halfCount-1 {
				b.m.Soft = 1 // the road's edge
			}
			lift := -float64(on) * (k + 0.5) / halfCount * min(max(s.Bank, -0.3), 0.3)
			b.strip(b.roadway(s, i).Times(1+perBank*lift), s, next, across((k+1)/halfCount), across(k/halfCount))
		}
	}
}

// surface returns the colour of a surface on a slice, which varies a little from each to the next.
func (b *builder) surface(kind tracks.Surface, i int) mesh.Colour {
	return mesh.Hex(b.theme.surfaces[kind]).Times(0.99 + 0.02*b.hash(int32(i/2), int32(kind)))
}

// roadway returns the colour of the road itself. Traffic has greyed any snow, which tells it from the land.
func (b *builder) roadway(s *slice, i int) mesh.Colour {
	c := b.surface(s.segment.Surface, i)
	if s.segment.Surface == tracks.Snow {
		return c.Mix(mesh.Hex(0x74849f), 0.55)
	}
	return c
}

func (b *builder) markRoad(i int, s, next *slice) {
	paved := s.segment.Surface == tracks.Asphalt || s.segment.Surface == tracks.Concrete
	paint := mesh.Hex(white).Times(b.theme.gleam())
	for _, on := range bothSides() {
		if kerbM := s.verge(on).KerbM; kerbM > 0 && float64(on)*(s.ApronM+next.ApronM) <= 0 {
			kerb := paint
			if i%2 == 0 {
				kerb = mesh.Hex(b.theme.accent).Times(b.theme.gleam())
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
			rut := func(m float64) func(*slice) float64 {
				return func(s *slice) float64 { return float64(on)*m + 0.3*math.Sin(s.Pos.X/9+s.Pos.Y/7) }
			}
			b.strip(loose.Times(0.92), s, next, rut(fromMiddleM-0.25), rut(fromMiddleM+0.25))
		}
	}
	if paved && i%4 == 2 && !b.onGrid(s.along) {
		dash := b.roadway(s, i).Mix(paint, 0.45)
		b.strip(dash, s, next, func(*slice) float64 { return -0.09 }, func(*slice) float64 { return 0.09 })
	}
}

func (b *builder) onGrid(along float64) bool {
	const gridM = 80
	gap := b.course.Gap(along, b.course.StartM)
	return gap > -2*wantSliceM && gap < gridM
}

// support gives a slice of a bridge its sides, its shadow and, where no road is in the way, piers.
func (b *builder) support(i int, s, next *slice) {
	const outM = 0.5
	var shadow [4]mesh.V
	for k, on := range bothSides() {
		from, to := s.at(s.wall(on, outM)), next.at(next.wall(on, outM))
		b.begin(s, fasciaLayer)
		b.m.Soft = mesh.LongEdges
		b.m.Face(mesh.Hex(stone), s.at(0), from, to, to.Up(-deckDepthM), from.Up(-deckDepthM))
		b.strip(mesh.Hex(stone), s, next, wallOn(on, 0), wallOn(on, outM))
		for j, p := range [...]mesh.V{from, to} {
			shadow[2*k+(j+k)%2] = b.theme.light.Cast(p, mesh.Plane{Origin: b.land(p.Plan())})
		}
		head := s.at(s.wall(on, -0.6)).Up(-deckDepthM)
		if foot := b.land(head.Plan()); i%pierEvery == 0 && head.Z > foot.Z && !b.overRoad(head) {
			b.m.Begin(beneathLayer)
			b.m.Frame = mesh.Upright(foot, s.Dir, 1)
			b.m.Box(mesh.Hex(stone), mesh.P(-0.7, -0.9, 0), mesh.P(0.7, 0.9, head.Z-foot.Z))
		}
	}
	// Near its ends, the shadow would fall on the road that leads up to it.
	if inner, _ := b.decked(s.along, 2*wantSliceM); inner {
		b.m.Begin(shadowLayer)
		b.m.Flat(b.theme.light.Shadow, shadow[:]...)
	}
}

// overRoad reports whether a road that is no bridge passes under a point, or close by.
func (b *builder) overRoad(p mesh.V) bool {
	for s := range b.road.near(p.Plan(), widestM) {
		if near := s.nearest(p.Plan()); near.Z < p.Z-1 && near.Plan().Dist(p.Plan()) < wantSliceM {
			return true
		}
	}
	return false
}

// markLines paints the grid and the lines, and puts a gantry over each line.
func (b *builder) markLines() {
	for _, car := range b.race.Grid(b.race.MarkedSlots()).Cars {
		const frontM, halfM, paintM, armM = 2.7, 1.35, 0.16, 1.5
		s, ground := b.sliceAt(car.Along), b.groundUnder(&car)
		if b.trail(s) {
			continue
		}
		b.begin(s, s.onGround(markLayer))
		b.m.Frame, b.m.Soft = mesh.Resting(ground, car.Nose()), mesh.AllEdges
		for _, r := range [...][4]mesh.V{
			mesh.Rect(frontM-paintM, frontM, -halfM, halfM, 0),
			mesh.Rect(frontM-armM, frontM, -halfM, paintM-halfM, 0),
			mesh.Rect(frontM-armM, frontM, halfM-paintM, halfM, 0),
		} {
			b.m.Flat(b.theme.ground(mesh.Hex(white).Times(0.9), ground), r[:]...)
		}
	}
	b.chequer(b.course.StartM)
	b.signal = b.gantry(b.course.StartM)
	if !b.course.Track.Closed {
		b.chequer(b.course.FinishM)
		if beam := b.gantry(b.course.FinishM); b.theme.wooded {
			b.banner(beam, "FINISH")
		}
	}
}

// trail reports whether a slice is a forest track, on which nobody paints.
func (b *builder) trail(s *slice) bool { return b.theme.wooded && loose(s.segment.Surface) }

func (b *builder) chequer(along float64) {
	const rows, squareM = 3, 0.8
	line := b.cut(along)
	if b.trail(&line) {
		b.lineAcross(along, white)
		return
	}
	columns := int(math.Round(2 * (line.HalfWidth - lineInsetM - lineM) / squareM))
	b.begin(&line, line.onGround(markLayer))
	for row := range rows {
		s, next := b.cut(along+float64(row)*squareM), b.cut(along+float64(row+1)*squareM)
		for column := range columns {
			across := func(k int) func(*slice) float64 {
				return func(s *slice) float64 { return s.edge(1, -lineInsetM-lineM) * (2*float64(k)/float64(columns) - 1) }
			}
			b.strip(chequered(row+column), &s, &next, across(column), across(column+1))
		}
	}
}

func chequered(i int) mesh.Colour {
	if i%2 == 0 {
		return mesh.Hex(white)
	}
	return mesh.Hex(charcoal)
}
