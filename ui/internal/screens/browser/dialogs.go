package browser

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ghostline/internal/timetext"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// opening asks for the name of a new room.
type opening struct {
	from    *rooms
	name    widget.Field
	problem string
}

func newOpening(win *shell.Window, from *rooms) *opening {
	return &opening{from: from, name: widget.Field{ID: "room name", Label: "Room name", Placeholder: win.Profile().Name + "’s room", MaxRunes: wire.MaxRoomRunes}}
}

func (o *opening) Failed(err error) { o.problem = play.Explain(err) }

func (o *opening) Update(win *shell.Window) {
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, page.DialogWidth, 350, "Open a room", page.Hints("Back")...)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	submit := page.Field(f, &p.Body, &o.name)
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
	f.Paragraph(p.Body, note, paint.Small, ink, paint.Left)
	if f.Button("open", buttons.CutRight(page.ButtonWidth, page.Gap), action) || submit {
		o.problem = ""
		o.from.enter(win, wire.Ticket{Room: name}, o)
	}
	if page.Back(f, &buttons, "Back") {
		win.Show(o.from)
	}
}

// matching waits for a quick match.
type matching struct {
	from    *rooms
	job     *shell.Job
	waiting atomic.Int64 // how many players do; 0 until the server has said
	since   time.Duration
	moves   int // to other servers of the fleet
}

// Close takes the player out of the queue.
func (m *matching) Close(*shell.Window) { m.job.Cancel() }

// ask joins the queue, and enters the room that it leads to.
func (m *matching) ask(win *shell.Window) {
	match := over(m.from.connectTo(win, m.from.endpoint), func(f directory, ctx context.Context) (*wire.Ticket, error) {
		return f.QuickMatch(ctx, func(w wire.Waiting) { m.waiting.Store(int64(w.Players)) })
	})
	m.since = win.Now
	m.job = shell.Compute(win.Jobs, shell.Concurrent, match, func(ticket wire.Ticket, err error) {
		switch {
		case m.moves < len(m.from.spares) && m.from.moveOn(err):
			m.moves++
			m.ask(win)
		case err != nil:
			m.from.problem = "No quick match. " + play.Explain(err)
			win.Show(m.from)
		default:
			m.from.enter(win, ticket, m.from)
		}
	})
}

func (m *matching) Update(win *shell.Window) {
	if m.job == nil {
		m.ask(win)
	}
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, page.DialogWidth, 350, "Quick match", widget.Hint{Key: "Esc", Does: "Cancel"})
	page.Pulse(&win.Form, win.Now, p.Header)
	cancel, waited := p.Body.CutBottom(widget.Height, page.Gap), int((win.Now - m.since).Seconds())
	state := "Joining the queue"
	switch players := int(m.waiting.Load()); {
	case players == 1:
		state = "Only you are waiting so far"
	case players > 1:
		state = hud.Count(players, "player") + " are waiting"
	}
	f.Text(p.Body.CutTop(64, 0), timetext.Seconds(waited), paint.Figure, paint.Accent, paint.Centre)
	f.Text(p.Body.CutTop(30, 4), state, paint.Strong, paint.Bright, paint.Centre)
	f.Paragraph(p.Body, "Looking for players near your rating.\nThe search widens as you wait.", paint.Small, paint.Muted, paint.Centre)
	if f.Button("cancel", cancel, "Cancel") || f.Take(widget.Back) {
		win.Show(m.from)
	}
}
