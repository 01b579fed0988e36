package ui

import (
	"context"

	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
	overhead "ghostline/ui/internal/plan"
	"ghostline/ui/internal/widget"
)

// reportTab is what the report shows beside its map.
type reportTab int

const (
	summaryTab reportTab = iota
	adviceTab
	sectionsTab
	segmentsTab
	eventsTab
	reportTabs
)

// studioReport is the screen that says how a track races.
type studioReport struct {
	course *tracks.Course
	back   screen

	stop    context.CancelFunc
	arrival chan reportOutcome // nil until the races have been started
	reportOutcome

	view    overhead.View
	heatMap int
	tab     reportTab
	lists   [reportTabs]widget.List
	lanes   paint.Rect  // of the timeline
	marked  widget.Span // the part of the road that is picked out, in metres
	viewer  *viewer     // the last one, whose scenery serves the next
	focus   string      // the control to give the focus to, in the next frame
}

// reportOutcome is all that is worked out away from the frame.
type reportOutcome struct {
	report                     *trackstats.Report
	road                       *overhead.Road
	stages, sections, segments trackstats.Table
	err                        error
}

// newStudioReport returns the report on a course. Leaving it shows back.
func newStudioReport(_ *app, course *tracks.Course, back screen) screen {
	s := &studioReport{course: course, back: back}
	for tab := range s.lists {
		s.lists[tab] = widget.List{ID: "rows", RowHeight: reportRowHeight, Pickable: true}
	}
	return s
}

func (s *studioReport) update(a *app) {
	if s.arrival == nil {
		s.start(a.life)
	}
	select {
	case s.reportOutcome = <-s.arrival:
		s.focus = reportTabsID
	default:
	}
	if s.focus != "" {
		a.form.Focus(s.focus)
		s.focus = ""
	}
	a.stage = nil
	s.layOut(a)
}

// start runs the races. They are no task, since the player may leave before they end.
func (s *studioReport) start(life context.Context) {
	ctx, stop := context.WithCancel(life)
	s.stop, s.arrival = stop, make(chan reportOutcome, 1)
	go func() {
		r, err := trackstats.Analyse(ctx, s.course, trackstats.Options{Replays: true})
		if err != nil {
			s.arrival <- reportOutcome{err: err}
			return
		}
		s.arrival <- reportOutcome{
			report: r, road: overhead.Of(s.course), stages: r.StageTable(),
			sections: trackstats.StretchTable(r.Sections), segments: trackstats.StretchTable(r.Segments),
		}
	}()
}

func (s *studioReport) close(*app) {
	if s.stop != nil {
		s.stop()
	}
}

// play shows an event in the replay viewer, from just before it and following its car.
func (s *studioReport) play(a *app, e *trackstats.Event) {
	race, v, focus := s.report.Replays[e.Race], s.viewer, a.form.Focused()
	a.work(task{
		job: func() error {
			if v == nil {
				v = newViewer(race, s)
			}
			return nil
		},
		then: func(error) {
			// All four races have the same road and number of cars, and no ghost.
			v.replay, v.running = race, false
			v.playback = playback{first: float64(race.FirstTick), last: float64(race.LastTick)}
			v.seek(float64(e.Tick - trackstats.LeadInTicks))
			v.follow(e.Car)
			s.viewer, s.focus = v, focus
			a.show(v)
		},
	})
}
