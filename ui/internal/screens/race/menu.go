package race

import (
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/moderation"
	"ghostline/ui/internal/screens/settings"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// SetMenu opens or closes the menu. A solo race waits while it is open.
func (r *Screen) SetMenu(win *shell.Window, open bool) {
	r.MenuOpen, r.people = open, moderation.Page{}
	win.Form.NewScreen(0)
	if r.game.Status.Lobby.Solo {
		r.game.Request(wire.Request{Pause: &open})
	}
}

func (r *Screen) menu(win *shell.Window, g *play.Game) {
	if r.people.Show(win, g) {
		return
	}
	title, note := "Still racing", "The race goes on: only a solo race can be paused."
	var items []page.Item
	switch {
	case g.Status.Lobby.Solo:
		title, note = "Paused", "The race waits for you."
		items = []page.Item{{ID: "restart", Label: "Restart", Do: g.Restart}, {ID: "abort", Label: "Change the race", Do: g.Abort}}
		if g.Cup {
			items[1].Label = "Back to the cup"
		}
	case g.Leads():
		items = []page.Item{{ID: "abort", Label: "Abort the race for everyone", Do: g.Abort}}
	}
	if label := moderation.Label(g); label != "" {
		items = append(items, page.Item{ID: "moderate", Label: label, Do: func() { r.people.Open(win) }})
	}
	r.Offer(win, title, note, append(items, settings.Item(win, !g.Status.Lobby.Solo), page.Item{ID: "leave", Label: g.LeaveLabel(), Do: r.Leave})...)
}

// Offer lays the menu out, with the way back to the race above the given items.
func (r *Screen) Offer(win *shell.Window, title, note string, items ...page.Item) {
	items = append([]page.Item{{ID: "resume", Label: "Resume", Do: func() { r.SetMenu(win, false) }}}, items...)
	f := &win.Form
	p := page.New(f, 440, 194+float64(len(items))*(widget.Height+page.Gap), title, page.Hints("Resume")...)
	f.Text(p.Body.CutTop(20, 20), note, paint.Small, paint.Amber, paint.Left)
	widget.Hints(f.Sheet, p.Body.CutBottom(22, 0), paint.Left, ViewHints(win)...)
	page.Offer(f, items, func() paint.Rect { return p.Body.CutTop(widget.Height, page.Gap) })
}

// ViewHints names the keys that change what a race shows.
func ViewHints(win *shell.Window) []widget.Hint {
	camera := "North-up camera"
	if win.Settings.NorthUp {
		camera = "Chase camera"
	}
	return []widget.Hint{{Key: win.HintKey(device.Graph), Does: "Network graph"}, {Key: win.HintKey(device.Camera), Does: camera}}
}
