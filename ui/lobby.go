package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	readyID = "ready"
	// lobbyTitleWidth is the least that the addresses leave of the header.
	lobbyTitleWidth = 150
	// autopilotEvery is how often the autopilot repeats that it is ready, until the lobby shows it.
	autopilotEvery = time.Second
)

// lobby is where players gather between races. With only its setup, it prepares a solo race.
type lobby struct {
	setup   setup
	chat    chat
	players widget.List
	readyAt time.Duration
}

func newLobby() *lobby {
	return &lobby{setup: setup{name: secondNameField()}, chat: newChat(), players: widget.List{ID: "players", RowHeight: 26}}
}

func (l *lobby) update(a *app) {
	g := a.party
	a.showBackdrop()
	if a.options.Autopilot && !g.me().Ready && a.now >= l.readyAt {
		l.readyAt = a.now + autopilotEvery
		g.setReady(true)
	}
	if g.showPeople(a) {
		return
	}
	a.form.Prefer(readyID)
	if g.status.Lobby.Solo {
		l.alone(a, g)
	} else {
		l.together(a, g)
	}
}

func lobbyHints(escape string) []widget.Hint {
	return append([]widget.Hint{{Key: "← →", Does: "Change"}}, formHints(escape)...)
}

func (l *lobby) alone(a *app, g *party) {
	f := &a.form
	title, start := "Race", "Start the race"
	if c := g.status.Lobby.Championship; c.Running() {
		title, start = "Championship", fmt.Sprint("Start round ", c.Raced+1)
	} else if l.setup.choice.value.Rounds > 1 {
		title, start = "Championship", "Start the championship"
	}
	p := newPage(f, 900, 664, title, lobbyHints("Back")...)
	buttons := p.body.CutBottom(widget.Height, 14)
	const choicesWidth = 380
	choices := p.body.CutRight(choicesWidth, sectionGap)
	l.setup.choices(a, g, choices.CutTop(choicesHeight, gap))
	l.setup.seats(a, g, choices)
	l.setup.preview(a, p.body)
	if f.ButtonAs(readyID, buttons.CutRight(choicesWidth, gap), start) {
		l.setup.send(g)
		g.setReady(true)
	}
	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.leaveToMenu()
	}
}

func (l *lobby) together(a *app, g *party) {
	const leaveID = "leave"
	f, room := &a.form, &g.status.Lobby
	p := newPage(f, 1140, 672, "", lobbyHints("Leave")...)
	p.header.X, p.header.W = p.body.X, p.body.W
	title := p.header
	title.CutRight(addresses(f, p.header.CutRight(p.header.W-lobbyTitleWidth, 0), g), sectionGap)
	f.Fit(title, cmp.Or(g.roomTitle, room.Room, "Lobby"), paint.Bright, paint.Left, paint.Title, paint.Heading, paint.Strong)
	buttons := p.body.CutBottom(widget.Height, 14)
	side := (p.body.W - 320 - 2*sectionGap) / 2
	people := p.body.CutLeft(side, sectionGap)
	label(f, &people, "At this computer")
	l.setup.seats(a, g, people.CutTop(l.setup.seatsHeight(), gap))
	var moderate paint.Rect
	if g.moderates() {
		moderate = people.CutBottom(widget.Height, 6)
	}
	if l.roster(f, people, room); g.moderates() && f.Button(moderate, peopleLabel) {
		g.openPeople(a)
	}
	talk := p.body.CutRight(side, sectionGap)

	heading := "Next race"
	if room.Fixed {
		heading += " · locked by the server"
	} else if !g.leads() {
		heading += " · the leader chooses"
	}
	label(f, &p.body, heading)
	l.setup.choices(a, g, p.body.CutBottom(choicesHeight, gap))
	l.setup.preview(a, p.body)
	l.chat.update(f, talk, g)

	leave, toggle := buttons.CutLeft(buttonWidth, sectionGap), buttons.CutRight(buttonWidth, gap)
	var start paint.Rect
	if g.leads() {
		start = buttons.CutRight(220, sectionGap)
	}
	words, ink := waitingFor(room)
	f.Text(buttons, words, paint.Small, ink, paint.Right)

	ready, action := g.me().Ready, "I’m ready"
	if ready {
		action = "Cancel ready"
	}
	if f.ButtonAs(readyID, toggle, action) {
		l.setup.send(g)
		g.setReady(!ready)
	}
	if g.leads() && f.ButtonAs("start", start, startLabel(room)) {
		l.setup.send(g)
		g.Request(wire.Request{Start: true})
	}
	// One stray Esc must not close a game on everyone: the first moves to the button, and the second presses it.
	if f.ButtonAs(leaveID, leave, g.leaveLabel()) || f.Focused() == leaveID && f.Take(widget.Back) {
		a.leaveGame()
	}
	if f.Take(widget.Back) {
		f.Focus(leaveID)
	}
}

