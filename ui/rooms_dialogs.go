package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// opening asks for the name of a new room.
type opening struct {
	from    *rooms
	name    widget.Field
	problem string
}

func newOpening(a *app, from *rooms) *opening {
	return &opening{from: from, name: widget.Field{ID: "Room name", Placeholder: a.profile().Name + "’s room", MaxRunes: wire.MaxRoomRunes}}
}

func (o *opening) failed(err error) { o.problem = farewell(err) }

func (o *opening) update(a *app) {
	f := &a.form
	a.showBackdrop()
	p := newPage(f, dialogWidth, 350, "Open a room", formHints("Back")...)
	buttons := p.body.CutBottom(widget.Height, gap)
	submit := labelledField(f, &p.body, &o.name)
	name := wire.Clean(o.name.String(), wire.MaxRoomRunes)
	if name == "" {
		name = o.name.Placeholder
	}
	action, note, ink := "Open", "Friends find it in the list by this name. It closes when everyone has left.", paint.Muted
	if slices.ContainsFunc(o.from.listing.value.Rooms, func(room wire.RoomInfo) bool { return strings.EqualFold(room.Name, name) }) {
		action, note, ink = "Join it", "A room has this name already. Join it, or choose another name.", paint.Amber
	}
	if o.problem != "" {
		note, ink = o.problem, paint.Danger
	}
	f.Paragraph(p.body, note, paint.Small, ink, paint.Left)
	if f.ButtonAs("open", buttons.CutRight(buttonWidth, gap), action) || submit {
		o.problem = ""
		o.from.enter(a, wire.Ticket{Room: name}, o)
	}
	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.show(o.from)
	}
}

// matching waits for a quick match.
type matching struct {
	from    *rooms
	ticket  query[wire.Ticket]
	waiting atomic.Int64 // how many players do; 0 until the server has said
	since   time.Duration
	moves   int // to other servers of the fleet
}

// close takes the player out of the queue.
func (m *matching) close(*app) { m.ticket.stop() }

func (m *matching) update(a *app) {
	if !m.ticket.busy() {
		m.since = a.now
		m.ticket.ask(a, over(a.lineTo(m.from.hall), func(f foyer, ctx context.Context) (*wire.Ticket, error) {
			return f.QuickMatch(ctx, func(w wire.Waiting) { m.waiting.Store(int64(w.Players)) })
		}))
	}
	f := &a.form
	a.showBackdrop()
	p := newPage(f, dialogWidth, 350, "Quick match", widget.Hint{Key: "Esc", Does: "Cancel"})
	pulse(a, p.header)
	cancel, waited := p.body.CutBottom(widget.Height, gap), int((a.now - m.since).Seconds())
	state := "Joining the queue"
	switch players := int(m.waiting.Load()); {
	case players == 1:
		state = "Only you are waiting so far"
	case players > 1:
		state = hud.Count(players, "player") + " are waiting"
	}
	f.Text(p.body.CutTop(64, 0), fmt.Sprintf("%d:%02d", waited/60, waited%60), paint.Figure, paint.Accent, paint.Centre)
	f.Text(p.body.CutTop(30, 4), state, paint.Strong, paint.Bright, paint.Centre)
	f.Paragraph(p.body, "Looking for players near your rating.\nThe search widens as you wait.", paint.Small, paint.Muted, paint.Centre)
	switch {
	case f.Button(cancel, "Cancel") || f.Take(widget.Back):
		a.show(m.from)
	case !m.ticket.arrived():
	case m.moves < len(m.from.spares) && m.from.moveOn(m.ticket.err):
		m.moves++ // and the next frame asks there
	case m.ticket.err != nil:
		m.from.problem = "No quick match. " + farewell(m.ticket.err)
		a.show(m.from)
	default:
		m.from.enter(a, m.ticket.value, m.from)
	}
}
