package game

import (
	"math"

	"ghostline/internal/geom"
)

// drive applies one tick of the car's input: a two-axle model with front steering and brakes.
func (c *Car) drive(k *Class, spot *Spot, weather float64) {
	steer, throttle, brake := c.Input.Axes()
	c.turnWheel(steer)
	if c.Input.Handbrake {
		throttle = 0
	}

	nose := c.Nose()
	vel := c.Vel.Local(nose)
	if throttle == 0 && brake == 0 && vel.Len() < stoppedMPS {
		c.Vel, c.Spin = geom.Vec{}, 0 // standing tyres hold the car on any slope
		return
	}
	downhill := spot.Downhill.Local(nose)
	grip, drag := surfaceFeel(spot.Surface)
	// Banking presses a turning car into the road, and so does the air, if it meets the nose.
	load := geom.Clamp(1+float64(downhill.Y*vel.X*c.Spin)/(2*gravity), 0.7, 1.4)
	grip *= weather * load
	grip *= k.GripAt(vel.X)

	push, slow := c.pedals(k, vel.X, throttle, brake, grip)
	if spot.Verge && vel.X > vergeFromMPS {
		push *= 1 - k.engine.vergeLoss
	}
	sliding, loose := k.slideOf(vel, c.Spin), Looseness(spot.Surface)
	front, rear := c.axleGrip(k, push, slow, grip)
	held := sliding.grip(&k.tyres, loose)
	force, torque := c.cornering(k, vel, float64(front*held*sliding.steered(c.Wheel)), float64(rear*held), sliding.share)
	if math.Abs(vel.X) > slipFloorMPS {
		torque -= float64(slideDamping * gyrationM2 * (c.Spin - force.Y/vel.X))
	} else if sliding.share > 0 {
		torque -= float64(slideDamping * gyrationM2 * sliding.share * (c.Spin - force.Y/slipFloorMPS))
	}
	if sliding.speed > 0 {
		force.X += float64(k.tyres.dig * loose * sliding.share * math.Abs(force.Y*vel.Y/vel.Len()))
		e := effort{c.Wheel, throttle, push / (k.engine.tractionMPS2 * grip), brake, c.Input.Handbrake}
		torque += float64(gyrationM2 * sliding.yaw(&k.slide, vel, e, loose))
	}
	push += float64(slipstreamMPS2 * c.Slipstream * throttle * (1 - brake) * c.power())
	force = force.Add(geom.Vec{X: push}).Along(downhill, gravity)
	c.Vel = c.Vel.Along(force.World(nose), TickSeconds)
	c.Spin += float64(torque * (TickSeconds / gyrationM2))

	// Brakes and drag take speed away, and never push the car backwards.
	if c.Input.Handbrake {
		slow = max(slow, float64(handbrakeShare*k.BrakingMPS2*grip))
	}
	speed := c.Vel.Len()
	resistance := slow + k.Drag(speed) + float64((drag+float64(k.engine.looseDrag*loose))*speed)
	c.limitSpeed(min(max(speed-float64(resistance*TickSeconds), 0), k.capMPS))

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
func (c *Car) pedals(k *Class, speed, throttle, brake, grip float64) (push, slow float64) {
	traction := k.engine.tractionMPS2 * grip
	braking := k.BrakingMPS2 * grip
	switch {
	case speed < stoppedMPS && brake > throttle:
		// Beyond its top speed, reverse gear holds a car back, by no more than the tyres can.
		return -geom.Clamp(brake*reverseMPS2*(1+speed/reverseTopMPS), -k.tyres.rearMPS2*grip, traction), 0
	case speed < -stoppedMPS:
		return 0, float64(throttle * braking)
	}
	// The engine fades until, at top speed, it only just beats the drag.
	topMPS := float64(k.TopSpeedMPS * (1 + float64(k.engine.slipstream*c.Slipstream)))
	share := speed / topMPS
	engine := max(geom.Lerp(k.EngineMPS2, k.Drag(topMPS), float64(share*share*share)), 0)
	launch := speed / boostFadeMPS
	engine += k.engine.boostMPS2 / (1 + float64(launch*launch))
	engine *= 1 - float64(damagePowerLoss*c.Damage)
	engine *= c.power()
	return min(throttle*(1-brake)*engine, traction), float64(brake * braking)
}

// power returns the share of its power that the engine gives after a hit.
func (c *Car) power() float64 { return max(1-float64(c.Stutter)/stutterTicks, stutterPower) }

// axleGrip returns the most that each axle can corner with. Driving and braking use up some of the grip that would
// otherwise turn the car, and move weight from one axle to the other.
func (c *Car) axleGrip(k *Class, push, slow, grip float64) (front, rear float64) {
	t := &k.tyres
	braked, driven := slow/(k.BrakingMPS2*grip), push*k.engine.rearShare/(t.rearMPS2*grip)
	front = t.frontMPS2 / 2 * grip * (1 - float64(t.brakeLoss*braked*braked))
	rear = t.rearMPS2 / 2 * grip * math.Sqrt(max(1-float64(driven*driven), 0))
	forwards := float64(t.transfer * (slow - float64(squatShare*push)))
	front *= 1 + forwards
	rear *= 1 - forwards
	if c.Input.Handbrake {
		rear *= t.handbrake
	}
	return front, rear
}

// cornering returns the tyres' force in the car's frame, and its turning moment. As a slide comes on, the steering
// passes from the front wheels' angle to slideSpec.
func (c *Car) cornering(k *Class, vel geom.Vec, frontLimit, rearLimit, sliding float64) (force geom.Vec, torque float64) {
	wheels := geom.Dir(float64(c.Wheel * k.lockAt(vel.X) * (1 - sliding)))
	swing := float64(c.Spin * axleM)
	perSlip := 1 / (max(math.Abs(vel.X), slipFloorMPS) * slipScale)

	frontSlip := wheels.Cross(geom.Vec{X: vel.X, Y: vel.Y + swing})
	front := wheels.Right().Scale(-frontLimit * saturate(frontSlip*perSlip))
	rear := float64(-rearLimit * saturate((vel.Y-swing)*perSlip))
	return geom.Vec{X: front.X, Y: front.Y + rear}, float64((front.Y - rear) * axleM)
}

// saturate rises towards ±1, so grip lets go gradually. What lies beyond the peak is in slide.grip.
func saturate(slip float64) float64 { return slip / math.Sqrt(1+float64(slip*slip)) }

// lockAt returns the front wheels' angle at full lock. It shrinks with speed, to what the tyres can use.
func (k *Class) lockAt(speed float64) float64 {
	return min(wheelbaseM*k.CorneringMPS2*k.GripAt(speed)/(float64(speed*speed)+1)+lockSlipRad, maxLockRad)
}

// Drag returns how hard a lone car slows when it coasts on level asphalt.
func (k *Class) Drag(speed float64) float64 {
	return rollingMPS2 + float64(k.engine.airDrag*speed*speed)
}

func (c *Car) limitSpeed(limit float64) {
	if speed := c.Vel.Len(); speed > limit {
		c.Vel = c.Vel.Scale(limit / speed)
	}
}

// SteerFor returns the steering, in -1..1, that holds a path of this curvature at this speed and share of full grip,
// without a slide.
func (k *Class) SteerFor(curvature, speed, grip float64) float64 {
	sideways := curvature * speed * speed / (grip * k.GripAt(speed))
	front, rear := k.tyres.frontMPS2, k.tyres.rearMPS2
	slip := func(limit float64) float64 { // undoes saturate
		used := geom.Clamp(sideways/limit, -0.97, 0.97)
		return slipScale * used / math.Sqrt(1-float64(used*used))
	}
	sideways = geom.Clamp(sideways, -0.97*front, 0.97*front)
	return geom.Clamp((float64(wheelbaseM*curvature)+slip(front)-slip(rear))/k.lockAt(speed), -1, 1)
}
