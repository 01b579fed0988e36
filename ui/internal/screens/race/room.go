package race

import (
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/chat"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// room is the rest of the room, as it shows in a race: horns, chat, and the ways on for those with nothing to drive.
// A study's race has none of it.
type room struct {
	feed       chat.Feed
	hornsHeard int
	horns      []int                        // the cars whose horns start in this frame
	hornAt     [wire.MaxSeats]time.Duration // when each seat's may next sound
	skipAt     time.Duration                // when a key may skip the wait; 0 while there is none
}

func newRoom(g *play.Game) room { return room{feed: chat.NewFeed(g), hornsHeard: g.Status.HornCount} }

// listen takes the horns of the other players.
func (r *room) listen(g *play.Game) {
	r.horns = r.horns[:0]
	for _, horn := range client.Since(g.Status.Horns, g.Status.HornCount, r.hornsHeard) {
		if !g.Muted[horn.Player] && horn.Car >= 0 && horn.Car < len(g.Frame.Cars) {
			r.horns = append(r.horns, horn.Car)
		}
	}
	r.hornsHeard = g.Status.HornCount
}

// update works the keys, and draws over the race's display.
func (r *room) update(win *shell.Window, g *play.Game) {
	const feedTop, feedWidth = 0.4, 280 // below the times, as a share of the window's height
	for seat, car := range g.Frame.Mine {
		if win.SeatInput(seat, len(g.Frame.Mine)).Horn && win.Now >= r.hornAt[seat] {
			r.hornAt[seat] = win.Now + wire.HornEvery
			r.horns = append(r.horns, car)
			g.Request(wire.Request{Horn: &seat})
		}
	}
	r.prompt(win, g)
	if g.Status.Lobby.Solo {
		return
	}
	f, messages := &win.Form, chat.QuickMessages()
	if number := f.TakeDigit(len(messages)); number > 0 {
		g.Request(wire.Request{Chat: messages[number-1]})
	}
	area := f.Bounds.Inset(page.Edge, page.Edge)
	area.CutTop(feedTop*area.H, 0)
	if win.Graph {
		area.CutRight(page.CardWidth, page.Gap)
	}
	area = area.CutRight(feedWidth, 0)
	if g.Frame.Tick < float64(game.StartTick) && !f.OnPad() && len(g.Frame.Mine) < 2 {
		talkKeys(win, &area, messages)
	}
	r.feed.Draw(f, &area, g, win.Now)
}

// talkKeys cuts a card of the horn's and the quick messages' keys from the top of area.
func talkKeys(win *shell.Window, area *paint.Rect, messages []string) {
	const width, rowHeight = 184, 25
	hints := []widget.Hint{{Key: win.KeyName(device.Horn), Does: "Horn"}}
	for i, message := range messages {
		hints = append(hints, widget.Hint{Key: strconv.Itoa(i + 1), Does: message})
	}
	strip := area.CutTop(float64(len(hints))*rowHeight+16, 4)
	card := page.Glass(&win.Form, strip.CutRight(width, 0))
	for _, hint := range hints {
		widget.Hints(win.Form.Sheet, card.CutTop(rowHeight, 0), paint.Left, hint)
	}
}

// prompt offers the way on to a player who waits for the bots, or who has no car in this race.
func (r *room) prompt(win *shell.Window, g *play.Game) {
	f, lobby := &win.Form, &g.Status.Lobby
	if lobby.Wait == wire.NoWait {
		r.skipAt = 0
	} else if r.skipAt == 0 {
		r.skipAt = win.Now + shell.IgnoreAfterRace
	}
	switch watches := len(g.Frame.Mine) == 0; {
	case lobby.Wait == wire.Skipping:
		drawPrompt(f, "Working out the bots’ results", "")
	case r.skipAt != 0 && win.Now >= r.skipAt:
		if drawPrompt(f, "Only bots are still driving", "Skip to the results") {
			g.Request(wire.Request{Skip: true})
		}
	case !watches || g.Frame.Race.Mode == game.HotLap:
	case lobby.Me().Ready:
		drawPrompt(f, "You are ready, and will be in the next race", "")
	default:
		if drawPrompt(f, "This race began without you", "Be in the next") {
			g.SetReady(true)
		}
	}
}

// drawPrompt says something near the foot of the window, with what Enter does if anything, and reports whether it was pressed.
func drawPrompt(f *widget.Form, news, enterDoes string) bool {
	const aboveFoot, lineHeight = 96, 26
	width, height := f.Width(news, paint.Strong), lineHeight+16.0
	hints := widget.ForPad(f.OnPad(), widget.Hint{Key: "Enter", Does: enterDoes})
	if enterDoes != "" {
		width, height = max(width, widget.HintsWidth(f.Sheet, hints...)), height+lineHeight
	}
	area := f.Bounds
	area.CutBottom(aboveFoot, 0)
	card := page.Glass(f, area.CutBottom(height, 0).Centred(width+2*page.SectionGap, height))
	f.Text(card.CutTop(lineHeight, 0), news, paint.Strong, paint.Bright, paint.Centre)
	if enterDoes == "" {
		return false
	}
	widget.Hints(f.Sheet, card, paint.Centre, hints...)
	return f.Take(widget.Accept)
}
