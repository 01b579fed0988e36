package ui

import (
	"cmp"
	"context"
	"math"
	"time"

	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// quietFor is how long a connection may take before it is worth a dialog, which would otherwise only flash.
const quietFor = 250 * time.Millisecond

// origin is a screen that starts a connection, and to which the player returns if it fails.
type origin interface {
	screen
	failed(err error)
}

// connecting opens or joins a game, without ever making a frame wait.
type connecting struct {
	plan       plan
	from       origin // nil for the command line, whose failure ends the program
	raceAtOnce bool
	browse     bool // a hall's rooms are shown, and none is entered

	since   time.Duration
	cancel  context.CancelFunc
	done    chan struct{}
	party   *party // with listing and err, it belongs to the job until done is closed
	listing wire.RoomList
	err     error
}

func (c *connecting) update(a *app) {
	if c.done == nil {
		c.begin(a)
	}
	select {
	case <-c.done:
		c.enter(a)
	default:
	}
	if !c.raceAtOnce {
		a.showBackdrop()
	}
	if a.now-c.since >= quietFor && c.dialog(a) || a.form.Take(widget.Back) {
		if a.leaveToMenu(); c.from != nil {
			a.show(c.from)
		}
	}
}

func (c *connecting) begin(a *app) {
	ctx, cancel := context.WithCancel(context.Background())
	c.since, c.cancel, c.done = a.now, cancel, make(chan struct{})
	open, race := a.opener(c.plan), a.options.Race
	if c.from != nil { // a championship from the command line is for that game alone
		race.Rounds = 1
	}
	var list func(context.Context) (wire.RoomList, error)
	if c.browse {
		list = over(a.lineTo(c.plan.hall()), foyer.Rooms)
	}
	a.later(func() {
		defer close(c.done)
		if list != nil {
			if c.listing, c.err = list(ctx); c.err != nil || c.listing.Hall {
				return
			}
		}
		c.party, c.err = open(ctx, race)
	})
}

// enter hands the party to the app once the server has given it a place.
func (c *connecting) enter(a *app) {
	err := c.err
	if c.listing.Hall {
		a.settings.Address = c.plan.addr
		a.show(newRooms(c.plan.hall(), c.from, &c.listing))
	}
	if c.party != nil {
		status := c.party.Status()
		if err = status.Err; status.Phase == client.InLobby || status.Phase == client.InRace {
			a.party, c.party = c.party, nil
			a.catalogue = newCatalogue(a.options.Race.Course, a.party.saved...)
			if c.plan.kind == joined {
				a.settings.Address = c.plan.addr
			}
			if a.party.rooms = c.plan.rooms; c.plan.rooms == nil && status.Lobby.Room != "" {
				a.party.rooms = newRooms(c.plan.hall(), nil, nil)
				a.party.rooms.learn(status.Server)
			}
			if c.raceAtOnce || c.plan.matched() { // or the match would start without one who had looked away
				a.party.setReady(true)
			}
			if !c.raceAtOnce {
				a.show(newLobby())
			}
		}
	}
	switch {
	case err == nil:
	case c.from == nil:
		a.failure, a.quit = err, true
	default:
		c.from.failed(err)
		a.show(c.from)
	}
}

// dialog reports whether the player cancelled.
func (c *connecting) dialog(a *app) bool {
	f, title, detail := &a.form, "Starting", "Setting up the game"
	if c.plan.kind == joined {
		title, detail = "Connecting", "Calling "+c.plan.addr
	}
	if c.plan.ticket.Room != "" {
		detail = "Entering " + cmp.Or(c.plan.roomTitle(), c.plan.ticket.Room)
	}
	p := newPage(f, dialogWidth, 230, title, widget.Hint{Key: "Esc", Does: "Cancel"})
	pulse(a, p.header)
	f.Text(p.body.CutTop(30, 0), detail, paint.Body, paint.Muted, paint.Left)
	return f.Button(p.body.CutBottom(widget.Height, 0), "Cancel")
}

// pulse draws three dots after a title, to show that something is under way.
func pulse(a *app, header paint.Rect) {
	for i := range 3 {
		opacity := 0.6 + 0.4*math.Sin(5*a.now.Seconds()-float64(i))
		a.form.Dot(geom.Vec{X: header.X + 16*float64(i), Y: header.Middle().Y + 7}, 5, paint.Accent.Alpha(opacity))
	}
}

// close abandons a game that the app has not taken.
func (c *connecting) close(a *app) {
	c.cancel()
	if _, browsing := a.next.(*rooms); a.party != nil || c.browse && !browsing {
		a.hangUp()
	}
	a.later(func() {
		if c.party != nil {
			c.party.close()
		}
	})
}
