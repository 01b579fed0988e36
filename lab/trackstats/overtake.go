package trackstats

import "ghostline/game"

// An overtake is a change of order between two cars on the same lap, after which the new leader stays a car's length
// ahead for heldTicks. It is dated and placed where the two were last level.
const (
	duelTicks = 5 // how often the order is looked at
	heldTicks = game.TicksPerSecond
	// A place that is won so soon after the start, or after either car's rescue, is no overtake.
	settleTicks = 5 * game.TicksPerSecond
	// Nor is driving past a car that is slower than this.
	strandedMPS = 4
)

// duel is the state of one pair of cars.
type duel struct {
	swapped bool      // the one that started behind has the place
	level   Event     // the pass that is under way, if its Tick is not 0
	earned  bool      // whether that pass will count
	clear   game.Tick // for how long the challenger has been a length ahead
	touched game.Tick
}

func (l *raceLog) watchDuels(s *game.State) {
	for a := range l.cars {
		for b := a + 1; b < Cars; b++ {
			l.watchDuel(s.Tick, a, b)
		}
	}
}

func (l *raceLog) watchDuel(tick game.Tick, holder, challenger int) {
	d := &l.duels[holder][challenger]
	if d.swapped {
		holder, challenger = challenger, holder
	}
	h, c := &l.cars[holder], &l.cars[challenger]
	leadM := c.progressM - h.progressM
	if leadM <= 0 || h.out || c.out {
		d.level.Tick, d.clear = 0, 0
		return
	}
	if d.level.Tick == 0 {
		d.level = l.eventAt(Overtake, tick, challenger, holder, c.progressM)
		d.earned = tick-max(game.StartTick, h.rescued, c.rescued) > settleTicks && h.speedMPS >= strandedMPS
	}
	d.clear += duelTicks
	if leadM < game.CarLengthM {
		d.clear = 0
	}
	if d.clear <= heldTicks {
		return
	}
	if d.earned && h.rescued < d.level.Tick {
		l.events = append(l.events, d.level)
	}
	d.swapped, d.level.Tick, d.clear = !d.swapped, 0, 0
}
