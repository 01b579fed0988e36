package browser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	roomsEvery     = 2 * time.Second
	standingsEvery = 10 * time.Second
)

// rooms lists a dedicated server's rooms. It is where the player comes back to from a room, a quick match or the standings.
type rooms struct {
	*Browser
	endpoint endpoint
	spares   []string       // the addresses of its fleet's other servers
	from     connect.Origin // nil for the menu
	listing  answer[wire.RoomList]
	ratings  answer[wire.Ratings]

	filter widget.Field
	list   widget.List
	shown  []wire.RoomInfo // those that pass the filter
	// filtered is the filter's text when shown was made.
	filtered string
	problem  string
}

// newRooms opens on the first listing, if there has been one.
func (b *Browser) newRooms(h endpoint, from connect.Origin, first *wire.RoomList) *rooms {
	r := &rooms{
		Browser: b, endpoint: h, from: from,
		filter: widget.Field{ID: "filter", Placeholder: "Find a room or a track", MaxRunes: wire.MaxRoomRunes},
		list:   widget.List{ID: "rooms", RowHeight: 38, Pickable: true},
	}
	if first != nil {
		r.listing.value, r.listing.known = *first, true
		r.applyFilter()
	}
	return r
}

func (r *rooms) MovedTo(addr string) { r.endpoint.addr = addr }

func (r *rooms) Failed(err error) { r.problem = play.Explain(err) }

// leave goes back to where the server was chosen, with the cause if the player did not ask to.
func (r *rooms) leave(win *shell.Window, cause error) {
	r.hangUp(win)
	if r.from == nil && cause == nil {
		win.ShowMenu()
		return
	}
	if r.from == nil {
		r.from = r.Joining(win)
	}
	win.Show(r.from)
	if cause != nil {
		r.from.Failed(cause)
	}
}

func (r *rooms) Close(*shell.Window) {
	r.listing.stop()
	r.ratings.stop()
	r.listing.err, r.problem = nil, ""
}

// applyFilter keeps the selection on its room.
func (r *rooms) applyFilter() {
	var selected string
	if i := r.list.Selected(); i < len(r.shown) {
		selected = r.shown[i].Name
	}
	r.filtered, r.shown = r.filter.String(), nil
	words := strings.Fields(strings.ToLower(r.filtered))
	for _, room := range r.listing.value.Rooms {
		text := strings.ToLower(room.Name + " " + room.Track + " " + catalogue.Title(room.Track))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			r.shown = append(r.shown, room)
		}
	}
	if i := slices.IndexFunc(r.shown, func(room wire.RoomInfo) bool { return room.Name == selected }); i >= 0 {
		r.list.Select(i)
	}
}

func (r *rooms) Update(win *shell.Window) {
	if r.listing.refresh(win, roomsEvery, over(r.connectTo(win, r.endpoint), directory.Rooms)) {
		r.applyFilter()
		if r.listing.err == nil {
			r.learn(r.listing.value.Servers...)
		}
		r.moveOn(r.listing.err)
	}
	r.ratings.refresh(win, standingsEvery, over(r.connectTo(win, r.endpoint), directory.Ratings))
	// A server that has been started again may be of no use to call as before.
	if err := r.listing.err; needsPassword(err) || errors.Is(err, transport.ErrUnlocked) || errors.Is(err, transport.ErrVersion) {
		r.leave(win, err)
	}
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, page.LargeWidth, page.LargeHeight, "Rooms", append(page.Hints("Back"), widget.Hint{Key: "← →", Does: "Buttons, list"})...)
	f.Text(p.Header.CutTop(20, 0), r.endpoint.addr, paint.Caption, paint.Muted, paint.Right)
	f.Text(p.Header, r.listing.value.Name, paint.Strong, paint.Accent, paint.Right)
	f.Grid()
	if len(r.shown) > 0 {
		f.Prefer(r.list.ID)
	}
	if f.Typing() {
		f.Focus(r.filter.ID)
	}
	r.actions(win, p.Body.CutLeft(200, page.SectionGap))
	problem := r.problem
	if len(r.spares) > 0 && play.IsSilence(r.listing.err) {
		problem = "The server has stopped answering. Trying the others of its fleet."
	} else if r.listing.err != nil {
		problem = unheard(r.listing.err)
	}
	page.Problem(f, &p.Body, problem)
	r.search(f, p.Body.CutTop(widget.Height, 6))
	r.table(win, p.Body)
}

func (r *rooms) actions(win *shell.Window, area paint.Rect) {
	f := &win.Form
	r.ownRating(f, area.CutTop(124, page.SectionGap))
	if f.Button("quick match", area.CutTop(widget.Height, page.Gap), "Quick match") {
		win.Show(&matching{from: r})
	}
	if r.listing.value.CanOpen && f.Button("open a room", area.CutTop(widget.Height, page.Gap), "Open a room") {
		win.Show(newOpening(win, r))
	}
	if f.Button("standings", area.CutTop(widget.Height, page.Gap), "Standings") {
		win.Show(newLeaderboards(r))
	}
	if f.Button("back", area.CutBottom(widget.Height, page.Gap), "Back") || f.Take(widget.Back) {
		r.leave(win, nil)
	}
}

