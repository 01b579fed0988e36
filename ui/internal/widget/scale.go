package widget

import (
	"strconv"

	"ghostline/ui/internal/paint"
)

// Scale is a row of numbered boxes, from 1, of which the player picks one. It suggests none.
type Scale struct {
	ID     string
	Points int
	Given  int // the answer so far, or 0

	cursor int // 0 until an arrow is pressed
}

// Rate draws a scale, and returns the point that the player picked, or 0. Number keys work wherever the focus is.
func (f *Form) Rate(r paint.Rect, s *Scale) (picked int) {
	const spacing = 14
	focused, clicked := f.Area(s.ID, r)
	if s.cursor == 0 {
		s.cursor = s.Given
	}
	if focused {
		picked = s.move(f)
	}
	if digit := f.TakeDigit(s.Points); digit > 0 {
		picked = digit
	}
	width := (r.W - spacing*float64(s.Points-1)) / float64(s.Points)
	for point := 1; point <= s.Points; point++ {
		box := r.CutLeft(width, spacing)
		if clicked && box.Contains(f.in.Pointer) {
			picked = point
		}
		if picked == point {
			s.cursor = point
		}
		ink := f.answerBox(box, 2*Radius, point == s.Given, focused && point == s.cursor)
		f.Text(box, strconv.Itoa(point), paint.Figure, ink, paint.Centre)
	}
	return picked
}

// move starts from the middle with either arrow, so that neither end is the cheaper answer.
func (s *Scale) move(f *Form) (picked int) {
	switch {
	case s.cursor == 0 && f.Take(Left|Right):
		s.cursor = (s.Points + 1) / 2
	case f.Take(Left):
		s.cursor = max(s.cursor-1, 1)
	case f.Take(Right):
		s.cursor = min(s.cursor+1, s.Points)
	case f.Take(Accept):
		return s.cursor
	}
	return 0
}
