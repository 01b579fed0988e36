// Package results is the screens that follow a race: its results, and a championship's standings.
package results

import (
	"fmt"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/chat"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	// autopilotReads is how long the autopilot leaves the results up.
	autopilotReads = 5 * time.Second

	resultsWidth, tallestRow, lowestRow = 1140, 40, 24
	// A table with more than mostRows scrolls.
	mostRows = 16
	// listMargin is what a list keeps clear above its rows.
	listMargin = 6
)

// fitRows sizes a table's rows for its area. On first sight, it scrolls to the player's row, unless that is -1.
func fitRows(list *widget.List, area paint.Rect, rows, mine int) {
	height := area.H - 2*listMargin - 1
	shown := max(min(rows, mostRows, int(height/lowestRow)), 1)
	if list.RowHeight == 0 {
		list.ScrollTo(mine - shown/2)
	}
	list.RowHeight = min(tallestRow, height/float64(shown))
}

// Deps is what the results and the standings need.
type Deps struct {
	Game      *play.Game
	Autopilot bool
	Leave     func()
	Lobby     func() shell.Screen
	Chat      *chat.Panel
	// Watch returns the screen that plays a replay, and leads back to another. It is called away from the frame.
	Watch func(r *replay.Replay, from shell.Screen) shell.Screen
}

// Screen shows how a race ended, over its last moment.
type Screen struct {
	Deps
	outcome  client.Outcome
	list     widget.List
	replay   replayButtons
	shownAt  time.Duration
	reopened bool // from the lobby
}

// New returns the results of a game's last race, which are shown from now.
func New(deps Deps, now time.Duration) *Screen {
	return &Screen{Deps: deps, outcome: deps.Game.Status.Last, shownAt: now}
}

// Reopen returns the results of the tally's last race, which the player may not have been there for.
func Reopen(deps Deps, now time.Duration) *Screen {
	r, status := New(deps, now), &deps.Game.Status
	r.reopened = true
	last := status.Tally.Last
	if r.outcome.Result != nil && r.outcome.Result.StateHash == last.Result.StateHash {
		return r
	}
	r.outcome = client.Outcome{Result: &last.Result, Entrants: last.Entrants}
	for car, who := range last.People {
		if who.Player == status.Lobby.You {
			r.outcome.Mine = append(r.outcome.Mine, car)
		}
	}
	return r
}

// Update lays the results out.
func (r *Screen) Update(win *shell.Window) {
	f := &win.Form
	room := &r.Game.Status.Lobby
	if r.reopened {
		win.ShowBackdrop()
	}
	back, note := "Lobby", catalogue.Title(r.outcome.Result.Track)
	if room.Solo {
		back = "Change the race"
	}
	if c := room.Championship; c != nil {
		back, note = "Standings", fmt.Sprintf("Round %d of %d · %s", c.Raced, len(c.Tracks), note)
	}
	p := newPage(f, r.Game, len(r.outcome.Result.Cars), r.title(), note, back)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	var strip paint.Rect
	if !room.Solo {
		strip = p.Body.CutBottom(roomHeight, 4)
	}
	side := p.Body.CutLeft(r.podiumWidth(p.Body.W), page.SectionGap)
	replayArea := side.CutBottom(replayHeight, page.RowGap)
	r.showPodium(win, side)
	onward, next := nextGenerated(r.Game)
	preferred := raceID
	if room.Championship != nil {
		preferred = backID
	} else if onward != "" {
		preferred = onwardID
	}
	f.Prefer(preferred)
	r.showReplay(win, replayArea)
	r.keeping(f, &p.Body)
	r.table(f, p.Body)
	if !room.Solo {
		nextRace(f, strip.CutLeft(strip.W*podiumShare, page.SectionGap), r.Game, preferred)
		r.Chat.Update(f, strip, r.Game)
	}

	if room.Championship == nil {
		if onward != "" && f.Button(onwardID, buttons.CutLeft((buttons.W-3*page.Gap)/4, page.Gap), onward) {
			r.Game.Request(wire.Request{Choose: &next})
			r.raceOn(win)
		}
		r.afterRace(win, buttons, r.raceLabel(), back, r.shownAt)
	} else if f.Button(backID, buttons.CutRight(buttons.W/3, 0), back) || f.Take(widget.Back) || r.autopilotHasRead(win, r.shownAt) {
		win.Show(NewStandings(r.Deps, win.Now))
	}
}

// podiumWidth returns the podium's part of a page, which gives way to a table of many columns.
func (r *Screen) podiumWidth(pageWidth float64) float64 {
	width, splits, ghost := pageWidth*podiumShare, r.outcome.Result.HasSplits(), r.ghostTookPart()
	if splits && ghost {
		width = min(width, pageWidth-stageTableWidth)
	}
	if len(r.outcome.Ratings) > 0 && (splits || ghost) {
		width = min(width, pageWidth-ratedTableWidth)
	}
	return width
}

