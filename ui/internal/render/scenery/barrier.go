package scenery

import (
	"math"

	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

func (b barrierBuilder) raiseBarriers() {
	for i := range len(b.Slices) - 1 {
		s, next := &b.Slices[i], &b.Slices[i+1]
		for _, on := range art.BothSides() {
			b.barrier(s.verge(on).Barrier, i, s, run{
				s.at(s.Wall(on, 0)), next.at(next.Wall(on, 0)),
				mesh.At(s.Dir.Right().Scale(float64(on)), 0), mesh.At(next.Dir.Right().Scale(float64(on)), 0),
			})
		}
	}
	if !b.Course.Track.Closed {
		b.endWall(&b.Slices[0], -1)
		b.endWall(&b.Slices[len(b.Slices)-1], 1)
	}
}

func (b barrierBuilder) endWall(s *Slice, outward float64) {
	count := math.Ceil((s.RightWall - s.LeftWall) / WantSliceM)
	left, right, out := s.at(s.LeftWall), s.at(s.RightWall), mesh.At(s.Dir.Scale(outward), 0)
	for i := 0.0; i < count; i++ {
		b.barrier(tracks.Wall, 2*int(i), s, run{left.Lerp(right, i/count), left.Lerp(right, (i+1)/count), out, out})
	}
}

// run is the foot of one length of barrier, with the direction away from the road at each end.
type run struct{ from, to, fromOut, toOut mesh.V }

// line returns the ends of the run, moved outwards and upwards.
func (r *run) line(outM, upM float64) (from, to mesh.V) {
	return r.from.Along(r.fromOut, outM).Up(upM), r.to.Along(r.toOut, outM).Up(upM)
}

// middle is where a post stands. At an end, it would show through the neighbouring run.
func (r *run) middle(outM float64) mesh.V {
	from, to := r.line(outM, 0)
	return from.Lerp(to, 0.5)
}

func (b barrierBuilder) barrier(kind tracks.Barrier, i int, s *Slice, r run) {
	b.begin(s, s.Standing()).Essential = true
	plain, accent := mesh.Hex(art.White), mesh.Hex(b.Theme.Accent).Times(b.Theme.Gleam())
	if i/2%2 == 1 {
		plain, accent = accent, plain
	}
	shadowFromM, shadowToM := 0.0, 1.0
	switch kind {
	case tracks.Rail:
		b.post(r.middle(0.2), 0.09, 0.8, mesh.Hex(b.Theme.Rail).Times(0.55))
		b.beam(&r, mesh.Hex(b.Theme.Rail), mesh.Hex(b.Theme.Rail).Times(1.2), 0.16, 0.4, 0.9)
		shadowFromM, shadowToM = 0.3, 0.9
	case tracks.Wall:
		b.beam(&r, mesh.Hex(art.Stone).Mix(plain, 0.85), plain, 0.5, 0, 1.1)
	case tracks.Tyres:
		b.tyres(&r, plain, accent)
	case tracks.Fence:
		b.post(r.middle(0.1), 0.11, 1.35, mesh.Hex(art.Timber))
		plank := mesh.Hex(art.Timber).Mix(mesh.Hex(art.White), 0.4)
		if b.Theme.Wooded {
			plank = mesh.Hex(art.SawnWood) // to show in the shade
		}
		b.beam(&r, plank, plank, 0.08, 0.35, 0.55)
		b.beam(&r, plank, plank, 0.08, 0.9, 1.12)
		shadowFromM, shadowToM = 0.7, 1.12
	}
	if s.Deck {
		return // its shadow would hang in the air
	}
	light, ground := &b.Theme.Light, s.plane()
	p, q := r.line(0.2, shadowFromM)
	u, v := r.line(0.2, shadowToM+0.2)
	onward := mesh.Plane{Origin: r.to, Rise: ground.Rise}
	ground.Origin = r.from
	b.m.Begin(art.ShadowLayer)
	b.m.Soft = mesh.LongEdges
	b.m.Flat(light.Shadow, light.Cast(p, ground), light.Cast(q, onward), light.Cast(v, onward), light.Cast(u, ground))
}

// beam adds a length of barrier whose ends meet its neighbours'.
func (b barrierBuilder) beam(r *run, face, top mesh.Colour, thickM, lowM, highM float64) {
	from, to := r.line(thickM/2, (lowM+highM)/2)
	inside := from.Lerp(to, 0.5)
	quad := func(c mesh.Colour, out0, up0, out1, up1 float64) {
		p, q := r.line(out0, up0)
		u, v := r.line(out1, up1)
		b.m.Face(c, inside, p, q, v, u)
	}
	b.m.Soft = 1 // the foot
	quad(face, 0, lowM, 0, highM)
	quad(face, thickM, lowM, thickM, highM)
	b.m.Soft = mesh.LongEdges
	quad(top, 0, highM, thickM, highM)
	b.m.Soft = mesh.NoEdges
}

// tyres adds a row of stacks. Each is a piece of its own, since either may be the nearer.
func (b barrierBuilder) tyres(r *run, first, second mesh.Colour) {
	const radiusM, heightM, sides = 0.62, 0.95, 6
	row := b.m.Pieces[len(b.m.Pieces)-1]
	from, to := r.line(radiusM, 0)
	count := max(math.Round(from.Plan().Dist(to.Plan())/(2*radiusM)), 1)
	for i := 0.0; i < count; i++ {
		stack := b.m.Begin(row.Layer)
		stack.Veiled, stack.Essential = row.Veiled, true
		b.m.Frame = mesh.Upright(from.Lerp(to, (i+0.5)/count), r.fromOut.Plan().Right(), 1)
		b.m.Lathe(first.Mix(second, 0.08).Times(0.85), first, sides, art.Ring(0, radiusM), art.Ring(heightM, radiusM))
		const hole = radiusM / 2
		b.m.Flat(b.Theme.Light.On(mesh.Hex(art.Charcoal), mesh.P(0, 0, 1)),
			mesh.P(hole, 0, heightM), mesh.P(hole/2, hole*0.87, heightM), mesh.P(-hole/2, hole*0.87, heightM),
			mesh.P(-hole, 0, heightM), mesh.P(-hole/2, -hole*0.87, heightM), mesh.P(hole/2, -hole*0.87, heightM))
	}
}
