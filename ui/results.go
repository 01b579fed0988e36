package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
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
	// A list keeps this much clear above its rows, and beside them.
	listMargin, listPadding = 6, 14
)

// resultsHeight is that of a page with a podium and a table of so many rows.
func resultsHeight(rows int) float64 { return min(max(230+tallestRow*float64(rows), 570), 672) }

// fitRows sizes a table's rows for its area. On first sight, it scrolls to the player's row, unless that is -1.
func fitRows(list *widget.List, area paint.Rect, rows, mine int) {
	if list.RowHeight == 0 {
		list.ScrollTo(mine - mostRows/2)
	}
	list.RowHeight = min(tallestRow, (area.H-2*listMargin-1)/float64(min(rows, mostRows)))
}

// results shows how a race ended, over its last moment.
type results struct {
	outcome client.Outcome
	list    widget.List
	shownAt time.Duration
}

func (r *results) update(a *app) {
	f, room, cars := &a.form, &a.party.status.Lobby, r.outcome.Result.Cars
	back, note := "Lobby", trackTitle(r.outcome.Result.Track)
	if room.Solo {
		back = "Change the race"
	}
	if c := room.Championship; c != nil {
		back, note = "Standings", fmt.Sprintf("Round %d of %d · %s", c.Raced, len(c.Tracks), note)
	}
	p := newPage(f, resultsWidth, resultsHeight(len(cars)), "", formHints(back)...)
	p.header.X, p.header.W = p.body.X, p.body.W
	headerNote(f, &p.header, room, note)
	f.Fit(p.header, r.title(), paint.Bright, paint.Left, paint.Title, paint.Heading, paint.Strong)
	buttons := p.body.CutBottom(widget.Height, gap)

	var top []medallist
	for _, car := range cars[:min(len(cars), podiumPlaces)] {
		top = append(top, medallist{car.Name, finishText(car, cars[0]), r.colour(car), r.mine(car)})
	}
	celebrate := slices.ContainsFunc(cars[:len(top)], func(car game.CarResult) bool { return car.Finished && r.mine(car) })
	podiumWidth := p.body.W * podiumShare
	if r.outcome.Result.HasSplits() && r.haunted() {
		podiumWidth = min(podiumWidth, p.body.W-stageTableWidth)
	}
	if len(r.outcome.Ratings) > 0 && (r.outcome.Result.HasSplits() || r.haunted()) {
		podiumWidth = min(podiumWidth, p.body.W-ratedTableWidth)
	}
	podium(a, p.body.CutLeft(podiumWidth, sectionGap), top, a.now-r.shownAt, celebrate)
	onward, next := nextGenerated(a.party)
	if room.Championship == nil {
		f.Prefer(cmp.Or(onward, "Race again"))
	} else {
		f.Prefer(back)
	}
	r.keeping(f, &p.body)
	r.table(f, p.body)

	if room.Championship == nil {
		if onward != "" && f.Button(buttons.CutLeft((buttons.W-3*gap)/4, gap), onward) {
			a.party.Request(wire.Request{Choose: &next})
			raceOn(a)
		}
		afterRace(a, buttons, "Race again", back, r.shownAt)
	} else if f.Button(buttons.CutRight(buttons.W/3, 0), back) || f.Take(widget.Back) || autopilotHasRead(a, r.shownAt) {
		a.show(newStandings(a))
	}
}

// headerNote writes at the right of a header, unless a start that will not wait matters more.
func headerNote(f *widget.Form, header *paint.Rect, room *wire.Lobby, note string) {
	ink, area := paint.Muted, *header
	if room.StartsInS > 0 {
		note, ink = fmt.Sprintf("The next race starts in %d s", room.StartsInS), paint.Amber
	}
	header.CutRight(f.Text(area.CutRight(area.W*0.4, 0), note, paint.Heading, ink, paint.Right), sectionGap)
}

// afterRace is the buttons that lead on: to the next race, to the lobby, or away.
func afterRace(a *app, buttons paint.Rect, next, back string, shownAt time.Duration) {
	f, g, width := &a.form, a.party, (buttons.W-2*gap)/3
	if f.Button(buttons.CutLeft(width, gap), next) {
		raceOn(a)
	}
	if f.Button(buttons.CutLeft(width, gap), back) || f.Take(widget.Back) || autopilotHasRead(a, shownAt) {
		a.show(newLobby())
	}
	if f.ButtonAs("leave", buttons, g.leaveLabel()) {
		a.leaveGame()
	}
}

// raceOn makes the player ready. With others, they wait in the lobby.
func raceOn(a *app) {
	if a.party.setReady(true); !a.party.status.Lobby.Solo {
		a.show(newLobby())
	}
}

func autopilotHasRead(a *app, shownAt time.Duration) bool {
	return a.options.Autopilot && a.now-shownAt > autopilotReads
}

func (r *results) mine(car game.CarResult) bool { return slices.Contains(r.outcome.Mine, car.Car) }

func (r *results) colour(car game.CarResult) int {
	if car.Car < 0 || car.Car >= len(r.outcome.Entrants) {
		return 0
	}
	return r.outcome.Entrants[car.Car].Colour
}