func (r *rooms) ownRating(f *widget.Form, card paint.Rect) {
	f.Box(card, widget.Radius, paint.Ink)
	card = card.Inset(14, 8)
	page.Label(f, &card, "Your rating")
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

func (r *rooms) search(f *widget.Form, area paint.Rect) {
	count := hud.Count(len(r.listing.value.Rooms), "room")
	if !r.listing.known {
		count = ""
	} else if r.filtered != "" {
		count = fmt.Sprint(len(r.shown), " of ", count)
	}
	f.Text(area.CutRight(180, page.Gap), count, paint.Small, paint.Muted, paint.Right)
	if f.Edit(area, &r.filter) && len(r.shown) > 0 {
		f.Focus(r.list.ID)
	}
	if r.filter.String() != r.filtered {
		r.applyFilter()
		r.list.Rewind()
	}
}

func roomCells(r paint.Rect) []page.Cell {
	rating := r.CutRight(62, page.SectionGap)
	state := r.CutRight(66, page.SectionGap)
	players := r.CutRight(70, page.Gap)
	track := r.CutRight(max(170, r.W*0.6), page.Gap)
	return []page.Cell{page.Left(r), page.Left(track), page.Right(players), page.Left(state), page.Right(rating)}
}

func (r *rooms) table(win *shell.Window, area paint.Rect) {
	f := &win.Form
	page.Headings(f, roomCells(area.CutTop(page.LabelHeight, 0).Inset(pickedPadding, 0)), "ROOM", "TRACK", "PLAYERS", "NOW", "RATING")
	picked := f.Rows(area, &r.list, len(r.shown), func(i int, row paint.Rect) { roomRow(f, row, &r.shown[i], r.listing.err != nil) })
	switch {
	case picked >= 0:
		r.enter(win, wire.Ticket{Room: r.shown[picked].Name}, r)
	case len(r.listing.value.Rooms) == 0:
		unanswered(f, area, r.listing.known, r.listing.err, "No rooms are open", "A quick match opens one.")
	case len(r.shown) == 0:
		page.EmptyList(f, area, "No room matches", "Shorten the search to see more.")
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
	cells[0].Write(f, room.Name, paint.Strong, name)
	about := append([]string{catalogue.Title(room.Track)}, room.Words()...)
	cells[1].Write(f, strings.Join(about, ", "), paint.Small, paint.Muted)
	cells[2].Write(f, fmt.Sprint(room.Players, " / ", room.Places), paint.Small, name)
	cells[3].Write(f, state, paint.Small, ink)
	rating := hud.NoTime
	if room.Rating != 0 {
		rating = strconv.Itoa(room.Rating)
	}
	cells[4].Write(f, rating, paint.Small, paint.Muted)
}

// enter goes to a room. A ticket without a token is only the room's name.
func (r *rooms) enter(win *shell.Window, to wire.Ticket, from connect.Origin) {
	conn := r.connectTo(win, r.endpoint)
	plan := r.Plan(win, launch.Remote{
		Addr: r.endpoint.addr, Password: r.endpoint.password, Room: to.Room,
		Dial: func(ctx context.Context, player session.Config) (*session.Session, error) {
			f, err := conn.open(ctx)
			if err != nil {
				return nil, err
			}
			return f.Join(ctx, to, player)
		},
	})
	plan.From = from
	plan.Rooms = func(session.Status) connect.RoomList { return r }
	if to.Token != "" {
		// A quick match's room has a long name that is its players' secret. It would start without one who looked away.
		plan.Title, plan.Ready = "Quick match", true
	}
	win.Show(r.Connector.Connect(plan))
}

// learn puts these servers of the fleet first among those to try if the browser's own is lost.
func (r *rooms) learn(servers ...netip.AddrPort) {
	for _, server := range slices.Backward(servers) {
		if addr := server.String(); server.IsValid() && addr != r.endpoint.addr {
			r.spares = slices.Insert(slices.DeleteFunc(r.spares, func(old string) bool { return old == addr }), 0, addr)
		}
	}
	r.spares = r.spares[:min(len(r.spares), wire.MaxServers)]
}

// moveOn turns to the fleet's next server if the error says that this one is lost or closing, and reports whether it
// did. The one that is left goes last, since it may come back.
func (r *rooms) moveOn(err error) bool {
	if len(r.spares) == 0 || err == nil || !play.IsSilence(err) && !play.IsClosing(err) {
		return false
	}
	r.endpoint.addr, r.spares = r.spares[0], append(r.spares[1:], r.endpoint.addr)
	r.ratings.stop()
	return true
}
