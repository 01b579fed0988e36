// Package connect enters a game, and keeps the screen in step with it until the player leaves: lobby, race, results
// and the news of a lost host. It is handed the way to open a game, and so needs no server.
package connect

import (
	"cmp"
	"context"
	"time"

	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// Origin is a screen that starts a connection, and to which the player returns if it fails.
type Origin interface {
	shell.Screen
	Failed(err error)
}

// Mode is a way to play with screens of its own, in place of the usual race and results.
type Mode interface {
	// Race returns the screen for the race that has just appeared in the game's frame.
	Race(*shell.Window, *play.Game) shell.Screen
	// Ended returns the screen that follows a race, whose outcome is the game's Status.Last.
	Ended(*shell.Window, *play.Game) shell.Screen
}

// Cup is the screen of a solo championship whose races are set. It stands in for the lobby, and the player leaves to it.
type Cup interface {
	shell.Screen
	// Raced is told of each race that has ended with a result.
	Raced(*shell.Window, *play.Game)
}

// RoomList is the screen of a dedicated server's rooms, to which a player comes back from one of them.
type RoomList interface {
	shell.Screen
	// MovedTo says which server of its fleet the player is on.
	MovedTo(addr string)
}

// Plan is a game to enter.
type Plan struct {
	Open play.Opener
	From Origin // nil for the command line, whose failure ends the program
	Mode Mode   // nil for an ordinary game
	Cup  Cup    // nil for a game with a lobby
	// Ready makes the player ready on arrival. RaceAtOnce does too, and shows no lobby.
	Ready, RaceAtOnce bool
	Players           int // at this computer, if more than one

	// The rest are for somebody else's game. Title stands for a room's name that is not to be shown.
	Addr, Room, Title string
	// Instead, if any, is asked first, away from the frame. If it returns a screen, no game is entered.
	Instead func(context.Context) (shell.Screen, error)
	// Rooms, if any, returns the list that the room belongs to, or nil.
	Rooms func(session.Status) RoomList
}

// connecting is the screen that waits for a game, without ever making a frame wait.
type connecting struct {
	*Connector
	plan  Plan
	since time.Duration
	job   *shell.Job

	// These belong to the job while it is pending.
	opened  *play.Game
	instead shell.Screen
	err     error
}

// Connect returns the screen that carries a plan out.
func (c *Connector) Connect(plan Plan) shell.Screen { return &connecting{Connector: c, plan: plan} }

func (c *connecting) Update(win *shell.Window) {
	if c.job == nil {
		c.since = win.Now
		c.job = win.Jobs.Start(shell.Job{Kind: shell.Queued, Work: c.open})
	}
	if !c.job.Pending() {
		c.arrive(win)
	}
	if !c.plan.RaceAtOnce {
		win.ShowBackdrop()
	}
	if win.Now-c.since >= shell.QuietFor && c.dialog(win) || win.Form.Take(widget.Back) {
		c.Leave(win)
		showOrMenu(win, c.plan.From)
	}
}

// open keeps its error for this screen, since a game that was not entered is no failure of the program.
func (c *connecting) open(ctx context.Context) error {
	if c.plan.Instead != nil {
		c.instead, c.err = c.plan.Instead(ctx)
	}
	if c.instead == nil && c.err == nil {
		c.opened, c.err = c.plan.Open(ctx)
	}
	return nil
}

// arrive waits for the server to give the player a place.
func (c *connecting) arrive(win *shell.Window) {
	err := c.err
	if c.instead != nil {
		win.Settings.Address = c.plan.Addr
		win.Show(c.instead)
	}
	if g := c.opened; g != nil {
		g.Status = g.Session.Status()
		err = g.Status.Err
		if g.Status.Phase == client.InLobby || g.Status.Phase == client.InRace {
			c.opened = nil
			c.Enter(win, g, c.plan)
		}
	}
	switch {
	case err == nil:
	case c.plan.From == nil:
		win.Quit(err)
	default:
		c.plan.From.Failed(err)
		win.Show(c.plan.From)
	}
}

// dialog reports whether the player cancelled.
func (c *connecting) dialog(win *shell.Window) bool {
	f := &win.Form
	title := "Starting"
	detail := "Setting up the game"
	if c.plan.Addr != "" {
		title, detail = "Connecting", "Calling "+c.plan.Addr
	}
	if c.plan.Room != "" {
		detail = "Entering " + cmp.Or(c.plan.Title, c.plan.Room)
	}
	p := page.New(f, page.DialogWidth, 230, title, widget.Hint{Key: "Esc", Does: "Cancel"})
	page.Pulse(&win.Form, win.Now, p.Header)
	f.Text(p.Body.CutTop(30, 0), detail, paint.Body, paint.Muted, paint.Left)
	return f.Button("cancel", p.Body.CutBottom(widget.Height, 0), "Cancel")
}

// Close abandons a game that has not been entered.
func (c *connecting) Close(win *shell.Window) {
	c.job.Cancel()
	win.Jobs.Queue(func() {
		if c.opened != nil {
			c.opened.Close()
		}
	})
}

// message tells the player why a game has ended.
type message struct {
	title, text string
	rooms       RoomList // where it leads, if not to the menu
}

func (m *message) Update(win *shell.Window) {
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, page.DialogWidth, 280, m.title, widget.Hint{Key: "Enter", Does: "Choose"})
	back := "Back to the menu"
	if m.rooms != nil {
		back = "Back to the rooms"
	}
	if f.Button("back", p.Body.CutBottom(widget.Height, page.Gap), back) || f.Take(widget.Back) {
		showOrMenu(win, m.rooms)
	}
	f.Paragraph(p.Body, m.text, paint.Body, paint.Bright, paint.Left)
}

func showOrMenu(win *shell.Window, s shell.Screen) {
	if s != nil {
		win.Show(s)
	} else {
		win.ShowMenu()
	}
}
