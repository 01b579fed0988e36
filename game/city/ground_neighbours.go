package city

import (
	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// slackM is how far a car may move before the list of neighbours is made again: about eight ticks in traffic.
	slackM = 2.0
	// bucketM is the distance within which two cars could come to touch before then.
	bucketM = game.CarDiagonalM + 2*slackM
)

// neighbours finds the cars that touch, at a cost that grows with their number and not with its square. What it
// keeps between ticks saves time, and never changes an answer.
type neighbours struct {
	side     int     // of the square of buckets
	first    []int32 // in each bucket, as a car's index plus one
	next     []int32 // in the same bucket, for each car
	listedAt []geom.Vec
	near     []game.Pair
}

func newNeighbours(sideM float64) neighbours {
	side := int(sideM/bucketM) + 3
	return neighbours{side: side, first: make([]int32, side*side)}
}

// Close implements game.Ground.
func (*neighbours) Close(a, b *game.Car, withinM float64) bool { return within(a.Pos, b.Pos, withinM) }

func within(a, b geom.Vec, distanceM float64) bool {
	apart := a.Sub(b)
	return apart.Dot(apart) < distanceM*distanceM
}

// Touching implements game.Ground.
func (n *neighbours) Touching(cars []game.Car) (pairs []game.Pair) {
	if n.stale(cars) {
		n.list(cars)
	}
	for _, p := range n.near {
		a, b := &cars[p.A], &cars[p.B]
		if n.Close(a, b, game.CarDiagonalM) && !a.Intangible() && !b.Intangible() && game.Overlap(a, b) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func (n *neighbours) stale(cars []game.Car) bool {
	if len(cars) != len(n.listedAt) {
		return true
	}
	for i := range cars {
		if !within(cars[i].Pos, n.listedAt[i], slackM) {
			return true
		}
	}
	return false
}

func (n *neighbours) list(cars []game.Car) {
	for _, pos := range n.listedAt {
		n.first[n.bucket(pos)] = 0
	}
	n.listedAt, n.next, n.near = n.listedAt[:0], n.next[:0], n.near[:0]
	for i := range cars {
		pos := cars[i].Pos
		own := n.bucket(pos)
		for row := own - n.side; row <= own+n.side; row += n.side {
			for _, j := range n.first[row-1 : row+2] {
				for ; j > 0; j = n.next[j-1] {
					if within(pos, n.listedAt[j-1], bucketM) {
						n.near = append(n.near, game.Pair{A: int(j - 1), B: i})
					}
				}
			}
		}
		n.listedAt, n.next, n.first[own] = append(n.listedAt, pos), append(n.next, n.first[own]), int32(i+1)
	}
}

// bucket never returns one on the rim, so each has eight round it.
func (n *neighbours) bucket(pos geom.Vec) int {
	index := func(m float64) int { return min(max(int(m*(1/bucketM)), 0), n.side-3) + 1 }
	return index(pos.Y)*n.side + index(pos.X)
}
