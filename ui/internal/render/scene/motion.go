package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/bodywork"
)

const (
	// springS is how far a car's body lags behind its wheels.
	springS = 0.13

	// The front wheels are drawn this far beyond their path at the limit of grip, and never beyond full lock.
	loadedSteerRad, fullLockRad = 0.22, 0.62
	// The lamps light when a car slows by more than coasting would, and a tyre begins to mark at a share of its best.
	lampsFromMPS2, brakeMarksFrom = 6.0, 0.75

	// The tangent of the rear tyres' slip angle, as a slide comes on.
	slideFromTan, slideFullTan = 0.1, 0.4

	classicSlideFromTan, classicSlideFullTan = 0.045, 0.13
	pedalMarksFrom                           = 0.7
	brakeStrain                              = 0.6
	launchMPS, launchStrain                  = 9.0, 0.7 // the wheels spin below this speed
)

// motion works a car's acceleration out from its velocity. A car's pose and marks come from that and not from its
// controls, which stand still under some predictors and so would give a ghost away.
//
// The classic car is the exception. It is what field tests show, so it keeps to its pedals and its steering wheel, and
// their results stay comparable.
type motion struct {
	vel, laggedVel     geom.Vec
	speed, laggedSpeed float64
}

func steady(vel geom.Vec) motion { return motion{vel, vel, vel.Len(), vel.Len()} }

func (m *motion) follow(vel geom.Vec, dt float64) {
	lags := dt / springS
	m.laggedVel.X = ease(m.laggedVel.X, m.vel.X, vel.X, lags)
	m.laggedVel.Y = ease(m.laggedVel.Y, m.vel.Y, vel.Y, lags)
	m.laggedSpeed = ease(m.laggedSpeed, m.speed, vel.Len(), lags)
	m.vel, m.speed = vel, vel.Len()
}

// gainMPS2 returns how fast the car gathers speed.
func (m *motion) gainMPS2() float64 { return (m.speed - m.laggedSpeed) / springS }

func (m *motion) pose(class *game.Class, car *game.Car) bodywork.Pose {
	if class == game.Classic {
		return classicPose(car)
	}
	accel := m.vel.Sub(m.laggedVel).Scale(1 / springS).Local(car.Nose())
	cornering := geom.Clamp(accel.Y/class.CorneringMPS2, -1, 1)
	sliding := art.Smoothstep(slideFromTan, slideFullTan, rearSlip(car))
	// Wheels that point along their own path are countersteered in a slide.
	vel := car.Vel.Local(car.Nose())
	path := math.Atan2(vel.Y+car.Spin*axleM, max(math.Abs(vel.X), crawlMPS)) * math.Copysign(1, vel.X)
	return bodywork.Pose{
		Roll:     cornering,
		Dive:     geom.Clamp(-accel.X/class.BrakingMPS2, -1, 1),
		SteerRad: geom.Clamp(path+loadedSteerRad*cornering*(1-sliding), -fullLockRad, fullLockRad),
		Braking:  -accel.X > lampsFromMPS2 && -m.gainMPS2() > lampsFromMPS2 && !inContact(car),
	}
}

func classicPose(car *game.Car) bodywork.Pose {
	const lockRad = 0.5
	_, throttle, brake := car.Input.Axes()
	return bodywork.Pose{
		Roll:     geom.Clamp(car.Spin*car.Speed()/game.Classic.CorneringMPS2, -1, 1),
		Dive:     (brake - throttle/2) * geom.Clamp(car.Speed()/10, 0, 1),
		SteerRad: car.Wheel * lockRad,
		Braking:  brake > 0,
	}
}

func inContact(car *game.Car) bool { return car.Scrape > 0 || car.Bump > 0 }

// rearSlip returns the tangent of the angle between the rear tyres and their path.
func rearSlip(car *game.Car) float64 {
	vel := car.Vel.Local(car.Nose())
	return math.Abs(vel.Y-car.Spin*axleM) / max(math.Abs(vel.X), launchMPS)
}

// strain returns the worst of a car's sliding, braking and wheelspin, from 0 to 1.
func (m *motion) strain(class *game.Class, car *game.Car, surface tracks.Surface) float64 {
	forward := car.Speed()
	sliding := art.Smoothstep(slideFromTan, slideFullTan, rearSlip(car))
	grip := game.SurfaceGrip(surface) * class.GripAt(forward)
	braking := art.Smoothstep(brakeMarksFrom, 1, -m.gainMPS2()/(class.BrakingMPS2*grip))
	launching := art.Smoothstep(brakeMarksFrom, 1, m.gainMPS2()/(class.EngineMPS2*grip))
	if class == game.Classic {
		_, throttle, brake := car.Input.Axes()
		sliding = art.Smoothstep(classicSlideFromTan, classicSlideFullTan, rearSlip(car))
		braking, launching = art.Smoothstep(pedalMarksFrom, 1, brake), art.Smoothstep(pedalMarksFrom, 1, throttle)
	}
	if forward <= 0 { // it is reversing
		return sliding
	}
	braking *= brakeStrain * art.Smoothstep(crawlMPS, launchMPS, forward)
	launching *= launchStrain * art.Smoothstep(launchMPS, launchMPS/2, forward)
	return max(sliding, braking, launching)
}
