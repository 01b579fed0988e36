package hud

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ghostline/game"
)

const (
	// keptMarks is how much of each car's trace is kept: at least 4 km.
	keptMarks = 2048
	// crawlMPS is the least speed at which a car counts as driving. Its clock stops while it stands, so that the gap
	// to a car in the wall closes as others come up to it.
	crawlMPS = 3
	// leastGapM is the least gap that is shown as a distance. Nearer cars are on the grid, or about to have a time.
	leastGapM = 100
)

// gaps says how far apart cars are. Between neighbours, that is how long the one in front took to drive to where it is,
// from where the other is. Wider gaps are sums of those, so that they grow from each place to the next.
type gaps struct {
	tick  game.Tick
	cars  []journey
	order []int // the furthest first
}

// journey is a car's way to where it is. It forgets what the car loses by reversing or by a rescue.
type journey struct {
	trace trace
	// finishedS is how long ago the car finished, by which it stays ahead of those that are still on their way.
	finishedS float64
}

func (g *gaps) observe(race *game.Race, s *game.State) {
	if len(g.cars) != len(s.Cars) || s.Tick < g.tick { // a new host may go back a little
		g.cars = make([]journey, len(s.Cars))
	}
	elapsedS := (s.Tick - g.tick).Seconds()
	g.tick = s.Tick
	for i := range s.Cars {
		g.cars[i].observe(race, &s.Cars[i], elapsedS)
	}
	g.order = race.Rank(s, g.order) // which counts the gates that a car has reversed through
	slices.SortStableFunc(g.order, func(a, b int) int { return cmp.Compare(g.behindM(a, b), 0) })
}

func (j *journey) observe(race *game.Race, c *game.Car, elapsedS float64) {
	now := mark{metres: progressM(race, c)}
	if len(j.trace) == 0 || race.Out(c) {
		j.trace = append(j.trace[:0], now)
		return
	}
	last := j.trace.last()
	switch {
	case now.metres > last.metres:
		now.seconds = last.seconds + min(elapsedS, (now.metres-last.metres)/crawlMPS)
	case c.Finished():
		j.finishedS += elapsedS
		return
	default:
		now.seconds, _ = j.trace.secondsAt(now.metres)
		j.trace = j.trace[:j.trace.search(now.metres)]
	}
	// The last mark is always where the car is, so it gives way until it is far enough from the one before.
	if n := len(j.trace); n > 1 && j.trace[n-1].metres-j.trace[n-2].metres < markEveryM {
		j.trace = j.trace[:n-1]
	}
	j.trace = append(j.trace[max(len(j.trace)-keptMarks, 0):], now)
}

// progressM is Race.ProgressM, but stays at the line for a car that has finished and drives on. One that is out is
// behind every other.
func progressM(race *game.Race, c *game.Car) float64 {
	switch course := race.Course; {
	case !c.Finished():
		return race.ProgressM(c)
	case race.Out(c):
		return -course.LengthM
	case course.Track.Closed:
		return float64(race.Laps) * course.LengthM
	default:
		return course.FinishM - course.StartM
	}
}

func (g *gaps) behindM(a, b int) float64 {
	return g.cars[b].trace.last().metres - g.cars[a].trace.last().metres
}

// behindS returns how far car a is behind car b, if each car between them was seen where the next one is.
func (g *gaps) behindS(s *game.State, a, b int) (totalS float64, known bool) {
	from, to := slices.Index(g.order, b), slices.Index(g.order, a)
	for i := min(from, to); i < max(from, to); i++ {
		front, back := &g.cars[g.order[i]], &g.cars[g.order[i+1]]
		passedS, seen := front.trace.secondsAt(back.trace.last().metres)
		if !seen || s.Cars[g.order[i+1]].Gates == 0 {
			return 0, false
		}
		totalS += front.trace.last().seconds - passedS + front.finishedS - back.finishedS
	}
	return math.Copysign(totalS, float64(to-from)), true
}

// words writes how far car a is behind car b: in laps from one up, and otherwise in seconds or, failing that, metres.
func (g *gaps) words(race *game.Race, s *game.State, a, b int) string {
	metres, sign := math.Abs(g.behindM(a, b)), "+"
	if slices.Index(g.order, a) < slices.Index(g.order, b) {
		sign = "-"
	}
	seconds, timed := g.behindS(s, a, b)
	switch laps := int(metres / race.Course.LengthM); {
	case laps > 0:
		return sign + Count(laps, "lap")
	case timed:
		return fmt.Sprintf("%s%.1f", sign, math.Abs(seconds))
	case metres >= leastGapM:
		return fmt.Sprintf("%s%.0f m", sign, metres)
	}
	return ""
}
