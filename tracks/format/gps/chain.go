package gps

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks/format/centreline"
)

const (
	maxParts = 2000
	// Any two lines join if their ends are within touchM. One also joins the next in the file across a pause.
	touchM, pauseM = 30, 300
)

// chain is lines that have been joined end to end.
type chain struct {
	points     []centreline.Point
	head, tail int // which lines are at its ends
	parts      int
}

// longestChain joins the lines that lead on from each other, as the ways of a map or the laps of a log do. It returns
// the longest result, and how many lines are no part of it.
func longestChain(lines [][]centreline.Point) (points []centreline.Point, unused int) {
	order, lengths := make([]int, len(lines)), make([]float64, len(lines))
	for i := range lines {
		order[i], lengths[i] = i, length(lines[i])
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(lengths[b] - lengths[a]) })
	longestM := -1.0
	for len(order) > 0 {
		first := order[0]
		if lines[first] == nil {
			order = order[1:]
			continue
		}
		for first > 0 && leadsTo(lines[first-1], lines[first]) {
			first--
		}
		c := chain{points: lines[first], head: first, tail: first, parts: 1}
		lines[first] = nil
		c.grow(lines, 1)
		c.turn()
		c.grow(lines, -1)
		c.turn()
		if lengthM := length(c.points); lengthM > longestM {
			points, unused, longestM = c.points, len(lines)-c.parts, lengthM
		}
	}
	return points, unused
}

// leadsTo reports whether a line ends where another begins.
func leadsTo(line, next []centreline.Point) bool {
	return line != nil && line[len(line)-1].Pos.Dist(next[0].Pos) < touchM
}

func length(points []centreline.Point) (lengthM float64) {
	for i := 1; i < len(points); i++ {
		lengthM += points[i].Pos.Dist(points[i-1].Pos)
	}
	return lengthM
}

func (c *chain) turn() {
	slices.Reverse(c.points)
	c.head, c.tail = c.tail, c.head
}

// grow moves lines to the chain's tail, each time the nearest that goes straightest on, until its own head is nearer.
// The way is 1 while the chain runs as the file does, and otherwise -1.
func (c *chain) grow(lines [][]centreline.Point, way int) {
	const metresPerRadian, mostTurn = 10, 0.85 * math.Pi
	for {
		end, back := endOf(c.points, true)
		best, backwards, least := -1, false, math.Inf(1)
		if head, onwards := endOf(c.points, false); head.Dist(end) < touchM && length(c.points) > pauseM {
			least = head.Dist(end) + metresPerRadian*math.Abs(onwards.Local(back.Scale(-1)).Angle())
		}
		for i, line := range lines {
			for _, fromEnd := range [...]bool{way < 0, way > 0} {
				if line == nil {
					break
				}
				start, onwards := endOf(line, fromEnd)
				gapM, turn := start.Dist(end), math.Abs(onwards.Local(back.Scale(-1)).Angle())
				resumes := i == c.tail+way && fromEnd == (way < 0) && gapM < pauseM && start.Sub(end).Dot(back) < 0
				if cost := gapM + metresPerRadian*turn; (gapM < touchM || resumes) && turn < mostTurn && cost < least {
					best, backwards, least = i, fromEnd, cost
				}
			}
		}
		if best < 0 {
			return
		}
		if backwards {
			slices.Reverse(lines[best])
		}
		c.points = append(c.points, lines[best]...)
		c.tail = best
		c.parts++
		lines[best] = nil
	}
}

// endOf returns a line's first or last place, and the way into the line from there.
func endOf(points []centreline.Point, last bool) (pos, inwards geom.Vec) {
	const clearM, mostPoints = 10, 100 // far enough for noise not to turn it
	i, step := 0, 1
	if last {
		i, step = len(points)-1, -1
	}
	for k := 1; k < min(len(points), mostPoints) && inwards.Len() < clearM; k++ {
		inwards = points[i+k*step].Pos.Sub(points[i].Pos)
	}
	return points[i].Pos, inwards
}
