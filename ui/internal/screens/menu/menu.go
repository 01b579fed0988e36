// Package menu is the first screen. It is told where its buttons lead, and so knows no other feature but the settings.
package menu

import (
	"cmp"
	"slices"

	"ghostline/internal/geom"
	"ghostline/net/wire"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/screens/settings"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	menuWidth, menuGap      = 440, 10
	menuHeight              = 666
	tallButton, shortButton = 56, 38
	quickRaceID, quitID     = "quick race", "quit"

	keyCardRows, keyCardRow = 6, 26
	keyCardHeight           = page.LabelHeight + keyCardRows*keyCardRow + 2*page.Gap
)

// Entries makes the screen that each of the menu's buttons leads to.
type Entries struct {
	QuickRace, Championship, TimeTrial, StreetCircuit, RallyStage func() shell.Screen
	Cups, City, SplitScreen, GhostLab, Studio                     func() shell.Screen
	Host, Join, Replays, FieldTest                                func() shell.Screen

	Import func(path string) shell.Screen // for a file that is dropped on the window
}

// Screen is the menu.
type Screen struct {
	entries Entries
	name    widget.Field
	problem string

	// What describe saw in the frame before.
	pointer            geom.Vec
	focused, described string
}

// New returns the menu, with the player's name in its field.
func New(win *shell.Window, entries Entries) *Screen {
	m := &Screen{entries: entries}
	m.name = widget.Field{ID: "your name", Label: "Your name", Placeholder: shell.DefaultName, MaxRunes: wire.MaxNameRunes}
	m.name.Set(win.Name)
	return m
}

// Failed says why a game could not be opened.
func (m *Screen) Failed(err error) { m.problem = page.Sentence(err.Error()) }

// item is a way out of the menu.
type item struct {
	id, label, about string
	open             func() shell.Screen // nil quits
}

// rows returns the menu's items, as they are laid out: playing and hosting first. All but the first and the last
// stand in pairs.
func (m *Screen) rows(win *shell.Window) (quick, first, more, rest []item) {
	to := &m.entries
	quick = []item{{quickRaceID, "Quick race", "One race against bots, on any track.", to.QuickRace}}
	first = []item{
		{"host a game", "Host a game", "Open a race that friends on your network can join.", to.Host},
		{"join a game", "Join a game", "Find a race nearby, or type its address.", to.Join},
		{"cups", "Cups", "Race seven rivals for a trophy.", to.Cups},
		{"split screen", "Split screen", "Up to four players at this computer.", to.SplitScreen},
	}
	more = []item{
		{"time trial", "Time trial", "Alone against a pace car that drives your best lap.", to.TimeTrial},
		{"championship", "Championship", "A series of races that you choose, for points.", to.Championship},
		{"rally", catalogue.KindLabel(lookup.Rally), "One run down a new forest trail, on gravel.", to.RallyStage},
		{"street", catalogue.KindLabel(lookup.Street), "Race between the walls of a new city.", to.StreetCircuit},
		{"city", "City", "Drive among traffic, or watch it find its way.", to.City},
		{"track studio", "Track studio", "Build or draw a track, or drop a GPS trace here.", to.Studio},
	}
	rest = []item{
		{"replays", "Replays", "Watch your recent races again.", to.Replays},
		{"settings", "Settings", "Driving aids, sound, picture, keys, pads and wheels.", func() shell.Screen { return settings.New(win.Menu()) }},
		{"research", "Research", "See how the ghost works, or run a study of it.", func() shell.Screen { return research{to} }},
		{quitID, "Quit", "Close the game.", nil},
	}
	return quick, first, more, rest
}

