package scene

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

// city is a plan, set down in a world. It keeps no models: each frame makes those that are in view, in as much
// detail as their distance deserves, so that its size costs nothing.
type city struct {
	plan   *streets.Plan
	origin geom.Vec // where the plan's own origin lies
	east   geom.Vec // and which way its X runs
	// Where a course runs through the city, these are the parcels and the squares of ground that it needs.
	razed map[parcel]bool
	swept map[[2]int32]bool
}

// cityRound returns the city that stands round a course, or nil.
func cityRound(course *tracks.Course) *city {
	const cityLevelM = 2.5 // a city is flat, so a road that climbs or sinks by more has left it behind
	place := course.Track.City
	if course.Track.Theme != "city" || place == nil || slices.ContainsFunc(course.Points, func(p tracks.Point) bool { return math.Abs(p.HeightM) > cityLevelM }) {
		return nil
	}
	plan, err := streets.Generate(place.Seed, place.Size)
	if err != nil {
		return nil // a track that compiles has a size that is allowed
	}
	return &city{
		plan: plan, origin: place.ToTrack(geom.Vec{}), east: geom.Dir(-geom.Radians(place.HeadingDeg)),
		razed: map[parcel]bool{}, swept: map[[2]int32]bool{},
	}
}

// makeRoom keeps a place in the world free of buildings and of small things.
func (c *city) makeRoom(pos geom.Vec) {
	pos = c.local(pos)
	c.razed[parcelAt(pos)] = true
	c.swept[scenery.CellOf(pos, sweptM)] = true
}

// local returns where a place in the world is on the plan.
func (c *city) local(pos geom.Vec) geom.Vec { return pos.Sub(c.origin).Local(c.east) }

// cityView models one view of a city. All its places are on the plan.
type cityView struct {
	*city
	sightline
	m      *mesh.Mesh
	theme  *art.Theme
	lens   *mesh.Lens
	frame  mesh.Frame // from the plan to the world
	shade  geom.Vec   // where the shadow of a point 1 m up falls, from its foot
	sightM float64
}

func (c *city) add(m *mesh.Mesh, look *art.Theme, lens *mesh.Lens, cam *Camera) {
	t := cityView{
		city: c, m: m, theme: look, lens: lens, frame: mesh.Upright(mesh.At(c.origin, 0), c.east, 1),
		sightline: sightline{mesh.At(c.local(lens.Eye.Plan()), lens.Eye.Z), mesh.At(c.local(cam.focus.Plan()), cam.focus.Z)},
		shade:     look.Light.ToSun.Plan().Local(c.east).Scale(-1 / look.Light.ToSun.Z), sightM: cam.sight(),
	}
	reach := geom.Vec{X: t.sightM, Y: t.sightM}
	lo, hi := streets.CellAt(t.focus.Plan().Sub(reach)), streets.CellAt(t.focus.Plan().Add(reach))
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			t.tile(streets.Cell{X: x, Y: y})
		}
	}
}

func (t *cityView) tile(cell streets.Cell) {
	const radiusM = streets.TileM / math.Sqrt2
	tile, middle := t.plan.At(cell), cell.Middle()
	if tile.Lot == streets.Building {
		t.tower(cell, tile)
	}
	if !t.sees(middle, radiusM, maxTerraceM) {
		return
	}
	if t.sees(middle, radiusM, 0) {
		t.lay(cell, tile)
	}
	if tile.Road() {
		t.furnish(cell, tile)
	}
	for i := range parcelsEach * parcelsEach {
		t.fill(parcel{cell.X*parcelsEach + i%parcelsEach, cell.Y*parcelsEach + i/parcelsEach}, tile)
	}
}

// sees reports whether something so wide and tall may be in view, or its shadow.
func (t *cityView) sees(pos geom.Vec, radiusM, heightM float64) bool {
	centre := t.frame.Place(mesh.At(pos.Along(t.shade, heightM/2), heightM/2))
	return pos.Dist(t.focus.Plan())-radiusM < t.sightM && t.lens.Sees(centre, radiusM+0.7*heightM)
}

func (t *cityView) rangeTo(pos geom.Vec) float64 { return mesh.At(pos, 0).Sub(t.eye).Len() }

// begin starts a piece whose frame stands at a place, and faces a side.
func (t *cityView) begin(layer mesh.Layer, pos geom.Vec, facing streets.Side) *mesh.Piece {
	piece := t.m.Begin(layer)
	t.m.Frame = mesh.Upright(t.frame.Place(mesh.At(pos, 0)), facing.Dir().World(t.east), 1)
	return piece
}

// level adds a rectangle of ground.
func (t *cityView) level(c mesh.Colour, x0, x1, y0, y1 float64) {
	corners := mesh.Rect(x0, x1, y0, y1, 0)
	t.m.Flat(t.theme.Light.On(c, mesh.P(0, 0, 1)), corners[:]...)
}

// placeRandom is a stream of random numbers that belongs to a place, and so is the same in every frame.
type placeRandom struct {
	seed uint64
	x, y int32
}

func (c *city) randomAt(p parcel) placeRandom {
	return placeRandom{c.plan.Seed, int32(p.x), int32(p.y)}
}

func (l *placeRandom) between(lo, hi float64) float64 {
	l.seed += 0x9e3779b97f4a7c15
	return geom.Lerp(lo, hi, art.Scatter(l.seed, l.x, l.y))
}

func (l *placeRandom) below(n int) int { return int(l.between(0, float64(n))) }

func (l *placeRandom) pick(colours ...uint32) mesh.Colour {
	return mesh.Hex(colours[l.below(len(colours))])
}

// toStreetWall returns roughly the way to the nearest wall from a place in a street.
func toStreetWall(pos geom.Vec) geom.Vec {
	out := pos.Sub(streets.CellAt(pos).Middle())
	switch {
	case math.Abs(out.X) > streets.WallM:
		out.X = 0
	case math.Abs(out.Y) > streets.WallM:
		out.Y = 0
	}
	return out
}

const sweptM = 2.0 // the side of the squares in city.swept

// free reports whether a small thing may stand at a place.
func (c *city) free(pos geom.Vec) bool { return !c.swept[scenery.CellOf(pos, sweptM)] }
