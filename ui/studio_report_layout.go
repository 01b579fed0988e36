package ui

import (
	"strings"

	"ghostline/lab/trackstats"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	reportMargin, reportPanelWidth = 16, 610
	reportRowHeight, reportCell    = 30, 66
	reportTabsID                   = "tabs"
	reportHeadlineHeight           = 88
)

func (s *studioReport) layOut(a *app) {
	f := &a.form
	area := f.Bounds.Inset(reportMargin, 12)
	header, foot := area.CutTop(widget.Height, gap), area.CutBottom(22, gap)
	back := header.CutRight(84, gap)
	header.CutLeft(f.Text(header, "Report", paint.Title, paint.Bright, paint.Left), sectionGap)
	f.Text(header, s.course.Track.Name, paint.Heading, paint.Muted, paint.Left)
	hints := []widget.Hint{{Key: "Esc", Does: "Back"}}
	switch {
	case s.err != nil:
		f.Fit(area.Centred(dialogWidth, 120), sentence(s.err.Error()), paint.Danger, paint.Centre, paint.Body)
	case s.report == nil:
		f.Text(area.Centred(dialogWidth, 40), "Simulated drivers are racing your track", paint.Heading, paint.Muted, paint.Centre)
	default:
		hints = []widget.Hint{{Key: "↑ ↓", Does: "Move"}, {Key: "← →", Does: "Change"}, {Key: "Enter", Does: "Watch"}, hints[0]}
		foot.CutRight(f.Text(foot, s.report.Subtitle(), paint.Small, paint.Muted, paint.Right), sectionGap)
		s.headlines(f, area.CutTop(reportHeadlineHeight, gap))
		timeline := area.CutBottom(reportTimelineHeight, gap)
		s.panel(a, area.CutRight(reportPanelWidth, gap))
		s.heat(a, area)
		s.timeline(a, labCard(f, timeline))
	}
	if f.Button(back, "Back") || f.Take(widget.Back) {
		a.show(s.back)
	}
	widget.Hints(f.Sheet, foot, paint.Left, widget.ForPad(f.OnPad(), hints...)...)
}

func (s *studioReport) headlines(f *widget.Form, r paint.Rect) {
	list := s.report.Headlines()
	width := (r.W+gap)/float64(len(list)) - gap
	for _, h := range list {
		card := labCard(f, r.CutLeft(width, gap))
		f.Text(card.CutTop(20, 0), strings.ToUpper(h.Label), paint.Caption, paint.Muted, paint.Left)
		f.Text(card.CutBottom(20, 0), capitalised(h.Note), paint.Small, paint.Accent, paint.Left)
		f.Text(card, h.Value, paint.Heading, paint.Bright, paint.Left)
	}
}

// panel is the tabs, and what the chosen one holds.
func (s *studioReport) panel(a *app, r paint.Rect) {
	f := &a.form
	s.tabs(f, r.CutTop(labRowHeight, gap))
	f.Box(r, viewerRadius, paint.Panel)
	switch r = r.Inset(8, 8); s.tab {
	case summaryTab:
		s.summary(f, r.Inset(8, 0))
	case adviceTab:
		s.advice(f, r)
	case sectionsTab:
		s.stretches(f, r, s.sections, s.report.Sections)
	case segmentsTab:
		s.stretches(f, r, s.segments, s.report.Segments)
	default:
		s.events(a, r)
	}
}

// tabs is one control, so that Down leads from it to what it shows.
func (s *studioReport) tabs(f *widget.Form, r paint.Rect) {
	was, width := s.tab, r.W/float64(reportTabs)
	focused, clicked := f.Area(reportTabsID, r)
	switch {
	case clicked:
		s.tab = min(reportTab((f.Input().Pointer.X-r.X)/width), reportTabs-1)
	case focused && f.Take(widget.Left):
		s.tab = (s.tab + reportTabs - 1) % reportTabs
	case focused && f.Take(widget.Right):
		s.tab = (s.tab + 1) % reportTabs
	}
	if s.tab != was {
		s.marked = widget.Span{}
	}
	f.Box(r, widget.Radius, paint.Panel)
	for tab, name := range [reportTabs]string{"Summary", "Suggestions", "Corners", "Segments", "Events"} {
		cell, ink := r.CutLeft(width, 0), paint.Muted
		switch chosen := reportTab(tab) == s.tab; {
		case chosen && focused:
			f.Box(cell, widget.Radius, paint.Accent)
			ink = paint.Ink
		case chosen:
			f.Box(cell, widget.Radius, paint.Hover)
			ink = paint.Bright
		case cell.Contains(f.Input().Pointer):
			f.Box(cell, widget.Radius, paint.Raised)
		}
		f.Text(cell, name, paint.Strong, ink, paint.Centre)
	}
}

