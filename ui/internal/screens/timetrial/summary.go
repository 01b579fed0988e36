package timetrial

import (
	"fmt"
	"strconv"

	"ghostline/internal/timetext"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// summary shows a time trial's laps, and the lap that its best sectors would make.
type summary struct {
	*timeTrial
	table widget.List
}

func newSummary(t *timeTrial) *summary {
	return &summary{t, widget.List{ID: "laps", RowHeight: 32, Tail: true}}
}

func (s *summary) Update(win *shell.Window) {
	f := &win.Form
	win.ShowBackdrop()
	from, back := s.back()
	rows := float64(min(max(len(s.results), 2), 8))
	p := page.New(f, trialsWidth, 364+rows*s.table.RowHeight, s.title(), page.Hints(back)...)
	f.Text(p.Header, catalogue.Title(s.row.Course.Track.Name)+", "+hud.Count(s.laps, "lap"), paint.Heading, paint.Muted, paint.Right)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	s.bests(f, p.Body.CutTop(104, page.Gap))
	for i, cell := range lapCells(p.Body.CutTop(page.LabelHeight+4, 0).Inset(14, 0)) {
		f.Text(cell, [...]string{"LAP", "START", "TIME", "S1", "S2", "S3", ""}[i], paint.Caption, paint.Muted, paint.Left)
	}
	f.Prefer("drive again")
	f.Rows(p.Body, &s.table, len(s.results), func(i int, r paint.Rect) { s.drawLap(f, i, r) })

	width := (buttons.W - 2*page.Gap) / 3
	if f.Button("drive again", buttons.CutLeft(width, page.Gap), "Drive again") {
		s.start(win)
	}
	if f.Button("back", buttons.CutLeft(width, page.Gap), back) || f.Take(widget.Back) {
		win.Show(from)
	}
	if f.Button("menu", buttons, "Menu") {
		win.ShowMenu()
	}
}

func (s *summary) title() string {
	for start, board := range s.best {
		if board.Record != nil && board.Record == s.row.boards[start].Record {
			return "New record!"
		}
	}
	return "Time trial"
}

func (s *summary) bests(f *widget.Form, r paint.Rect) {
	start := s.mainStart()
	best := &s.best[start]
	record := s.row.boards[start].Record
	targets := s.row.targets.Load()
	medal := "No medal yet"
	if m, won := targets.Won(record); won {
		medal = m.String() + " medal"
	}
	var chased *laptime.Lap
	width := (r.W - 2*page.Gap) / 3
	if c := s.row.challenge; c != nil && c.rival.Laps[start] != nil {
		chased, width = c.rival.Laps[start], (r.W-3*page.Gap)/4
	}
	tile := func(name string, ms int, ink paint.Colour, note string) {
		card := r.CutLeft(width, page.Gap)
		f.Box(card, widget.Radius, paint.Ink)
		card = card.Inset(16, 8)
		page.Label(f, &card, name)
		f.Text(card.CutTop(40, 0), hud.LapTime(ms), paint.Title, ink, paint.Left)
		f.Text(card, note, paint.Small, paint.Muted, paint.Left)
	}
	tile("Best lap", best.Record.MS(), paint.Bright, page.Capitalised(start.String()))
	tile("Ideal lap", best.BestSectors.Total(), page.BestEver, "From your best sectors")
	tile("Your record", record.MS(), paint.Accent, medal)
	if chased != nil {
		tile("To beat", chased.MS(), paint.Amber, chased.Name)
	}
}

func lapCells(r paint.Rect) [7]paint.Rect {
	return [...]paint.Rect{
		r.CutLeft(44, page.Gap), r.CutLeft(84, page.Gap), r.CutLeft(110, page.Gap), r.CutLeft(104, page.Gap), r.CutLeft(104, page.Gap), r.CutLeft(104, page.Gap), r,
	}
}

func (s *summary) drawLap(f *widget.Form, i int, r paint.Rect) {
	v, cells := &s.results[i], lapCells(r)
	ink := paint.Bright
	note := page.Capitalised(lagMark(&v.Lap))
	noteInk := paint.Amber
	switch {
	case v.Fault != "":
		ink, note, noteInk = paint.Faint, fmt.Sprint("Not counted: ", v.Fault), paint.Danger
	case v.record && note != "":
		ink, note = paint.Amber, "New record, "+lagMark(&v.Lap)
	case v.record:
		ink, note = paint.Amber, "New record"
	}
	f.Text(cells[0], strconv.Itoa(s.laps-len(s.results)+i+1), paint.Body, paint.Muted, paint.Left)
	f.Text(cells[1], [...]string{"Standing", "Flying"}[v.Start], paint.Body, paint.Muted, paint.Left)
	f.Text(cells[2], timetext.Millis(v.MS()), paint.Strong, ink, paint.Left)
	for sector := range laptime.Sectors {
		text, ink := v.sector(sector)
		f.Text(cells[3+sector], text, paint.Body, ink, paint.Left)
	}
	f.Text(cells[6], note, paint.Small, noteInk, paint.Left)
}
