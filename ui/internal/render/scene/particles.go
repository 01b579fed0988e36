package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// A particle never changes: its place is worked out from its age, so pausing and frame rate cannot disturb it.
const (
	maxPuffs                = 256
	puffLifeS               = 0.8
	puffFromM, puffToM      = 0.45, 1.25 // its radius
	puffSides, puffRimShare = 6, 0.3     // the share of its opacity that is left at its edge
	puffDrag                = 3.0        // 1/s
	puffCarry               = 0.45       // the share of the car's velocity that it starts with
	smokeFrom               = 0.35       // the strain at which a tyre begins to smoke
	smokeOpacity            = 0.9
	plumeGrowth             = 0.7 // the share by which a full slide makes a puff larger, and longer lived
	dustOpacity             = 1.0
	dustFullMPS             = 24.0
	widestPuffRad           = 0.045 // its radius as the eye sees it; with maxPuffs, this bounds the pixels to fill
	maxSparks, sparksEach   = 192, 4
	sparkLifeS              = 0.4
	sparkTrailS             = 0.035
	sparkHalfM              = 0.06
	sparkFromMPS            = 3.0
	sparkFallMPS2           = 16.0
	sparkHot, sparkCool     = 0xfff6b0, 0xff8a20
)

// flight is how a particle set off.
type flight struct {
	from, vel mesh.V
	along     float64
	beat      float64
}

// begin starts a particle's piece, which a bridge covers or carries as it would a car.
func (f *flight) begin(m *mesh.Mesh, w *World) *mesh.Piece {
	piece := m.Begin(w.SliceAt(f.along).Standing())
	_, piece.Veiled = w.Decked(f.along, game.CarLengthM)
	return piece
}

// puff is smoke, dust or snow in the air.
type puff struct {
	flight
	colour            mesh.Colour
	size, turn, lifeS float64
}

type spark struct {
	flight
	lifeS float64
}

func (e *effects) raisePuff(t *tread, vel geom.Vec, beat float64) {
	opacity := smokeOpacity * art.Smoothstep(smokeFrom, 1, t.strain)
	if art.Loose(t.surface) {
		opacity = dustOpacity * min(0.7*art.Smoothstep(crawlMPS, dustFullMPS, vel.Len())+0.5*t.strain, 1)
	}
	if opacity < faintest {
		return
	}
	plume := 1.0
	if e.world.class().Slides() {
		plume += plumeGrowth * art.Smoothstep(launchStrain, 1, t.strain)
	}
	drift := vel.Scale(puffCarry*e.between(0.8, 1.2)).Along(t.across, e.between(-2, 2))
	e.puffs.add(puff{
		flight: flight{t.ground.Origin.Up(puffFromM), mesh.At(drift, t.ground.Rise.Dot(drift)+e.between(1, 3)), t.along, beat},
		colour: puffOn(&e.world.Theme, t.surface).Times(e.between(0.93, 1.03)).Faded(opacity),
		size:   plume * e.between(0.7, 1.2), turn: e.between(-math.Pi, math.Pi), lifeS: plume * puffLifeS,
	})
}

// puffOn returns the colour of what a tyre throws up from a surface. It is paler than the ground, to show against it.
func puffOn(t *art.Theme, s tracks.Surface) mesh.Colour {
	c := mesh.Hex(art.White)
	switch {
	case s == tracks.Snow:
		c = mesh.Hex(t.Surfaces[s]).Times(1.05)
	case s == tracks.Grass:
		c = mesh.Hex(t.Surfaces[s]).Mix(mesh.Hex(t.Surfaces[tracks.Sand]), 0.7)
	case art.Loose(s):
		c = c.Mix(mesh.Hex(t.Surfaces[s]), 0.35)
	}
	return t.Ground(c, mesh.Plane{})
}

func (e *effects) addPuffs(m *mesh.Mesh, lens *mesh.Lens) {
	for i := range e.puffs.items {
		p := &e.puffs.items[i]
		ageS := e.secondsSince(p.beat)
		spent := ageS / p.lifeS
		at := p.from.Along(p.vel, (1-math.Exp(-puffDrag*ageS))/puffDrag)
		colour := p.colour.Faded(clarity(lens, at) * min(1-spent, 4*e.puffs.left(i)))
		if colour.A < faintest {
			continue
		}
		radius := min(p.size*geom.Lerp(puffFromM, puffToM, math.Sqrt(spent)), widestPuffRad*at.Sub(lens.Eye).Len())
		p.begin(m, e.world).LeadM = -game.CarLengthM / 2 // so that it comes out from under its car
		facing := lens.Facing(at)
		m.Frame = facing.Turned(mesh.V{}, p.turn*(1+spent/2))
		m.Disc(colour, puffRimShare, puffSides, mesh.V{}, radius, radius)
	}
}

// strikeSparks throws sparks from the point of a car that is this far from its middle.
func (e *effects) strikeSparks(car *game.Car, reach geom.Vec, beat float64) {
	if car.Vel.Len() < sparkFromMPS {
		return
	}
	ground := e.world.GroundUnder(car)
	for range sparksEach {
		vel := car.Vel.Scale(e.between(0.3, 0.8)).Along(geom.Dir(e.between(-math.Pi, math.Pi)), e.between(1, 5))
		from := ground.Over(car.Pos.Add(reach)).Up(bonnetM)
		e.sparks.add(spark{
			flight{from, mesh.At(vel, ground.Rise.Dot(vel)+e.between(2, 6)), car.Along, beat}, sparkLifeS * e.between(0.6, 1),
		})
	}
}

func (s *spark) at(ageS float64) mesh.V {
	return s.from.Along(s.vel, ageS).Up(-sparkFallMPS2 * ageS * ageS / 2)
}

func (e *effects) addSparks(m *mesh.Mesh, lens *mesh.Lens) {
	for i := range e.sparks.items {
		s := &e.sparks.items[i]
		ageS := e.secondsSince(s.beat)
		spent, head, tail := ageS/s.lifeS, s.at(ageS), s.at(max(ageS-sparkTrailS, 0))
		opacity := clarity(lens, head) * art.Smoothstep(1, 0.6, spent)
		if opacity < faintest {
			continue
		}
		facing, path := lens.Facing(head), head.Sub(tail)
		wide := mesh.V{}.Along(facing.Right, path.Dot(facing.Ahead)).Along(facing.Ahead, -path.Dot(facing.Right)).Unit()
		waist := head.Lerp(tail, 0.25)
		s.begin(m, e.world).LeadM = game.CarLengthM // or the car and the barrier that made it would hide it
		m.Soft = mesh.AllEdges
		m.Flat(mesh.Hex(sparkHot).Mix(mesh.Hex(sparkCool), spent).Faded(opacity),
			head, waist.Along(wide, sparkHalfM), tail, waist.Along(wide, -sparkHalfM))
	}
}