func (r *results) title() string {
	mine := slices.DeleteFunc(slices.Clone(r.outcome.Result.Cars), func(car game.CarResult) bool { return !r.mine(car) })
	switch {
	case len(mine) == 0 || !mine[0].Finished:
		return "Results"
	case len(mine) > 1:
		return feat(mine[0]) + ", " + feat(mine[1])
	case mine[0].Position == 1:
		return "You won!"
	}
	return "You finished " + hud.Ordinal(mine[0].Position)
}

// feat says how one of two players did.
func feat(car game.CarResult) string {
	switch {
	case !car.Finished:
		return car.Name + " did not finish"
	case car.Position == 1:
		return car.Name + " won"
	}
	return car.Name + " came " + hud.Ordinal(car.Position)
}

// badge cuts a car's number from the left of r.
func badge(f *widget.Form, r *paint.Rect, colour int) {
	const radius = hud.BadgeRadius + 1
	hud.Badge(f.Sheet, r.CutLeft(2*radius, 8).Middle(), radius, colour)
}

// haunted reports whether a ghost had a part in the race.
func (r *results) haunted() bool {
	return slices.ContainsFunc(r.outcome.Result.Cars, func(c game.CarResult) bool { return c.GhostS > 0 || c.GhostErrorM > 0 })
}

func (r *results) table(f *widget.Form, area paint.Rect) {
	cars := r.outcome.Result.Cars
	// In testing mode a ghost never drives, and what matters is how far off it was.
	measured := slices.ContainsFunc(cars, func(c game.CarResult) bool { return c.GhostErrorM > 0 })
	haunted := r.haunted()
	ghostHeading, fastestS := "GHOST DROVE", 0.0
	if measured {
		ghostHeading = "GHOST ERROR"
	}
	for _, car := range cars {
		if car.BestLapS > 0 && (fastestS == 0 || car.BestLapS < fastestS) {
			fastestS = car.BestLapS
		}
	}
	staged, best := r.outcome.Result.HasSplits(), bestSectors(cars)
	for i, cell := range resultCells(area.CutTop(labelHeight, 0).Inset(listPadding, 0), haunted, staged) {
		if i == nameColumn && len(r.outcome.Ratings) > 0 {
			cell.CutRight(f.Text(cell.Rect, "RATING", paint.Caption, paint.Muted, paint.Right), 6)
		}
		if staged && i == bestColumn {
			sectorHeadings(f, cell.Rect)
			continue
		}
		f.Text(cell.Rect, [...]string{"POS", "DRIVER", "TIME", "BEST LAP", ghostHeading}[i], paint.Caption, paint.Muted, cell.align)
	}
	r.list.ID = "results"
	fitRows(&r.list, area, len(cars), slices.IndexFunc(cars, r.mine))
	f.Rows(area, &r.list, len(cars), func(i int, row paint.Rect) {
		car := cars[i]
		inks := [...]paint.Colour{paint.Muted, paint.Bright, paint.Bright, paint.Muted, paint.Muted}
		if r.mine(car) {
			f.Box(row.Inset(-6, 0), 6, paint.Accent.Alpha(0.16))
			inks[0], inks[1] = paint.Accent, paint.Accent
		} else if i%2 == 0 {
			f.Box(row.Inset(-6, 0), 6, paint.Raised.Alpha(0.5))
		}
		if car.BestLapS > 0 && car.BestLapS == fastestS {
			inks[bestColumn] = paint.Amber
		}
		cells := resultCells(row, haunted, staged)
		badge(f, &cells[nameColumn].Rect, r.colour(car))
		r.drawRating(f, &cells[nameColumn].Rect, car.Car)
		words := [...]string{
			strconv.Itoa(car.Position), car.Name, finishText(car, cars[0]), hud.LapTime(hud.MS(car.BestLapS)), ghostText(car, measured),
		}
		for column, cell := range cells {
			if staged && column == bestColumn {
				drawSectors(f, cell.Rect, car, best)
			} else {
				f.Text(cell.Rect, words[column], paint.Strong, inks[column], cell.align)
			}
		}
	})
}

type cell struct {
	paint.Rect
	align paint.Align
}

// resultCells returns a row's columns. The ghost has one only if it had a part in the race.
func resultCells(row paint.Rect, haunted, staged bool) []cell {
	var ghost []cell
	if haunted {
		ghost = []cell{{row.CutRight(102, 6), paint.Right}}
	}
	bestWidth := 96.0
	if staged {
		bestWidth = sectorsWidth
	}
	position, best, total := row.CutLeft(32, 10), row.CutRight(bestWidth, 6), row.CutRight(116, 6)
	return append([]cell{{position, paint.Right}, {row, paint.Left}, {total, paint.Right}, {best, paint.Right}}, ghost...)
}

// finishText is the winner's time, a finisher's gap to it, or how far the others got.
func finishText(car, winner game.CarResult) string {
	switch {
	case !car.Finished && car.Laps == 0:
		return "Unfinished"
	case !car.Finished:
		return hud.Count(car.Laps, "lap") + " done"
	case car.Car == winner.Car:
		return hud.Clock(hud.MS(car.RaceTimeS))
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
