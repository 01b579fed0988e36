package widget

import "ghostline/ui/internal/paint"

// Option draws one of several answers, after the key that picks it, and reports whether it was picked.
func (f *Form) Option(r paint.Rect, key, label string, given bool) bool {
	focused, clicked := f.Area("option "+key, r)
	ink := f.answerBox(r, Radius, given, focused)
	r = r.Inset(padding, 2*ring)
	keyCap := r.CutLeft(30, padding+4).Centred(30, 30) // so that it is not read as part of an answer such as "25 to 34"
	f.Box(keyCap, 5, paint.Ink)
	f.Text(keyCap, key, paint.Strong, paint.Muted, paint.Centre)
	f.Fit(r, label, ink, paint.Left, paint.Large, paint.Body, paint.Small)
	return clicked || focused && f.Take(Accept)
}

// answerBox returns the ink to write on it. The pointer lights no answer: it still rests where the last one was.
func (f *Form) answerBox(r paint.Rect, radius float64, given, ringed bool) (ink paint.Colour) {
	fill, ink := paint.Raised, paint.Bright
	if given {
		fill, ink = paint.Accent, paint.Ink
	}
	if ringed {
		f.Box(r, radius, paint.Bright)
		r, radius = r.Inset(2*ring, 2*ring), radius-2*ring
	}
	f.Box(r, radius, fill)
	return ink
}
