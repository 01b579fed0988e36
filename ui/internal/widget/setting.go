package widget

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

// Toggle draws a labelled switch, which the player flips.
func (f *Form) Toggle(id string, r paint.Rect, label string, on *bool) {
	const width, height, knob = 40, 22, 8
	focused, clicked := f.Area(id, r)
	if clicked || focused && f.Take(Accept) {
		*on = !*on
	}
	f.frame(r, paint.Raised, focused)
	r = r.Inset(padding, 0)
	track := r.CutRight(width, 8).Centred(width, height)
	word, fill, ink, x := "Off", paint.Ink, paint.Muted, track.X+height/2
	if *on {
		word, fill, ink, x = "On", paint.Accent, paint.Ink, track.X+width-height/2
	}
	f.Box(track, height/2, fill)
	f.Dot(geom.Vec{X: x, Y: track.Middle().Y}, knob, ink)
	f.Text(r.CutRight(width, 0), word, paint.Small, paint.Muted, paint.Right)
	f.Text(r, label, paint.Body, paint.Bright, paint.Left)
}

// Switch is a Toggle with no label, for a cell of a table.
func (f *Form) Switch(id string, r paint.Rect, on *bool) {
	focused, clicked := f.Area(id, r)
	if clicked || focused && f.Take(Accept) {
		*on = !*on
	}
	f.frame(r, paint.Raised, focused)
	if *on {
		f.Text(r, "On", paint.Strong, paint.Accent, paint.Centre)
	} else {
		f.Text(r, "Off", paint.Small, paint.Muted, paint.Centre)
	}
}

// Level is a labelled slider that moves in steps.
type Level struct {
	ID, Label, Value string
	Share            float64
	Steps            int
}

// Level draws a level, and returns its share after the player's keys or drag.
func (f *Form) Level(r paint.Rect, s *Slider, l Level) float64 {
	const labelWidth, valueWidth = 72, 48
	focused, clicked := f.Area(l.ID, r)
	f.frame(r, paint.Raised, focused)
	r = r.Inset(padding, 0)
	f.Text(r.CutLeft(labelWidth, 0), l.Label, paint.Body, paint.Bright, paint.Left)
	f.Text(r.CutRight(valueWidth, 0), l.Value, paint.Small, paint.Muted, paint.Right)
	share, held := s.draw(f, r, l.Share, clicked)
	steps := float64(l.Steps)
	switch {
	case focused && f.Take(Left):
		share -= 1 / steps
	case focused && f.Take(Right):
		share += 1 / steps
	case !held:
		return l.Share
	}
	return geom.Clamp(math.Round(share*steps)/steps, 0, 1)
}
