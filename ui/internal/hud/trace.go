package hud

import (
	"sort"

	"ghostline/internal/geom"
)

// markEveryM is the least distance between two marks, which bounds their number by the distance driven.
const markEveryM = 2

// mark is how long a car took to get so far.
type mark struct{ metres, seconds float64 }

// trace is a car's marks, in the order of their distance.
type trace []mark

func (t trace) last() mark { return t[len(t)-1] }

// search returns how many marks lie before a distance.
func (t trace) search(metres float64) int {
	return sort.Search(len(t), func(i int) bool { return t[i].metres >= metres })
}

// secondsAt returns the time at a distance, if the trace covers it.
func (t trace) secondsAt(metres float64) (float64, bool) {
	i := t.search(metres)
	if i == 0 || i == len(t) {
		return 0, false
	}
	from, to := t[i-1], t[i]
	return geom.Lerp(from.seconds, to.seconds, (metres-from.metres)/(to.metres-from.metres)), true
}
