package dataset

import (
	"fmt"
	"math/rand/v2"

	"ghostline/game/driver"
)

// A family is one cell of a grid over two habits of driver.Human, whatever the others are, on keys and pads alike.
const (
	bands                    = 4
	slowestPace, fastestPace = 0.8, 1.0
)

// familyOf returns a person's family, and the split that owns it. Each split has every band of both habits, so
// none is easier than another, but no split has a combination of another's.
func familyOf(h driver.Human) (string, Split) {
	owners := [bands][bands]Split{
		{Train, Test, Validation, Train},
		{Validation, Train, Train, Test},
		{Test, Train, Train, Validation},
		{Train, Validation, Test, Train},
	}
	band := func(share float64) int { return min(max(int(share*bands), 0), bands-1) }
	pace, sloppiness := band((h.Pace-slowestPace)/(fastestPace-slowestPace)), band(h.Sloppiness)
	return fmt.Sprintf("pace%d-sloppy%d", pace+1, sloppiness+1), owners[pace][sloppiness]
}

// drawHuman draws a person from one of a split's families.
func drawHuman(random *rand.Rand, split Split) (driver.Human, string) {
	for {
		h := driver.RandomHuman(random.Uint64())
		if family, owner := familyOf(h); owner == split {
			return h, family
		}
	}
}
