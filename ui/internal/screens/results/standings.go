package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// standings shows a championship's table: beside the next track or, after the last round, beside its podium.
type standings struct {
	Deps
	list    widget.List
	shownAt time.Duration
}

// NewStandings returns the table of a game's championship, which is shown from now.
func NewStandings(deps Deps, now time.Duration) shell.Screen {
	return &standings{deps, widget.List{ID: "standings"}, now}
}

func (s *standings) Update(win *shell.Window) {
	f, g := &win.Form, s.Game
	room, c := &g.Status.Lobby, g.Status.Lobby.Championship
	if c == nil { // it was abandoned, or another race is starting
		win.Show(s.Lobby())
		return
	}
	win.ShowBackdrop()
	title, next, back := "Standings", "Next round", "Lobby"
	if !c.Running() {
		title, next = championTitle(room), "New championship"
	}
	if room.Solo {
		back = "Setup"
	}
	if g.Cup {
		back = "The cup"
	}
	if g.Cup && !c.Running() {
		next, back = "Race the cup again", "Trophies"
	}
	p := newPage(f, g, len(c.Standings), title, fmt.Sprintf("After round %d of %d", c.Raced, len(c.Tracks)), back)
	f.Prefer(raceID)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	side := p.Body.CutLeft(p.Body.W*podiumShare, page.SectionGap)
	switch {
	case c.Running() && len(room.Ballot) > 0:
		page.Label(f, &side, play.NextRound(c)+" · vote for the track")
		if g.Ballot(f, side.CutTop(roomHeight, page.Gap)) {
			f.Focus(raceID)
		}
		g.Tracks.Preview(f, side, room, room.NextTrack())
	case c.Running():
		page.Label(f, &side, "Next · "+play.NextRound(c))
		f.Text(side.CutTop(32, page.RowGap), catalogue.Title(c.Tracks[c.Raced]), paint.Heading, paint.Bright, paint.Left)
		g.Tracks.Calendar(f, &side, c.Tracks, c.Raced)
		win.Backdrop.Course = cmp.Or(g.Tracks.Preview(f, side, room, c.Tracks[c.Raced]), win.Backdrop.Course)
	default:
		var top []medallist
		for _, who := range c.Standings[:min(len(c.Standings), podiumPlaces)] {
			top = append(top, medallist{who.Name, hud.Count(who.Points, "point"), who.Colour, who.Player == room.You})
		}
		podium(win, side, s.class(), top, win.Now-s.shownAt, true)
	}
	var talk paint.Rect
	if !room.Solo {
		talk = p.Body.CutBottom(roomHeight, 4)
	}
	s.table(f, p.Body, room)
	if !room.Solo {
		s.Chat.Update(f, talk, g)
	}
	s.afterRace(win, buttons, next, back, s.shownAt)
}

func championTitle(room *wire.Lobby) string {
	champion := room.Championship.Standings[0]
	if me := room.Me(); champion.Player == room.You && len(me.Profiles()) == 1 {
		return "You are the champion!"
	}
	return champion.Name + " is the champion!"
}

func (s *standings) table(f *widget.Form, area paint.Rect, room *wire.Lobby) {
	c := room.Championship
	headings := []string{"POS", "DRIVER", "GAINED", "POINTS"}
	for round := range c.Raced {
		headings = append(headings, fmt.Sprint("R", round+1))
	}
	page.Headings(f, standingCells(area.CutTop(page.LabelHeight, 0).Inset(page.ListPadding, 0), c.Raced), headings...)
	fitRows(&s.list, area, len(c.Standings), slices.IndexFunc(c.Standings, func(who wire.Standing) bool { return who.Player == room.You }))
	f.Rows(area, &s.list, len(c.Standings), func(i int, row paint.Rect) {
		who, rank, name := c.Standings[i], paint.Muted, paint.Bright
		page.Stripe(f, row, who.Player == room.You, false)
		switch {
		case who.Player == room.You:
			rank, name = paint.Accent, paint.Accent
		case who.Player == 0 && !who.Bot: // they have left
			name = paint.Faint
		}
		cells := standingCells(row, c.Raced)

		page.Badge(f, &cells[1].Rect, who.Colour)
		cells[0].Write(f, strconv.Itoa(i+1), paint.Strong, rank)
		cells[1].Write(f, who.Name, paint.Strong, name)
		cells[2].Write(f, fmt.Sprint("+", who.Gained), paint.Small, paint.Accent)
		cells[3].Write(f, strconv.Itoa(who.Points), paint.Strong, paint.Bright)
		for round, place := range who.Places {
			words, ink := strconv.Itoa(place), paint.Muted
			switch place {
			case 0:
				words = hud.NoTime
			case 1:
				ink = paint.Amber
			}
			cells[4+round].Write(f, words, paint.Small, ink)
		}
	})
}

// standingCells returns position, driver, points gained and points, and then a cell for each round.
func standingCells(row paint.Rect, rounds int) []page.Cell {
	position := row.CutLeft(32, 14)
	points := row.CutRight(56, page.Gap)
	gained := row.CutRight(56, page.Gap)
	var places []page.Cell
	for range rounds {
		places = append(places, page.Cell{Rect: row.CutRight(26, 2), Align: paint.Centre})
	}
	slices.Reverse(places)
	return append([]page.Cell{page.Right(position), page.Left(row), page.Right(gained), page.Right(points)}, places...)
}
