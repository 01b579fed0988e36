package city

import (
	"slices"

	"ghostline/game"
	"ghostline/tracks/streets"
)

const (
	shortestGreen = 2 * game.TicksPerSecond
	longestGreen  = 10 * game.TicksPerSecond // while anybody waits at the red
	shortestAmber = 3 * game.TicksPerSecond / 2

	callM, extendM = 45, 22 // a car this near its line calls for green, and keeps it

	yieldTicks  = 3 * game.TicksPerSecond // for so long a car lets others go across it; then it has priority
	mostHolders = 16
)

// junction is the controller of a Tee or a Crossing. One street has green at a time, and a car enters only once it
// has been admitted: at green, with no conflicting car ahead of it, and with a space kept for it beyond.
type junction struct {
	cell       streets.Cell
	approaches []*lane
	holders    []*driver // admitted, and not yet out
	cars       int       // on all its approaches

	street  streets.Side // East or South: the street that has green or amber
	amber   bool
	changed game.Tick
}

func (j *junction) signal(l *lane) Signal {
	switch {
	case l.way%2 != j.street:
		return Red
	case j.amber:
		return Amber
	}
	return Green
}

// head returns the first car of a lane that has not been admitted, if it is near enough to call for green.
func (l *lane) head() *driver {
	for _, d := range l.cars {
		if !d.admitted {
			if d.toLineM() > callM {
				break
			}
			return d
		}
	}
	return nil
}

// ask puts a car in line for admission. In a crowd, it first thinks again about its turn.
func (c *City) ask(d *driver) {
	const crowd = 7
	d.asked = c.state.Tick
	if d.lane.ends.cars >= crowd {
		d.turn = c.router.firstTurn(d.lane, d.goal.lane, c.state.Tick)
	}
}

// control runs a junction's lights and admits whom it can.
func (c *City) control(j *junction) {
	now := c.state.Tick
	if j.endAmber(now); j.amber {
		return
	}
	var called, used bool
	var first, second *driver // at green, in the order in which they asked
	j.cars = 0
	for _, l := range j.approaches {
		j.cars += len(l.cars)
		if c.player.calls(l) {
			called, used = called || l.way%2 != j.street, used || l.way%2 == j.street
		}
		switch d := l.head(); {
		case d == nil:
		case l.way%2 != j.street:
			called = true
		case d.asked == 0:
			used = used || d.toLineM() < extendM && !d.obstructed
		case !c.findRoom(d):
		case first == nil || d.asked < first.asked:
			first, second = d, first
		default:
			second = d
		}
	}
	if first != nil {
		c.admitInOrder(j, first, second)
	}
	if age := now - j.changed; called && age >= shortestGreen && (age >= longestGreen || !used && first == nil) {
		j.amber, j.changed = true, now
	}
}

// endAmber gives green to the other street, once every admitted car is over its line.
func (j *junction) endAmber(now game.Tick) {
	if j.amber && now-j.changed >= shortestAmber && !slices.ContainsFunc(j.holders, (*driver).inLane) {
		j.street, j.amber, j.changed = 1-j.street, false, now
	}
}

// findRoom reports whether a car could leave the junction, if need be by another exit than it had meant to.
func (c *City) findRoom(d *driver) bool {
	now := c.state.Tick
	if d.turn.open(now) {
		return true
	}
	for i := range d.lane.turns {
		if d.lane.turns[i].open(now) {
			d.turn = c.router.firstTurn(d.lane, d.goal.lane, now)
			return d.turn.open(now)
		}
	}
	return false
}

func (c *City) admitInOrder(j *junction, first, second *driver) {
	if c.admit(j, first); second == nil {
		return
	}
	if first.admitted || c.state.Tick-first.asked < yieldTicks || c.net.clearM[first.turn.move][second.turn.move] == 0 {
		c.admit(j, second)
	}
}

func (c *City) admit(j *junction, d *driver) {
	for _, h := range j.holders {
		// A car that has been ready to stop at its line is more than a headway from anybody's path.
		soonM := h.alongM + mul(h.car.Vel.Dot(h.nose), c.style.headway)
		if clearM := c.net.clearM[h.turn.move][d.turn.move]; clearM > 0 && (h.inLane() || soonM < clearM) {
			return
		}
	}
	if d.turn.to.hasRoom() && len(j.holders) < mostHolders {
		d.admitted, d.asked, d.stood = true, 0, 0
		d.turn.to.expected++
		j.holders = append(j.holders, d)
	}
}

// release ends a car's admission, if it has one.
func (d *driver) release() {
	if d.admitted {
		d.admitted = false
		d.turn.to.expected--
		d.turn.at.holders = without(d.turn.at.holders, d)
	}
}

func without(drivers []*driver, d *driver) []*driver {
	i := slices.Index(drivers, d)
	return slices.Delete(drivers, i, i+1)
}
