package ui

import (
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

func (r *racing) setMenu(a *app, g *party, open bool) {
	r.menuOpen = open
	a.form.Turn(0)
	if g.status.Lobby.Solo {
		g.Request(wire.Request{Pause: &open})
	}
}

func (r *racing) menu(a *app, g *party) {
	type item struct {
		label string
		do    func()
	}
	abort := func() { g.Request(wire.Request{Abort: true}) }
	title, note := "Still racing", "The race goes on: only a solo race can be paused."
	items := []item{{"Resume", func() { r.setMenu(a, g, false) }}}
	switch {
	case g.status.Lobby.Solo:
		title, note = "Paused", "The race waits for you."
		items = append(items, item{"Restart", func() {
			g.restarting = true
			abort()
			g.setReady(true)
		}}, item{"Change the race", abort})
	case g.leads():
		items = append(items, item{"Abort the race for everyone", abort})
	}
	items = append(items, item{"Settings", func() { a.show(newSettings(a, a.screen)) }}, item{g.leaveLabel(), a.leaveToMenu})

	f := &a.form
	p := newPage(f, 440, 194+float64(len(items))*(widget.Height+gap), title, formHints("Resume")...)
	f.Text(p.body.CutTop(20, 20), note, paint.Small, paint.Amber, paint.Left)
	widget.Hints(f.Sheet, p.body.CutBottom(22, 0), paint.Left, viewHints(a)...)
	var chosen func()
	for _, it := range items {
		if f.Button(p.body.CutTop(widget.Height, gap), it.label) {
			chosen = it.do
		}
	}
	if chosen != nil {
		chosen()
	}
}

// viewHints names the keys that change what a race shows.
func viewHints(a *app) []widget.Hint {
	camera := "North-up camera"
	if a.settings.NorthUp {
		camera = "Chase camera"
	}
	return []widget.Hint{{Key: a.hintKey(device.Graph), Does: "Network graph"}, {Key: a.hintKey(device.Camera), Does: camera}}
}
