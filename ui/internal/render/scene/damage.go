package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	soot                 = 0x34302e
	smokeFromDamage      = 0.3
	wingDroopM, sootMost = 0.4, 0.4 // at full damage
)

// addDents scars the bonnet and the tail, in more places as the damage grows.
func addDents(m *mesh.Mesh, l *livery, damage float64) {
	for i, at := range [...]geom.Vec{{X: 1.75, Y: -0.35}, {X: -1.7, Y: 0.45}, {X: 1.25, Y: 0.45}, {X: -1.6, Y: -0.5}, {X: 1.8, Y: 0.25}} {
		sizeM := 0.36 * art.Smoothstep(0, 0.25, damage-0.16*float64(i))
		if sizeM == 0 {
			return
		}
		corner := func(x, y float64) mesh.V {
			x = at.X + x*sizeM
			return mesh.P(x, at.Y+y*sizeM, geom.Lerp(waistM, bonnetM, max(x-scuttleX, 0)/(noseM-scuttleX)))
		}
		m.Face(l.dark.Mix(l.hub, 0.25*float64(i%2)), mesh.V{}, corner(-1, -0.3), corner(0.2, -0.8), corner(0.8, 0.4), corner(-0.3, 0.8))
	}
}

// raiseSmoke lets a badly damaged engine smoke, the darker the worse it is.
func (e *effects) raiseSmoke(car *game.Car, beat float64) {
	if car.Damage < smokeFromDamage || int64(beat)/beatTicks%2 != 0 {
		return
	}
	ground, worst := e.world.GroundUnder(car), art.Smoothstep(smokeFromDamage, 0.9, car.Damage)
	drift := car.Vel.Scale(0.7).Along(geom.Dir(e.between(-math.Pi, math.Pi)), 1)
	e.puffs.add(puff{
		flight: flight{ground.Over(car.Pos.Along(car.Nose(), -axleM)).Up(roofM), mesh.At(drift, e.between(3, 5)), car.Along, beat},
		colour: mesh.Hex(art.Steel).Mix(mesh.Hex(soot), worst).Faded(0.5 + 0.4*worst),
		size:   e.between(0.6, 1), turn: e.between(-math.Pi, math.Pi),
	})
}
