// Package lobby is the screen between races: who is there, their tally and chat, and the choice of the next race.
package lobby

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/chat"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/moderation"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	readyID    = "ready"
	linkHeight = 28
	// lobbyTitleWidth is the least that the addresses leave of the header.
	lobbyTitleWidth = 150
	// autopilotEvery is how often the autopilot repeats that it is ready, until the lobby shows it.
	autopilotEvery = time.Second
)

// Deps is what a lobby needs.
type Deps struct {
	Game      *play.Game
	Autopilot bool
	Leave     func()
	Chat      *chat.Panel
	Standings func() shell.Screen // of a championship
	LastRace  func() shell.Screen // the results of the tally's
}

// lobby is where players gather between races. With only its setup, it prepares a solo race.
type lobby struct {
	Deps
	setup   setup
	seats   seats
	people  moderation.Page
	tally   tally
	players widget.List
	readyAt time.Duration
}

// New returns a game's lobby.
func New(deps Deps) shell.Screen {
	return &lobby{
		Deps: deps, setup: setup{Deps: deps}, seats: newSeats(), tally: newTally(),
		players: widget.List{ID: "players", RowHeight: 26},
	}
}

func (l *lobby) Update(win *shell.Window) {
	g := l.Game
	win.ShowBackdrop()
	if l.Autopilot && !g.Status.Lobby.Me().Ready && win.Now >= l.readyAt {
		l.readyAt = win.Now + autopilotEvery
		g.SetReady(true)
	}
	if l.people.Show(win, g) || l.seats.show(win, g) || l.setup.showOptions(win, g) || l.setup.showTracks(win, g) {
		return
	}
	win.Form.Prefer(readyID)
	if g.Status.Lobby.Solo {
		l.alone(win, g)
	} else {
		l.together(win, g)
	}
}

// send asks for every edit that is waiting, so that the race does not start without it.
func (l *lobby) send(win *shell.Window, g *play.Game) {
	l.setup.send(g)
	l.seats.finish(win, g)
}

func lobbyHints(escape string) []widget.Hint {
	return append([]widget.Hint{{Key: "← →", Does: "Change"}}, page.Hints(escape)...)
}

func (l *lobby) alone(win *shell.Window, g *play.Game) {
	f := &win.Form
	title, start := "Race", "Start the race"
	if c := g.Status.Lobby.Championship; c.Running() {
		title, start = "Championship", fmt.Sprint("Start round ", c.Raced+1)
	} else if l.setup.choice.value.Rounds > 1 {
		title, start = "Championship", "Start the championship"
	}
	p := page.New(f, 900, 696, title, lobbyHints("Back")...)
	header := p.Header.Centred(p.Header.W, linkHeight)
	l.setup.tracksButton(win, g, &header)
	buttons := p.Body.CutBottom(widget.Height, 14)
	const choicesWidth = 380
	choices := p.Body.CutRight(choicesWidth, page.SectionGap)
	l.setup.choices(win, g, choices.CutTop(choicesHeight, page.Gap))
	l.seats.summary(win, g, &choices)
	l.setup.preview(win, p.Body)
	if f.Button(readyID, buttons.CutRight(choicesWidth, page.Gap), start) {
		l.send(win, g)
		g.SetReady(true)
	}
	if page.Back(f, &buttons, "Back") {
		l.Leave()
	}
}

func (l *lobby) together(win *shell.Window, g *play.Game) {
	const leaveID = "leave"
	f, room := &win.Form, &g.Status.Lobby
	p := page.New(f, 1140, 696, "", lobbyHints("Leave")...)
	l.takeTyping(f)
	title := p.Header
	title.CutRight(addresses(f, p.Header.CutRight(p.Header.W-lobbyTitleWidth, 0), g), page.SectionGap)
	f.Fit(title, cmp.Or(g.Title, room.Room, "Lobby"), paint.Bright, paint.Left, paint.Title, paint.Heading, paint.Strong)
	buttons := p.Body.CutBottom(widget.Height, 14)
	side := (p.Body.W - 320 - 2*page.SectionGap) / 2
	l.showPeople(win, g, p.Body.CutLeft(side, page.SectionGap))
	talk := p.Body.CutRight(side, page.SectionGap)
	l.showNextRace(win, g, p.Body)
	l.tally.show(f, &talk, g)
	if last := g.Status.Tally.Last; last != nil && lastRace(f, talk.CutTop(lastRaceHeight, page.Gap), last) {
		win.Show(l.LastRace())
	}
	l.Chat.Update(f, talk, g)

	leave, toggle := buttons.CutLeft(page.ButtonWidth, page.SectionGap), buttons.CutRight(page.ButtonWidth, page.Gap)
	var start paint.Rect
	if g.Leads() {
		start = buttons.CutRight(220, page.SectionGap)
	}
	words, ink := waitingFor(g)
	lines := float64(min(len(f.Wrap(words, paint.Small, buttons.W)), 2))
	f.Paragraph(buttons.Centred(buttons.W, lines*paint.Small.Leading()+1), words, paint.Small, ink, paint.Right)

	ready, action := g.Status.Lobby.Me().Ready, "I’m ready"
	if ready {
		action = "Cancel ready"
	}
	if f.Button(readyID, toggle, action) {
		l.send(win, g)
		g.SetReady(!ready)
	}
	if g.Leads() && f.Button("start", start, startLabel(room)) {
		l.send(win, g)
		g.Request(wire.Request{Start: true})
	}
	// One stray Esc must not close a game on everyone: the first moves to the button, and the second presses it.
	if f.Button(leaveID, leave, g.LeaveLabel()) || f.Focused() == leaveID && f.Take(widget.Back) {
		l.Leave()
	}
	if f.Take(widget.Back) {
		f.Focus(leaveID)
	}
}

