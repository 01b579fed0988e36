// Package random gives the generators their seeded chance. It draws whole numbers only, which no CPU rounds in a way
// of its own.
package random

import "math/rand/v2"

// Source is a seeded source of chance.
type Source struct{ *rand.Rand }

// New returns the source of a seed. Each generator has a stream of its own.
func New(seed, stream uint64) Source {
	const spread = 0x9e3779b97f4a7c15 // sets neighbouring seeds far apart
	return Source{rand.New(rand.NewPCG(seed*spread, seed^stream))}
}

// Between returns a whole number in lo..hi.
func (d Source) Between(lo, hi int) float64 { return float64(lo + d.IntN(hi-lo+1)) }

// Chance is true that many times in a hundred.
func (d Source) Chance(percent int) bool { return d.IntN(100) < percent }

// Pick returns one of its arguments.
func Pick[T any](d Source, among ...T) T { return among[d.IntN(len(among))] }
