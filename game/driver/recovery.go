package driver

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/sight"
	"ghostline/tracks"
)

const (
	facingRoad   = 0.45 // the cosine of the widest angle to the road at which a car just races on
	squareToRoad = 0.97
	turningMPS   = 5.0
	stuckMPS     = 1.0
	progressM    = 4.0
	restartedM   = 80.0 // a car that is so far back has begun a hot lap again

	pushingTicks game.Tick = 35 // how long a car pushes against something before it backs off
	waitingTicks game.Tick = 100
	reverseTicks game.Tick = 55
	rescueTicks  game.Tick = 8 * game.TicksPerSecond // without progress
	pressTicks   game.Tick = 6                       // the rescue key is held, in case a tick is skipped
)

// recovery gets a car going again after a crash: it turns round, backs off, and at last asks for a rescue.
type recovery struct {
	markM     float64 // where the car last made progress
	marked    bool
	idle      game.Tick // since then
	stuck     game.Tick
	reversing game.Tick // still to go
	turn      float64   // the way in which the nose is being brought round, or 0
}

// recover returns the input for a car in trouble, and whether it is. steer is what racing would ask for.
func (r *recovery) recover(course *tracks.Course, v *sight.View, steer float64, passed game.Tick) (game.Input, bool) {
	r.idle += passed
	if gap := course.Gap(r.markM, v.Along); !r.marked || gap > progressM || gap < -restartedM {
		r.markM, r.marked, r.idle = v.Along, true, 0
	}
	if r.idle >= rescueTicks {
		if r.idle >= rescueTicks+pressTicks {
			*r = recovery{}
		}
		return game.Input{Rescue: true}, true
	}
	switch {
	case v.Nose.X > facingRoad:
		r.turn = 0
	case r.turn != 0: // it keeps to the way that it chose
	case v.Nose.X < -0.8: // either way is as far, so it takes the side with more room
		r.turn = math.Copysign(1, v.Offset)
	default:
		r.turn = math.Copysign(1, -v.Nose.Y)
	}
	if r.turn != 0 {
		steer = r.turn
	}
	if r.backsOff(v, passed) {
		if v.Nose.X > squareToRoad { // it lacks only room, and a swing would move it across what is in its way
			return game.NewInput(0, 0, 1), true
		}
		return game.NewInput(math.Copysign(1, -steer), 0, 1), true
	}
	switch {
	case r.turn == 0:
		return game.Input{}, false
	case v.Speed > 2*turningMPS:
		return game.NewInput(steer, 0, 1), true
	case v.Speed > turningMPS:
		return game.NewInput(steer, 0, 0), true
	}
	return game.NewInput(steer, 1, 0), true
}

// backsOff reports whether the car should be reversing.
func (r *recovery) backsOff(v *sight.View, passed game.Tick) bool {
	if r.reversing > 0 {
		r.reversing -= passed
		return true
	}
	r.stuck += passed
	if math.Abs(v.Speed) > stuckMPS {
		r.stuck = 0
	}
	if r.stuck > waitingTicks || r.stuck > pushingTicks && v.Touching {
		r.stuck, r.reversing = 0, reverseTicks
	}
	return false
}
