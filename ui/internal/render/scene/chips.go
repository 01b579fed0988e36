package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	maxGrit, gritEach = 320, 4 // from one tyre on one beat, in a full slide
	gritLifeS         = 0.55
	maxDebris         = 96
	debrisLifeS       = 1.8
	chipFallMPS2      = 14.0
	chipDrag          = 2.2 // 1/s
	chipTumbleRadPerS = 11.0
	crashFromMPS      = 3.5 // a contact that changes a car's velocity by this much is a crash,
	crashFullMPS      = 14.0
	leastDebris       = 4 // and throws between so many pieces
	mostDebris        = 18
)

// chip is a small solid thing that is thrown, falls and lies still: a stone, a clod or a piece of a car. It is one
// opaque triangle, which costs far less than smoke.
type chip struct {
	flight
	ground             mesh.Plane
	colour             mesh.Colour
	sizeM, turn, lifeS float64
}

// throwGrit has a sliding or spinning tyre throw loose ground out behind it.
func (e *effects) throwGrit(t *tread, car *game.Car, beat float64) {
	if !art.Loose(t.surface) {
		return
	}
	colour := markOn(&e.world.Theme, t.surface)
	if t.surface == tracks.Snow {
		colour = e.world.Theme.Ground(mesh.Hex(art.White).Times(1.1), mesh.Plane{})
	}
	for range int(gritEach*t.strain + e.between(0, 0.9)) {
		vel := car.Vel.Scale(e.between(0.6, 0.95)).Along(car.Nose(), -e.between(4, 10)).Along(t.across, e.between(-2, 2))
		from := t.ground.Origin.Along(mesh.At(car.Vel, 0), -e.between(0, beatTicks*game.TickSeconds))
		e.grit.add(chip{
			flight: flight{from, mesh.At(vel, e.between(2, 5.5)), t.along, beat}, ground: t.ground,
			colour: colour.Times(e.between(0.8, 1.35)), sizeM: e.between(0.08, 0.19),
			turn: e.between(-math.Pi, math.Pi), lifeS: gritLifeS * e.between(0.7, 1),
		})
	}
}

// scatter throws pieces of a car from the point that is this far from its middle, if its jolt was a crash.
func (e *effects) scatter(car *game.Car, colour int, reach, jolt geom.Vec, beat float64) {
	if jolt.Len() < crashFromMPS {
		return
	}
	hard := art.Smoothstep(crashFromMPS, crashFullMPS, jolt.Len())
	ground, paint := e.world.GroundUnder(car), art.PaintOf(colour)
	colours := [...]mesh.Colour{paint.Body(), mesh.Hex(art.Charcoal), paint.Body(), mesh.Hex(paint.Stripe)}
	for i := range int(geom.Lerp(leastDebris, mostDebris, hard)) {
		vel := car.Vel.Scale(e.between(0.4, 1)).Along(jolt, e.between(0, 0.4)).Along(geom.Dir(e.between(-math.Pi, math.Pi)), e.between(3, 6+6*hard))
		from := ground.Over(car.Pos.Add(reach)).Up(bonnetM)
		e.debris.add(chip{
			flight: flight{from, mesh.At(vel, e.between(3, 5+3*hard)), car.Along, beat}, ground: ground,
			colour: e.world.Theme.Ground(colours[i%len(colours)], mesh.Plane{}), sizeM: e.between(0.15, 0.36),
			turn: e.between(-math.Pi, math.Pi), lifeS: debrisLifeS * e.between(0.7, 1),
		})
	}
}

func (e *effects) addChips(m *mesh.Mesh, lens *mesh.Lens, chips *history[chip]) {
	for i := range chips.items {
		c := &chips.items[i]
		ageS := e.secondsSince(c.beat)
		if ageS >= c.lifeS {
			continue
		}
		coastedS := (1 - math.Exp(-chipDrag*ageS)) / chipDrag
		heightM := c.from.Z - c.ground.Over(c.from.Plan()).Z + (c.vel.Z-chipFallMPS2*ageS/2)*ageS
		at := c.ground.Over(c.from.Plan().Along(c.vel.Plan(), coastedS)).Up(max(heightM, 0))
		sizeM := c.sizeM * clarity(lens, at) * art.Smoothstep(1, 0.7, ageS/c.lifeS)
		if sizeM < faintest {
			continue
		}
		c.begin(m, e.world)
		facing := lens.Facing(at)
		m.Frame = facing.Turned(mesh.V{}, c.turn+chipTumbleRadPerS*coastedS)
		m.Flat(c.colour, mesh.P(sizeM, 0, 0), mesh.P(-0.6*sizeM, 0.8*sizeM, 0), mesh.P(-0.7*sizeM, -0.6*sizeM, 0))
	}
}
