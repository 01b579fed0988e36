package trackreport

import (
	"fmt"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/trackmap"
	"ghostline/ui/internal/widget"
)

const (
	raceRowHeight  = 19
	timelineHeight = trackstats.Grids*raceRowHeight + page.LabelHeight + 16
	eventReach     = 8  // how near the pointer must be to an event
	eventRoadM     = 12 // how much road is picked out to each side of one
)

func heatPaint(heat float64) paint.Colour {
	return page.Opaque(trackstats.HeatColour(heat))
}

// heat is the map, with its choice of figure above it and its scale below.
func (s *reportScreen) heat(win *shell.Window, r paint.Rect) {
	f, maps := &win.Form, s.report.HeatMaps
	by := f.Step(r.CutTop(controlHeight, page.Gap), widget.Stepper{ID: "map", Label: "Map", Value: maps[s.heatMap].Name})
	s.heatMap = (s.heatMap + by + len(maps)) % len(maps)
	shown := &maps[s.heatMap]
	heatScale(f, r.CutBottom(20, 6), shown)
	if s.view.Area != r {
		s.view.Area = r
		s.view.Fit(s.road)
	}
	in := f.Input()
	s.view.Steer(trackmap.Mouse{At: in.Pointer, Pressed: in.Click, Down: win.Keys.ButtonDown, Wheel: in.Wheel})
	s.view.Draw(f.Sheet, s.road, func(alongM float64) paint.Colour { return heatPaint(shown.At(alongM)) })
	if alongM, ok := s.view.Pick(s.road, in.Pointer); ok {
		at := s.report.SectionAt(alongM)
		s.outline(f, widget.Span{From: at.FromM, To: at.ToM}, paint.Bright)
		f.Text(page.Glass(f, r.CutTop(34, 0)), at.Name, paint.Small, paint.Bright, paint.Left)
	}
}

// outline draws a line along each side of some of the road, and so leaves its colour to be seen.
func (s *reportScreen) outline(f *widget.Form, span widget.Span, ink paint.Colour) {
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

func (s *reportScreen) around(e *trackstats.Event) widget.Span {
	return widget.Span{From: max(e.AlongM-eventRoadM, 0), To: min(e.AlongM+eventRoadM, s.course.LengthM)}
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

// timeline has a row for each race. The event under the pointer is named and shown on the map, and a click plays it.
func (s *reportScreen) timeline(win *shell.Window, r paint.Rect) {
	f, top := &win.Form, r.CutTop(page.LabelHeight, 0)
	names := r.CutLeft(60, 0)
	s.timelineArea = r
	for i, race := range s.report.Replays {
		f.Text(names.CutTop(raceRowHeight, 0), fmt.Sprintf("Race %d", i+1), paint.Caption, paint.Muted, paint.Left)
		end := s.onTimeline(i, race.LastTick)
		f.Box(paint.Rect{X: r.X, Y: end.Y - 1, W: end.X - r.X, H: 2}, 0, paint.Hover)
	}
	var pointed *trackstats.Event
	nearest, in := float64(eventReach), f.Input()
	for i := range s.report.Events {
		e := &s.report.Events[i]
		at := s.onTimeline(e.Race, e.Tick)
		eventMark(f, at, e.Kind)
		if at.Dist(in.Pointer) < nearest {
			pointed, nearest = e, at.Dist(in.Pointer)
		}
	}
	timelineKey(f, &top)
	if pointed == nil {
		f.Text(top, "Click an event to watch it", paint.Small, paint.Muted, paint.Left)
		s.outline(f, s.marked, paint.Accent)
		return
	}
	f.Pen(f.Bounds).Ring(s.onTimeline(pointed.Race, pointed.Tick), eventReach+1, 1.5, paint.Bright)
	f.Text(top, pointed.When()+": "+pointed.What(), paint.Small, paint.Bright, paint.Left)
	s.outline(f, s.around(pointed), paint.Accent)
	if in.Click {
		s.play(win, pointed)
	}
}

func (s *reportScreen) onTimeline(race int, tick game.Tick) geom.Vec {
	return geom.Vec{X: s.timelineArea.X + s.report.TimeShare(tick)*s.timelineArea.W, Y: s.timelineArea.Y + (float64(race)+0.5)*raceRowHeight}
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
