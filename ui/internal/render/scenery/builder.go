package scenery

import (
	"hash/fnv"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// builder holds what is needed only while a site is built, and the tools that all its parts share.
type builder struct {
	*Site
	m       *mesh.Mesh
	seed    uint64
	random  *rand.Rand
	road    grid[*Slice]
	anchors grid[*Slice] // the slices that the land meets
	taken   grid[plot]
	flats   grid[flat]

	landmarks int // how many stand so far

	// The parts, each with one job.
	roads     roadBuilder
	barriers  barrierBuilder
	pit       pitBuilder
	terrain   terrainBuilder
	buildings buildingBuilder
	trackside tracksideBuilder
}

type (
	roadBuilder      struct{ *builder } // the road, its markings and its gantries
	barrierBuilder   struct{ *builder }
	pitBuilder       struct{ *builder }
	terrainBuilder   struct{ *builder } // the land, and what grows on it
	buildingBuilder  struct{ *builder } // buildings and people, in the mesh's present frame
	tracksideBuilder struct{ *builder } // what stands beside the road, and where
)

func newBuilder(course *tracks.Course, weather art.Weather) *builder {
	name := fnv.New64a()
	name.Write([]byte(course.Track.Name))
	b := &builder{
		Site: OpenGround(art.ThemeNamed(course.Track.Theme).In(weather)),
		seed: name.Sum64(), random: rand.New(rand.NewPCG(name.Sum64(), 0)),
		road: newGrid[*Slice](cellM), anchors: newGrid[*Slice](art.SightM), taken: newGrid[plot](cellM / 2),
		flats: newGrid[flat](cellM),
	}
	b.Course, b.Race = course, game.NewRace(course, 1)
	b.m = &b.Mesh
	b.m.Reset(&b.Theme.Light)
	b.roads.builder = b
	b.barriers.builder = b
	b.pit.builder = b
	b.terrain.builder = b
	b.buildings.builder = b
	b.trackside.builder = b
	return b
}

// plot is a round piece of land with something on it.
type plot struct {
	pos     geom.Vec
	radiusM float64
}

func (b *builder) claim(pos geom.Vec, radiusM float64) { b.taken.add(pos, plot{pos, radiusM}) }

// settle claims a plot for something, unless it would touch another, stand on a road, or hide a car on one.
func (b *builder) settle(foot mesh.V, radiusM, heightM float64) bool {
	pos := foot.Plan()
	for other := range b.taken.Near(pos, radiusM+largestPlotM) {
		if other.pos.Dist(pos) < other.radiusM+radiusM {
			return false
		}
	}
	for s := range b.road.Near(pos, WidestM+radiusM+2*heightM) {
		edge := s.nearest(pos)
		// Land is painted before the road and hides nothing, so a thing on a hill hides only a little more.
		tall := geom.Clamp(foot.Z+heightM-edge.Z, 0, 2*heightM)
		if edge.Plan().Dist(pos) < radiusM+max(tall*hidesShare-1, 0)+WantSliceM/2 {
			return false
		}
	}
	b.claim(pos, radiusM)
	return true
}

// casting builds a convex thing, and then its shadow.
func (b *builder) casting(on mesh.Plane, model func()) {
	from := b.m.Mark()
	model()
	b.shadow(on, mesh.Span{From: from, To: b.m.Mark()})
}

func (b *builder) shadow(on mesh.Plane, parts ...mesh.Span) {
	if b.Theme.Night {
		return // they would hardly show, and a town's would cover much of the screen once more
	}
	b.m.Begin(art.ShadowLayer)
	for _, part := range parts {
		b.m.Shadow(b.Theme.Light.Shadow, part, on)
	}
}

func (b *builder) between(lo, hi float64) float64 { return geom.Lerp(lo, hi, b.random.Float64()) }

// hash returns a number in 0..1 that depends only on the track and its arguments.
func (b *builder) hash(x, y int32) float64 { return art.Scatter(b.seed, x, y) }

// noise drifts smoothly through 0..1, with features of about this size.
func (b *builder) noise(pos geom.Vec, sizeM float64) float64 {
	c := CellOf(pos, sizeM)
	u, v := art.Smoothstep(0, 1, pos.X/sizeM-float64(c[0])), art.Smoothstep(0, 1, pos.Y/sizeM-float64(c[1]))
	x, y := c[0]+int32(sizeM)*1000, c[1]
	return geom.Lerp(geom.Lerp(b.hash(x, y), b.hash(x+1, y), u), geom.Lerp(b.hash(x, y+1), b.hash(x+1, y+1), u), v)
}

// begin starts a piece that belongs to a slice, and so turns see-through with a bridge.
func (b *builder) begin(s *Slice, layer mesh.Layer) *mesh.Piece {
	piece := b.m.Begin(layer)
	piece.Veiled = s.Deck
	return piece
}

// strip lays a band of colour between two slices, from one pair of offsets to another.
func (b *builder) strip(c mesh.Colour, s, next *Slice, from, to func(*Slice) float64) {
	if from(s) != to(s) || from(next) != to(next) {
		b.m.Flat(b.Theme.Ground(c, s.plane()), s.at(from(s)), next.at(from(next)), next.at(to(next)), s.at(to(s)))
	}
}

func (b *builder) post(foot mesh.V, halfM, heightM float64, c mesh.Colour) {
	b.m.Box(c, mesh.P(foot.X-halfM, foot.Y-halfM, foot.Z), mesh.P(foot.X+halfM, foot.Y+halfM, foot.Z+heightM))
}
