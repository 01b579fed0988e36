// Package results is the screens that follow a race: its results, and a championship's standings.
package results

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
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

	resultsWidth, tallestRow = 1140, 40
	// A table with more than mostRows scrolls.
	mostRows = 16
	// bestColumn holds the best lap, or a stage's sectors.
	nameColumn, bestColumn = 1, 3
	// listMargin is what a list keeps clear above its rows.
	listMargin = 6
)

// fitRows sizes a table's rows for its area. On first sight, it scrolls to the player's row, unless that is -1.
func fitRows(list *widget.List, area paint.Rect, rows, mine int) {
	if list.RowHeight == 0 {
		list.ScrollTo(mine - mostRows/2)
	}
	list.RowHeight = min(tallestRow, (area.H-2*listMargin-1)/float64(min(rows, mostRows)))
}

// Deps is what the results and the standings need.
type Deps struct {
	Game      *play.Game
	Autopilot bool
	Leave     func()
	Lobby     func() shell.Screen
}

// Screen shows how a race ended, over its last moment.
type Screen struct {
	Deps
	outcome client.Outcome
	list    widget.List
	shownAt time.Duration
}

// New returns the results of a game's last race, which are shown from now.
func New(deps Deps, now time.Duration) *Screen {
	return &Screen{Deps: deps, outcome: deps.Game.Status.Last, shownAt: now}
}

// Update lays the results out.
func (r *Screen) Update(win *shell.Window) {
	f := &win.Form
	room := &r.Game.Status.Lobby
	cars := r.outcome.Result.Cars
	back, note := "Lobby", catalogue.Title(r.outcome.Result.Track)
	if room.Solo {
		back = "Change the race"
	}
	if c := room.Championship; c != nil {
		back, note = "Standings", fmt.Sprintf("Round %d of %d · %s", c.Raced, len(c.Tracks), note)
	}
	p := newPage(f, room, len(cars), r.title(), note, back)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)

	var top []medallist
	for _, car := range cars[:min(len(cars), podiumPlaces)] {
		top = append(top, medallist{car.Name, finishText(car, cars[0]), r.colour(car), r.mine(car)})
	}
	celebrate := slices.ContainsFunc(cars[:len(top)], func(car game.CarResult) bool { return car.Finished && r.mine(car) })
	podiumWidth := p.Body.W * podiumShare
	if r.outcome.Result.HasSplits() && r.ghostTookPart() {
		podiumWidth = min(podiumWidth, p.Body.W-stageTableWidth)
	}
	if len(r.outcome.Ratings) > 0 && (r.outcome.Result.HasSplits() || r.ghostTookPart()) {
		podiumWidth = min(podiumWidth, p.Body.W-ratedTableWidth)
	}
	podium(win, p.Body.CutLeft(podiumWidth, page.SectionGap), top, win.Now-r.shownAt, celebrate)
	onward, next := nextGenerated(r.Game)
	switch {
	case room.Championship != nil:
		f.Prefer(backID)
	case onward != "":
		f.Prefer(onwardID)
	default:
		f.Prefer(raceID)
	}
	r.keeping(f, &p.Body)
	r.table(f, p.Body)

	if room.Championship == nil {
		if onward != "" && f.Button(onwardID, buttons.CutLeft((buttons.W-3*page.Gap)/4, page.Gap), onward) {
			r.Game.Request(wire.Request{Choose: &next})
			r.raceOn(win)
		}
		r.afterRace(win, buttons, "Race again", back, r.shownAt)
	} else if f.Button(backID, buttons.CutRight(buttons.W/3, 0), back) || f.Take(widget.Back) || r.autopilotHasRead(win, r.shownAt) {
		win.Show(NewStandings(r.Deps, win.Now))
	}
}

// newPage draws a page for a podium and a table of so many rows. The note gives way to a start that will not wait.
func newPage(f *widget.Form, room *wire.Lobby, rows int, title, note, back string) page.Page {
	p := page.New(f, resultsWidth, min(max(230+tallestRow*float64(rows), 570), 672), "", page.Hints(back)...)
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
	case len(mine) == 0 || !mine[0].Finished:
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
	case !car.Finished:
		return car.Name + " did not finish"
	case car.Position == 1:
		return car.Name + " won"
	}
	return car.Name + " came " + hud.Ordinal(car.Position)
}

// ghostTookPart reports whether a ghost had a part in the race.
func (r *Screen) ghostTookPart() bool {
	return slices.ContainsFunc(r.outcome.Result.Cars, func(c game.CarResult) bool { return c.GhostS > 0 || c.GhostErrorM > 0 })
}

