package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

const shieldTicks = 2 * game.TicksPerSecond

// player is the one car that obeys no rule.
type player struct {
	body
	moved      game.Tick // when it last did
	obstructed []*lane
}

// obey gives the player's input to their car, and tells the network what that car is in the way of.
func (c *City) obey(p *player, in game.Input) {
	if in.Rescue && !p.car.Input.Rescue && p.car.Shield <= 1 {
		c.rescue(&p.body)
	}
	c.controls[0].Input = in
	c.grid.update(&p.body)
	c.blockTurns(&p.body)
	for _, l := range p.obstructed {
		l.clearM = l.lengthM
	}
	p.obstructed = p.obstructed[:0]
	if p.car.Vel.Len() > standingMPS {
		p.moved = c.state.Tick
		return
	}
	for _, l := range c.net.block(streets.CellAt(p.car.Pos)).lanes {
		if alongM, hit := p.cuts(&l.path); hit {
			l.clearM, p.obstructed = alongM, append(p.obstructed, l)
		}
	}
}

// cuts reports whether a body is in the way of a car on a path, and how far along.
func (b *body) cuts(way *path) (alongM float64, hit bool) {
	for i := range way.pieces {
		p := &way.pieces[i]
		if r := (ray{p.from, p.dir, p.endM - p.startM}); b.stops(&r) {
			return p.startM + r.lengthM, true
		}
	}
	return 0, false
}

// blockTurns closes, for a moment, the turns that a body is in the way of. A junction's other turns stay open.
func (c *City) blockTurns(b *body) {
	c.closeTurns(b.car.Pos, func(t *turn) bool {
		_, hit := b.cuts(&t.path)
		return hit
	})
}

// blockExits closes the turns into any lane whose mouth a car is manoeuvring in, where others could not get clear.
func (c *City) blockExits(b *body) {
	const mouthM = game.CarLengthM + wideGapM + game.CarDiagonalM
	for _, l := range c.net.block(streets.CellAt(b.car.Pos)).lanes {
		if mouth := l.pieces[0].from; within(mouth, b.car.Pos, mouthM) {
			c.closeTurns(mouth, func(t *turn) bool { return t.to == l })
		}
	}
}

// closeTurns closes some turns of the junction, if there is one, on the tile at pos.
func (c *City) closeTurns(pos geom.Vec, which func(*turn) bool) {
	j := c.net.block(streets.CellAt(pos)).junction
	if j == nil {
		return
	}
	for _, l := range j.approaches {
		for i := range l.turns {
			if which(&l.turns[i]) {
				l.turns[i].blockedUntil = c.state.Tick + 2*decideEvery
			}
		}
	}
}

// rescue stands a car on the nearest free spot of a lane, intangible until it is clear, and returns the spot.
func (c *City) rescue(b *body) place {
	const tiles, everyM, freeM, crowdedM, turningM = 2, 3, 9, 1000, 4
	var best place
	least, here := math.Inf(1), streets.CellAt(b.car.Pos)
	for i := range (2*tiles + 1) * (2*tiles + 1) {
		cell := streets.Cell{X: here.X - tiles + i%(2*tiles+1), Y: here.Y - tiles + i/(2*tiles+1)}
		for _, l := range c.net.block(cell).lanes {
			for alongM := l.lengthM - queueSpaceM; alongM > queueSpaceM; alongM -= everyM {
				pos, dir := l.at(alongM)
				costM := pos.Dist(b.car.Pos) - mul(turningM, dir.Dot(b.nose))
				if costM >= least {
					continue
				}
				c.near = c.grid.within(c.near, around(pos, freeM), b.car)
				if costM += mul(crowdedM, float64(len(c.near))); costM < least {
					best, least = place{l, alongM}, costM
				}
			}
		}
	}
	c.put(b, best)
	b.car.Shield = shieldTicks
	return best
}

// put stands a car in a lane.
func (c *City) put(b *body, at place) {
	pos, dir := at.lane.at(at.alongM)
	b.car.Pos, b.car.Heading, b.car.Vel, b.car.Spin, b.car.Wheel = pos, dir.Angle(), geom.Vec{}, 0, 0
	c.grid.update(b)
}
