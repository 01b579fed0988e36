package hud

import (
	"math"

	"ghostline/game"
)

// gateMemory is how many gates back a car's times are kept: about a minute's worth. A larger gap is not shown.
const gateMemory = 256

// passing is when a car went through a gate, counted as Car.Gates is just after it.
type passing struct {
	gates int32
	atS   float64
}

// gaps times the cars at the gates, as a circuit's timing loops do.
type gaps struct{ cars [][gateMemory]passing }

// observe notes the gate that each car has just passed.
func (g *gaps) observe(race *game.Race, s *game.State) {
	const slowestMPS = 3 // below this, the distance past a gate does not tell when it was passed
	if len(g.cars) != len(s.Cars) {
		g.cars = make([][gateMemory]passing, len(s.Cars))
	}
	for i := range s.Cars {
		c := &s.Cars[i]
		if slot := &g.cars[i][c.Gates%gateMemory]; slot.gates != c.Gates {
			pastM := race.Course.Gap(race.GateAlong(c.Gates-1), c.Along)
			*slot = passing{c.Gates, s.Tick.Seconds() - math.Abs(pastM)/max(c.Vel.Len(), slowestMPS)}
		}
	}
}

// behindS returns how long after car b car a passed the last gate that both have passed, if that is known.
func (g *gaps) behindS(s *game.State, a, b int) (float64, bool) {
	gates := min(s.Cars[a].Gates, s.Cars[b].Gates)
	atA, atB := g.cars[a][gates%gateMemory], g.cars[b][gates%gateMemory]
	return atA.atS - atB.atS, gates > 0 && atA.gates == gates && atB.gates == gates
}
