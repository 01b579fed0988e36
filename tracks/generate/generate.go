// Package generate makes loops and rally stages from seeds, for training drivers and ghosts and for racing. A seed
// gives the same track on every CPU. The package knows nothing of cars or of file formats.
package generate

import (
	"fmt"

	"ghostline/tracks"
	"ghostline/tracks/internal/random"
)

// FirstUnseenSeed divides the seeds. Nothing is ever trained on a track from this seed on.
const FirstUnseenSeed = 1 << 32

const (
	minLengthM, maxLengthM = 800, 2000
	nameFormat             = "generated-%d"
)

// Track returns the loop of a seed. It compiles, and no part of it touches another.
func Track(seed uint64) tracks.Track {
	const stream = 0x7ac5
	d := random.New(seed, stream)
	// The character is drawn once, so that the kinds that are hard to lay out are not the rarer for it.
	c := drawCharacter(d)
	t := tracks.Track{Name: Name(seed), Theme: c.theme, Closed: true}
	for {
		plan, ok := drawPlan(d, &c)
		if !ok {
			continue
		}
		t.Segments = c.addDetails(d, plan)
		if course, err := tracks.Compile(t); err == nil && len(course.Overlaps()) == 0 {
			if c.hilly { // only now, or a crossing could pass for a bridge
				raiseHills(d, t.Segments[1:len(t.Segments)-1])
			}
			return t
		}
	}
}

// Name returns the name of a seed's track.
func Name(seed uint64) string { return fmt.Sprintf(nameFormat, seed) }

// SeedOf undoes Name. It reports false for the name of any other track.
func SeedOf(name string) (seed uint64, ok bool) {
	_, err := fmt.Sscanf(name, nameFormat, &seed)
	return seed, err == nil
}

// Unseen reports whether a name is that of a track from FirstUnseenSeed on.
func Unseen(name string) bool {
	seed, ok := SeedOf(name)
	return ok && seed >= FirstUnseenSeed
}
