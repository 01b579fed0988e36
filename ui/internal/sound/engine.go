package sound

import (
	"math"

	"ghostline/game"
)

// engine is how one class sounds. Its gearbox is for the ear alone: the simulation has none.
type engine struct {
	cylinders, overtones int
	idleRPM, redRPM      float64
	gears                int
	// firstGearMPS is the speed at the red line in first gear, which grows by gearRatio with each gear.
	firstGearMPS, gearRatio float64
	shiftS                  float64 // it is unloaded for this long

	size    float64
	dull    float64 // added to the rate at which its overtones weaken
	burble  float64 // the level of the orders between its firing note's overtones
	whine   float64 // the level of its turbocharger or its gears
	whineHz float64 // at the red line
	pops    float64 // the level of the bangs in its exhaust when it is unloaded
}

// engineID indexes engines, and a mixer's waves.
type engineID uint8

const (
	classicSix engineID = iota
	turboFour
	bigEight
	screamingTen
	engineCount
)

func engineOf(class *game.Class) engineID {
	switch class {
	case game.Rally:
		return turboFour
	case game.Muscle:
		return bigEight
	case game.Formula:
		return screamingTen
	}
	return classicSix
}

var engines = [engineCount]engine{
	classicSix: {
		cylinders: 6, overtones: 9, idleRPM: 1500, redRPM: 7200, gears: 5, firstGearMPS: 11.5, gearRatio: 1.385, shiftS: 0.12,
		size: 1, burble: 0.13,
	},
	turboFour: {
		cylinders: 4, overtones: 12, idleRPM: 1700, redRPM: 8400, gears: 6, firstGearMPS: 13, gearRatio: 1.33, shiftS: 0.1,
		size: 0.9, dull: -0.15, burble: 0.2, whine: 0.03, whineHz: 2900, pops: 0.3,
	},
	bigEight: {
		cylinders: 8, overtones: 6, idleRPM: 700, redRPM: 4800, gears: 4, firstGearMPS: 19, gearRatio: 1.52, shiftS: 0.22,
		size: 0.7, dull: 0.55, burble: 0.5, whine: 0.012, whineHz: 1250, pops: 0.12,
	},
	screamingTen: {
		cylinders: 10, overtones: 4, idleRPM: 3200, redRPM: 11500, gears: 7, firstGearMPS: 19, gearRatio: 1.22, shiftS: 0.04,
		size: 0.9, dull: 0.35, burble: 0.08,
	},
}

// topMPS returns the speed at the red line in a gear.
func (e *engine) topMPS(gear int) float64 {
	return e.firstGearMPS * math.Pow(e.gearRatio, float64(gear))
}
