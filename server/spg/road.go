package spg

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/ghost"
	"ghostline/internal/geom"
)

// roadFollower is the follow-road predictor. It lets go of the driver's last input, and steers along the road from
// where the driver was, at the pace of their last bends. It learns nothing, and is the baseline that a model must beat.
type roadFollower struct {
	steerHoldS, keyHoldS float64 // how long the last steering takes to fade: a stick's, and a key's
	pedalHoldS           float64
	lookM, lookS         float64 // how far ahead it aims
	steerGain            float64
	damping              float64 // how much of an excess of spin it steers against
	lineShare            float64 // from the middle of the road to the racing line
	keepS                float64 // how long the driver's own place on the road takes to fade
	usualPace, paceTrust float64 // its share of a bend's speed, and how far the driver's own replaces that
	brakeLeadS           float64
	pedalMPS             float64 // the error in speed that moves a pedal all the way
	throttle             float64 // the most that it gives
	topShare             float64 // of the top speed, unless the driver has lately gone faster
	headwayS             float64 // it keeps this far behind a car in its lane
	closeS               float64 // and takes this long to make up a larger gap
	laneM                float64 // how far aside that car may be
}

// newRoadFollower's values come from an evolution strategy over 1,000 validation windows of lab/prediction. It
// minimised the product of the three horizons' mean errors, with a penalty for hitting walls or outrunning the driver.
func newRoadFollower() *roadFollower {
	return &roadFollower{
		steerHoldS: 0.26, keyHoldS: 0.11, pedalHoldS: 0.38,
		lookM: 5.4, lookS: 0.455, steerGain: 0.77, damping: 0.23, lineShare: 0.45, keepS: 0.97,
		usualPace: 0.69, paceTrust: 0.5, brakeLeadS: 0.39, pedalMPS: 3, throttle: 0.82, topShare: 37.8 / 40,
		headwayS: 0.55, closeS: 2.2, laneM: 2.85,
	}
}

// lastSeen is what a roadFollower keeps of the driver's own driving.
type lastSeen struct {
	asideM, pace, topMPS   float64
	steer, throttle, brake float64
	age                    game.Tick // the subject's then
}

func (f *roadFollower) predict(s *Subject) game.Control {
	line, car := driver.LineOf(s.Race.Course, s.Race.Class), s.Car()
	at := s.Race.Bearing(car)
	if s.freshNews() {
		pace, topMPS := f.pace(s, line)
		steer, throttle, brake := car.Input.Axes()
		s.last = lastSeen{at.Offset - f.lineShare*line.Offset(car.Along), pace, topMPS, steer, throttle, brake, s.Age}
	}
	if ghost.Away(s.Past, s.World.Tick) || ghost.Lost(s.Race, car) {
		return game.Control{}
	}
	steerHoldS := f.steerHoldS
	if math.Abs(s.last.steer) == 1 {
		steerHoldS = f.keyHoldS
	}
	push := (f.speed(s, line, at.Offset) - car.Speed()) / f.pedalMPS
	pedalsHeld := held(s, f.pedalHoldS)
	return game.Control{Input: game.NewInput(
		geom.Lerp(f.steer(s, line, &at), s.last.steer, held(s, steerHoldS)),
		geom.Lerp(geom.Clamp(push+0.5, 0, f.throttle), s.last.throttle, pedalsHeld),
		geom.Lerp(geom.Clamp(-push-0.5, 0, 1), s.last.brake, pedalsHeld),
	)}
}

// held returns how much is left of something that the driver did: nearly all at first, and little after a time.
func held(s *Subject, seconds float64) float64 {
	t := (s.Age - s.last.age + 1).Seconds() / seconds
	return 1 / (1 + float64(t*t))
}

// steer aims at a point on the road ahead.
func (f *roadFollower) steer(s *Subject, line *driver.Line, at *game.Bearing) float64 {
	const edgeM, rollingMPS = 1.5, 4
	car := s.Car()
	speed := max(car.Speed(), rollingMPS)
	aimAlong := car.Along + f.lookM + speed*f.lookS
	road := s.Race.Course.At(aimAlong)
	offset := f.lineShare*line.Offset(aimAlong) + s.last.asideM*held(s, f.keepS)
	aim := road.Beside(geom.Clamp(offset, edgeM-road.HalfWidth, road.HalfWidth-edgeM)).Sub(car.Pos).Local(car.Nose())
	curvature := f.steerGain * 2 * aim.Y / aim.Dot(aim)
	curvature += f.damping * (curvature - car.Spin/speed)
	return s.Race.Class.SteerFor(curvature, speed, s.World.Grip*game.SurfaceGrip(s.Race.Course.SurfaceAt(&at.Road, at.Offset)))
}

// speed returns the speed that the road and the car in front allow.
func (f *roadFollower) speed(s *Subject, line *driver.Line, offset float64) float64 {
	const seeM = 40
	car, pace := s.Car(), s.last.pace
	grip, speed := s.World.Grip*pace*pace, car.Speed()
	most := min(line.SpeedWithGrip(car.Along, grip), line.SpeedWithGrip(car.Along+speed*f.brakeLeadS, grip), s.last.topMPS)
	for i := range s.World.Cars {
		if i == s.Index {
			continue
		}
		other := &s.World.Cars[i]
		gap := s.Race.Course.Gap(car.Along, other.Along) - game.CarLengthM
		if gap > 0 && gap < seeM && !other.Intangible() && math.Abs(s.Race.Bearing(other).Offset-offset) < f.laneM {
			most = min(most, max(other.Speed()+(gap-speed*f.headwayS)/f.closeS, 0))
		}
	}
	return most
}

// pace returns the share of a bend's speed at which to drive, and the top speed, from the most that the driver has
// lately used.
func (f *roadFollower) pace(s *Subject, line *driver.Line) (pace, topMPS float64) {
	const everyTicks, bendBelowShare, slowest, fastest = 5, 0.9, 0.6, 0.95
	shown, topMPS := 0.0, f.topShare*s.Race.Class.TopSpeedMPS
	for ago := 0; ago < ghost.HistoryTicks; ago += everyTicks {
		car := s.Past.Ago(ago)
		topMPS = max(topMPS, car.Vel.Len())
		if limit := line.SpeedWithGrip(car.Along, s.World.Grip); limit < bendBelowShare*s.Race.Class.TopSpeedMPS {
			shown = max(shown, car.Vel.Len()/limit)
		}
	}
	if shown == 0 {
		return f.usualPace, topMPS
	}
	return geom.Lerp(f.usualPace, geom.Clamp(shown, slowest, fastest), f.paceTrust), topMPS
}
