package widget

import (
	"math"
	"time"
)

// wheelRest is the pause that ends one turn of the wheel, or one swipe.
const wheelRest = 250 * time.Millisecond

// wheel turns scrolling into whole rows. A trackpad reports a small part of a notch in every frame, so the parts are
// added up. The first part counts as a row at once, because macOS reports one slow notch of a mouse as a tenth.
type wheel struct {
	notches float64 // in this turn
	movedAt time.Duration
}

func (w *wheel) rows(notches float64, now time.Duration) int {
	if notches == 0 {
		return 0
	}
	if now-w.movedAt > wheelRest || notches*w.notches < 0 {
		w.notches = 0
	}
	before := math.Ceil(math.Abs(w.notches))
	w.notches += notches
	w.movedAt = now
	return int(math.Copysign(math.Ceil(math.Abs(w.notches))-before, notches))
}