// takeTyping lets a player just start typing: their name if they have none yet, and otherwise a line of chat.
func (l *lobby) takeTyping(f *widget.Form) {
	switch name := &l.seats.names[0]; {
	case !f.Typing() || f.Focused() != readyID:
	case name.unnamed != "":
		f.Focus(name.ID)
	default:
		f.Focus(chat.FieldID)
	}
}

func (l *lobby) showPeople(win *shell.Window, g *play.Game, r paint.Rect) {
	f := &win.Form
	page.Label(f, &r, "At this computer")
	l.seats.summary(win, g, &r)
	var moderate, clearTally paint.Rect
	if g.Chooses() && len(g.Status.Tally.Scores) > 0 {
		clearTally = r.CutBottom(linkHeight, 4)
	}
	if moderation.Label(g) != "" {
		moderate = r.CutBottom(linkHeight, 4)
	}
	l.roster(f, r, &g.Status.Lobby)
	if moderate.H > 0 && f.Button("moderate", moderate, moderation.Label(g)) {
		l.people.Open(win)
	}
	if clearTally.H > 0 && f.Confirm(&l.tally.clear, "clear", clearTally, "Clear the tally", "Lose all points?") {
		g.Request(wire.Request{ClearTally: true})
	}
}

func (l *lobby) showNextRace(win *shell.Window, g *play.Game, r paint.Rect) {
	room, words := &g.Status.Lobby, "Next race"
	switch {
	case len(room.Ballot) > 0 && !g.Chooses():
		words += " · vote for the track"
	case room.Fixed:
		words += " · locked by the server"
	case !g.Leads():
		words += " · the leader chooses"
	}
	heading := r.CutTop(page.LabelHeight, 0)
	l.setup.tracksButton(win, g, &heading)
	page.Label(&win.Form, &heading, words)
	l.setup.choices(win, g, r.CutBottom(choicesHeight, page.Gap))
	l.setup.preview(win, r)
}

// addresses returns how much of r's right it has taken.
func addresses(f *widget.Form, r paint.Rect, g *play.Game) float64 {
	const shown = 3
	heading, list, ink := "FRIENDS JOIN AT", strings.Join(g.Addresses[:min(len(g.Addresses), shown)], "  ·  "), paint.Accent
	switch {
	case g.Dedicated: // a ticket may have led to another server than the one that was called
		heading, list = "A ROOM ON", g.Status.Server.String()
	case !g.Hosting():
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
	page.Label(f, &r, hud.Count(len(lines), "player"))
	f.Rows(r, &l.players, len(lines), func(i int, row paint.Rect) {
		player, name := lines[i], paint.Bright
		if player.ID == room.You {
			name = paint.Accent
		}
		state, ink := "NOT READY", paint.Faint
		if player.Ready {
			state, ink = "✓ READY", paint.Accent
		} else if player.OnResults {
			state, ink = "RESULTS", paint.Muted
		}
		page.Badge(f, &row, l.setup.livery(player.who.Colour))
		width := f.Text(row, state, paint.Caption, ink, paint.Right)
		if !player.rated {
			row.CutRight(width, 8)
		} else { // in a column, whatever the state's width
			row.CutRight(f.Width("NOT READY", paint.Caption), 8)
			row.CutRight(f.Text(row, strconv.Itoa(player.Rating), paint.Caption, paint.Muted, paint.Right), 8)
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

// leftOut returns the other players who would only watch a race that started now.
func leftOut(room *wire.Lobby) (players []wire.Player) {
	for _, player := range room.Players {
		if !player.Ready && !player.OnResults && player.ID != room.You {
			players = append(players, player)
		}
	}
	return players
}

func startLabel(room *wire.Lobby) string {
	if len(leftOut(room)) > 0 {
		return "Start without them"
	}
	return "Start now"
}

// waitingFor says why the race has not started, and what starting it would do.
func waitingFor(g *play.Game) (string, paint.Colour) {
	room := &g.Status.Lobby
	ready, out := g.Ready(), leftOut(room)
	switch {
	case room.StartsInS > 0:
		return fmt.Sprintf("Starts in %d s. Whoever is not ready will watch.", room.StartsInS), paint.Amber
	case len(room.Players) < room.MinPlayers:
		return "Waiting for " + hud.Count(room.MinPlayers-len(room.Players), "more player"), paint.Muted
	case !room.Me().Ready && ready == len(room.Players)-1:
		return "Waiting for you", paint.Amber
	case g.Leads() && len(out) == 1:
		return out[0].Name + " is not ready, and would only watch.", paint.Muted
	case g.Leads() && len(out) > 1:
		return fmt.Sprintf("%d are not ready, and would only watch.", len(out)), paint.Muted
	}
	return fmt.Sprintf("%d of %d ready", ready, len(room.Players)), paint.Muted
}
