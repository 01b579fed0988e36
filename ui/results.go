package ui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// autopilotReads is how long the autopilot leaves the results up.
const autopilotReads = 5 * time.Second

// results shows how a race ended, over its last moment.
type results struct {
	outcome client.Outcome
	shownAt time.Duration
}

func (r *results) update(a *app) {
	f, g, cars := &a.form, a.party, r.outcome.Result.Cars
	rowHeight := min(38, 448/float64(max(len(cars), 1)))
	back := "Lobby"
	if g.status.Lobby.Solo {
		back = "Change the race"
	}
	p := newPage(f, 860, 220+rowHeight*float64(len(cars)), r.title(), formHints(back)...)
	if seconds := g.status.Lobby.StartsInS; seconds > 0 {
		f.Text(p.header, fmt.Sprintf("The next race starts in %d s", seconds), paint.Heading, paint.Amber, paint.Right)
	} else {
		f.Text(p.header, capitalised(r.outcome.Result.Track), paint.Heading, paint.Muted, paint.Right)
	}
	buttons := p.body.CutBottom(widget.Height, gap)
	r.table(f, p.body, rowHeight)

	width := (buttons.W - 2*gap) / 3
	if f.Button(buttons.CutLeft(width, gap), "Race again") {
		if g.setReady(true); !g.status.Lobby.Solo {
			a.show(newLobby())
		}
	}
	if f.Button(buttons.CutLeft(width, gap), back) || f.Take(widget.Back) || a.options.Autopilot && a.now-r.shownAt > autopilotReads {
		a.show(newLobby())
	}
	if f.ButtonAs("leave", buttons, g.leaveLabel()) {
		a.leaveToMenu()
	}
}

func (r *results) title() string {
	for _, car := range r.outcome.Result.Cars {
		switch {
		case !car.Finished || !slices.Contains(r.outcome.Mine, car.Car):
		case car.Position == 1:
			return "You won!"
		default:
			return "You finished " + hud.Ordinal(car.Position)
		}
	}
	return "Results"
}

func (r *results) table(f *widget.Form, area paint.Rect, rowHeight float64) {
	cars := r.outcome.Result.Cars
	// In testing mode a ghost never drives, and what matters is how far off it was.
	measured := slices.ContainsFunc(cars, func(c game.CarResult) bool { return c.GhostErrorM > 0 })
	ghostHeading, fastestS := "GHOST DROVE", 0.0
	if measured {
		ghostHeading = "GHOST ERROR"
	}
	for _, car := range cars {
		if car.BestLapS > 0 && (fastestS == 0 || car.BestLapS < fastestS) {
			fastestS = car.BestLapS
		}
	}
	for i, cell := range resultCells(area.CutTop(labelHeight+4, 0)) {
		f.Text(cell.Rect, [...]string{"POS", "DRIVER", "TIME", "BEST LAP", ghostHeading}[i], paint.Caption, paint.Muted, cell.align)
	}
	for i, car := range cars {
		row := area.CutTop(rowHeight, 0)
		inks := [...]paint.Colour{paint.Muted, paint.Bright, paint.Bright, paint.Muted, paint.Muted}
		if slices.Contains(r.outcome.Mine, car.Car) {
			f.Box(row, 6, paint.Accent.Alpha(0.16))
			inks[0], inks[1] = paint.Accent, paint.Accent
		} else if i%2 == 0 {
			f.Box(row, 6, paint.Raised.Alpha(0.5))
		}
		if car.BestLapS > 0 && car.BestLapS == fastestS {
			inks[3] = paint.Amber
		}
		cells := resultCells(row)
		if car.Car >= 0 && car.Car < len(r.outcome.Entrants) {
			f.Swatch(cells[1].CutLeft(12, 10).Middle(), 6, render.CarColour(r.outcome.Entrants[car.Car].Colour))
		}
		for column, words := range [...]string{
			strconv.Itoa(car.Position), car.Name, finishText(car, cars[0]), hud.LapTime(hud.MS(car.BestLapS)), ghostText(car, measured),
		} {
			f.Text(cells[column].Rect, words, paint.Strong, inks[column], cells[column].align)
		}
	}
}

type cell struct {
	paint.Rect
	align paint.Align
}

func resultCells(row paint.Rect) [5]cell {
	row = row.Inset(12, 0)
	position, ghost, best, total := row.CutLeft(32, 18), row.CutRight(120, gap), row.CutRight(120, gap), row.CutRight(150, gap)
	return [...]cell{{position, paint.Right}, {row, paint.Left}, {total, paint.Right}, {best, paint.Right}, {ghost, paint.Right}}
}

// finishText is the winner's time, a finisher's gap to it, or how far the others got.
func finishText(car, winner game.CarResult) string {
	switch {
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
