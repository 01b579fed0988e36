package game

import (
	"math"

	"ghostline/internal/geom"
)

// drive applies one tick of the car's input: a two-axle model with rear drive, and front steering and brakes.
func (c *Car) drive(spot *Spot, weather float64) {
	steer, throttle, brake := c.Input.Axes()
	c.turnWheel(steer)

	nose := c.Nose()
	vel := c.Vel.Local(nose)
	if throttle == 0 && brake == 0 && vel.Len() < stoppedMPS {
		c.Vel, c.Spin = geom.Vec{}, 0 // standing tyres hold the car on any slope
		return
	}
	downhill := spot.Downhill.Local(nose)
	grip, drag := surfaceFeel(spot.Surface)
	// Banking presses a turning car into the road.
	load := geom.Clamp(1+float64(downhill.Y*vel.X*c.Spin)/(2*gravity), 0.7, 1.4)
	grip *= weather * load

	push, slow := c.pedals(vel.X, throttle, brake, grip)
	force, torque := c.tyres(vel, push, slow, grip)
	if math.Abs(vel.X) > slipFloorMPS {
		torque -= float64(slideDamping * gyrationM2 * (c.Spin - force.Y/vel.X))
	}
	force = force.Add(geom.Vec{X: push}).Along(downhill, gravity)
	c.Vel = c.Vel.Along(force.World(nose), TickSeconds)
	c.Spin += float64(torque * (TickSeconds / gyrationM2))

	// Brakes and drag take speed away, and never push the car backwards.
	speed := c.Vel.Len()
	resistance := slow + resistanceAt(speed) + float64(drag*speed)
	c.limitSpeed(min(max(speed-float64(resistance*TickSeconds), 0), TopSpeedMPS))

	if c.Scrape > 0 && speed < pivotBelowMPS {
		c.Heading += float64(c.Wheel * throttle * (1 - speed/pivotBelowMPS) * (pivotRate * TickSeconds))
	}
}

// turnWheel ramps the steering, so that a tap on a key is a small correction.
func (c *Car) turnWheel(target float64) {
	limit := wheelTurnRate * TickSeconds
	if (target-c.Wheel)*c.Wheel < 0 {
		limit = wheelReturnRate * TickSeconds
	}
	c.Wheel += geom.Clamp(target-c.Wheel, -limit, limit)
}

// pedals returns the push along the nose, and the braking against the car's motion.
func (c *Car) pedals(speed, throttle, brake, grip float64) (push, slow float64) {
	traction := tractionShare * rearGrip * grip
	braking := BrakingMPS2 * grip
	switch {
	case speed < stoppedMPS && brake > throttle:
		// Beyond its top speed, reverse gear holds a car back, by no more than the tyres can.
		return -geom.Clamp(brake*reverseMPS2*(1+speed/reverseTopMPS), -rearGrip*grip, traction), 0
	case speed < -stoppedMPS:
		return 0, float64(throttle * braking)
	}
	// The engine fades until, at top speed, it only just beats the drag.
	share := speed / TopSpeedMPS
	engine := geom.Lerp(engineMPS2, resistanceAt(TopSpeedMPS), float64(share*share*share))
	launch := speed / boostFadeMPS
	engine += boostMPS2 / (1 + float64(launch*launch))
	engine *= 1 - float64(damagePowerLoss*c.Damage)
	return min(throttle*(1-brake)*engine, traction), float64(brake * braking)
}

// tyres returns the cornering force in the car's frame, and its turning moment.
func (c *Car) tyres(vel geom.Vec, push, slow, grip float64) (force geom.Vec, torque float64) {
	wheels := geom.Dir(float64(c.Wheel * lockAt(vel.X)))
	swing := float64(c.Spin * axleM)
	perSlip := 1 / (max(math.Abs(vel.X), slipFloorMPS) * slipScale)

	// Driving and braking use up some of the grip that would otherwise turn the car.
	braked, driven := slow/(BrakingMPS2*grip), push/(rearGrip*grip)
	frontLimit := frontGrip / 2 * grip * (1 - float64(brakeGripLoss*braked*braked))
	rearLimit := rearGrip / 2 * grip * math.Sqrt(max(1-float64(driven*driven), 0))

	frontSlip := wheels.Cross(geom.Vec{X: vel.X, Y: vel.Y + swing})
	front := wheels.Right().Scale(-frontLimit * saturate(frontSlip*perSlip))
	rear := float64(-rearLimit * saturate((vel.Y-swing)*perSlip))
	return geom.Vec{X: front.X, Y: front.Y + rear}, float64((front.Y - rear) * axleM)
}

// saturate rises towards ±1 with no peak, which is why grip lets go gradually.
func saturate(slip float64) float64 { return slip / math.Sqrt(1+float64(slip*slip)) }

// lockAt returns the front wheels' angle at full lock. It shrinks with speed, to what the tyres can use.
func lockAt(speed float64) float64 {
	return min(wheelbaseM*CorneringMPS2/(float64(speed*speed)+1)+lockSlipRad, maxLockRad)
}

func resistanceAt(speed float64) float64 { return rollingMPS2 + float64(airDrag*speed*speed) }

func (c *Car) limitSpeed(limit float64) {
	if speed := c.Vel.Len(); speed > limit {
		c.Vel = c.Vel.Scale(limit / speed)
	}
}

// SteerFor returns the steering, in -1..1, that holds a path of this curvature at this speed and share of full grip.
func SteerFor(curvature, speed, grip float64) float64 {
	sideways := curvature * speed * speed / grip
	slip := func(limit float64) float64 { // undoes saturate
		used := geom.Clamp(sideways/limit, -0.97, 0.97)
		return slipScale * used / math.Sqrt(1-float64(used*used))
	}
	sideways = geom.Clamp(sideways, -0.97*frontGrip, 0.97*frontGrip)
	return geom.Clamp((float64(wheelbaseM*curvature)+slip(frontGrip)-slip(rearGrip))/lockAt(speed), -1, 1)
}
