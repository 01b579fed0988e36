package city

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

// Signal is what a traffic light shows.
type Signal uint8

// The signals.
const (
	Red Signal = iota
	Amber
	Green
)

// Light is the traffic light of one approach to a junction.
type Light struct {
	Junction streets.Cell
	Pos      geom.Vec     // the middle of the lane, at its stop line
	Way      streets.Side // in which the traffic that obeys it drives
	Signal   Signal
}

// Queue is the cars that wait at one approach to a junction.
type Queue struct {
	Junction streets.Cell
	Way      streets.Side
	Head     geom.Vec // the middle of the lane, at its stop line
	Tail     geom.Vec // the back of the last car
	Cars     int
	WaitS    float64 // the longest that any of them has waited
}

// Ray is one link in the chain of rays that a car casts along its way.
type Ray struct {
	Car      int // in State
	From, To geom.Vec
	Hit      bool // it ends at another car
}

func (l *lane) stopLine() geom.Vec { return l.pieces[len(l.pieces)-1].at(l.lengthM) }

// Lights returns every light, always in the same order, reusing the memory of lights.
func (c *City) Lights(lights []Light) []Light {
	lights = lights[:0]
	for _, j := range c.net.junctions {
		for _, l := range j.approaches {
			lights = append(lights, Light{j.cell, l.stopLine(), l.way, j.signal(l)})
		}
	}
	return lights
}

// Queues returns every queue that has a car in it, reusing the memory of queues.
func (c *City) Queues(queues []Queue) []Queue {
	queues = queues[:0]
	for _, l := range c.net.lanes {
		q := Queue{Junction: l.ends.cell, Way: l.way}
		for _, d := range l.cars {
			if d.watch.waitFrom > 0 {
				q.Cars++
				q.Head, q.Tail = l.stopLine(), d.car.Pos.Along(d.nose, -game.CarLengthM/2)
				q.WaitS = max(q.WaitS, d.watch.waited(c.state.Tick).Seconds())
			}
		}
		if q.Cars > 0 {
			queues = append(queues, q)
		}
	}
	return queues
}

// Rays returns what every car would cast from where it is now, reusing the memory of rays.
func (c *City) Rays(rays []Ray) []Ray {
	rays = rays[:0]
	v, first := &c.view, len(c.state.Cars)-len(c.drivers)
	for i := range c.drivers {
		d := c.drivers[i] // a copy, to bring up to date
		if d.stray {
			continue
		}
		p := &d.path().pieces[d.piece]
		d.alongM = p.startM + d.car.Pos.Sub(p.from).Dot(p.dir)
		c.look(v, &d, d.car.Vel.Dot(d.nose))
		for k, r := range v.rays[:v.count] {
			rays = append(rays, Ray{first + i, r.from, r.end(), v.hit != nil && k == v.count-1})
		}
	}
	return rays
}
