package ui

import (
	"cmp"
	"slices"

	"ghostline/internal/geom"
	"ghostline/net/wire"
	"ghostline/tracks/named"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	menuWidth, menuGap = 440, 10
	menuHeight         = 666
	quickRaceLabel     = "Quick race"

	keyCardRows, keyCardRow = 5, 28
	keyCardHeight           = labelHeight + keyCardRows*keyCardRow + 2*gap
)

// menu is the first screen.
type menu struct {
	name    widget.Field
	problem string

	// What describe saw in the frame before.
	pointer            geom.Vec
	focused, described string
}

func newMenu(a *app) *menu {
	m := &menu{name: widget.Field{ID: "Your name", Placeholder: defaultName, MaxRunes: wire.MaxNameRunes}}
	m.name.Set(a.name)
	return m
}

func (m *menu) failed(err error) { m.problem = sentence(err.Error()) }

// mainItem is a way out of the menu.
type mainItem struct {
	label, about string
	open         func(*app) screen // nil quits
}

// menuRows returns the menu's items, as they are laid out. The ways to play stand in pairs.
func menuRows() (quick, play, network, rest []mainItem) {
	return []mainItem{
			{quickRaceLabel, "One race against bots, on any track.", func(a *app) screen { return &connecting{plan: plan{kind: solo}, from: newMenu(a)} }},
		}, []mainItem{
			{"Championship", "A series of races, for points.", newChampionship},
			{"Time trial", "Alone against the ghost of your best lap.", newTrials},
			{kindLabel(named.Street), "Race between the walls of a new city.", newGenerated(named.Street)},
			{kindLabel(named.Rally), "One run down a new forest trail, on gravel.", newGenerated(named.Rally)},
			{"City", "Drive among traffic, or watch it find its way.", newCity},
			{"Split screen", "Two players at this computer.", newSplitScreen},
			{"Ghost lab", "See how a ghost drives through an outage.", newGhostLab},
			{"Track studio", "Build a track, and see how it races.", func(a *app) screen { return newStudio(a) }},
		}, []mainItem{
			{"Host a game", "Open a race that friends can join.", func(a *app) screen { return newHosting(a) }},
			{"Join a game", "Find a race nearby, or type its address.", func(a *app) screen { return newJoining(a) }},
		}, []mainItem{
			{"Replays", "Watch your recent races again.", func(*app) screen { return &replays{} }},
			{"Field test", "Run a study of the ghost with participants.", func(*app) screen { return newOrganiser() }},
			{"Settings", "Sound, picture and keys.", func(a *app) screen { return newSettings(a, newMenu(a)) }},
			{"Quit", "Close the game.", nil},
		}
}

func (m *menu) update(a *app) {
	f := &a.form
	a.showBackdrop()
	f.Grid()
	rest := f.Bounds
	panel := rest.CutLeft(menuWidth, margin)
	f.Box(panel, 0, paint.Panel)
	r := panel.Centred(menuWidth-56, menuHeight)

	logo := r.CutTop(64, 0)
	logo.CutLeft(f.Text(logo, "Ghost", paint.Banner, paint.Bright, paint.Left), 0)
	f.Text(logo, "line", paint.Banner, paint.Accent, paint.Left)
	f.Text(r.CutTop(28, 20), "When you lag, your ghost drives on.", paint.Body, paint.Muted, paint.Left)

	about := map[string]string{m.name.ID: "What other players and the results call you."}
	row := func(r paint.Rect, button func(paint.Rect, string) bool, items []mainItem) {
		width := (r.W+menuGap)/float64(len(items)) - menuGap
		for _, item := range items {
			if about[item.label] = item.about; !button(r.CutLeft(width, menuGap), item.label) {
				continue
			}
			if a.quit = item.open == nil; !a.quit {
				a.show(item.open(a))
			}
		}
	}
	quick, play, network, others := menuRows()
	row(r.CutTop(60, menuGap), f.Button, quick)
	for pair := range slices.Chunk(play, 2) {
		row(r.CutTop(widget.Height, menuGap), f.Button, pair)
	}
	r.CutTop(4, 0)
	label(f, &r, "On your network")
	row(r.CutTop(widget.Height, menuGap+4), f.Button, network)
	m.editName(a, &r)
	r.CutTop(gap, 0)
	row(r.CutTop(36, gap), f.Link, others)
	if f.Take(widget.Back) {
		f.Focus("Quit")
	}
	f.Box(r.CutTop(1, gap), 0, paint.Hover)
	f.Text(r.CutTop(24, 0), m.describe(f, a.keys.Pointer, about), paint.Small, paint.Accent, paint.Centre)

	rest = rest.Inset(0, margin)
	rest.W -= margin
	keyCard(a, rest.CutBottom(keyCardHeight, gap))
	if m.problem != "" {
		card := rest.Centred(min(dialogWidth, rest.W), 170)
		f.Box(card, panelRadius, paint.Panel)
		f.Paragraph(card.Inset(margin, margin), m.problem, paint.Body, paint.Danger, paint.Left)
	}
}

