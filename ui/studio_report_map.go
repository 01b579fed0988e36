package ui

import (
	"fmt"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
	overhead "ghostline/ui/internal/plan"
	"ghostline/ui/internal/widget"
)

const (
	reportLaneHeight     = 19
	reportTimelineHeight = trackstats.Grids*reportLaneHeight + labelHeight + 16
	reportReach          = 8  // how near the pointer must be to an event
	reportEventM         = 12 // how much road is picked out to each side of one
)

func heatPaint(heat float64) paint.Colour {
	c := trackstats.HeatColour(heat)
	return paint.Colour(c.R)<<24 | paint.Colour(c.G)<<16 | paint.Colour(c.B)<<8 | 0xff
}

// heat is the map, with its choice of figure above it and its scale below.
func (s *studioReport) heat(a *app, r paint.Rect) {
	f, maps := &a.form, s.report.HeatMaps
	by := f.Step(r.CutTop(labRowHeight, gap), widget.Stepper{Label: "Map", Value: maps[s.heatMap].Name})
	s.heatMap = (s.heatMap + by + len(maps)) % len(maps)
	shown := &maps[s.heatMap]
	heatScale(f, r.CutBottom(20, 6), shown)
	if s.view.Area != r {
		s.view.Area = r
		s.view.Fit(s.road)
	}
	in := f.Input()
	s.view.Steer(overhead.Mouse{At: in.Pointer, Pressed: in.Click, Down: a.buttonDown(), Wheel: in.Wheel})
	s.view.Draw(f.Sheet, s.road, func(alongM float64) paint.Colour { return heatPaint(shown.At(alongM)) })
	if alongM, ok := s.view.Pick(s.road, in.Pointer); ok {
		at := s.report.SectionAt(alongM)
		s.outline(f, widget.Span{From: at.FromM, To: at.ToM}, paint.Bright)
		f.Text(glass(f, r.CutTop(34, 0)), at.Name, paint.Small, paint.Bright, paint.Left)
	}
}

// outline draws a line along each side of some of the road, and so leaves its colour to be seen.
func (s *studioReport) outline(f *widget.Form, span widget.Span, ink paint.Colour) {
	for _, side := range [...]float64{-1, 1} {
		s.view.Strip(f.Sheet, s.road, span.From, span.To, ink, func(p *tracks.Point) (float64, float64) {
			edge := s.view.HalfWidth(p) + 2/s.view.Zoom()
			return side * edge, side * (edge + 2.5/s.view.Zoom())
		})
	}
}

func heatScale(f *widget.Form, r paint.Rect, h *trackstats.HeatMap) {
	const steps, stepWidth = 24, 5
	r.CutLeft(f.Text(r, h.Low, paint.Small, paint.Muted, paint.Left), 8)
	for i := range steps {
		f.Box(r.CutLeft(stepWidth, 0).Inset(0, 5), 0, heatPaint(float64(i)/(steps-1)))
	}
	r.CutLeft(8, 0)
	f.Text(r, h.High+" "+h.Unit, paint.Small, paint.Muted, paint.Left)
}

func (s *studioReport) around(e *trackstats.Event) widget.Span {
	return widget.Span{From: max(e.AlongM-reportEventM, 0), To: min(e.AlongM+reportEventM, s.course.LengthM)}
}

// eventMark tells the kinds apart by shape as well as by colour.
func eventMark(f *widget.Form, at geom.Vec, kind trackstats.EventKind) {
	pen := f.Pen(f.Bounds)
	switch kind {
	case trackstats.Overtake:
		pen.Arrow(at, geom.Vec{Y: -1}, 9, paint.Accent)
	case trackstats.CarCollision:
		f.Dot(at, 4.5, paint.Amber)
	case trackstats.WallCollision:
		f.Box(paint.Around(at, 8, 8), 1, paint.Danger)
	default:
		pen.Ring(at, 4, 1.5, paint.Bright)
	}
}

// timeline has a lane for each race. The event under the pointer is named and shown on the map, and a click plays it.
func (s *studioReport) timeline(a *app, r paint.Rect) {
	f, top := &a.form, r.CutTop(labelHeight, 0)
	names := r.CutLeft(60, 0)
	s.lanes = r
	for i, race := range s.report.Replays {
		f.Text(names.CutTop(reportLaneHeight, 0), fmt.Sprintf("Race %d", i+1), paint.Caption, paint.Muted, paint.Left)
		end := s.onTimeline(i, race.LastTick)
		f.Box(paint.Rect{X: r.X, Y: end.Y - 1, W: end.X - r.X, H: 2}, 0, paint.Hover)
	}
	var pointed *trackstats.Event
	nearest, in := float64(reportReach), f.Input()
	for i := range s.report.Events {
		e := &s.report.Events[i]
		at := s.onTimeline(e.Race, e.Tick)
		if eventMark(f, at, e.Kind); at.Dist(in.Pointer) < nearest {
			pointed, nearest = e, at.Dist(in.Pointer)
		}
	}
	timelineKey(f, &top)
	if pointed == nil {
		f.Text(top, "Click an event to watch it", paint.Small, paint.Muted, paint.Left)
		s.outline(f, s.marked, paint.Accent)
		return
	}
	f.Pen(f.Bounds).Ring(s.onTimeline(pointed.Race, pointed.Tick), reportReach+1, 1.5, paint.Bright)
	f.Text(top, pointed.When()+": "+pointed.What(), paint.Small, paint.Bright, paint.Left)
	s.outline(f, s.around(pointed), paint.Accent)
	if in.Click {
		s.play(a, pointed)
	}
}

func (s *studioReport) onTimeline(race int, tick game.Tick) geom.Vec {
	return geom.Vec{X: s.lanes.X + s.report.TimeShare(tick)*s.lanes.W, Y: s.lanes.Y + (float64(race)+0.5)*reportLaneHeight}
}

func timelineKey(f *widget.Form, r *paint.Rect) {
	for _, key := range []struct {
		kind trackstats.EventKind
		name string
	}{
		{trackstats.Rescue, "Rescue or stuck"}, {trackstats.WallCollision, "Wall"},
		{trackstats.CarCollision, "Cars collide"}, {trackstats.Overtake, "Overtake"},
	} {
		r.CutRight(f.Text(*r, key.name, paint.Small, paint.Muted, paint.Right), 4)
		eventMark(f, r.CutRight(14, 14).Middle(), key.kind)
	}
}
