package game

import "ghostline/tracks"

// Every class has one body size.
const (
	CarLengthM = 4.2
	CarWidthM  = 1.9
)

// What all classes share.
const (
	gravity = 9.81

	axleM       = 1.3 // from the middle of the car to each axle
	gyrationM2  = 1.7 // the moment of inertia per kilogram
	wheelbaseM  = 2 * axleM
	halfLengthM = CarLengthM / 2
	halfWidthM  = CarWidthM / 2

	slipScale    = 0.06 // the slip angle, in radians, at which a tyre gives 71% of its grip
	slipFloorMPS = 6.5  // slip is measured against at least this speed, which keeps a slow car stable
	slideDamping = 5.0  // 1/s: how firmly the nose is kept from swinging away from the car's path

	wheelTurnRate, wheelReturnRate = 4.5, 7.0 // full locks a second
	maxLockRad                     = 0.55
	lockSlipRad                    = 0.07 // steering beyond the bend's own angle, which loads the front tyres

	boostFadeMPS    = 9.0 // the speed at which half of the launch boost is left
	reverseMPS2     = 7.0
	reverseTopMPS   = 12.0
	damagePowerLoss = 0.4
	// After a hit the engine gives this share of its power, and comes back over the last stutterTicks.
	stutterPower, stutterTicks = 0.12, 90

	vergeFromMPS = 10.0 // a slower car keeps all its power off the road

	handbrakeShare = 0.3 // of the brakes
	squatShare     = 0.5 // power moves this much as much weight as braking

	rollingMPS2 = 0.6
	stoppedMPS  = 0.3

	// A car that pushes against a wall pivots with its steering, so that a wall never traps it.
	pivotRate, pivotBelowMPS = 1.6, 7.0
)

// SurfaceGrip returns a surface's grip, as a share of asphalt's.
func SurfaceGrip(s tracks.Surface) float64 {
	grip, _ := surfaceFeel(s)
	return grip
}

// Looseness returns how much a surface gives way under a sliding tyre: 0 for a paved one, and 1 for a rally stage's.
func Looseness(s tracks.Surface) float64 {
	switch s {
	case tracks.Dirt, tracks.Gravel, tracks.Snow:
		return 1
	case tracks.Grass, tracks.Sand:
		return 0.5
	}
	return 0
}

// surfaceFeel returns a surface's grip, and its drag per m/s of speed.
func surfaceFeel(s tracks.Surface) (grip, drag float64) {
	switch s {
	case tracks.Concrete:
		return 0.95, 0
	case tracks.Kerb:
		return 0.92, 0.01
	case tracks.Dirt:
		return 0.75, 0.02
	case tracks.Gravel:
		return 0.66, 0.07
	case tracks.Grass:
		return 0.6, 0.17
	case tracks.Sand:
		return 0.55, 0.28
	case tracks.Snow:
		return 0.52, 0.02
	}
	return 1, 0
}
