package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/bodywork"
	"ghostline/ui/internal/render/mesh"
)

const smokeFromDamage = 0.3

// raiseSmoke lets a badly damaged engine smoke, the darker the worse it is.
func (e *effects) raiseSmoke(car *game.Car, beat float64) {
	if car.Damage < smokeFromDamage || int64(beat)/beatTicks%2 != 0 {
		return
	}
	ground, worst := e.world.GroundUnder(car), art.Smoothstep(smokeFromDamage, 0.9, car.Damage)
	drift := car.Vel.Scale(0.7).Along(geom.Dir(e.between(-math.Pi, math.Pi)), 1)
	e.puffs.add(puff{
		flight: flight{ground.Over(car.Pos.Along(car.Nose(), -axleM)).Up(roofM), mesh.At(drift, e.between(3, 5)), car.Along, beat},
		colour: mesh.Hex(art.Steel).Mix(mesh.Hex(bodywork.Soot), worst).Faded(0.5 + 0.4*worst),
		size:   e.between(0.6, 1), lifeS: puffLifeS, turn: e.between(-math.Pi, math.Pi),
	})
}
