package browser

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ghostline/internal/timetext"
	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// pickedPadding is page.ListPadding for a list whose rows can be picked.
const pickedPadding = 20

// rankedCells returns the columns of both tables: rank, driver, and three for figures.
func rankedCells(r paint.Rect, widths [3]float64) []page.Cell {
	rank := r.CutLeft(64, 14)
	last := r.CutRight(widths[2], page.Gap)
	middle := r.CutRight(widths[1], page.Gap)
	first := r.CutRight(widths[0], page.Gap)
	return []page.Cell{page.Right(rank), page.Left(r), page.Right(first), page.Right(middle), page.Right(last)}
}

// driverCells writes a rank, a name, and the tag that tells namesakes apart.
func driverCells(f *widget.Form, cells []page.Cell, rank int, name, tag string, yours bool) {
	rankInk, nameInk, area := paint.Muted, paint.Bright, cells[1].Rect
	if yours {
		rankInk, nameInk, tag = paint.Accent, paint.Accent, "YOU"
	}
	place := hud.NoTime // a marked lap has none
	if rank > 0 {
		place = strconv.Itoa(rank)
	}
	cells[0].Write(f, place, paint.Strong, rankInk)
	room := area
	room.CutRight(f.Width(tag, paint.Caption), page.Gap)
	area.CutLeft(f.Text(room, name, paint.Strong, nameInk, paint.Left), page.Gap)
	f.Text(area, tag, paint.Caption, paint.Faint, paint.Left)
}

// tableHeading cuts a table's title from the top of r, with what is to be said of the player.
func tableHeading(f *widget.Form, r *paint.Rect, title, own string) {
	line := r.CutTop(32, 4)
	line.CutRight(f.Text(line, own, paint.Small, paint.Accent, paint.Right), page.SectionGap)
	f.Text(line, title, paint.Heading, paint.Bright, paint.Left)
}

// unanswered stands in a table that has no rows.
func unanswered(f *widget.Form, r paint.Rect, known bool, err error, none, advice string) {
	switch {
	case known:
		page.EmptyList(f, r, none, advice)
	case err != nil:
		page.EmptyList(f, r, "Nothing to show", "")
	default:
		page.EmptyList(f, r, "Asking the server", "")
	}
}

func (l *leaderboards) ratings(f *widget.Form, r paint.Rect) {
	widths := [3]float64{90, 80, 80}
	q := &l.from.ratings
	own := ""
	rows := withOwn(q.value.Top, q.value.Own, func(row wire.RatingRow) bool { return row.Yours })
	if mine := q.value.Own; mine != nil {
		own = fmt.Sprintf("You are %s, with %d", hud.Ordinal(mine.Rank), mine.Rating)
	} else if q.known {
		own = "You have no rating yet"
	}
	tableHeading(f, &r, "Ratings", own)
	page.Problem(f, &r, unheard(q.err))
	page.Headings(f, rankedCells(r.CutTop(page.LabelHeight, 0).Inset(page.ListPadding, 0), widths), "RANK", "DRIVER", "RATING", "RACES", "WINS")
	l.rows.Pickable = false
	f.Rows(r, &l.rows, len(rows), func(i int, area paint.Rect) {
		row, cells := &rows[i], rankedCells(area, widths)
		page.Stripe(f, area, row.Yours, i%2 == 0)
		driverCells(f, cells, row.Rank, row.Name, row.Tag, row.Yours)
		cells[2].Write(f, strconv.Itoa(row.Rating), paint.Strong, paint.Bright)
		cells[3].Write(f, strconv.Itoa(row.Races), paint.Body, paint.Muted)
		cells[4].Write(f, strconv.Itoa(row.Wins), paint.Body, paint.Muted)
	})
	if len(rows) == 0 {
		unanswered(f, r, q.known, q.err, "Nobody has a rating yet", "A race of two players or more rates them.")
	}
}

func (l *leaderboards) records(win *shell.Window, r paint.Rect) {
	f := &win.Form
	widths := [3]float64{100, 104, 104}
	rows := boardRows(&l.board.value)
	own := ""
	if mine := l.board.value.Own; mine != nil && mine.Rank == 0 {
		own = fmt.Sprintf("Your %s has no rank", timetext.Millis(hud.MS(mine.TimeS)))
	} else if mine != nil {
		own = fmt.Sprintf("You are %s, with %s", hud.Ordinal(mine.Rank), timetext.Millis(hud.MS(mine.TimeS)))
	} else if l.board.known {
		own = "You have no lap here yet"
	}
	tableHeading(f, &r, catalogue.Title(l.track.Name), own)
	buttons := r.CutBottom(widget.Height, page.Gap)
	page.Problem(f, &r, cmp.Or(l.problem, unheard(l.board.err)))
	if slices.ContainsFunc(rows, flagged) {
		markLegend(f, &r, "FLAGGED", "The server’s fair play checks doubt that race. The lap has no rank.")
	}
	markLegend(f, &r, "GHOST", "A ghost drove for so long while the driver’s link failed. The lap has no rank.")
	page.Headings(f, rankedCells(r.CutTop(page.LabelHeight, 0).Inset(pickedPadding, 0), widths), "RANK", "DRIVER", "LAP", "", "SET")
	l.rows.Pickable = true
	picked := f.Rows(r, &l.rows, len(rows), func(i int, area paint.Rect) {
		row, cells := &rows[i], rankedCells(area, widths)
		if i == l.rows.Selected() { // the buttons act on it, wherever the focus is
			f.Box(paint.Rect{X: area.X - 5, Y: area.Y + 10, W: 4, H: area.H - 20}, 2, paint.Accent)
		}
		driverCells(f, cells, row.Rank, row.Name, row.Tag, row.Yours)
		cells[2].Write(f, timetext.Millis(hud.MS(row.TimeS)), paint.Strong, paint.Bright)
		if row.GhostS > 0 {
			f.Text(cells[3].Rect, ghostMark(row.GhostS), paint.Caption, paint.Amber, paint.Left)
		} else if flagged(*row) {
			f.Text(cells[3].Rect, "FLAGGED", paint.Caption, paint.Amber, paint.Left)
		}
		cells[4].Write(f, row.Date.Local().Format("2 Jan 2006"), paint.Small, paint.Muted)
	})
	if len(rows) == 0 {
		unanswered(f, r, l.board.known, l.board.err, "No records yet", "Finish a lap of this track in any room.")
		return
	}
	// Enter on a row goes to its buttons, which may be a hundred rows away.
	l.recordButtons(win, buttons, rows[l.rows.Selected()])
	if picked >= 0 && !win.Keys.Click {
		f.Focus(raceRecordID)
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

const raceRecordID, raceRecordLabel = "race record", "Race this record"

func (l *leaderboards) recordButtons(win *shell.Window, r paint.Rect, row wire.BoardRow) {
	f := &win.Form
	race, watch := r.CutRight(200, page.Gap), r.CutRight(120, page.SectionGap)
	if f.Button("watch", watch, "Watch") {
		l.fetch(win, row, false)
	}
	if f.Button(raceRecordID, race, raceRecordLabel) {
		l.fetch(win, row, true)
	}
	if l.download.Pending() {
		f.Text(r, "Fetching and checking it. Esc cancels.", paint.Small, paint.Amber, paint.Right)
	}
}
