package widget

import (
	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

// Span is a part of a slider, in shares of its length.
type Span struct{ From, To float64 }

// Slider is a bar with a knob that the mouse drags. It takes no focus: its keys are the screen's to choose.
type Slider struct {
	Marked []Span // drawn in amber, under the bar

	dragging bool
}

// Slide draws a slider with its knob at a share of its length, and returns where the knob is now and whether the
// player holds it. A drag begins with a click in r, and follows the pointer anywhere while the button is down.
func (f *Form) Slide(r paint.Rect, s *Slider, share float64) (now float64, held bool) {
	return s.draw(f, r, share, f.in.Click)
}

func (s *Slider) draw(f *Form, r paint.Rect, share float64, clicked bool) (now float64, held bool) {
	const knobRadius, barHeight, markHeight, minMarkWidth = 9, 6, 5, 3
	bar := r.Centred(r.W-2*knobRadius, barHeight)
	s.dragging = s.dragging && f.in.ButtonDown || clicked && r.Contains(f.in.Pointer)
	if s.dragging {
		share = geom.Clamp((f.in.Pointer.X-bar.X)/bar.W, 0, 1)
	}
	f.Box(bar, barHeight/2, paint.Hover)
	if done := share * bar.W; done > barHeight {
		f.Box(paint.Rect{X: bar.X, Y: bar.Y, W: done, H: bar.H}, barHeight/2, paint.Accent)
	}
	for _, m := range s.Marked {
		width := max((m.To-m.From)*bar.W, minMarkWidth)
		f.Box(paint.Rect{X: bar.X + m.From*bar.W, Y: bar.Y + bar.H + 3, W: width, H: markHeight}, 0, paint.Amber)
	}
	ink := paint.Bright
	if s.dragging || r.Contains(f.in.Pointer) {
		ink = paint.Accent
	}
	f.Dot(geom.Vec{X: bar.X + share*bar.W, Y: bar.Middle().Y}, knobRadius, ink)
	return share, s.dragging
}
