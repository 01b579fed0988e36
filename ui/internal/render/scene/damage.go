package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/bodywork"
	"ghostline/ui/internal/render/mesh"
)

const (
	smokeFromDamage = 0.3
	coughMPS        = 7.0
	coughBeats      = 3 // a stuttering engine smokes for so many beats, and then does not for as many
)

// raiseSmoke lets a badly damaged engine smoke, the darker the worse it is. One that stutters after a hit coughs soot.
func (e *effects) raiseSmoke(car *game.Car, beat float64) {
	count := int64(beat) / beatTicks
	coughs := car.Stutter > 0 && count/coughBeats%2 == 0
	if !coughs && (car.Damage < smokeFromDamage || count%2 != 0) {
		return
	}
	ground, worst := e.world.GroundUnder(car), art.Smoothstep(smokeFromDamage, 0.9, car.Damage)
	drift := car.Vel.Scale(0.7).Along(geom.Dir(e.between(-math.Pi, math.Pi)), 1)
	if coughs { // out of the exhaust, so that it shows behind a car that the hit has stopped
		worst, drift = 1, drift.Along(car.Nose(), -coughMPS)
	}
	e.puffs.add(puff{
		flight: flight{ground.Over(car.Pos.Along(car.Nose(), -axleM)).Up(roofM), mesh.At(drift, e.between(3, 5)), car.Along, beat},
		colour: mesh.Hex(art.Steel).Mix(mesh.Hex(bodywork.Soot), worst).Faded(0.5 + 0.4*worst),
		size:   e.between(0.6, 1), lifeS: puffLifeS, turn: e.between(-math.Pi, math.Pi),
	})
}