// reportRow writes figures in columns from the right, and gives the rest of the room to the first cell.
func reportRow(f *widget.Form, r paint.Rect, cells []string, width float64, style paint.Style, ink paint.Colour) {
	for i := len(cells) - 1; i > 0; i-- {
		f.Text(r.CutRight(width, 0), cells[i], style, ink, paint.Right)
	}
	f.Text(r, cells[0], style, ink, paint.Left)
}

func (s *studioReport) summary(f *widget.Form, r paint.Rect) {
	const column = 100
	if s.report.Notice != "" {
		f.Paragraph(r.CutTop(2*paint.Small.Leading()+1, 2), s.report.Notice, paint.Small, paint.Amber, paint.Left)
	}
	height := min(r.H/float64(len(s.stages.Rows)+1), 40)
	reportRow(f, r.CutTop(height, 0), s.stages.Header, column, paint.Caption, paint.Muted)
	for i, cells := range s.stages.Rows {
		row := r.CutTop(height, 0)
		if i%2 == 0 {
			f.Box(row.Inset(-8, 0), 5, paint.Raised)
		}
		reportRow(f, row, cells, column, paint.Body, paint.Bright)
	}
}

func (s *studioReport) advice(f *widget.Form, r paint.Rect) {
	list, rows := s.report.Suggestions, &s.lists[adviceTab]
	if len(list) == 0 {
		f.Fit(r.Inset(margin, 0), trackstats.NoSuggestions, paint.Muted, paint.Centre, paint.Body)
		return
	}
	rows.RowHeight = 3*paint.Small.Leading() + 10
	f.Rows(r, rows, len(list), func(i int, row paint.Rect) {
		f.Fit(row, list[i].Text, paint.Bright, paint.Left, paint.Body, paint.Small)
	})
	chosen := &list[rows.Selected()]
	s.marked = widget.Span{From: s.report.Segments[chosen.FirstSegment].FromM, To: s.report.Segments[chosen.LastSegment].ToM}
}

// stretches leaves out the column of distances, since the map shows where the chosen row is.
func (s *studioReport) stretches(f *widget.Form, r paint.Rect, table trackstats.Table, list []trackstats.Stretch) {
	short := func(cells []string) []string { return append([]string{cells[0]}, cells[2:]...) }
	rows := &s.lists[s.tab]
	reportRow(f, r.CutTop(labelHeight, 2).Inset(20, 0), short(table.Header), reportCell, paint.Caption, paint.Muted)
	f.Rows(r, rows, len(list), func(i int, row paint.Rect) {
		reportRow(f, row, short(table.Rows[i]), reportCell, paint.Small, paint.Bright)
	})
	s.marked = widget.Span{From: list[rows.Selected()].FromM, To: list[rows.Selected()].ToM}
}

func (s *studioReport) events(a *app, r paint.Rect) {
	f, list, rows := &a.form, s.report.Events, &s.lists[eventsTab]
	if len(list) == 0 {
		f.Text(r, "Nobody passed or hit anything.", paint.Body, paint.Muted, paint.Centre)
		return
	}
	picked := f.Rows(r, rows, len(list), func(i int, row paint.Rect) {
		e := &list[i]
		eventMark(f, row.CutLeft(12, 8).Middle(), e.Kind)
		f.Text(row.CutLeft(150, 0), e.When(), paint.Small, paint.Muted, paint.Left)
		f.Text(row.CutLeft(230, 0), e.What(), paint.Small, paint.Bright, paint.Left)
		f.Text(row, s.report.SectionAt(e.AlongM).Name, paint.Small, paint.Muted, paint.Right)
	})
	s.marked = s.around(&list[rows.Selected()])
	if picked >= 0 {
		s.play(a, &list[picked])
	}
}
