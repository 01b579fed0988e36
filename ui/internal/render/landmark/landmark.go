// Package landmark models the things by which a track is known: a lighthouse, a windmill, an airliner. It knows
// nothing of where they stand.
//
// The camera sees little that is taller than 12 m, so the models are as squat as toys.
package landmark

import (
	"math"

	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Colours that several models share.
const (
	red    = 0xd8382e
	yellow = 0xf4b81c
	navy   = 0x24406c
	rust   = 0x9a5434
	slate  = 0x56607a
	ice    = 0xd4f0fa
)

// Model is a kind of landmark. Its X runs along the road, and its Y away from it.
type Model struct {
	RadiusM float64 // of its plot
	HidesM  float64 // how far beyond its plot it hides the ground from the camera
	Afloat  bool
	Draw    func(Pen)
}

// Pen draws one model.
type Pen struct {
	Mesh    *mesh.Mesh
	Theme   *art.Theme
	Frame   mesh.Frame
	Casting func(build func()) // builds something, and then its shadow
	Variant int                // tells the copies of a model apart
}

// part adds what is sorted as one. Its solids must be stacked from the ground up; those side by side need a part each.
func (p Pen) part(build func()) {
	p.Casting(func() {
		p.Mesh.Begin(art.StandingLayer)
		p.Mesh.Frame, p.Mesh.Soft = p.Frame, mesh.AllEdges
		build()
	})
}

// at returns the pen for a model within this one, turned by an angle.
func (p Pen) at(x, y, angle float64) Pen {
	p.Frame = p.Frame.Turned(mesh.P(x, y, 0), angle)
	p.Variant++
	return p
}

// chance returns a number in 0..1 that differs from copy to copy.
func (p Pen) chance(i int) float64 { return art.Scatter(0, int32(p.Variant), int32(i)) }

// bright returns the i-th of a run of cheerful colours, which begins elsewhere for each copy.
func (p Pen) bright(i int) uint32 {
	colours := [...]uint32{red, 0x2c90dc, yellow, 0x28b078, 0xec78b0, 0xf07c24}
	return colours[(p.Variant+i)%len(colours)]
}

func (p Pen) box(rgb uint32, x0, x1, y0, y1, z0, z1 float64) {
	p.Mesh.Box(mesh.Hex(rgb), mesh.P(x0, y0, z0), mesh.P(x1, y1, z1))
}

// block is a box round the model's upright.
func (p Pen) block(rgb uint32, halfX, halfY, z0, z1 float64) {
	p.box(rgb, -halfX, halfX, -halfY, halfY, z0, z1)
}

// roof rises from a rectangle to a ridge along X. With no ridge, it is a spire.
func (p Pen) roof(rgb uint32, halfX, halfY, halfRidge, z0, z1 float64) {
	c := mesh.Hex(rgb)
	p.Mesh.Block(c, c, mesh.Rect(-halfX, halfX, -halfY, halfY, z0), mesh.Rect(-halfRidge, halfRidge, 0, 0, z1))
}

// lathe adds a solid through rings, each of which is given as its height and then its radius.
func (p Pen) lathe(rgb uint32, sides int, heightsAndRadii ...float64) {
	var rings []mesh.Ring
	for i := 0; i < len(heightsAndRadii); i += 2 {
		rings = append(rings, art.Ring(heightsAndRadii[i], heightsAndRadii[i+1]))
	}
	p.Mesh.Lathe(mesh.Hex(rgb), mesh.Hex(rgb), sides, rings...)
}

// tube adds a solid that lies along X at a height, through rings that are each given as their X and then their radius.
func (p Pen) tube(rgb uint32, y, z float64, xsAndRadii ...float64) {
	upright := p.Mesh.Frame
	p.Mesh.Frame = mesh.Frame{Origin: upright.Place(mesh.P(0, y, z)), Ahead: upright.Up, Right: upright.Right, Up: upright.Ahead}
	p.lathe(rgb, 8, append([]float64{xsAndRadii[0] - 0.01, 0}, xsAndRadii...)...)
	p.Mesh.Frame = upright
}

// beam adds a square bar between two points that are not in line with Y.
func (p Pen) beam(rgb uint32, from, to mesh.V, halfM float64) {
	way := to.Sub(from)
	across := mesh.P(way.Z, 0, -way.X).Unit()
	end := func(at mesh.V) (corners [4]mesh.V) {
		for i, c := range mesh.Rect(-halfM, halfM, -halfM, halfM, 0) {
			corners[i] = at.Along(across, c.X).Along(mesh.P(0, 1, 0), c.Y)
		}
		return corners
	}
	p.Mesh.Block(mesh.Hex(rgb), mesh.Hex(rgb), end(from), end(to))
}

// onCircle returns a point of an upright circle that faces the road, a share of the way round it.
func onCircle(centre mesh.V, radiusM, share float64) mesh.V {
	sin, cos := math.Sincos(2 * math.Pi * share)
	return mesh.P(centre.X+cos*radiusM, centre.Y, centre.Z+sin*radiusM)
}

// disc adds an upright circle on a wall that faces the road, or away from it.
func (p Pen) disc(rgb uint32, centre mesh.V, radiusM float64) {
	var rim [8]mesh.V
	for i := range rim {
		rim[i] = onCircle(centre, radiusM, float64(i)/float64(len(rim)))
	}
	p.Mesh.Lamp(mesh.Hex(rgb), mesh.P(centre.X, 0, centre.Z), rim[:]...)
}

// pool adds a level circle, such as the water in a basin.
func (p Pen) pool(rgb uint32, centre mesh.V, radiusM float64) {
	p.Mesh.Disc(p.daylit(rgb), 1, 8, centre, radiusM, radiusM)
}

// daylit returns a colour as it looks from above, for what has no side to be in shade.
func (p Pen) daylit(rgb uint32) mesh.Colour { return p.Theme.Ground(mesh.Hex(rgb), mesh.Plane{}) }

// panes puts a row of windows on both long walls of a block. They are lit at night.
func (p Pen) panes(count int, halfX, halfY, z0, z1 float64) {
	glass := mesh.Hex(art.Glass)
	if p.Theme.Night {
		glass = mesh.Hex(art.LampGlow)
	}
	pitch := 2 * halfX / float64(count)
	p.Mesh.Soft = mesh.NoEdges
	for _, y := range [...]float64{-halfY, halfY} {
		for i := range count {
			x0 := pitch*(float64(i)+0.2) - halfX
			x1 := x0 + 0.6*pitch
			p.Mesh.Lamp(glass, mesh.P(x0, 0, z0), mesh.P(x0, y, z0), mesh.P(x1, y, z0), mesh.P(x1, y, z1), mesh.P(x0, y, z1))
		}
	}
	p.Mesh.Soft = mesh.AllEdges
}

// shed adds walls with a row of openings, under a pitched roof.
func (p Pen) shed(wall, roof uint32, halfX, halfY, eavesM float64) {
	p.block(wall, halfX, halfY, 0, eavesM)
	p.panes(max(int(halfX/1.2), 1), halfX, halfY, 0.2*eavesM, 0.7*eavesM)
	p.roof(roof, halfX+0.3, halfY+0.3, halfX, eavesM, eavesM+0.8*halfY)
}

// legs adds four legs that lean in from a square on the ground to a smaller one at a height.
func (p Pen) legs(rgb uint32, footM, headM, heightM float64) {
	for _, c := range mesh.Rect(-1, 1, -1, 1, 0) {
		p.beam(rgb, mesh.P(c.X*footM, c.Y*footM, 0), mesh.P(c.X*headM, c.Y*headM, heightM), 0.18)
	}
}

// single returns a model of one part.
func single(radiusM, hidesM float64, draw func(Pen)) Model {
	return Model{RadiusM: radiusM, HidesM: hidesM, Draw: func(p Pen) { p.part(func() { draw(p) }) }}
}

func (m Model) afloat() Model {
	m.Afloat = true
	return m
}
