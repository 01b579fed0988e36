package results

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// figureHeadings returns the headings of the two columns that say how a car did.
func figureHeadings(m game.RaceMode) (first, second string) {
	switch m {
	case game.HotLap:
		return "GAP", "BEST LAP"
	case game.Teams:
		return "TIME", "POINTS"
	}
	return "TIME", "BEST LAP"
}

// figures returns what stands in those columns.
func figures(result *game.Result, car game.CarResult) (first, second string) {
	first, second = finishText(car, result.Cars[0]), hud.LapTime(hud.MS(car.BestLapS))
	switch {
	case result.Mode == game.Teams:
		return first, fmt.Sprint(car.Points)
	case result.Mode == game.HotLap && !car.Finished:
		return "No time", second
	case result.Mode == game.HotLap && car.Position == 1:
		return "Fastest", second
	}
	return first, second
}

// showsSectors reports whether a stage's sectors take the second of those columns.
func showsSectors(result *game.Result) bool { return result.HasSplits() && result.Mode != game.Teams }

// teamsTitle heads the results for the players at this computer, who may be on both sides, or on neither.
func teamsTitle(winner game.Team, mine []game.CarResult) string {
	if len(mine) > 0 && !slices.ContainsFunc(mine, func(car game.CarResult) bool { return car.Team != winner }) {
		return "Your team won!"
	}
	return "The " + winner.String() + " team won"
}

// teamScore cuts a plate for each team from the top of the table, the winner first.
func teamScore(f *widget.Form, area *paint.Rect, teams []game.TeamResult) {
	if len(teams) == 0 {
		return
	}
	row := area.CutTop(widget.Height, page.RowGap)
	width := (row.W - page.Gap) / 2
	for i, team := range teams {
		plate, ink := row.CutLeft(width, page.Gap), hud.TeamInk(team.Team)
		name := hud.TeamName(team.Team) + " team"
		if i == 0 {
			name += " wins"
		}
		f.Box(plate, widget.Radius, ink.Alpha(0.16))
		plate = plate.Inset(14, 0)
		plate.CutRight(f.Text(plate, fmt.Sprint(team.Points), paint.Heading, ink, paint.Right), 8)
		f.Text(plate, name, paint.Strong, ink, paint.Left)
	}
	if first, second := teams[0].Cars, teams[1].Cars; first != second && min(first, second) > 0 {
		note := fmt.Sprintf("The larger team’s points are scaled to %s.", hud.Count(min(first, second), "car"))
		f.Text(area.CutTop(paint.Small.Leading(), 0), note, paint.Small, paint.Muted, paint.Right)
	}
}
