package hud

import (
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
)

const (
	// RowHeight is the height of a row of a Field's list.
	RowHeight = 22
	// FinishedMark is the note beside a car that has finished.
	FinishedMark = "✓"
)

// Field is the cars of a race, live or replayed.
type Field struct {
	Entrants []game.Entrant
	Order    []int // the leader first
}

// ListHeight returns the height of a card that holds so many rows of a list.
func ListHeight(rows int) float64 { return float64(rows)*RowHeight + 16 }

// List writes as many rows of the order as fit in r, around the followed car. Before a row is written, note may draw
// on its ground, and returns what stands at its end.
func (f Field) List(s *paint.Sheet, r paint.Rect, followed int, note func(car int, ground paint.Rect) (string, paint.Colour)) {
	rows := min(int((r.H+0.5)/RowHeight), len(f.Order))
	first := min(max(slices.Index(f.Order, followed)-rows/2, 0), len(f.Order)-rows)
	for i, car := range f.Order[first : first+rows] {
		row, ink := r.CutTop(RowHeight, 0), paint.Bright
		if car == followed {
			s.Box(row.Inset(-8, 0), 5, paint.Accent.Alpha(0.18))
			ink = paint.Accent
		}
		words, wordsInk := note(car, row.Inset(-8, 0))
		s.Text(row.CutLeft(20, 7), strconv.Itoa(first+i+1), paint.Caption, paint.Muted, paint.Right)
		Badge(s, row.CutLeft(2*BadgeRadius, 7).Middle(), BadgeRadius, f.Entrants[car].Colour)
		row.CutRight(s.Text(row, words, paint.Caption, wordsInk, paint.Right), 4)
		s.Text(row, f.Entrants[car].Name, paint.Small, ink, paint.Left)
	}
}

// Minimap draws the cars on a track's plan. The followed ones are ringed and numbered, and so is any other that has
// room for a number; the rest are dots.
func (f Field) Minimap(s *paint.Sheet, r paint.Rect, outline *paint.Outline, cars []game.Car, followed ...int) {
	r = r.Inset(-4, 0)
	s.Outline(r, outline, paint.Muted.Alpha(0.75))
	room := func(car int) paint.Rect {
		return paint.Around(outline.Place(r, cars[car].Pos), 2*BadgeRadius+2, 2*BadgeRadius+2)
	}
	for _, car := range slices.Backward(f.Order) {
		crowds := func(other int) bool { return other != car && room(other).Overlaps(room(car)) }
		switch {
		case slices.Contains(followed, car):
		case slices.ContainsFunc(f.Order, crowds):
			s.Dot(room(car).Middle(), 4.5, render.CarColour(f.Entrants[car].Colour))
		default:
			Badge(s, room(car).Middle(), BadgeRadius-1, f.Entrants[car].Colour)
		}
	}
	for i, car := range followed {
		at, colour := room(car).Middle(), f.Entrants[car].Colour
		s.Dot(at, BadgeRadius+2.5, paint.Bright)
		if slices.ContainsFunc(followed[i+1:], func(above int) bool { return room(above).Overlaps(room(car)) }) {
			s.Swatch(at, BadgeRadius, render.CarColour(colour))
		} else {
			Badge(s, at, BadgeRadius, colour)
		}
	}
}
