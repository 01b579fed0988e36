// Package moderation is the page on which anyone mutes another player, and the leader kicks or bans one.
package moderation

import (
	"ghostline/net/wire"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// Label returns the page's title, which is also the button that opens it, or "" if there is nobody to list.
func Label(g *play.Game) string {
	switch {
	case len(others(g)) == 0:
		return ""
	case g.Chooses():
		return "Mute, kick or ban"
	}
	return "Mute a player"
}

// Page lists the other players. It lies over the lobby or a race's menu. Its zero value is closed.
type Page struct {
	open bool
	list widget.List
	// chosen is who the player is deciding about. The list may change meanwhile, and must not change who that is.
	chosen *person
}

type person struct {
	wire.Profile
	id     wire.PlayerID
	banned bool
}

// others returns the other players and then, for the leader, whom they could let back.
func others(g *play.Game) (all []person) {
	room := &g.Status.Lobby
	if room.Solo {
		return nil
	}
	for _, p := range room.Players {
		if p.ID != room.You {
			all = append(all, person{Profile: p.Profile, id: p.ID})
		}
	}
	for _, b := range room.Banned {
		if g.Chooses() {
			all = append(all, person{wire.Profile{Name: b.Name}, b.Player, true})
		}
	}
	return all
}

// Open shows the page from the next frame on.
func (p *Page) Open(win *shell.Window) {
	*p = Page{open: true, list: widget.List{ID: "people", RowHeight: 34, Pickable: true}}
	win.Refocus("")
}

// Show draws the page, if it is open, and reports whether it is.
func (p *Page) Show(win *shell.Window, g *play.Game) bool {
	p.open = p.open && Label(g) != ""
	switch {
	case !p.open:
		return false
	case p.chosen != nil:
		p.decide(win, g)
	default:
		p.choose(win, g)
	}
	return true
}

func (p *Page) choose(win *shell.Window, g *play.Game) {
	f, all := &win.Form, others(g)
	panel := page.New(f, page.DialogWidth, 480, Label(g), page.Hints("Back")...)
	back := panel.Body.CutBottom(widget.Height, page.Gap)
	picked := f.Rows(panel.Body, &p.list, len(all), func(i int, row paint.Rect) {
		if all[i].banned {
			row.CutRight(f.Text(row, "BANNED", paint.Caption, paint.Amber, paint.Right), 8)
		} else {
			page.Badge(f, &row, all[i].Colour)
		}
		if g.Muted[all[i].id] && !all[i].banned {
			row.CutRight(f.Text(row, "MUTED", paint.Caption, paint.Amber, paint.Right), 8)
		}
		f.Text(row, all[i].Name, paint.Body, paint.Bright, paint.Left)
	})
	if f.Button("back", back, "Back") || f.Take(widget.Back) {
		p.open = false
		win.Refocus("")
	} else if picked >= 0 {
		p.chosen = &all[picked]
		win.Refocus("cancel")
	}
}

func (p *Page) decide(win *shell.Window, g *play.Game) {
	f, who := &win.Form, p.chosen
	ask := func(id, label string, request wire.Request) page.Item {
		return page.Item{ID: id, Label: label, Do: func() { g.Request(request) }}
	}
	note := "You see none of a muted player’s chat, and do not hear their horn."
	actions := []page.Item{{ID: "mute", Label: "Mute", Do: func() { g.ToggleMute(who.id) }}}
	if g.Muted[who.id] {
		actions[0].Label = "Unmute"
	}
	switch {
	case who.banned:
		note, actions = "This player is banned from the game.", []page.Item{ask("unban", "Lift the ban", wire.Request{Unban: who.id})}
	case g.Chooses():
		note += " A kicked player loses their car in this race, and may join again. A banned one stays out until you lift the ban."
		actions = append(actions,
			ask("kick", "Kick", wire.Request{Remove: &wire.Removal{Player: who.id}}),
			ask("ban", "Ban", wire.Request{Remove: &wire.Removal{Player: who.id, Ban: true}}))
	}
	panel := page.New(f, page.DialogWidth, 262+float64(len(actions)+1)*(widget.Height+page.Gap), Label(g), page.Hints("Cancel")...)
	f.Text(panel.Body.CutTop(30, 6), who.Name, paint.Strong, paint.Accent, paint.Left)
	f.Paragraph(panel.Body.CutTop(76, page.Gap), note, paint.Small, paint.Muted, paint.Left)
	done := false
	for _, act := range actions {
		if f.Button(act.ID, panel.Body.CutTop(widget.Height, page.Gap), act.Label) {
			act.Do()
			done = true
		}
	}
	if f.Button("cancel", panel.Body.CutTop(widget.Height, page.Gap), "Cancel") || f.Take(widget.Back) || done {
		p.chosen = nil
		win.Refocus("")
	}
}
