package ui

import "ghostline/ui/internal/widget"

// citySetup is the screen that chooses a city, and a way into it.
type citySetup struct{}

func newCity(*app) screen { return &citySetup{} }

func (s *citySetup) update(a *app) {
	f := &a.form
	a.showBackdrop()
	p := newPage(f, dialogWidth, 280, "The city", formHints("Back")...)
	if f.Button(p.body.CutBottom(widget.Height, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
}
