package widget

import (
	"math"

	"ghostline/ui/internal/paint"
)

// Grid makes the arrows of this frame go by where the controls lie, and not by their order. Tab keeps to the order.
func (f *Form) Grid() { f.grid = true }

// neighbour takes an arrow, and returns the nearest control that way. Past an edge it comes round from the other.
func (f *Form) neighbour(at int) int {
	const lap = 1e4 // further than any sheet is wide
	sideways, sign := f.in.Pressed&(Up|Down) == 0, 1.0
	if f.in.Pressed&Up != 0 || sideways && f.in.Pressed&Left != 0 {
		sign = -1
	}
	f.Take(arrows)
	turned := func(r paint.Rect) paint.Rect {
		if sideways {
			return paint.Rect{X: r.Y, Y: r.X, W: r.H, H: r.W}
		}
		return r
	}
	from, nearest := turned(f.areas[at]), math.Inf(1)
	for i, area := range f.areas {
		to := turned(area)
		if to.X >= from.X+from.W || from.X >= to.X+to.W || to == from {
			continue // it is not in line
		}
		ahead := math.Mod(sign*(to.Middle().Y-from.Middle().Y)+lap-1, lap)
		if distance := ahead + math.Abs(to.X-from.X)/lap; distance < nearest {
			at, nearest = i, distance
		}
	}
	return at
}

// Pointed returns the control under the pointer, among those drawn so far, or "".
func (f *Form) Pointed() string {
	for i, area := range f.areas {
		if area.Contains(f.in.Pointer) {
			return f.order[i]
		}
	}
	return ""
}
