package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// pickedPadding is listPadding for a list whose rows can be picked.
const pickedPadding = 20

// rankedCells returns the columns of both tables: rank, driver, and three for figures.
func rankedCells(r paint.Rect, widths [3]float64) [5]cell {
	rank, last, middle, first := r.CutLeft(64, 14), r.CutRight(widths[2], gap), r.CutRight(widths[1], gap), r.CutRight(widths[0], gap)
	return [...]cell{{rank, paint.Right}, {r, paint.Left}, {first, paint.Right}, {middle, paint.Right}, {last, paint.Right}}
}

func headings(f *widget.Form, cells [5]cell, words ...string) {
	for i, cell := range cells {
		f.Text(cell.Rect, words[i], paint.Caption, paint.Muted, cell.align)
	}
}

// driverCells writes a rank, a name, and the tag that tells namesakes apart.
func driverCells(f *widget.Form, cells [5]cell, rank int, name, tag string, yours bool) {
	rankInk, nameInk, area := paint.Muted, paint.Bright, cells[1].Rect
	if yours {
		rankInk, nameInk, tag = paint.Accent, paint.Accent, "YOU"
	}
	place := hud.NoTime // a marked lap has none
	if rank > 0 {
		place = strconv.Itoa(rank)
	}
	f.Text(cells[0].Rect, place, paint.Strong, rankInk, paint.Right)
	room := area
	room.CutRight(f.Width(tag, paint.Caption), gap)
	area.CutLeft(f.Text(room, name, paint.Strong, nameInk, paint.Left), gap)
	f.Text(area, tag, paint.Caption, paint.Faint, paint.Left)
}

// tableHeading cuts a table's title from the top of r, with what is to be said of the player.
func tableHeading(f *widget.Form, r *paint.Rect, title, own string) {
	line := r.CutTop(32, 4)
	line.CutRight(f.Text(line, own, paint.Small, paint.Accent, paint.Right), sectionGap)
	f.Text(line, title, paint.Heading, paint.Bright, paint.Left)
}

// unanswered stands in a table that has no rows.
func unanswered(f *widget.Form, r paint.Rect, known bool, err error, none, advice string) {
	switch {
	case known:
		emptyList(f, r, none, advice)
	case err != nil:
		emptyList(f, r, "Nothing to show", "")
	default:
		emptyList(f, r, "Asking the server", "")
	}
}

func (l *leaderboards) ratings(f *widget.Form, r paint.Rect) {
	widths, q, own := [3]float64{90, 80, 80}, &l.from.ratings, ""
	rows := withOwn(q.value.Top, q.value.Own, func(row wire.RatingRow) bool { return row.Yours })
	if mine := q.value.Own; mine != nil {
		own = fmt.Sprintf("You are %s, with %d", hud.Ordinal(mine.Rank), mine.Rating)
	} else if q.known {
		own = "You have no rating yet"
	}
	tableHeading(f, &r, "Ratings", own)
	showProblem(f, &r, unheard(q.err))
	headings(f, rankedCells(r.CutTop(labelHeight, 0).Inset(listPadding, 0), widths), "RANK", "DRIVER", "RATING", "RACES", "WINS")
	l.rows.Pickable = false
	f.Rows(r, &l.rows, len(rows), func(i int, area paint.Rect) {
		row, cells := &rows[i], rankedCells(area, widths)
		if row.Yours {
			f.Box(area.Inset(-6, 0), 6, paint.Accent.Alpha(0.16))
		} else if i%2 == 0 {
			f.Box(area.Inset(-6, 0), 6, paint.Raised.Alpha(0.5))
		}
		driverCells(f, cells, row.Rank, row.Name, row.Tag, row.Yours)
		f.Text(cells[2].Rect, strconv.Itoa(row.Rating), paint.Strong, paint.Bright, paint.Right)
		f.Text(cells[3].Rect, strconv.Itoa(row.Races), paint.Body, paint.Muted, paint.Right)
		f.Text(cells[4].Rect, strconv.Itoa(row.Wins), paint.Body, paint.Muted, paint.Right)
	})
	if len(rows) == 0 {
		unanswered(f, r, q.known, q.err, "Nobody has a rating yet", "A race of two players or more rates them.")
	}
}

