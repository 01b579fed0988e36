package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	hallWidth, hallHeight = 1100, 672
	roomsEvery            = 2 * time.Second
	standingsEvery        = 10 * time.Second
)

// rooms is a hall's browser. It is where the player comes back to from a room, a quick match or the standings.
type rooms struct {
	hall    hall
	spares  []string // the addresses of its fleet's other servers
	asked   *bool    // whether the server that named them asked for the password; nil until one has
	from    origin   // nil for the menu
	listing query[wire.RoomList]
	ratings query[wire.Ratings]

	filter widget.Field
	list   widget.List
	shown  []wire.RoomInfo // those that pass the filter
	// filtered is the filter's text when shown was made.
	filtered string
	problem  string
}

// newRooms opens on the first listing, if there has been one.
func newRooms(h hall, from origin, first *wire.RoomList) *rooms {
	r := &rooms{
		hall: h, from: from,
		filter: widget.Field{ID: "filter", Placeholder: "Find a room or a track", MaxRunes: wire.MaxRoomRunes},
		list:   widget.List{ID: "rooms", RowHeight: 38, Pickable: true},
	}
	if first != nil {
		r.listing.value, r.listing.known = *first, true
		r.sift()
	}
	return r
}

func (r *rooms) failed(err error) { r.problem = farewell(err) }

// leave goes back to where the server was chosen, with the cause if the player did not ask to.
func (r *rooms) leave(a *app, cause error) {
	a.hangUp()
	if r.from == nil && cause == nil {
		a.show(newMenu(a))
		return
	}
	if r.from == nil {
		r.from = newJoining(a)
	}
	if a.show(r.from); cause != nil {
		r.from.failed(cause)
	}
}

func (r *rooms) close(*app) {
	r.listing.stop()
	r.ratings.stop()
	r.listing.err, r.problem = nil, ""
}

// sift applies the filter, and keeps the selection on its room.
func (r *rooms) sift() {
	var selected string
	if i := r.list.Selected(); i < len(r.shown) {
		selected = r.shown[i].Name
	}
	r.filtered, r.shown = r.filter.String(), nil
	words := strings.Fields(strings.ToLower(r.filtered))
	for _, room := range r.listing.value.Rooms {
		text := strings.ToLower(room.Name + " " + room.Track + " " + trackTitle(room.Track))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			r.shown = append(r.shown, room)
		}
	}
	if i := slices.IndexFunc(r.shown, func(room wire.RoomInfo) bool { return room.Name == selected }); i >= 0 {
		r.list.Select(i)
	}
}

func (r *rooms) update(a *app) {
	if r.listing.refresh(a, roomsEvery, over(a.lineTo(r.hall), foyer.Rooms)) {
		if r.sift(); r.listing.err == nil {
			r.learn(r.listing.value.Servers...)
			r.asked = new(a.line.asked.Load())
		}
		r.moveOn(r.listing.err)
	}
	r.ratings.refresh(a, standingsEvery, over(a.lineTo(r.hall), foyer.Ratings))
	// A server that has been started again may be of no use to call as before.
	if err := r.listing.err; needsPassword(err) || errors.Is(err, transport.ErrUnlocked) || errors.Is(err, transport.ErrVersion) {
		r.leave(a, err)
	}
	f := &a.form
	a.showBackdrop()
	p := newPage(f, hallWidth, hallHeight, "Rooms", append(formHints("Back"), widget.Hint{Key: "← →", Does: "Buttons, list"})...)
	f.Text(p.header.CutTop(20, 0), r.hall.addr, paint.Caption, paint.Muted, paint.Right)
	f.Text(p.header, r.listing.value.Name, paint.Strong, paint.Accent, paint.Right)
	if f.Grid(); len(r.shown) > 0 {
		f.Prefer(r.list.ID)
	}
	if f.Typing() {
		f.Focus(r.filter.ID)
	}
	r.actions(a, p.body.CutLeft(200, sectionGap))
	problem := r.problem
	if len(r.spares) > 0 && isSilence(r.listing.err) {
		problem = "The server has stopped answering. Trying the others of its fleet."
	} else if r.listing.err != nil {
		problem = unheard(r.listing.err)
	}
	showProblem(f, &p.body, problem)
	r.search(a, p.body.CutTop(widget.Height, 6))
	r.table(a, p.body)
}

func (r *rooms) actions(a *app, area paint.Rect) {
	f := &a.form
	r.ownRating(f, area.CutTop(124, sectionGap))
	if f.Button(area.CutTop(widget.Height, gap), "Quick match") {
		a.show(&matching{from: r})
	}
	if r.listing.value.CanOpen && f.Button(area.CutTop(widget.Height, gap), "Open a room") {
		a.show(newOpening(a, r))
	}
	if f.Button(area.CutTop(widget.Height, gap), "Standings") {
		a.show(newLeaderboards(r))
	}
	if f.Button(area.CutBottom(widget.Height, gap), "Back") || f.Take(widget.Back) {
		r.leave(a, nil)
	}
}