func (m *menu) editName(a *app, r *paint.Rect) {
	if labelledField(&a.form, r, &m.name) {
		a.form.Focus(quickRaceLabel)
	}
	if name := wire.Clean(m.name.String(), wire.MaxNameRunes); name != a.name {
		a.name, a.settings.Name = name, name
	}
}

// describe tells of the item that the player came to last, by the focus or by the pointer.
func (m *menu) describe(f *widget.Form, pointer geom.Vec, about map[string]string) string {
	if pointer != m.pointer && m.focused != "" {
		m.described = f.Pointed()
	}
	if f.Focused() != m.focused {
		m.described = ""
	}
	m.pointer, m.focused = pointer, f.Focused()
	return about[cmp.Or(m.described, m.focused)]
}

// keyCard draws a card of the keys as they are bound, or of the gamepad's buttons, at the right of r.
func keyCard(a *app, r paint.Rect) {
	f := &a.form
	both := func(c device.Controls) widget.Hint {
		first, second := device.ActionOf(0, c), device.ActionOf(1, c)
		does := actionLabel(first)
		if f.OnPad() {
			return widget.Hint{Key: first.PadButton(), Does: does}
		}
		return widget.Hint{Key: a.keyName(first) + " / " + a.keyName(second), Does: does}
	}
	mute := widget.Hint{Key: "F10", Does: "Mute"}
	if a.settings.Muted {
		mute.Does = "Unmute"
	}
	hints := []widget.Hint{
		both(device.Throttle), both(device.Brake),
		both(device.SteerLeft), both(device.SteerRight), both(device.Rescue),
		{Key: a.hintKey(device.Camera), Does: actionLabel(device.Camera)}, {Key: a.hintKey(device.Graph), Does: actionLabel(device.Graph)},
		widget.ForPad(f.OnPad(), widget.Hint{Key: "Esc", Does: "Pause"})[0], mute, {Key: "F11", Does: "Full screen"},
	}
	var widths [2]float64
	for i, h := range hints {
		widths[i/keyCardRows] = max(widths[i/keyCardRows], widget.HintsWidth(f.Sheet, h))
	}
	const padding = 14
	width := widths[0] + widths[1] + 3*padding
	if width > r.W { // keys with long names leave room for the driving ones only
		hints, width = hints[:keyCardRows], widths[0]+2*padding
	}
	card := r.CutRight(width, 0)
	f.Box(card, panelRadius, paint.Glass)
	card = card.Inset(padding, gap)
	label(f, &card, "Controls")
	for i, h := range hints {
		cell := paint.Rect{X: card.X + float64(i/keyCardRows)*(widths[0]+padding), Y: card.Y + float64(i%keyCardRows)*keyCardRow, W: widths[i/keyCardRows], H: keyCardRow}
		widget.Hints(f.Sheet, cell, paint.Left, h)
	}
}
