package timetrial

import (
	"fmt"
	"strconv"

	"ghostline/internal/timetext"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	boardRow = 24
	// bestMark says the same as the colour of a best-ever sector.
	bestMark = "★"
)

// lagMark marks a lap in which the ghost drove for a moment.
func lagMark(lap *laptime.Lap) string {
	if lap == nil || lap.LagMS == 0 {
		return ""
	}
	return fmt.Sprintf("ghost %.2f s", float64(lap.LagMS)/1000)
}

// drawBoards draws the records of each start side by side.
func (t *trackRow) drawBoards(f *widget.Form, r paint.Rect) {
	last := t.lastStart()
	width := (r.W - page.Gap*float64(last)) / float64(last+1)
	for start := last; start >= laptime.Standing; start-- {
		card, board := r.CutLeft(width, page.Gap), &t.boards[start]
		f.Box(card, widget.Radius, paint.Ink)
		card = card.Inset(16, 10)
		f.Text(card.CutTop(30, 0), page.Capitalised(start.String()), paint.Heading, paint.Bright, paint.Left)
		drawRecord(f, card.CutTop(134, 0), board.Record, t.challenge == nil)
		drawTargets(f, card.CutTop(page.LabelHeight+float64(laptime.Medals)*boardRow, page.Gap), t.targets.Load(), start, board.Record)
		drawLeaders(f, card, board)
	}
}

func drawRecord(f *widget.Form, r paint.Rect, record *laptime.Lap, chasesBronze bool) {
	page.Label(f, &r, "Your record")
	if record == nil {
		f.Text(r.CutTop(42, 0), "None yet", paint.Title, paint.Faint, paint.Left)
		if chasesBronze {
			f.Paragraph(r, "Until you set one, you chase the bronze pace car.", paint.Small, paint.Muted, paint.Left)
		}
		return
	}
	f.Text(r.CutTop(42, 0), timetext.Millis(record.MS()), paint.Title, paint.Accent, paint.Left)
	date := r.CutTop(22, 6)
	f.Text(date, record.Set.Local().Format("2 Jan 2006"), paint.Small, paint.Muted, paint.Left)
	f.Text(date, lagMark(record), paint.Small, paint.Amber, paint.Right)
	width := r.W / laptime.Sectors
	for i, ms := range record.Splits {
		column := r.CutLeft(width, 0)
		f.Text(column.CutTop(18, 0), fmt.Sprint("S", i+1), paint.Caption, paint.Muted, paint.Left)
		f.Text(column.CutTop(22, 0), page.SectorTime(ms), paint.Body, paint.Bright, paint.Left)
	}
}

func drawTargets(f *widget.Form, r paint.Rect, targets *laptime.Targets, start laptime.Start, record *laptime.Lap) {
	page.Label(f, &r, "Targets")
	if targets == nil {
		f.Text(r.CutTop(boardRow, 0), "The bots are setting them.", paint.Small, paint.Muted, paint.Left)
		return
	}
	best, won := targets.Won(record)
	for medal := laptime.Gold; medal >= laptime.Bronze; medal-- {
		row := r.CutTop(boardRow, 0)
		f.Dot(row.CutLeft(14, 8).Middle(), 6, page.MedalColour(medal))
		f.Text(row.CutRight(100, 0), hud.LapTime(targets[start][medal].MS()), paint.Body, paint.Bright, paint.Right)
		row.CutLeft(f.Text(row, medal.String(), paint.Body, page.MedalColour(medal), paint.Left), 8)
		if won && medal <= best {
			f.Text(row, "✓", paint.Body, paint.Accent, paint.Left)
		}
	}
}

func drawLeaders(f *widget.Form, r paint.Rect, board *laptime.Board) {
	page.Label(f, &r, "Best on this machine")
	if len(board.Leaders) == 0 {
		f.Text(r.CutTop(boardRow, 0), "Nobody has set a time.", paint.Small, paint.Muted, paint.Left)
	}
	for i, lap := range board.Leaders {
		row, ink := r.CutTop(boardRow, 0), paint.Bright
		if lap == board.Record {
			ink = paint.Accent
		}
		f.Text(row.CutLeft(14, 8), strconv.Itoa(i+1), paint.Caption, paint.Muted, paint.Centre)
		row.CutRight(f.Text(row, timetext.Millis(lap.MS()), paint.Body, ink, paint.Right), 6)
		if lap.LagMS > 0 {
			row.CutRight(f.Text(row, "LAG", paint.Caption, paint.Amber, paint.Right), 6)
		}
		f.Text(row, lap.Name, paint.Body, ink, paint.Left)
	}
}
