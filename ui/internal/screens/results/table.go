package results

import (
	"fmt"
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/internal/timetext"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// bestColumn holds the best lap, or a stage's sectors.
const nameColumn, bestColumn = 1, 3

// ghostTookPart reports whether a ghost had a part in the race.
func (r *Screen) ghostTookPart() bool {
	return slices.ContainsFunc(r.outcome.Result.Cars, func(c game.CarResult) bool { return c.GhostS > 0 || c.GhostErrorM > 0 })
}

func (r *Screen) table(f *widget.Form, area paint.Rect) {
	result := r.outcome.Result
	cars := result.Cars
	teamScore(f, &area, result.Teams)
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
	hasSplits, best := showsSectors(result), bestSectors(cars)
	firstHeading, secondHeading := figureHeadings(result.Mode)
	for i, cell := range resultCells(area.CutTop(page.LabelHeight, 0).Inset(page.ListPadding, 0), ghostTookPart, hasSplits) {
		if i == nameColumn && len(r.outcome.Ratings) > 0 {
			cell.CutRight(f.Text(cell.Rect, "RATING", paint.Caption, paint.Muted, paint.Right), 6)
		}
		if hasSplits && i == bestColumn {
			sectorHeadings(f, cell.Rect)
			continue
		}
		f.Text(cell.Rect, [...]string{"POS", "DRIVER", firstHeading, secondHeading, ghostHeading}[i], paint.Caption, paint.Muted, cell.Align)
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
		if car.Team != game.NoTeam {
			inks[bestColumn] = hud.TeamInk(car.Team)
		}
		cells := resultCells(row, ghostTookPart, hasSplits)
		page.Badge(f, &cells[nameColumn].Rect, r.colour(car))
		r.drawRating(f, &cells[nameColumn].Rect, car.Car)
		first, second := figures(result, car)
		words := [...]string{strconv.Itoa(car.Position), car.Name, first, second, ghostText(car, measured)}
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
	case car.OutS > 0:
		return "Out at " + timetext.Seconds(int(car.OutS))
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
