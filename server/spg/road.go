package spg

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks/geom"
)

// roadFollower is the follow-road predictor. It lets go of the driver's last input, and steers along the road from
// where the driver was, at the pace of their last bends.
type roadFollower struct {
	steerHoldS, pedalHoldS float64 // how long the last input takes to fade
	lookS                  float64 // how far ahead it aims
	lineShare              float64 // from the middle of the road to the racing line
	keepS                  float64 // how long the driver's own place on the road takes to fade
	usualPace, paceTrust   float64 // its share of a bend's speed, and how far the driver's own replaces that
	brakeLeadS             float64
	throttle               float64 // the most that it gives
}

func newRoadFollower() roadFollower {
	return roadFollower{
		steerHoldS: 0.1, pedalHoldS: 0.3, lookS: 0.5, lineShare: 0.6, keepS: 1.5,
		usualPace: 0.82, paceTrust: 0.6, brakeLeadS: 0.25, throttle: 0.95,
	}
}

// What a roadFollower keeps in a Subject's Memory.
const (
	memoryAside = iota
	memoryPace
	memorySteer
	memoryThrottle
	memoryBrake
)

func (f roadFollower) predict(s *Subject) game.Control {
	const minLookM, edgeM, lostRad, pedalMPS = 6, 1.5, 1.3, 1.5
	line, car := driver.LineOf(s.Race.Course), s.Car()
	at, speed := s.Race.Bearing(car), car.Speed()
	if s.Age == 0 {
		steer, throttle, brake := car.Input.Axes()
		s.Memory = append(s.Memory, at.Offset-f.lineShare*line.Offset(car.Along), f.pace(s, line), steer, throttle, brake)
	}
	if math.Abs(at.HeadingError) > lostRad || speed < 1 && car.Input.Throttle == 0 {
		return game.Control{} // the driver is not racing, and a guess would only do harm
	}
	fade := func(seconds float64) float64 { return math.Exp(-(s.Age + 1).Seconds() / seconds) }

	aimAlong := car.Along + max(minLookM, speed*f.lookS)
	road := s.Race.Course.At(aimAlong)
	offset := f.lineShare*line.Offset(aimAlong) + s.Memory[memoryAside]*fade(f.keepS)
	aim := road.Beside(geom.Clamp(offset, edgeM-road.HalfWidth, road.HalfWidth-edgeM)).Sub(car.Pos).Local(car.Nose())
	grip := s.World.Grip * game.SurfaceGrip(s.Race.Course.SurfaceAt(&at.Road, at.Offset))
	steer := game.SteerFor(2*aim.Y/aim.Dot(aim), speed, grip)

	pace := s.Memory[memoryPace]
	spare := (line.SpeedWithGrip(car.Along+speed*f.brakeLeadS, s.World.Grip*pace*pace) - speed) / pedalMPS
	return game.Control{Input: game.NewInput(
		geom.Lerp(steer, s.Memory[memorySteer], fade(f.steerHoldS)),
		geom.Lerp(geom.Clamp(spare+0.5, 0, f.throttle), s.Memory[memoryThrottle], fade(f.pedalHoldS)),
		geom.Lerp(geom.Clamp(-spare-0.5, 0, 1), s.Memory[memoryBrake], fade(f.pedalHoldS)),
	)}
}

// pace returns the share of a bend's speed at which to drive, from the most that the driver has lately used.
func (f roadFollower) pace(s *Subject, line *driver.Line) float64 {
	const everyTicks, bendBelowMPS, slowest, fastest = 5, 36, 0.6, 0.95
	shown := 0.0
	for ago := 0; ago < HistoryTicks; ago += everyTicks {
		car := s.Past.Ago(ago)
		if limit := line.SpeedWithGrip(car.Along, s.World.Grip); limit < bendBelowMPS {
			shown = max(shown, car.Vel.Len()/limit)
		}
	}
	if shown == 0 {
		return f.usualPace
	}
	return geom.Lerp(f.usualPace, geom.Clamp(shown, slowest, fastest), f.paceTrust)
}
