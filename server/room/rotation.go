package room

import (
	"math/rand/v2"
	"slices"

	"ghostline/tracks"
)

const rotationStream = 0x707a // keeps the order of tracks apart from other uses of the seed

// rotation is one room's way through its tracks.
type rotation struct {
	order   []*tracks.Course
	shuffle *rand.Rand // nil keeps the order
	at      int
}

func newRotation(config *Config) *rotation {
	r := &rotation{order: slices.Clone(config.Rotation)}
	if config.Shuffle {
		r.shuffle = rand.New(rand.NewPCG(config.Seed, rotationStream))
	}
	return r
}

func (r *rotation) next() *tracks.Course {
	if last := len(r.order) - 1; r.at == 0 && r.shuffle != nil {
		before := r.order[last]
		r.shuffle.Shuffle(len(r.order), func(i, j int) { r.order[i], r.order[j] = r.order[j], r.order[i] })
		if r.order[0] == before { // no track is raced twice running
			r.order[0], r.order[last] = r.order[last], r.order[0]
		}
	}
	course := r.order[r.at]
	r.at = (r.at + 1) % len(r.order)
	return course
}
