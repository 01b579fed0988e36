package table

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"ghostline/internal/geom"
	"ghostline/tracks/format/centreline"
)

const (
	maxCones = 5000
	// The next cone of a row, and the other row, are within this.
	coneReachM = 15
)

var coneKind = regexp.MustCompile(`(?i)blue|yellow|orange`)

// coneSide returns the edge that a row's cone marks: -1 for the left, 1 for the right, or 0. In Formula Student the
// left is blue and the right yellow. A list may also flag each cone as one or the other.
func (t *table) coneSide(r row) int {
	kind, flags := strings.ToLower(t.cell(r, coneColumn)), t.cell(r, leftColumn)+t.cell(r, rightColumn)
	switch {
	case strings.Contains(kind, "orange"): // which marks the start
		return 0
	case strings.Contains(kind, "blue"), kind == "left":
		return -1
	case strings.Contains(kind, "yellow"), kind == "right":
		return 1
	case flags == "10":
		return -1
	case flags == "01":
		return 1
	}
	return 0
}

func (t *table) listsCones() bool {
	on := func(side int) bool {
		return slices.ContainsFunc(t.rows, func(r row) bool { return t.coneSide(r) == side })
	}
	return t.conesNamed || on(-1) && on(1)
}

// betweenCones reads the road between a row of blue cones on its left and a row of yellow ones, in any order.
func (t *table) betweenCones() (centreline.Line, error) {
	line := centreline.Line{HasWidths: true}
	values, err := t.metres(xColumn, yColumn)
	if err != nil {
		return line, err
	}
	cones := map[int][]geom.Vec{}
	for i, r := range t.rows {
		side := t.coneSide(r)
		cones[side] = append(cones[side], onTrack(values[0][i], values[1][i]))
	}
	left, right := cones[-1], cones[1]
	if min(len(left), len(right)) < 2 || len(t.rows) > maxCones {
		return line, fmt.Errorf("this lists cones; it needs a row of blue ones and a row of yellow ones, and at most %d in all", maxCones)
	}
	gates := walk(left, right)
	const leastShare = 0.9
	if float64(len(gates)) < leastShare*float64(len(left)+len(right)-1) {
		return line, errors.New("the cones do not line one road; give its centre line instead")
	}
	line.Points = through(gates)
	line.Changes.Add("took the middle of two rows of cones")
	return line, nil
}

// gate is a place on each edge of the road.
type gate struct{ left, right geom.Vec }

func (g gate) middle() geom.Vec { return g.left.Lerp(g.right, 0.5) }

// through returns the middle of each gate. A gate may stand askew, so the width is measured square to the road.
func through(gates []gate) []centreline.Point {
	points := make([]centreline.Point, len(gates))
	for i, g := range gates {
		points[i] = centreline.Point{Pos: g.middle(), WidthM: g.left.Dist(g.right)}
		if along := gates[min(i+2, len(gates)-1)].middle().Sub(gates[max(i-2, 0)].middle()); along.Len() > 0 {
			points[i].WidthM = math.Abs(geom.Dir(along.Angle()).Cross(g.right.Sub(g.left)))
		}
	}
	return points
}

// walk returns the gates along a road. From one to the next, one side moves on to the cone that makes the Delaunay
// triangle, which is the one ahead that sees the gate widest. It goes back from the first gate too, for an open road.
func walk(left, right []geom.Vec) []gate {
	first := gate{left[0], slices.MinFunc(right, func(a, b geom.Vec) int {
		return int(math.Copysign(1, a.Dist(left[0])-b.Dist(left[0])))
	})}
	unused := slices.DeleteFunc(slices.Concat(left, right), func(c geom.Vec) bool { return c == first.left || c == first.right })
	follow := func(ahead float64) (gates []gate) {
		for g := first; ; gates = append(gates, g) {
			next, widest := -1, 0.0
			for i, cone := range unused {
				toLeft, toRight := g.left.Sub(cone), g.right.Sub(cone)
				if max(toLeft.Len(), toRight.Len()) > coneReachM {
					continue
				}
				if angle := ahead * toLeft.Local(toRight).Angle(); angle > widest {
					next, widest = i, angle
				}
			}
			if next < 0 {
				return gates
			}
			if cone := unused[next]; slices.Contains(left, cone) {
				g.left = cone
			} else {
				g.right = cone
			}
			unused = slices.Delete(unused, next, next+1)
		}
	}
	forwards, backwards := follow(1), follow(-1)
	slices.Reverse(backwards)
	return slices.Concat(backwards, []gate{first}, forwards)
}
