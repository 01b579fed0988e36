package ui

import (
	"fmt"
	"strconv"

	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

// trialSummary shows a time trial's laps, and the lap that its best sectors would make.
type trialSummary struct {
	*timeTrial
	list widget.List
}

func newTrialSummary(t *timeTrial) *trialSummary {
	return &trialSummary{t, widget.List{ID: "laps", RowHeight: 32, Tail: true}}
}

func (s *trialSummary) update(a *app) {
	f := &a.form
	s.trials.tellProblems(a)
	a.showBackdrop()
	from, back := s.origin()
	rows := float64(min(max(len(s.verdicts), 2), 8))
	p := newPage(f, trialsWidth, 364+rows*s.list.RowHeight, s.title(), formHints(back)...)
	f.Text(p.header, trackTitle(s.venue.course.Track.Name)+", "+hud.Count(s.laps, "lap"), paint.Heading, paint.Muted, paint.Right)
	buttons := p.body.CutBottom(widget.Height, gap)
	s.bests(f, p.body.CutTop(104, gap))
	for i, cell := range lapCells(p.body.CutTop(labelHeight+4, 0).Inset(14, 0)) {
		f.Text(cell, [...]string{"LAP", "START", "TIME", "S1", "S2", "S3", ""}[i], paint.Caption, paint.Muted, paint.Left)
	}
	f.Prefer("Drive again")
	f.Rows(p.body, &s.list, len(s.verdicts), func(i int, r paint.Rect) { s.row(f, i, r) })

	width := (buttons.W - 2*gap) / 3
	if f.Button(buttons.CutLeft(width, gap), "Drive again") {
		s.start(a)
	}
	if f.Button(buttons.CutLeft(width, gap), back) || f.Take(widget.Back) {
		a.show(from)
	}
	if f.Button(buttons, "Menu") {
		a.show(newMenu(a))
	}
}

func (s *trialSummary) title() string {
	for start, board := range s.session {
		if board.Record != nil && board.Record == s.venue.book[start].Record {
			return "New record!"
		}
	}
	return "Time trial"
}

func (s *trialSummary) bests(f *widget.Form, r paint.Rect) {
	start := s.mainStart()
	session, record, targets := &s.session[start], s.venue.book[start].Record, s.venue.targets.Load()
	medal := "No medal yet"
	if m, won := targets.Won(record); won {
		medal = m.String() + " medal"
	}
	var chased *trial.Lap
	width := (r.W - 2*gap) / 3
	if c := s.venue.challenge; c != nil && c.rival.Laps[start] != nil {
		chased, width = c.rival.Laps[start], (r.W-3*gap)/4
	}
	tile := func(name string, ms int, ink paint.Colour, note string) {
		card := r.CutLeft(width, gap)
		f.Box(card, widget.Radius, paint.Ink)
		card = card.Inset(16, 8)
		label(f, &card, name)
		f.Text(card.CutTop(40, 0), hud.LapTime(ms), paint.Title, ink, paint.Left)
		f.Text(card, note, paint.Small, paint.Muted, paint.Left)
	}
	tile("Best lap", session.Record.MS(), paint.Bright, capitalised(start.String()))
	tile("Ideal lap", session.BestSectors.Total(), bestEver, "From your best sectors")
	tile("Your record", record.MS(), paint.Accent, medal)
	if chased != nil {
		tile("To beat", chased.MS(), paint.Amber, chased.Name)
	}
}

func lapCells(r paint.Rect) [7]paint.Rect {
	return [...]paint.Rect{
		r.CutLeft(44, gap), r.CutLeft(84, gap), r.CutLeft(110, gap), r.CutLeft(104, gap), r.CutLeft(104, gap), r.CutLeft(104, gap), r,
	}
}

func (s *trialSummary) row(f *widget.Form, i int, r paint.Rect) {
	v, cells := &s.verdicts[i], lapCells(r)
	ink, note, noteInk := paint.Bright, capitalised(lagMark(&v.Lap)), paint.Amber
	switch {
	case v.Fault != "":
		ink, note, noteInk = paint.Faint, fmt.Sprint("Not counted: ", v.Fault), paint.Danger
	case v.record && note != "":
		ink, note = paint.Amber, "New record, "+lagMark(&v.Lap)
	case v.record:
		ink, note = paint.Amber, "New record"
	}
	f.Text(cells[0], strconv.Itoa(s.laps-len(s.verdicts)+i+1), paint.Body, paint.Muted, paint.Left)
	f.Text(cells[1], [...]string{"Standing", "Flying"}[v.Start], paint.Body, paint.Muted, paint.Left)
	f.Text(cells[2], hud.Clock(v.MS()), paint.Strong, ink, paint.Left)
	for sector := range trial.Sectors {
		text, ink := v.sector(sector)
		f.Text(cells[3+sector], text, paint.Body, ink, paint.Left)
	}
	f.Text(cells[6], note, paint.Small, noteInk, paint.Left)
}
