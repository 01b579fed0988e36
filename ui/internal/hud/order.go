package hud

import (
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
)

const (
	// RowHeight is the height of a row of a RunningOrder's list.
	RowHeight = 22
	// FinishedMark is the note beside a car that has finished.
	FinishedMark = "✓"

	leaderRows = 3
	// A field of more than usualCars has a list of crowdRows, which leaves the road in view, and smaller dots on the plan.
	usualCars, crowdRows = 16, 12
)

// RunningOrder is the cars of a race, live or replayed.
type RunningOrder struct {
	Entrants []game.Entrant
	Order    []int // the leader first
}

// ListHeight returns the height of a card that holds so many rows of a list.
func ListHeight(rows int) float64 { return float64(rows)*RowHeight + 16 }

// places returns which places, from 0, go in so many rows: those around the followed car and, in a list that is long
// enough, the leaders.
func (o RunningOrder) places(rows, followed int) []int {
	leaders := 0
	if rows >= 3*leaderRows {
		leaders = leaderRows
	}
	around := rows - leaders
	first := min(max(slices.Index(o.Order, followed)-around/2, leaders), len(o.Order)-around)
	places := make([]int, rows)
	for i := range places {
		places[i] = i
		if i >= leaders {
			places[i] += first - leaders
		}
	}
	return places
}

// List writes as many rows of the order as fit in r, with a rule where it skips some. Before a row is written, note may
// draw on its ground, and returns what stands at its end.
func (o RunningOrder) List(s *paint.Sheet, r paint.Rect, followed int, note func(car int, ground paint.Rect) (string, paint.Colour)) {
	places := o.places(min(int((r.H+0.5)/RowHeight), len(o.Order)), followed)
	for i, place := range places {
		car, row, ink := o.Order[place], r.CutTop(RowHeight, 0), paint.Bright
		if i > 0 && place > places[i-1]+1 {
			s.Box(paint.Rect{X: row.X, Y: row.Y - 0.5, W: row.W, H: 1}, 0, paint.Faint)
		}
		if car == followed {
			s.Box(row.Inset(-8, 0), 5, paint.Accent.Alpha(0.18))
			ink = paint.Accent
		}
		words, wordsInk := note(car, row.Inset(-8, 0))
		s.Text(row.CutLeft(20, 7), strconv.Itoa(place+1), paint.Caption, paint.Muted, paint.Right)
		Badge(s, row.CutLeft(2*BadgeRadius, 7).Middle(), BadgeRadius, o.Entrants[car].Colour)
		row.CutRight(s.Text(row, words, paint.Caption, wordsInk, paint.Right), 4)
		s.Text(row, o.Entrants[car].Name, paint.Small, ink, paint.Left)
	}
}

// Minimap draws the cars on a track's plan. The followed ones are ringed and numbered, and so is any other that has
// room for a number; the rest are dots.
func (o RunningOrder) Minimap(s *paint.Sheet, r paint.Rect, outline *paint.Outline, cars []game.Car, followed ...int) {
	r = r.Inset(-4, 0)
	s.Outline(r, outline, paint.Muted.Alpha(0.75))
	rooms, dotRadius := make([]paint.Rect, len(cars)), 4.5
	for car := range cars {
		rooms[car] = paint.Around(outline.Place(r, cars[car].Pos), 2*BadgeRadius+2, 2*BadgeRadius+2)
	}
	if len(cars) > usualCars {
		dotRadius = 3
	}
	for _, car := range slices.Backward(o.Order) {
		crowds := func(other int) bool { return other != car && rooms[other].Overlaps(rooms[car]) }
		switch {
		case slices.Contains(followed, car):
		case slices.ContainsFunc(o.Order, crowds):
			s.Dot(rooms[car].Middle(), dotRadius, art.CarColour(o.Entrants[car].Colour))
		default:
			Badge(s, rooms[car].Middle(), BadgeRadius-1, o.Entrants[car].Colour)
		}
	}
	for i, car := range followed {
		at, colour := rooms[car].Middle(), o.Entrants[car].Colour
		s.Dot(at, BadgeRadius+2.5, paint.Bright)
		if slices.ContainsFunc(followed[i+1:], func(above int) bool { return rooms[above].Overlaps(rooms[car]) }) {
			s.Swatch(at, BadgeRadius, art.CarColour(colour))
		} else {
			Badge(s, at, BadgeRadius, colour)
		}
	}
}