// addresses returns how much of r's right it has taken.
func addresses(f *widget.Form, r paint.Rect, g *party) float64 {
	const shown = 3
	heading, list, ink := "FRIENDS JOIN AT", strings.Join(g.addresses[:min(len(g.addresses), shown)], "  ·  "), paint.Accent
	switch {
	case g.rooms != nil: // a ticket may have led to another server than the one that was called
		heading, list = "A ROOM ON", g.status.Server.String()
	case !g.hosting():
		heading = "CONNECTED TO"
	case list == "":
		heading, list, ink = "NO NETWORK", "Connect this computer to one, so that friends can join", paint.Amber
	}
	width := f.Text(r.CutTop(20, 0), heading, paint.Caption, paint.Muted, paint.Right)
	return max(width, f.Text(r, list, paint.Strong, ink, paint.Right))
}

func (l *lobby) roster(f *widget.Form, r paint.Rect, room *wire.Lobby) {
	type line struct {
		*wire.Player
		who   wire.Profile
		leads bool
		rated bool // a second seat has no rating of its own
	}
	var lines []line
	for i := range room.Players {
		player := &room.Players[i]
		for seat, who := range player.Profiles() {
			lines = append(lines, line{player, who, seat == 0 && player.ID == room.Leader, seat == 0 && player.Rating != 0})
		}
	}
	label(f, &r, hud.Count(len(lines), "player"))
	f.Rows(r, &l.players, len(lines), func(i int, row paint.Rect) {
		player, name := lines[i], paint.Bright
		if player.ID == room.You {
			name = paint.Accent
		}
		state, ink := "NOT READY", paint.Faint
		if player.Ready {
			state, ink = "✓ READY", paint.Accent
		}
		badge(f, &row, player.who.Colour)
		width := f.Text(row, state, paint.Caption, ink, paint.Right)
		if !player.rated {
			row.CutRight(width, 8)
		} else { // in a column, whatever the state's width
			row.CutRight(f.Width("NOT READY", paint.Caption), 8)
			row.CutRight(f.Text(row, ratingText(player.Rating), paint.Caption, paint.Muted, paint.Right), 8)
		}
		if player.leads {
			row.W -= 20
		}
		row.CutLeft(f.Text(row, player.who.Name, paint.Small, name, paint.Left), 5)
		if player.leads {
			f.Text(row.CutLeft(16, 0), "★", paint.Caption, paint.Amber, paint.Left)
		}
	})
}

// idle counts the players who are not ready, and how many of those are others.
func idle(room *wire.Lobby) (all, others int) {
	for _, player := range room.Players {
		if !player.Ready {
			if all++; player.ID != room.You {
				others++
			}
		}
	}
	return all, others
}

func startLabel(room *wire.Lobby) string {
	if _, others := idle(room); others > 0 {
		return "Start without the idle"
	}
	return "Start now"
}

// waitingFor says why the race has not started.
func waitingFor(room *wire.Lobby) (string, paint.Colour) {
	all, others := idle(room)
	switch {
	case room.StartsInS > 0:
		return fmt.Sprintf("Starts in %d s, without the idle", room.StartsInS), paint.Amber
	case len(room.Players) < room.MinPlayers:
		return "Waiting for " + hud.Count(room.MinPlayers-len(room.Players), "more player"), paint.Muted
	case all > 0 && others == 0:
		return "Waiting for you", paint.Amber
	}
	return fmt.Sprintf("%d of %d ready", len(room.Players)-all, len(room.Players)), paint.Muted
}
