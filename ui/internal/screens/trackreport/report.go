// Package trackreport is the screen that says how a track races, from races of simulated drivers.
package trackreport

import (
	"context"

	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/screens/replays"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/trackmap"
	"ghostline/ui/internal/widget"
)

// tabID is what the report shows beside its map.
type tabID int

const (
	summaryTab tabID = iota
	adviceTab
	sectionsTab
	segmentsTab
	eventsTab
	tabCount
)

// reportScreen is the screen that says how a track races.
type reportScreen struct {
	course *tracks.Course
	back   shell.Screen

	job *shell.Job // nil until the races have been started
	reportOutcome

	view         trackmap.View
	heatMap      int
	tab          tabID
	lists        [tabCount]widget.List
	timelineArea paint.Rect      // of the timeline
	marked       widget.Span     // the part of the road that is picked out, in metres
	viewer       *replays.Viewer // the last one, whose scenery serves the next
	focus        string          // the control to give the focus to, in the next frame
}

// reportOutcome is all that is worked out away from the frame.
type reportOutcome struct {
	report                     *trackstats.Report
	road                       *trackmap.Road
	phases, sections, segments trackstats.Table
	err                        error
}

// New returns the report on a course. Leaving it shows back.
func New(course *tracks.Course, back shell.Screen) shell.Screen {
	s := &reportScreen{course: course, back: back}
	for tab := range s.lists {
		s.lists[tab] = widget.List{ID: "rows", RowHeight: rowHeight, Pickable: true}
	}
	return s
}

func (s *reportScreen) Update(win *shell.Window) {
	if s.job == nil {
		s.start(win)
	}
	if s.focus != "" {
		win.Form.Focus(s.focus)
		s.focus = ""
	}
	win.Scene = nil
	s.layOut(win)
}

// start runs the races. They block nothing, since the player may leave before they end.
func (s *reportScreen) start(win *shell.Window) {
	var found reportOutcome
	s.job = win.Jobs.Start(shell.Job{Work: func(ctx context.Context) error {
		r, err := trackstats.Analyse(ctx, s.course, trackstats.Options{Replays: true})
		if err != nil {
			return err
		}
		found = reportOutcome{
			report: r, road: trackmap.Of(s.course), phases: r.FirstLapTable(),
			sections: trackstats.StretchTable(r.Sections), segments: trackstats.StretchTable(r.Segments),
		}
		return nil
	}, Then: func(err error) {
		s.reportOutcome, s.err = found, err
		s.focus = tabsID
	}})
}

func (s *reportScreen) Close(*shell.Window) { s.job.Cancel() }

// play shows an event in the replay viewer, from just before it and following its car.
func (s *reportScreen) play(win *shell.Window, e *trackstats.Event) {
	race, v, focus := s.report.Replays[e.Race], s.viewer, win.Form.Focused()
	win.Jobs.Start(shell.Job{Kind: shell.Blocking, Work: func(context.Context) error {
		if v == nil {
			v = replays.NewViewer(race, s)
		}
		return nil
	}, Then: func(error) {
		v.Play(race)
		v.Seek(float64(e.Tick - trackstats.LeadInTicks))
		v.Follow(e.Car)
		s.viewer, s.focus = v, focus
		win.Show(v)
	}})
}
