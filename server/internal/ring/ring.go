// Package ring places keys on nodes by "Consistent Hashing with Bounded Loads", by Vahab Mirrokni, Mikkel Thorup and
// Morteza Zadimoghaddam. It keeps no loads: the caller gives them as they are now.
package ring

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

const (
	// slack is how far above its share of all the load a node may go.
	slack = 1.25

	pointsPerNode = 64
)

// Load is what a node holds, and what it could. A node with no capacity takes no part.
type Load struct{ Held, Capacity int }

type point struct {
	hash uint64
	node int
}

// Ring is a set of nodes, each at many points of a circle.
type Ring struct{ points []point }

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// New returns the ring of some nodes. Their order does not change where a key goes.
func New(nodes []string) Ring {
	points := make([]point, 0, len(nodes)*pointsPerNode)
	for node, name := range nodes {
		for i := range pointsPerNode {
			points = append(points, point{hash(strconv.Itoa(i) + " " + name), node})
		}
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.node-b.node) })
	return Ring{points}
}

// First returns the index of the first node round the circle from a key that suits, or -1.
func (r Ring) First(key string, suits func(node int) bool) int {
	start, _ := slices.BinarySearchFunc(r.points, hash(key), func(p point, h uint64) int { return cmp.Compare(p.hash, h) })
	for i := range r.points {
		if node := r.points[(start+i)%len(r.points)].node; suits(node) {
			return node
		}
	}
	return -1
}

// Place returns the first node from a key that is under its bound, or -1 if all are full. Loads go by node.
func (r Ring) Place(key string, loads []Load) int {
	held, capacity := 1.0, 0.0
	for _, l := range loads {
		if l.Capacity > 0 {
			held, capacity = held+float64(l.Held), capacity+float64(l.Capacity)
		}
	}
	return r.First(key, func(node int) bool {
		l := loads[node]
		return l.Held < l.Capacity && float64(l.Held) < math.Ceil(slack*held*float64(l.Capacity)/capacity)
	})
}
