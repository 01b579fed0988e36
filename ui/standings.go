package ui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// standings shows a championship's table: beside the next track or, after the last round, beside its podium.
type standings struct {
	list    widget.List
	shownAt time.Duration
}

func newStandings(a *app) *standings { return &standings{widget.List{ID: "standings"}, a.now} }

func (s *standings) update(a *app) {
	f, g := &a.form, a.party
	room, c := &g.status.Lobby, g.status.Lobby.Championship
	if c == nil { // it was abandoned, or another race is starting
		a.show(newLobby())
		return
	}
	a.showBackdrop()
	title, next, back := "Standings", "Next round", "Lobby"
	if !c.Running() {
		title, next = championTitle(room), "New championship"
	}
	if room.Solo {
		back = "Setup"
	}
	p := newPage(f, resultsWidth, resultsHeight(len(c.Standings)), "", formHints(back)...)
	p.header.X, p.header.W = p.body.X, p.body.W
	headerNote(f, &p.header, room, fmt.Sprintf("After round %d of %d", c.Raced, len(c.Tracks)))
	f.Fit(p.header, title, paint.Bright, paint.Left, paint.Title, paint.Heading, paint.Strong)
	f.Prefer(next)
	buttons := p.body.CutBottom(widget.Height, gap)
	side := p.body.CutLeft(p.body.W*podiumShare, sectionGap)
	if c.Running() {
		label(f, &side, "Next · "+nextRound(c))
		f.Text(side.CutTop(32, rowGap), trackTitle(c.Tracks[c.Raced]), paint.Heading, paint.Bright, paint.Left)
		calendar(a, &side, c.Tracks, c.Raced)
		trackPreview(a, side, c.Tracks[c.Raced])
	} else {
		var top []medallist
		for _, who := range c.Standings[:min(len(c.Standings), podiumPlaces)] {
			top = append(top, medallist{who.Name, hud.Count(who.Points, "point"), who.Colour, who.Player == room.You})
		}
		podium(a, side, top, a.now-s.shownAt, true)
	}
	s.table(f, p.body, room)
	afterRace(a, buttons, next, back, s.shownAt)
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
	for i, cell := range standingCells(area.CutTop(labelHeight, 0).Inset(listPadding, 0), c.Raced) {
		f.Text(cell.Rect, headings[i], paint.Caption, paint.Muted, cell.align)
	}
	fitRows(&s.list, area, len(c.Standings), slices.IndexFunc(c.Standings, func(who wire.Standing) bool { return who.Player == room.You }))
	f.Rows(area, &s.list, len(c.Standings), func(i int, row paint.Rect) {
		who, rank, name := c.Standings[i], paint.Muted, paint.Bright
		switch {
		case who.Player == room.You:
			f.Box(row.Inset(-6, 0), 6, paint.Accent.Alpha(0.16))
			rank, name = paint.Accent, paint.Accent
		case who.Player == 0 && !who.Bot: // they have left
			name = paint.Faint
		}
		cells := standingCells(row, c.Raced)
		write := func(column int, words string, style paint.Style, ink paint.Colour) {
			f.Text(cells[column].Rect, words, style, ink, cells[column].align)
		}
		badge(f, &cells[1].Rect, who.Colour)
		write(0, strconv.Itoa(i+1), paint.Strong, rank)
		write(1, who.Name, paint.Strong, name)
		write(2, fmt.Sprint("+", who.Gained), paint.Small, paint.Accent)
		write(3, strconv.Itoa(who.Points), paint.Strong, paint.Bright)
		for round, place := range who.Places {
			words, ink := strconv.Itoa(place), paint.Muted
			switch place {
			case 0:
				words = hud.NoTime
			case 1:
				ink = paint.Amber
			}
			write(4+round, words, paint.Small, ink)
		}
	})
}

// standingCells returns position, driver, points gained and points, and then a cell for each round.
func standingCells(row paint.Rect, rounds int) []cell {
	position, points, gained := row.CutLeft(32, 14), row.CutRight(56, gap), row.CutRight(56, gap)
	var places []cell
	for range rounds {
		places = append(places, cell{row.CutRight(26, 2), paint.Centre})
	}
	slices.Reverse(places)
	return append([]cell{{position, paint.Right}, {row, paint.Left}, {gained, paint.Right}, {points, paint.Right}}, places...)
}
