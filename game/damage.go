package game

import "ghostline/internal/geom"

const (
	// A hit is measured by how much it changes a car's velocity in one tick. Rubbing is free.
	harmlessMPS, wreckingMPS = 1.0, 30.0
	worstHit                 = 0.6 // no single crash does more

	damageDrag = 0.0025 // at full damage, times speed squared

	// repairPerTick lies on the grid of Pack, so that rounding cannot stall a repair.
	repairPerTick = 2.0 / perShare
)

// takeHit damages a car whose velocity a contact has just changed.
func (c *Car) takeHit(before geom.Vec) {
	harm := geom.Clamp((c.Vel.Dist(before)-harmlessMPS)/wreckingMPS, 0, worstHit)
	c.Damage = min(c.Damage+harm, 1)
}

// dragDamage slows a car by its bent bodywork. The loss of power is in pedals.
func (c *Car) dragDamage() {
	c.Vel = c.Vel.Scale(1 - float64(damageDrag*TickSeconds*c.Damage*c.Vel.Len()))
}

// RepairSeconds returns how long a car must stand in the pit lane to be rid of so much damage.
func RepairSeconds(damage float64) float64 { return float64(damage * (TickSeconds / repairPerTick)) }

// Acceleration returns what full throttle gives in a race with damage, in a straight line on level asphalt.
func (k *Class) Acceleration(speed, damage float64) float64 {
	c := Car{Damage: damage}
	push, _ := c.pedals(k, speed, 1, 0, k.GripAt(speed))
	return push - k.Drag(speed) - float64(damageDrag*damage*speed*speed)
}
