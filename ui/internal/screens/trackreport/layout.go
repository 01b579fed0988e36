package trackreport

import (
	"strings"

	"ghostline/lab/trackstats"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	edge, panelWidth     = 16, 610
	rowHeight, cellWidth = 30, 66
	tabsID               = "tabs"
	headlineHeight       = 88
	controlHeight        = 40
)

func (s *reportScreen) layOut(win *shell.Window) {
	f := &win.Form
	area := f.Bounds.Inset(edge, 12)
	header, foot := area.CutTop(widget.Height, page.Gap), area.CutBottom(22, page.Gap)
	back := header.CutRight(84, page.Gap)
	header.CutLeft(f.Text(header, "Report", paint.Title, paint.Bright, paint.Left), page.SectionGap)
	f.Text(header, s.course.Track.Name, paint.Heading, paint.Muted, paint.Left)
	hints := []widget.Hint{{Key: "Esc", Does: "Back"}}
	switch {
	case s.err != nil:
		f.Fit(area.Centred(page.DialogWidth, 120), page.Sentence(s.err.Error()), paint.Danger, paint.Centre, paint.Body)
	case s.report == nil:
		f.Text(area.Centred(page.DialogWidth, 40), "Simulated drivers are racing your track", paint.Heading, paint.Muted, paint.Centre)
	default:
		hints = []widget.Hint{{Key: "↑ ↓", Does: "Move"}, {Key: "← →", Does: "Change"}, {Key: "Enter", Does: "Watch"}, hints[0]}
		foot.CutRight(f.Text(foot, s.report.Subtitle(), paint.Small, paint.Muted, paint.Right), page.SectionGap)
		s.headlines(f, area.CutTop(headlineHeight, page.Gap))
		timeline := area.CutBottom(timelineHeight, page.Gap)
		s.panel(win, area.CutRight(panelWidth, page.Gap))
		s.heat(win, area)
		s.timeline(win, page.Card(f, timeline))
	}
	if f.Button("back", back, "Back") || f.Take(widget.Back) {
		win.Show(s.back)
	}
	widget.Hints(f.Sheet, foot, paint.Left, widget.ForPad(f.OnPad(), hints...)...)
}

func (s *reportScreen) headlines(f *widget.Form, r paint.Rect) {
	list := s.report.Headlines()
	width := (r.W+page.Gap)/float64(len(list)) - page.Gap
	for _, h := range list {
		card := page.Card(f, r.CutLeft(width, page.Gap))
		f.Text(card.CutTop(20, 0), strings.ToUpper(h.Label), paint.Caption, paint.Muted, paint.Left)
		f.Text(card.CutBottom(20, 0), page.Capitalised(h.Note), paint.Small, paint.Accent, paint.Left)
		f.Text(card, h.Value, paint.Heading, paint.Bright, paint.Left)
	}
}

// panel is the tabs, and what the chosen one holds.
func (s *reportScreen) panel(win *shell.Window, r paint.Rect) {
	f := &win.Form
	s.tabs(f, r.CutTop(controlHeight, page.Gap))
	f.Box(r, page.CardRadius, paint.Panel)
	r = r.Inset(8, 8)
	switch s.tab {
	case summaryTab:
		s.summary(f, r.Inset(8, 0))
	case adviceTab:
		s.advice(f, r)
	case sectionsTab:
		s.stretches(f, r, s.sections, s.report.Sections)
	case segmentsTab:
		s.stretches(f, r, s.segments, s.report.Segments)
	default:
		s.events(win, r)
	}
}

// tabs is one control, so that Down leads from it to what it shows.
func (s *reportScreen) tabs(f *widget.Form, r paint.Rect) {
	was, width := s.tab, r.W/float64(tabCount)
	focused, clicked := f.Area(tabsID, r)
	switch {
	case clicked:
		s.tab = min(tabID((f.Input().Pointer.X-r.X)/width), tabCount-1)
	case focused && f.Take(widget.Left):
		s.tab = (s.tab + tabCount - 1) % tabCount
	case focused && f.Take(widget.Right):
		s.tab = (s.tab + 1) % tabCount
	}
	if s.tab != was {
		s.marked = widget.Span{}
	}
	f.Box(r, widget.Radius, paint.Panel)
	for tab, name := range [tabCount]string{"Summary", "Suggestions", "Corners", "Segments", "Events"} {
		cell, ink := r.CutLeft(width, 0), paint.Muted
		switch chosen := tabID(tab) == s.tab; {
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

// figureRow writes figures in columns from the right, and gives the rest of the room to the first cell.
func figureRow(f *widget.Form, r paint.Rect, cells []string, width float64, style paint.Style, ink paint.Colour) {
	for i := len(cells) - 1; i > 0; i-- {
		f.Text(r.CutRight(width, 0), cells[i], style, ink, paint.Right)
	}
	f.Text(r, cells[0], style, ink, paint.Left)
}

func (s *reportScreen) summary(f *widget.Form, r paint.Rect) {
	const column = 100
	if s.report.Notice != "" {
		f.Paragraph(r.CutTop(2*paint.Small.Leading()+1, 2), s.report.Notice, paint.Small, paint.Amber, paint.Left)
	}
	height := min(r.H/float64(len(s.phases.Rows)+1), 40)
	figureRow(f, r.CutTop(height, 0), s.phases.Header, column, paint.Caption, paint.Muted)
	for i, cells := range s.phases.Rows {
		row := r.CutTop(height, 0)
		if i%2 == 0 {
			f.Box(row.Inset(-8, 0), 5, paint.Raised)
		}
		figureRow(f, row, cells, column, paint.Body, paint.Bright)
	}
}

func (s *reportScreen) advice(f *widget.Form, r paint.Rect) {
	list, rows := s.report.Suggestions, &s.lists[adviceTab]
	if len(list) == 0 {
		f.Fit(r.Inset(page.Margin, 0), trackstats.NoSuggestions, paint.Muted, paint.Centre, paint.Body)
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
func (s *reportScreen) stretches(f *widget.Form, r paint.Rect, table trackstats.Table, list []trackstats.Stretch) {
	short := func(cells []string) []string { return append([]string{cells[0]}, cells[2:]...) }
	rows := &s.lists[s.tab]
	figureRow(f, r.CutTop(page.LabelHeight, 2).Inset(20, 0), short(table.Header), cellWidth, paint.Caption, paint.Muted)
	f.Rows(r, rows, len(list), func(i int, row paint.Rect) {
		figureRow(f, row, short(table.Rows[i]), cellWidth, paint.Small, paint.Bright)
	})
	s.marked = widget.Span{From: list[rows.Selected()].FromM, To: list[rows.Selected()].ToM}
}

func (s *reportScreen) events(win *shell.Window, r paint.Rect) {
	f := &win.Form
	list := s.report.Events
	rows := &s.lists[eventsTab]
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
		s.play(win, &list[picked])
	}
}
