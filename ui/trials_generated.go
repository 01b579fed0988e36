package ui

import (
	"context"
	"slices"

	"ghostline/tracks/named"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// generatedVenue returns the list's row for a kind of track, at one of its numbers.
func generatedVenue(kind named.Kind, number uint64) (*venue, error) {
	course, err := namedCourse(kind.Name(number))
	if err != nil {
		return nil, err
	}
	v := newVenue(course)
	v.kind, v.number = kind, number
	return v, nil
}

// renumber lets the player turn the selected row into another track of its kind, with that one's records and targets.
func (s *trials) renumber(a *app, r paint.Rect) {
	row := s.list.Selected()
	old := s.venues[row]
	number := s.picker.pick(&a.form, r, old.number)
	if f := &a.form; f.Focused() == s.list.ID { // Down would leave the row before it reached the picker
		if f.Take(widget.Left) {
			number = stepNumber(number, -1)
		} else if f.Take(widget.Right) {
			number = stepNumber(number, 1)
		}
	}
	if number == old.number {
		return
	}
	v, err := generatedVenue(old.kind, number)
	if err != nil {
		s.report(err)
		return
	}
	if old.stop != nil {
		old.stop()
	}
	var life context.Context
	life, v.stop = context.WithCancel(a.life)
	go driveTargets(life, []*venue{v})
	s.venues, s.fresh = slices.Clone(s.venues), false
	s.venues[row] = v
}
