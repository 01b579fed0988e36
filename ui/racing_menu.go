package ui

import (
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

func (r *racing) setMenu(a *app, g *party, open bool) {
	r.menuOpen, g.people = open, nil
	a.form.Turn(0)
	if g.status.Lobby.Solo {
		g.Request(wire.Request{Pause: &open})
	}
}

// pauseItem is a button of the menu that a race opens.
type pauseItem struct {
	label string
	do    func()
}

func settingsItem(a *app) pauseItem {
	return pauseItem{"Settings", func() { a.show(newSettings(a, a.screen)) }}
}

func (r *racing) menu(a *app, g *party) {
	if g.showPeople(a) {
		return
	}
	title, note := "Still racing", "The race goes on: only a solo race can be paused."
	var items []pauseItem
	switch {
	case g.status.Lobby.Solo:
		title, note = "Paused", "The race waits for you."
		items = []pauseItem{{"Restart", g.restart}, {"Change the race", g.abort}}
	case g.leads():
		items = []pauseItem{{"Abort the race for everyone", g.abort}}
	}
	if g.moderates() {
		items = append(items, pauseItem{peopleLabel, func() { g.openPeople(a) }})
	}
	r.offer(a, g, title, note, append(items, settingsItem(a), pauseItem{g.leaveLabel(), a.leaveGame})...)
}

// offer lays the menu out, with the way back to the race above the given items.
func (r *racing) offer(a *app, g *party, title, note string, items ...pauseItem) {
	items = append([]pauseItem{{"Resume", func() { r.setMenu(a, g, false) }}}, items...)
	f := &a.form
	p := newPage(f, 440, 194+float64(len(items))*(widget.Height+gap), title, formHints("Resume")...)
	f.Text(p.body.CutTop(20, 20), note, paint.Small, paint.Amber, paint.Left)
	widget.Hints(f.Sheet, p.body.CutBottom(22, 0), paint.Left, viewHints(a)...)
	offerItems(f, items, func() paint.Rect { return p.body.CutTop(widget.Height, gap) })
}

// viewHints names the keys that change what a race shows.
func viewHints(a *app) []widget.Hint {
	camera := "North-up camera"
	if a.settings.NorthUp {
		camera = "Chase camera"
	}
	return []widget.Hint{{Key: a.hintKey(device.Graph), Does: "Network graph"}, {Key: a.hintKey(device.Camera), Does: camera}}
}
