package driver

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/sight"
)

const (
	crossOverM = 70.0 // before the pit entry, a car that is coming in makes for that side of the road
	missedM    = 2.5  // further than this from the way in, it stays out and tries again a lap later

	// What a stop loses besides the limit and the repair: slowing to a stand, getting going again, and a margin for
	// the traffic that the car comes out in.
	stopLossS = 5.0
)

// pitting lets any built-in driver use the pit lane. It decides from the state alone, so a bot that is lent or
// inherited in the middle of a stop carries on with it.
type pitting struct {
	Driver
	pilot
	race  *game.Race
	style style // how fast the driver is, and how it treats others on the way in and out
	view  sight.View

	leaving bool
	// lossS is the time that a lap loses with the damage that was last weighed.
	weighed, lossS float64
}

// withPitStops returns a driver that stops when it pays, on a course with a pit lane, and otherwise d itself. The
// driver's pace is its share of the racing line's speed.
func withPitStops(d Driver, seat Seat, pace, topMPS float64) Driver {
	lane := seat.Race.Course.Lane
	if lane == nil {
		return d
	}
	const anyRoadM = 100 // the pilot keeps its aim on the road
	return &pitting{Driver: d, pilot: newPilot(seat), race: seat.Race, style: style{
		Spacing: sight.Spacing{SideM: 1, HeadwayS: 0.2}, pace: pace, topMPS: topMPS, aimM: mul(lane.Side, anyRoadM), calm: 1.3,
	}}
}

func (d *pitting) Drive(s *game.State) (game.Input, error) {
	passed := d.clock.advance(s.Tick)
	racing, err := d.Driver.Drive(s)
	c, lane := &s.Cars[d.car], d.course.Lane
	into := d.course.IntoLane(c.Along)
	if err != nil || s.Tick < game.StartTick || c.Finished() || into < -crossOverM || into > lane.LengthM {
		d.leaving, d.recovery = false, recovery{}
		return racing, err
	}
	d.view.Look(d.race, s, d.car)
	wants := into < lane.LimitFromM && d.stopPays(c)
	road := d.course.At(c.Along)
	linedUp := mul(lane.Side, d.race.LaneOffset(&road)-d.view.Offset) < missedM
	var in game.Input
	switch {
	case d.race.PitPhase(c) == game.PitRepair:
		d.recovery = recovery{}
		return game.Input{}, nil
	case d.race.BoundForPit(c, wants) || wants && into >= 0 && linedUp:
		in, d.leaving = d.race.DriveLane(c, s.Grip, d.car), into > lane.LimitToM
	case d.leaving && into > lane.LimitToM:
		in = d.keepToSide(d.class.TopSpeedMPS)
	case wants && into < lane.LimitFromM/4:
		in = d.keepToSide(d.race.LaneSpeed(c.Along, s.Grip))
	default:
		d.leaving, d.recovery = false, recovery{}
		return racing, nil
	}
	steer, _, _ := in.Axes()
	if help, troubled := d.recover(d.course, &d.view, steer, passed); troubled {
		return help, nil
	}
	return in, nil
}

// keepToSide drives along the pit lane's side of the road, minding the traffic.
func (d *pitting) keepToSide(mostMPS float64) game.Input {
	st := d.style
	st.topMPS = min(st.topMPS, mostMPS)
	want := d.plan(&d.view, &st)
	throttle, brake := want.pedals()
	return game.NewInput(want.steer, throttle, brake)
}

// stopPays reports whether a car near the pit entry would lose more to its damage than to a stop.
func (d *pitting) stopPays(c *game.Car) bool {
	if c.Damage == 0 {
		return false
	}
	if c.Damage != d.weighed {
		d.weighed, d.lossS = c.Damage, d.lapS(c.Damage)-d.lapS(0)
	}
	lane, lapM := d.course.Lane, d.course.FinishM-d.course.StartM
	afterM := mul(float64(d.race.Laps), lapM) - d.race.ProgressM(c) - (lane.LengthM - d.course.IntoLane(c.Along))
	limitS := mul(lane.LimitToM-lane.LimitFromM, max(1/lane.LimitMPS()-1/min(d.style.topMPS, d.class.TopSpeedMPS), 0))
	return d.lossS*afterM/d.course.LengthM > limitS+stopLossS+game.RepairSeconds(c.Damage)
}

// lapS estimates a lap's time with so much damage, for a point that follows the racing line.
func (d *pitting) lapS(damage float64) float64 {
	const stepM, crawlMPS = 5, 3
	total, speed := 0.0, d.class.TopSpeedMPS/2
	for along := 0.0; along < d.course.LengthM; along += stepM {
		reached := math.Sqrt(max(mul(speed, speed)+mul(2*stepM, d.race.Class.Acceleration(speed, damage)), 0))
		speed = max(min(reached, mul(d.line.speed(along, 1, 0, 0), d.style.pace), d.style.topMPS), crawlMPS)
		total += stepM / speed
	}
	return total
}