// Update lays the menu out.
func (m *Screen) Update(win *shell.Window) {
	f := &win.Form
	win.ShowBackdrop()
	if dropped := win.Keys.Dropped; len(dropped) > 0 {
		win.Show(m.entries.Import(dropped[0]))
	}
	f.Grid()
	rest := f.Bounds
	panel := rest.CutLeft(menuWidth, page.Margin)
	f.Box(panel, 0, paint.Panel)
	r := panel.Centred(menuWidth-56, menuHeight)

	logo := r.CutTop(64, 0)
	logo.CutLeft(f.Text(logo, "Ghost", paint.Banner, paint.Bright, paint.Left), 0)
	f.Text(logo, "line", paint.Banner, paint.Accent, paint.Left)
	f.Text(r.CutTop(28, 20), "When you lag, your ghost drives on.", paint.Body, paint.Muted, paint.Left)

	about := map[string]string{m.name.ID: "What other players and the results call you."}
	row := func(r paint.Rect, button func(string, paint.Rect, string) bool, items []item) {
		width := (r.W+menuGap)/float64(len(items)) - menuGap
		for _, item := range items {
			about[item.id] = item.about
			if !button(item.id, r.CutLeft(width, menuGap), item.label) {
				continue
			}
			if item.open == nil {
				win.Quit(nil)
			} else {
				win.Show(item.open())
			}
		}
	}
	quick, first, more, others := m.rows(win)
	row(r.CutTop(tallButton, menuGap), f.Button, quick)
	for pair := range slices.Chunk(first, 2) {
		row(r.CutTop(tallButton, menuGap), f.Button, pair)
	}
	r.CutTop(4, 0)
	page.Label(f, &r, "More ways to play")
	for pair := range slices.Chunk(more, 2) {
		row(r.CutTop(shortButton, menuGap), f.Button, pair)
	}
	r.CutTop(4, 0)
	m.editName(win, &r)
	r.CutTop(page.Gap, 0)
	row(r.CutTop(36, page.Gap), f.Link, others)
	if f.Take(widget.Back) {
		f.Focus(quitID)
	}
	f.Box(r.CutTop(1, page.Gap), 0, paint.Hover)
	f.Text(r.CutTop(24, 0), m.describe(f, win.Keys.Pointer, about), paint.Small, paint.Accent, paint.Centre)

	rest = rest.Inset(0, page.Margin)
	rest.W -= page.Margin
	keyCard(win, rest.CutBottom(keyCardHeight, page.Gap))
	if m.problem != "" {
		card := rest.Centred(min(page.DialogWidth, rest.W), 170)
		f.Box(card, page.PanelRadius, paint.Panel)
		f.Paragraph(card.Inset(page.Margin, page.Margin), m.problem, paint.Body, paint.Danger, paint.Left)
	}
}

func (m *Screen) editName(win *shell.Window, r *paint.Rect) {
	if page.Field(&win.Form, r, &m.name) {
		win.Form.Focus(quickRaceID)
	}
	if name := wire.Clean(m.name.String(), wire.MaxNameRunes); name != win.Name {
		win.Name, win.Settings.Name = name, name
	}
}

// describe tells of the item that the player came to last, by the focus or by the pointer.
func (m *Screen) describe(f *widget.Form, pointer geom.Vec, about map[string]string) string {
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
func keyCard(win *shell.Window, r paint.Rect) {
	f := &win.Form
	both := func(c device.Controls) widget.Hint {
		first, second := device.ActionOf(0, c), device.ActionOf(1, c)
		does := settings.ActionLabel(first)
		if f.OnPad() {
			return widget.Hint{Key: win.HintKey(first), Does: does}
		}
		return widget.Hint{Key: win.KeyName(first) + " / " + win.KeyName(second), Does: does}
	}
	mute := widget.Hint{Key: "F10", Does: "Mute"}
	if win.Settings.Muted {
		mute.Does = "Unmute"
	}
	hints := []widget.Hint{
		both(device.Throttle), both(device.Brake),
		both(device.SteerLeft), both(device.SteerRight), both(device.Handbrake), both(device.Rescue),
		{Key: win.HintKey(device.Camera), Does: settings.ActionLabel(device.Camera)}, {Key: win.HintKey(device.Graph), Does: settings.ActionLabel(device.Graph)},
		{Key: win.HintKey(device.Horn), Does: settings.ActionLabel(device.Horn)},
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
	f.Box(card, page.PanelRadius, paint.Glass)
	card = card.Inset(padding, page.Gap)
	page.Label(f, &card, "Controls")
	for i, h := range hints {
		cell := paint.Rect{X: card.X + float64(i/keyCardRows)*(widths[0]+padding), Y: card.Y + float64(i%keyCardRows)*keyCardRow, W: widths[i/keyCardRows], H: keyCardRow}
		widget.Hints(f.Sheet, cell, paint.Left, h)
	}
}