func (l *leaderboards) records(a *app, r paint.Rect) {
	f, widths, rows, own := &a.form, [3]float64{100, 104, 104}, boardRows(&l.board.value), ""
	if mine := l.board.value.Own; mine != nil && mine.Rank == 0 {
		own = fmt.Sprintf("Your %s has no rank", hud.Clock(hud.MS(mine.TimeS)))
	} else if mine != nil {
		own = fmt.Sprintf("You are %s, with %s", hud.Ordinal(mine.Rank), hud.Clock(hud.MS(mine.TimeS)))
	} else if l.board.known {
		own = "You have no lap here yet"
	}
	tableHeading(f, &r, trackTitle(l.track.Name), own)
	buttons := r.CutBottom(widget.Height, gap)
	showProblem(f, &r, cmp.Or(l.problem, unheard(l.board.err)))
	if slices.ContainsFunc(rows, flagged) {
		markLegend(f, &r, "FLAGGED", "The server’s fair play checks doubt that race. The lap has no rank.")
	}
	markLegend(f, &r, "GHOST", "A ghost drove for so long while the driver’s link failed. The lap has no rank.")
	headings(f, rankedCells(r.CutTop(labelHeight, 0).Inset(pickedPadding, 0), widths), "RANK", "DRIVER", "LAP", "", "SET")
	l.rows.Pickable = true
	picked := f.Rows(r, &l.rows, len(rows), func(i int, area paint.Rect) {
		row, cells := &rows[i], rankedCells(area, widths)
		if i == l.rows.Selected() { // the buttons act on it, wherever the focus is
			f.Box(paint.Rect{X: area.X - 5, Y: area.Y + 10, W: 4, H: area.H - 20}, 2, paint.Accent)
		}
		driverCells(f, cells, row.Rank, row.Name, row.Tag, row.Yours)
		f.Text(cells[2].Rect, hud.Clock(hud.MS(row.TimeS)), paint.Strong, paint.Bright, paint.Right)
		if row.GhostS > 0 {
			f.Text(cells[3].Rect, ghostMark(row.GhostS), paint.Caption, paint.Amber, paint.Left)
		} else if flagged(*row) {
			f.Text(cells[3].Rect, "FLAGGED", paint.Caption, paint.Amber, paint.Left)
		}
		f.Text(cells[4].Rect, row.Date.Local().Format("2 Jan 2006"), paint.Small, paint.Muted, paint.Right)
	})
	if len(rows) == 0 {
		unanswered(f, r, l.board.known, l.board.err, "No records yet", "Finish a lap of this track in any room.")
		return
	}
	// Enter on a row goes to its buttons, which may be a hundred rows away.
	if l.recordButtons(a, buttons, rows[l.rows.Selected()]); picked >= 0 && !a.keys.Click {
		f.Focus(raceRecordLabel)
	}
}

// flagged knows such a lap by its having no other cause to be without a rank.
func flagged(row wire.BoardRow) bool { return row.Rank == 0 && row.GhostS == 0 }

// markLegend cuts a line that explains a mark from the foot of r.
func markLegend(f *widget.Form, r *paint.Rect, mark, meaning string) {
	line := r.CutBottom(paint.Small.Leading(), 4)
	line.CutLeft(f.Text(line, mark, paint.Caption, paint.Amber, paint.Left), 8)
	f.Text(line, meaning, paint.Small, paint.Muted, paint.Left)
}

func ghostMark(seconds float64) string {
	if seconds >= 10 {
		return fmt.Sprintf("GHOST %.0f s", seconds)
	}
	return fmt.Sprintf("GHOST %.2f s", seconds)
}

const raceRecordLabel = "Race this record"

func (l *leaderboards) recordButtons(a *app, r paint.Rect, row wire.BoardRow) {
	f := &a.form
	race, watch := r.CutRight(200, gap), r.CutRight(120, sectionGap)
	if f.Button(watch, "Watch") {
		l.fetch(a, row, false)
	}
	if f.Button(race, raceRecordLabel) {
		l.fetch(a, row, true)
	}
	if l.download.busy() {
		f.Text(r, "Fetching and checking it. Esc cancels.", paint.Small, paint.Amber, paint.Right)
	}
}
