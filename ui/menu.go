package ui

import (
	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const menuWidth = 400

// menu is the first screen.
type menu struct {
	name    widget.Field
	problem string
}

func newMenu(a *app) *menu {
	m := &menu{name: widget.Field{ID: "Your name", Placeholder: defaultName, MaxRunes: wire.MaxNameRunes}}
	m.name.Set(a.name)
	return m
}

func (m *menu) failed(err error) { m.problem = sentence(err.Error()) }

func (m *menu) update(a *app) {
	const bigButton, buttonGap = 46, 8
	f := &a.form
	a.showBackdrop()
	rest := f.Bounds
	panel := rest.CutLeft(menuWidth, margin)
	f.Box(panel, 0, paint.Panel)
	r := panel.Centred(menuWidth-72, paint.MinHeight-48)

	logo := r.CutTop(64, 0)
	logo.CutLeft(f.Text(logo, "Ghost", paint.Banner, paint.Bright, paint.Left), 0)
	f.Text(logo, "line", paint.Banner, paint.Accent, paint.Left)
	f.Text(r.CutTop(28, 18), "When you lag, your ghost drives on.", paint.Body, paint.Muted, paint.Left)

	if f.Button(r.CutTop(bigButton, buttonGap), "Race") {
		a.show(&connecting{plan: plan{kind: solo}, from: newMenu(a)})
	}
	if f.Button(r.CutTop(bigButton, buttonGap), "Host a game") {
		a.show(newHosting(a))
	}
	if f.Button(r.CutTop(bigButton, buttonGap), "Join a game") {
		a.show(newJoining(a))
	}
	if f.Button(r.CutTop(bigButton, buttonGap), "Field test") {
		a.show(newOrganiser())
	}
	if f.Button(r.CutTop(bigButton, buttonGap), "Replays") {
		a.show(&replays{})
	}
	if labelledField(f, &r, &m.name) {
		f.Focus("Race")
	}
	if name := wire.Clean(m.name.String(), wire.MaxNameRunes); name != a.name {
		a.name, a.settings.Name = name, name
	}
	if f.Button(r.CutTop(widget.Height, sectionGap), "Quit") {
		a.quit = true
	}
	if f.Take(widget.Back) {
		f.Focus("Quit")
	}
	controls(f, r.CutBottom(labelHeight+4*30, 0))

	if m.problem != "" {
		card := rest.Centred(dialogWidth, 120)
		f.Box(card, panelRadius, paint.Panel)
		f.Paragraph(card.Inset(margin, margin), m.problem, paint.Body, paint.Danger, paint.Left)
	}
}

func controls(f *widget.Form, r paint.Rect) {
	label(f, &r, "Controls")
	for _, pair := range [][2]widget.Hint{
		{{Key: "↑ / W", Does: "Accelerate"}, {Key: "R", Does: "Rescue"}},
		{{Key: "↓ / S", Does: "Brake, reverse"}, {Key: "Esc", Does: "Pause"}},
		{{Key: "← / A", Does: "Steer left"}, {Key: "F11", Does: "Full screen"}},
		{{Key: "→ / D", Does: "Steer right"}, {Key: "F10", Does: "Mute"}},
	} {
		row := r.CutTop(30, 0)
		widget.Hints(f.Sheet, row.CutLeft(196, 0), paint.Left, pair[0])
		widget.Hints(f.Sheet, row, paint.Left, pair[1])
	}
}
