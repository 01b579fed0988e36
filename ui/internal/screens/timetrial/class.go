package timetrial

import (
	"slices"

	"ghostline/game"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const classHeight = widget.Height

// in returns the row of the same track in a class. In another class, it has yet to get its boards and targets.
func (t *trackRow) in(class *game.Class) *trackRow {
	if class == t.class {
		return t
	}
	return &trackRow{Track: t.Track, class: class, key: t.key.In(class), kind: t.kind, number: t.number}
}

// classFor returns where the class is kept that has been chosen for a row's kind of track.
func (s *trackList) classFor(v *trackRow) **game.Class {
	if v.Course.Track.Closed {
		return &s.circuitClass
	}
	return &s.stageClass
}

// inChosenClasses returns the rows in the player's classes. A downloaded record keeps the one in which it was set.
func (s *trackList) inChosenClasses(rows []*trackRow) []*trackRow {
	rows = slices.Clone(rows)
	for i, v := range rows {
		if v.challenge == nil {
			rows[i] = v.in(*s.classFor(v))
		}
	}
	return rows
}

// chooseClass shows a row's class, and lets the player change it.
func (s *trackList) chooseClass(win *shell.Window, r paint.Rect, v *trackRow) {
	f, fixed := &win.Form, v.challenge != nil
	stepper := widget.Stepper{ID: "car", Label: "Car", Short: true, Value: page.Capitalised(v.class.Name), Locked: fixed}
	step := f.Step(r.CutLeft(220, page.Gap), stepper)
	f.Paragraph(r, v.class.Summary, paint.Small, paint.Muted, paint.Left)
	switch {
	case fixed || f.Focused() != s.picks.ID:
	case f.Take(widget.Left):
		step = -1
	case f.Take(widget.Right):
		step = 1
	}
	if step == 0 {
		return
	}
	classes := game.Classes()
	*s.classFor(v) = classes[(slices.Index(classes, v.class)+step+len(classes))%len(classes)]
	s.rows, s.fresh = s.inChosenClasses(s.rows), false
}