func (r *rooms) ownRating(f *widget.Form, card paint.Rect) {
	f.Box(card, widget.Radius, paint.Ink)
	card = card.Inset(14, 8)
	label(f, &card, "Your rating")
	figure, ink, note := hud.NoTime, paint.Faint, ""
	switch own := r.ratings.value.Own; {
	case own != nil:
		figure, ink = strconv.Itoa(own.Rating), paint.Accent
		note = fmt.Sprintf("%s, after %s", hud.Ordinal(own.Rank), hud.Count(own.Races, "race"))
	case r.ratings.known:
		note = "Race another player here to get one."
	case r.ratings.err != nil:
		note = "The server has not given one."
	}
	f.Text(card.CutTop(40, 0), figure, paint.Title, ink, paint.Left)
	f.Paragraph(card, note, paint.Small, paint.Muted, paint.Left)
}

func (r *rooms) search(a *app, area paint.Rect) {
	f, count := &a.form, hud.Count(len(r.listing.value.Rooms), "room")
	if !r.listing.known {
		count = ""
	} else if r.filtered != "" {
		count = fmt.Sprint(len(r.shown), " of ", count)
	}
	f.Text(area.CutRight(180, gap), count, paint.Small, paint.Muted, paint.Right)
	if f.Edit(area, &r.filter) && len(r.shown) > 0 {
		f.Focus(r.list.ID)
	}
	if r.filter.String() != r.filtered {
		r.sift()
		r.list.Rewind()
	}
}

func roomCells(r paint.Rect) [5]cell {
	rating, state, players, track := r.CutRight(62, sectionGap), r.CutRight(66, sectionGap), r.CutRight(70, gap), r.CutRight(170, gap)
	return [...]cell{{r, paint.Left}, {track, paint.Left}, {players, paint.Right}, {state, paint.Left}, {rating, paint.Right}}
}

func (r *rooms) table(a *app, area paint.Rect) {
	f := &a.form
	for i, cell := range roomCells(area.CutTop(labelHeight, 0).Inset(pickedPadding, 0)) {
		f.Text(cell.Rect, [...]string{"ROOM", "TRACK", "PLAYERS", "NOW", "RATING"}[i], paint.Caption, paint.Muted, cell.align)
	}
	picked := f.Rows(area, &r.list, len(r.shown), func(i int, row paint.Rect) { roomRow(f, row, &r.shown[i], r.listing.err != nil) })
	switch {
	case picked >= 0:
		r.enter(a, wire.Ticket{Room: r.shown[picked].Name}, r)
	case len(r.listing.value.Rooms) == 0:
		unanswered(f, area, r.listing.known, r.listing.err, "No rooms are open", "A quick match opens one.")
	case len(r.shown) == 0:
		emptyList(f, area, "No room matches", "Shorten the search to see more.")
	}
}

func roomRow(f *widget.Form, r paint.Rect, room *wire.RoomInfo, stale bool) {
	name, state, ink := paint.Bright, "Waiting", paint.Accent
	switch {
	case stale:
		name, state = paint.Faint, ""
	case room.Players >= room.Places:
		state, ink = "Full", paint.Danger
	case room.Racing:
		state, ink = "Racing", paint.Amber
	case room.Players == 0:
		state, ink = "Empty", paint.Muted
	}
	cells := roomCells(r)
	f.Text(cells[0].Rect, room.Name, paint.Strong, name, cells[0].align)
	f.Text(cells[1].Rect, trackTitle(room.Track), paint.Small, paint.Muted, cells[1].align)
	f.Text(cells[2].Rect, fmt.Sprint(room.Players, " / ", room.Places), paint.Small, name, cells[2].align)
	f.Text(cells[3].Rect, state, paint.Small, ink, cells[3].align)
	f.Text(cells[4].Rect, cmp.Or(ratingText(room.Rating), hud.NoTime), paint.Small, paint.Muted, cells[4].align)
}

// ratingText is empty for someone who has no rating.
func ratingText(rating int) string {
	if rating == 0 {
		return ""
	}
	return strconv.Itoa(rating)
}

// enter goes to a room. A ticket without a token is only the room's name.
func (r *rooms) enter(a *app, to wire.Ticket, from origin) {
	a.show(&connecting{from: from, plan: plan{kind: joined, addr: r.hall.addr, password: r.hall.password, ticket: to, rooms: r}})
}