func (r *Screen) table(f *widget.Form, area paint.Rect) {
	cars := r.outcome.Result.Cars
	// In testing mode a ghost never drives, and what matters is how far off it was.
	measured := slices.ContainsFunc(cars, func(c game.CarResult) bool { return c.GhostErrorM > 0 })
	ghostTookPart := r.ghostTookPart()
	ghostHeading, fastestS := "GHOST DROVE", 0.0
	if measured {
		ghostHeading = "GHOST ERROR"
	}
	for _, car := range cars {
		if car.BestLapS > 0 && (fastestS == 0 || car.BestLapS < fastestS) {
			fastestS = car.BestLapS
		}
	}
	hasSplits, best := r.outcome.Result.HasSplits(), bestSectors(cars)
	for i, cell := range resultCells(area.CutTop(page.LabelHeight, 0).Inset(page.ListPadding, 0), ghostTookPart, hasSplits) {
		if i == nameColumn && len(r.outcome.Ratings) > 0 {
			cell.CutRight(f.Text(cell.Rect, "RATING", paint.Caption, paint.Muted, paint.Right), 6)
		}
		if hasSplits && i == bestColumn {
			sectorHeadings(f, cell.Rect)
			continue
		}
		f.Text(cell.Rect, [...]string{"POS", "DRIVER", "TIME", "BEST LAP", ghostHeading}[i], paint.Caption, paint.Muted, cell.Align)
	}
	r.list.ID = "results"
	fitRows(&r.list, area, len(cars), slices.IndexFunc(cars, r.mine))
	f.Rows(area, &r.list, len(cars), func(i int, row paint.Rect) {
		car := cars[i]
		inks := [...]paint.Colour{paint.Muted, paint.Bright, paint.Bright, paint.Muted, paint.Muted}
		page.Stripe(f, row, r.mine(car), i%2 == 0)
		if r.mine(car) {
			inks[0], inks[1] = paint.Accent, paint.Accent
		}
		if car.BestLapS > 0 && car.BestLapS == fastestS {
			inks[bestColumn] = paint.Amber
		}
		cells := resultCells(row, ghostTookPart, hasSplits)
		page.Badge(f, &cells[nameColumn].Rect, r.colour(car))
		r.drawRating(f, &cells[nameColumn].Rect, car.Car)
		words := [...]string{
			strconv.Itoa(car.Position), car.Name, finishText(car, cars[0]), hud.LapTime(hud.MS(car.BestLapS)), ghostText(car, measured),
		}
		for column, cell := range cells {
			if hasSplits && column == bestColumn {
				drawSectors(f, cell.Rect, car, best)
			} else {
				cell.Write(f, words[column], paint.Strong, inks[column])
			}
		}
	})
}

// resultCells returns a row's columns. The ghost has one only if it had a part in the race.
func resultCells(row paint.Rect, ghostTookPart, hasSplits bool) []page.Cell {
	var ghost []page.Cell
	if ghostTookPart {
		ghost = []page.Cell{page.Right(row.CutRight(102, 6))}
	}
	bestWidth := 96.0
	if hasSplits {
		bestWidth = sectorsWidth
	}
	position := row.CutLeft(32, 10)
	best := row.CutRight(bestWidth, 6)
	total := row.CutRight(116, 6)
	return append([]page.Cell{page.Right(position), page.Left(row), page.Right(total), page.Right(best)}, ghost...)
}

// finishText is the winner's time, a finisher's gap to it, or how far the others got.
func finishText(car, winner game.CarResult) string {
	switch {
	case !car.Finished && car.Laps == 0:
		return "Unfinished"
	case !car.Finished:
		return hud.Count(car.Laps, "lap") + " done"
	case car.Car == winner.Car:
		return timetext.Millis(hud.MS(car.RaceTimeS))
	}
	return hud.Gap(hud.MS(car.RaceTimeS) - hud.MS(winner.RaceTimeS))
}

func ghostText(car game.CarResult, measured bool) string {
	switch {
	case measured:
		return fmt.Sprintf("%.2f m", car.GhostErrorM)
	case car.GhostS > 0:
		return fmt.Sprintf("%.2f s", car.GhostS)
	}
	return hud.NoTime
}

// nextGenerated returns the words for going on to the next number, and that choice, if the player may.
func nextGenerated(g *play.Game) (words string, next wire.Choice) {
	next = g.Status.Lobby.Choice
	kind, number, ok := wire.Generated(g.Status.Lobby.Tracks, next.Track)
	if !ok || !g.Chooses() {
		return "", next
	}
	next.Track = kind.Name(number + 1)
	if kind == lookup.Street {
		return "Next circuit", next
	}
	return "Next stage", next
}
