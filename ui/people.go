package ui

import (
	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const peopleLabel = "Kick or ban"

// people is the leader's page for sending players away. It lies over the lobby or a race's menu.
type people struct {
	list widget.List
	// chosen is who the leader is deciding about. The list may change meanwhile, and must not change who that is.
	chosen *person
}

type person struct {
	wire.Profile
	id     wire.PlayerID
	banned bool
}

// others returns whom the leader could send away, and then whom they could let back.
func others(room *wire.Lobby) (all []person) {
	for _, p := range room.Players {
		if p.ID != room.You {
			all = append(all, person{Profile: p.Profile, id: p.ID})
		}
	}
	for _, b := range room.Banned {
		all = append(all, person{wire.Profile{Name: b.Name}, b.Player, true})
	}
	return all
}

// moderates reports whether the player may open the page, and would find anyone on it.
func (p *party) moderates() bool {
	room := &p.status.Lobby
	return p.chooses() && !room.Solo && len(room.Players)+len(room.Banned) > 1
}

func (p *party) openPeople(a *app) {
	p.people = &people{list: widget.List{ID: "people", RowHeight: 34, Pickable: true}}
	a.refocus("")
}

// showPeople draws the page, if it is open, and reports whether it is.
func (p *party) showPeople(a *app) bool {
	switch page := p.people; {
	case page == nil:
		return false
	case !p.moderates():
		p.people = nil
		return false
	case page.chosen != nil:
		page.decide(a, p)
	default:
		page.choose(a, p)
	}
	return true
}

func (p *people) choose(a *app, g *party) {
	f, all := &a.form, others(&g.status.Lobby)
	page := newPage(f, dialogWidth, 480, peopleLabel, formHints("Back")...)
	back := page.body.CutBottom(widget.Height, gap)
	picked := f.Rows(page.body, &p.list, len(all), func(i int, row paint.Rect) {
		if all[i].banned {
			row.CutRight(f.Text(row, "BANNED", paint.Caption, paint.Amber, paint.Right), 8)
		} else {
			badge(f, &row, all[i].Colour)
		}
		f.Text(row, all[i].Name, paint.Body, paint.Bright, paint.Left)
	})
	if f.Button(back, "Back") || f.Take(widget.Back) {
		g.people = nil
		a.refocus("")
	} else if picked >= 0 {
		p.chosen = &all[picked]
		a.refocus("Cancel")
	}
}

func (p *people) decide(a *app, g *party) {
	type action struct {
		label   string
		request wire.Request
	}
	f, who := &a.form, p.chosen
	note := "A kicked player loses their car in this race, and may join again. A banned one stays out until you lift the ban."
	actions := []action{
		{"Kick", wire.Request{Remove: &wire.Removal{Player: who.id}}},
		{"Ban", wire.Request{Remove: &wire.Removal{Player: who.id, Ban: true}}},
	}
	if who.banned {
		note, actions = "This player is banned from the game.", []action{{"Lift the ban", wire.Request{Unban: who.id}}}
	}
	page := newPage(f, dialogWidth, 262+float64(len(actions)+1)*(widget.Height+gap), peopleLabel, formHints("Cancel")...)
	f.Text(page.body.CutTop(30, 6), who.Name, paint.Strong, paint.Accent, paint.Left)
	f.Paragraph(page.body.CutTop(76, gap), note, paint.Small, paint.Muted, paint.Left)
	done := false
	for _, act := range actions {
		if f.Button(page.body.CutTop(widget.Height, gap), act.label) {
			g.Request(act.request)
			done = true
		}
	}
	if f.Button(page.body.CutTop(widget.Height, gap), "Cancel") || f.Take(widget.Back) || done {
		p.chosen = nil
		a.refocus("")
	}
}
