package widget

import "ghostline/ui/internal/paint"

const listMargin, rowPadding, shortestThumb = 6, 8, 20

// List is rows of one height, which scroll when there are too many.
type List struct {
	ID        string
	RowHeight float64
	Pickable  bool // otherwise it takes the focus only to scroll
	Tail      bool // it stays at its end as rows arrive, unless the player has scrolled back

	headroom               float64 // above the first row and below the last
	selected, top, lastTop int
}

// Rewind goes back to the first row.
func (l *List) Rewind() { l.selected, l.top = 0, 0 }

// Selected returns the row that Enter would pick.
func (l *List) Selected() int { return l.selected }

// ScrollTo puts a row at the top of the list, or as near to it as the list's ends allow.
func (l *List) ScrollTo(row int) { l.top = row }

// Select moves the selection to a row, and scrolls as far, so that a row that has moved in a live list stays where it
// was on the screen.
func (l *List) Select(row int) { l.selected, l.top = row, l.top+row-l.selected }

// Rows draws the rows in view by calling row, and returns the one that the player picked, or -1.
func (f *Form) Rows(r paint.Rect, l *List, count int, row func(i int, r paint.Rect)) (picked int) {
	inner := r.Inset(listMargin, listMargin+l.headroom)
	fit := max(int(inner.H/l.RowHeight), 1)
	lastTop := max(count-fit, 0)
	if l.Tail && l.top >= l.lastTop {
		l.top = lastTop
	}
	var focused, clicked bool
	if l.Pickable && count > 0 || lastTop > 0 {
		focused, clicked = f.Area(l.ID, r)
	}
	l.selected = max(min(l.selected, count-1), 0)
	if focused {
		l.move(f, count, fit)
	}
	if r.Contains(f.in.Pointer) {
		l.top -= f.wheel.rows(f.in.Wheel, f.in.Now)
	}
	l.top, l.lastTop = max(min(l.top, lastTop), 0), lastTop

	if focused && !l.Pickable {
		f.frame(r, paint.Ink, true)
	} else {
		f.Box(r, Radius, paint.Ink)
	}
	if lastTop > 0 {
		thumb := max(inner.H*float64(fit)/float64(count), min(shortestThumb, inner.H))
		f.Box(paint.Rect{X: r.X + r.W - 7, Y: inner.Y + (inner.H-thumb)*float64(l.top)/float64(lastTop), W: 3, H: thumb}, 1, paint.Faint)
	}
	picked = -1
	for i := l.top; i < min(l.top+fit, count); i++ {
		area := inner.CutTop(l.RowHeight, 0)
		if l.Pickable {
			if clicked && area.Contains(f.in.Pointer) || focused && i == l.selected && f.Take(Accept) {
				l.selected, picked = i, i
			}
			f.frame(area.Inset(2, 2), paint.Raised, focused && i == l.selected)
			area = area.Inset(listMargin, 0)
		}
		row(i, area.Inset(rowPadding, 0))
	}
	return picked
}

// move takes Up and Down until the list's end, from where they move the focus on.
func (l *List) move(f *Form, count, fit int) {
	at, last := &l.top, count-fit
	if l.Pickable {
		at, last = &l.selected, count-1
	}
	switch {
	case *at > 0 && f.Take(Up):
		*at--
	case *at < last && f.Take(Down):
		*at++
	case f.Take(Home):
		*at = 0
	case f.Take(End):
		*at = last
	case f.Take(PageUp):
		*at = max(*at-fit, 0)
	case f.Take(PageDown):
		*at = min(*at+fit, last)
	default:
		return
	}
	if l.Pickable {
		l.top = min(max(l.top, l.selected-fit+1), l.selected)
	}
}