func (r *Screen) showPodium(win *shell.Window, area paint.Rect) {
	cars := r.outcome.Result.Cars
	var top []medallist
	for _, car := range cars[:min(len(cars), podiumPlaces)] {
		top = append(top, medallist{car.Name, finishText(car, cars[0]), r.colour(car), r.mine(car)})
	}
	celebrate := slices.ContainsFunc(cars[:len(top)], func(car game.CarResult) bool { return car.Finished && r.mine(car) })
	podium(win, area, r.class(), top, win.Now-r.shownAt, celebrate)
}

// newPage draws a page for a podium and a table of so many rows. The note gives way to a start that will not wait.
func newPage(f *widget.Form, g *play.Game, rows int, title, note, back string) page.Page {
	const tallest = 696
	room, height := &g.Status.Lobby, min(max(230+tallestRow*float64(rows), 570), tallest)
	if !room.Solo {
		height = tallest
	}
	p := page.New(f, resultsWidth, height, "", page.Hints(back)...)
	entry(f, p.Foot, g)
	ink, area := paint.Muted, p.Header
	if room.StartsInS > 0 {
		note, ink = fmt.Sprintf("The next race starts in %d s", room.StartsInS), paint.Amber
	}
	p.Header.CutRight(f.Text(area.CutRight(area.W*0.4, 0), note, paint.Heading, ink, paint.Right), page.SectionGap)
	f.Fit(p.Header, title, paint.Bright, paint.Left, paint.Title, paint.Heading, paint.Strong)
	return p
}

// The buttons that lead on: to a new track, to the next race, and back.
const onwardID, raceID, backID = "new track", "race again", "back"

// afterRace is the buttons that lead on: to the next race, to the lobby, or away.
func (r Deps) afterRace(win *shell.Window, buttons paint.Rect, next, back string, shownAt time.Duration) {
	f := &win.Form
	g := r.Game
	width := (buttons.W - 2*page.Gap) / 3
	if f.Button(raceID, buttons.CutLeft(width, page.Gap), next) {
		r.raceOn(win)
	}
	if f.Button(backID, buttons.CutLeft(width, page.Gap), back) || f.Take(widget.Back) || r.autopilotHasRead(win, shownAt) {
		win.Show(r.Lobby())
	}
	if f.Button("leave", buttons, g.LeaveLabel()) {
		r.Leave()
	}
}

func (r *Screen) raceLabel() string {
	if r.Game.Status.Lobby.Solo {
		return "Race again"
	}
	return "Ready for the next race"
}

// raceOn makes the player ready. With others, they wait in the lobby.
func (r Deps) raceOn(win *shell.Window) {
	r.Game.SetReady(true)
	if !r.Game.Status.Lobby.Solo {
		win.Show(r.Lobby())
	}
}

func (r Deps) autopilotHasRead(win *shell.Window, shownAt time.Duration) bool {
	return r.Autopilot && win.Now-shownAt > autopilotReads
}

func (r *Screen) mine(car game.CarResult) bool { return slices.Contains(r.outcome.Mine, car.Car) }

func (r *Screen) colour(car game.CarResult) int {
	if car.Car < 0 || car.Car >= len(r.outcome.Entrants) {
		return 0
	}
	return r.outcome.Entrants[car.Car].Colour
}

func (r *Screen) title() string {
	mine := slices.DeleteFunc(slices.Clone(r.outcome.Result.Cars), func(car game.CarResult) bool { return !r.mine(car) })
	switch {
	case len(r.outcome.Result.Teams) > 0:
		return teamsTitle(r.outcome.Result.Teams[0].Team, mine)
	case len(mine) == 0 || !mine[0].Finished && mine[0].OutS == 0:
		return "Results"
	case len(mine) > 1:
		return placing(mine[0]) + ", " + placing(mine[1])
	case mine[0].Position == 1:
		return "You won!"
	}
	return "You finished " + hud.Ordinal(mine[0].Position)
}

// placing says how one of two players did.
func placing(car game.CarResult) string {
	switch {
	case !car.Finished && car.OutS == 0:
		return car.Name + " did not finish"
	case car.Position == 1:
		return car.Name + " won"
	}
	return car.Name + " came " + hud.Ordinal(car.Position)
}

// nextGenerated returns the words for going on to the next number, and that choice, if the player may.
func nextGenerated(g *play.Game) (words string, next wire.Choice) {
	next = g.Status.Lobby.Choice
	kind, number, ok := wire.Generated(g.Status.Lobby.Tracks, next.Track)
	if !ok || !g.Chooses() || len(g.Status.Lobby.Ballot) > 0 {
		return "", next
	}
	next.Track = kind.Name(number + 1)
	if kind == lookup.Street {
		return "Next circuit", next
	}
	return "Next stage", next
}
