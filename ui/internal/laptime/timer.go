package laptime

import (
	"cmp"
	"math"

	"ghostline/game"
)

const (
	msPerTick = 1000 / game.TicksPerSecond
	// maxGapMS is the longest time between two states across which a rescue is sure to be seen.
	maxGapMS = 1500
)

// RaceMS returns the time since the green light.
func RaceMS(tick float64) float64 { return (tick - float64(game.StartTick)) * msPerTick }

// StartOf returns how the lap that a car is on began.
func StartOf(race *game.Race, c *game.Car) Start { return Start(min(race.LapsDone(c), int(Flying))) }

// Timer follows one car from the grid. A lap's time is the server's own; its sectors are interpolated between states,
// at the moment when the car first gets that far through the gates in order.
type Timer struct {
	race  *game.Race
	lapM  float64
	spoil Fault

	lap      *Lap // in progress
	sector   int
	reachedM float64
	lagFrom  game.Tick
	car      game.Car // as last seen
	seenMS   int
}

// NewTimer returns a timer for a lone car. A fault, if one is given, is that of every lap.
func NewTimer(race *game.Race, spoil Fault) *Timer {
	return newTimer(race, spoil, race.Grid(1).Cars[0])
}

func newTimer(race *game.Race, spoil Fault, onGrid game.Car) *Timer {
	t := &Timer{race: race, lapM: race.Course.FinishM - race.Course.StartM, spoil: spoil, car: onGrid}
	t.begin(&t.car)
	return t
}

// begin starts the lap that a car is on. Its trace starts from the state before, so that it covers the line.
func (t *Timer) begin(c *game.Car) {
	t.lap = &Lap{Start: StartOf(t.race, c), Fault: t.spoil}
	t.sector, t.lagFrom, t.reachedM = 0, t.car.GhostTicks, math.Inf(-1)
	t.mark(t.seenMS, &t.car, c)
}

// mark adds a sample of c to the lap in progress, which is the one that the car was on in the state within.
func (t *Timer) mark(raceMS int, c, within *game.Car) {
	ms := raceMS - int(within.LapStartMS)
	if ms > maxLapMS {
		t.fail(tooLong)
		return
	}
	t.reachedM = max(t.reachedM, t.race.ProgressM(c)-float64(t.race.LapsDone(within))*t.lapM)
	t.lap.Trace = append(t.lap.Trace, newSample(ms, t.reachedM, c))
	for ; t.sector < Sectors-1; t.sector++ {
		at, passed := t.lap.Trace.timeAt(t.lapM * float64(t.sector+1) / Sectors)
		if !passed {
			break
		}
		t.lap.Splits[t.sector] = at - t.lap.MS()
	}
	if t.lap.LagMS = int(c.GhostTicks-t.lagFrom) * msPerTick; t.lap.LagMS > maxLagMS {
		t.fail(lagged)
	}
}

func (t *Timer) fail(why Fault) { t.lap.Fault = cmp.Or(t.lap.Fault, why) }

// Observe takes the car's confirmed state, and returns the lap that it has completed since the last one, or nil.
func (t *Timer) Observe(tick game.Tick, c *game.Car) *Lap {
	return t.observe(int(RaceMS(float64(tick))), c)
}

func (t *Timer) observe(nowMS int, c *game.Car) (done *Lap) {
	if nowMS <= t.seenMS || t.car.Finished() {
		return nil
	}
	stalled := nowMS-t.seenMS > maxGapMS
	if stalled {
		t.fail(unseen)
	}
	t.mark(nowMS, c, &t.car)
	if c.LapStartMS != t.car.LapStartMS {
		done = t.lap
		done.Splits[Sectors-1] = int(c.LapStartMS-t.car.LapStartMS) - done.MS()
		t.begin(c)
		t.mark(nowMS, c, c)
	}
	switch {
	case c.RescuedSince(&t.car): // it stands still afterwards, so a line in the same interval came first
		t.fail(rescued)
	case stalled:
		t.fail(unseen)
	}
	t.car, t.seenMS = *c, nowMS
	return done
}

// Finish completes the last lap from the race's result, since the server may send no state of the finish itself. It
// returns nil if that lap has been seen to end already, or never did.
func (t *Timer) Finish(result *game.CarResult) *Lap {
	if !result.Finished {
		return nil
	}
	c, finishMS := t.car, int(math.Round(result.RaceTimeS*1000))
	c.Pos, c.Along = c.Pos.Along(c.Vel, float64(finishMS-t.seenMS)/1000), t.race.Course.Wrap(t.race.Course.FinishM)
	c.LapStartMS, c.FinishMS, c.GhostTicks = int32(finishMS), int32(finishMS), game.Ticks(result.GhostS)
	return t.observe(finishMS, &c)
}

// Lap returns the lap in progress, with the sectors that it has so far.
func (t *Timer) Lap() *Lap { return t.lap }

// Delta returns how much later than a trace the car has got to where it is.
func (t *Timer) Delta(g Trace) (ms int, ok bool) {
	at, ok := g.timeAt(t.reachedM)
	return t.seenMS - int(t.car.LapStartMS) - at, ok && t.reachedM > 0
}
