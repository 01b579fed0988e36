package studio

import (
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/trackmap"
	"ghostline/ui/internal/widget"
)

const dragReach = 12

// dragPoint is something on the plan that the mouse drags.
type dragPoint struct {
	name string // empty for none
	at   geom.Vec
	ink  paint.Colour
	// drag is told where the pointer is in the world, and whether the button has come up.
	drag func(win *shell.Window, pos geom.Vec, dropped bool)
}

// planPane shows a workspace from above, and edits it by mouse and keys.
type planPane struct {
	*workspace
	pits      bool         // the pit lane's marks are dragged, in place of a segment's
	taken     []paint.Rect // by this frame's drag points and tags
	pressedAt geom.Vec
	dragging  bool // the pointer has moved since it took hold
}

// dragPoints returns those of the selected segment, and of the start line or, on its tab, the pit lane.
func (s *planPane) dragPoints() (all []dragPoint) {
	d, road := s.doc.Draft(), s.road
	if pit := d.Track.Pit; pit != nil && s.pits {
		for i, mark := range editor.PitMarks(pit) {
			p, side := road.Course.At(*mark), map[bool]float64{true: -1, false: 1}[pit.Left]
			at := s.view.Place(p.Beside(side * (p.HalfWidth + pit.WidthM)))
			all = append(all, dragPoint{pitMarkNames()[i], at, paint.Amber, func(win *shell.Window, pos geom.Vec, _ bool) {
				alongM, _ := road.Nearest(pos)
				s.do(win, "drag", editor.ChangePit(func(p *tracks.Pit) { *editor.PitMarks(p)[i] = math.Floor(alongM) }))
			}})
		}
		return all
	}
	if d.Anchor == d.Cursor {
		start := editor.PoseBefore(d.Track, d.Cursor)
		for _, h := range editor.HandlesOf(d.Track.Segments[d.Cursor].Shape) {
			segment := d.Track.Segments[d.Cursor]
			all = append(all, dragPoint{handleName(h), s.view.Place(h.Pos(segment, start)), paint.Accent, func(win *shell.Window, pos geom.Vec, _ bool) {
				value := h.Towards(segment, start, pos)
				h.Set(&segment, value)
				s.do(win, "drag", editor.Change(s.keepClosed, func(s *tracks.Segment) { h.Set(s, value) }))
			}})
		}
	}
	if s.meets {
		p := road.Course.At(0)
		at := s.view.Place(p.Beside(-p.HalfWidth)).Add(geom.Vec{Y: -16})
		all = append(all, dragPoint{"Start line", at, paint.Bright, func(win *shell.Window, pos geom.Vec, dropped bool) {
			if alongM, _ := road.Nearest(pos); dropped {
				s.turnPlan(win, editor.StartAt(alongM))
			} else {
				s.held.at = s.view.Place(road.Course.At(alongM).Pos)
			}
		}})
	}
	return all
}

func handleName(h editor.Handle) string {
	return [...]string{editor.Length: "Length", editor.Angle: "Angle", editor.Radius: "Radius", editor.EndRadius: "End radius"}[h]
}

func pitMarkNames() [4]string { return [...]string{"Entry", "Limit start", "Limit end", "Exit"} }

func (s *planPane) dragPointAt(at geom.Vec) (nearest dragPoint) {
	reach := float64(dragReach)
	for _, g := range s.dragPoints() {
		if away := g.at.Dist(at); away < reach && s.view.Area.Contains(at) {
			nearest, reach = g, away
		}
	}
	return nearest
}

func (s *planPane) work(win *shell.Window) {
	f := &win.Form
	in := f.Input()
	if s.view.Zoom() == 0 {
		s.fit()
	}
	focused, pressed := f.Area(planID, s.view.Area)
	if pressed {
		s.doc.Settle()
		s.held = s.dragPointAt(in.Pointer)
		s.pressedAt = in.Pointer
		s.dragging = false
	}
	if s.held.name != "" {
		s.dragging = s.dragging || in.Pointer.Dist(s.pressedAt) > dragReach/4
		if s.dragging {
			s.held.drag(win, s.view.World(in.Pointer), !win.Keys.ButtonDown)
		}
		if !win.Keys.ButtonDown {
			s.held = dragPoint{}
			s.doc.Settle()
		}
		f.DropInput() // no key may change what is being dragged
		return
	}
	if s.view.Steer(trackmap.Mouse{At: in.Pointer, Pressed: pressed, Down: win.Keys.ButtonDown, Wheel: in.Wheel}) {
		if alongM, ok := s.view.Pick(s.road, in.Pointer); ok {
			s.choose(win, s.road.Course.At(alongM).Segment)
		}
	}
	if focused {
		s.takeKeys(win)
	}
}

func (s *planPane) takeKeys(win *shell.Window) {
	const panStep, zoomStep = 60, 1.3
	f, d := &win.Form, s.doc.Draft()
	axis := func(less, more widget.Keys) int {
		return map[bool]int{true: 1}[f.Take(more)] - map[bool]int{true: 1}[f.Take(less)]
	}
	across, up, far := axis(widget.Left, widget.Right), axis(widget.Down, widget.Up), axis(widget.Home, widget.End)
	count := len(d.Track.Segments)
	switch {
	case win.Keys.Control:
		s.view.Pan(geom.Vec{X: float64(-across), Y: float64(up)}.Scale(panStep))
	case across != 0 || far != 0:
		s.choose(win, (d.Cursor+across+count)%count+far*count)
		s.reveal()
	case up != 0:
		h := editor.HandlesOf(d.Track.Segments[d.Cursor].Shape)[0]
		if win.Keys.Shift && h == editor.Angle {
			h = editor.Radius
		}
		least, most := h.Range()
		s.change(win, func(s *tracks.Segment) { h.Set(s, geom.Clamp(stepped(h.Value(s), 5, up), least, most)) })
	case f.Take(widget.Delete | widget.Backspace):
		s.rebuild(win, editor.Delete)
	}
	for _, r := range f.Input().Typed {
		if factor := map[rune]float64{'+': zoomStep, '=': zoomStep, '-': 1 / zoomStep}[r]; factor > 0 && f.Input().Digit == 0 {
			s.view.ZoomAt(s.view.Area.Middle(), factor)
		}
	}
}

func (s *planPane) draw(win *shell.Window) {
	f := &win.Form
	d := s.doc.Draft()
	v := &s.view
	road := s.road
	v.Draw(f.Sheet, road, nil)
	pen := f.Pen(v.Area)
	from, to := d.Span()
	fromM, _ := road.SegmentM(from)
	_, toM := road.SegmentM(to - 1)
	v.Cover(f.Sheet, road, fromM, toM, paint.Accent.Alpha(0.55))
	s.drawPitLane(f)
	for i := range d.Track.Segments {
		if startM, endM := road.SegmentM(i); (endM-startM)*v.Zoom() > 6 {
			p := road.Course.At(endM)
			pen.Line(v.Place(p.Beside(-v.HalfWidth(&p))), v.Place(p.Beside(v.HalfWidth(&p))), 1, paint.Ink.Alpha(0.6))
		}
	}
	switch c := road.Course; {
	case d.Track.Closed && !s.meets:
		start, end := v.Place(geom.Vec{}), v.Place(c.At(road.LengthM).Pos)
		v.Chequer(f.Sheet, road, 0)
		for i, dashes := 0.0, min(math.Ceil(start.Dist(end)/12), 200); i < dashes && road.LengthM >= tracks.MinLengthM; i++ {
			pen.Line(end.Lerp(start, i/dashes), end.Lerp(start, (i+0.5)/dashes), 1.5, paint.Amber.Alpha(0.7))
		}
	case !d.Track.Closed && road.LengthM >= tracks.MinLengthM:
		v.Chequer(f.Sheet, road, c.StartM)
		v.Chequer(f.Sheet, road, c.FinishM)
	}
	s.taken = s.taken[:0]
	for _, g := range s.dragPoints() {
		s.taken = append(s.taken, paint.Around(g.at, 18, 18))
	}
	for _, p := range s.analysis.problems[:min(len(s.analysis.problems), 50)] {
		ink, words := paint.Amber, [...]string{editor.TightTurn: "Too tight", editor.Overlap: "Overlap", editor.BentGrid: "Grid in a bend"}[p.Kind]
		if p.Kind == editor.Overlap {
			ink = paint.Danger
		}
		v.Cover(f.Sheet, road, p.FromM, min(p.ToM, road.LengthM), ink.Alpha(0.8))
		at := v.Place(road.Course.At((p.FromM + p.ToM) / 2).Pos)
		pen.Ring(at, 22, 2, ink)
		s.tag(f, at, 36, words, ink)
	}
	s.drawDragPoints(f)
	s.card(win)
}

func (s *planPane) drawPitLane(f *widget.Form) {
	lane, road := s.road.Course.Lane, s.road
	if lane == nil {
		return
	}
	strip := func(fromM, toM float64, ink paint.Colour) {
		for _, lap := range [...]float64{0, road.LengthM} { // it may span the start line
			s.view.Strip(f.Sheet, road, max(lane.EntryM+fromM-lap, 0), min(lane.EntryM+toM-lap, road.LengthM), ink, func(p *tracks.Point) (float64, float64) {
				return lane.Side * (p.HalfWidth + min(math.Abs(p.ApronM), tracks.PitWallFarM)), lane.Side*p.HalfWidth + p.ApronM
			})
		}
	}
	strip(0, lane.LengthM, trackmap.SurfaceColour(tracks.Asphalt))
	strip(lane.LimitFromM, lane.LimitToM, paint.Amber.Alpha(0.45))
}

func (s *planPane) drawDragPoints(f *widget.Form) {
	pointed := s.held.name
	if pointed == "" {
		pointed = s.dragPointAt(f.Input().Pointer).name
	}
	for _, g := range s.dragPoints() {
		if g.name == s.held.name && g.ink == paint.Bright { // the start line moves only when it is dropped
			g.at = s.held.at
		}
		if !s.view.Area.Inset(9, 9).Contains(g.at) {
			continue
		}
		f.Dot(g.at, 9, paint.Ink)
		f.Dot(g.at, 7, g.ink)
		if g.name != pointed {
			f.Dot(g.at, 4, paint.Ink)
		}
		if g.name == pointed || g.ink == paint.Amber {
			s.tag(f, g.at, -22, g.name, g.ink)
		}
	}
}

// tag labels a place on the plan, so far below it or else as far above, wherever no other tag or drag point is in the way.
func (s *planPane) tag(f *widget.Form, at geom.Vec, below float64, words string, ink paint.Colour) {
	further := below + math.Copysign(22, below)
	for _, y := range [...]float64{below, -below, further, -further} {
		r := paint.Around(at.Add(geom.Vec{Y: y}), f.Width(words, paint.Caption)+12, 20)
		if s.view.Area.Holds(r) && !slices.ContainsFunc(s.taken, r.Overlaps) {
			s.taken = append(s.taken, r)
			f.Box(r, 5, paint.Glass)
			f.Text(r, words, paint.Caption, ink, paint.Centre)
			return
		}
	}
}

// card says what state the track is in, and gives the news.
func (s *planPane) card(win *shell.Window) {
	f := &win.Form
	t := s.doc.Draft().Track
	r := s.view.Area.Inset(10, 8)
	ink, state := paint.Accent, "Closed loop"
	switch {
	case s.road.LengthM < tracks.MinLengthM:
		ink, state = paint.Muted, "Click the tiles below, draw with D, or drop a GPS trace here"
	case s.fault != nil:
		ink, state = paint.Danger, page.Sentence(s.fault.Error())
	case !t.Closed:
		state = "Open road"
	case !s.meets:
		ink, state = paint.Amber, "Not closed yet: C joins the ends"
	}
	if n := len(s.analysis.problems); n > 0 && s.fault == nil {
		ink, state = paint.Amber, fmt.Sprintf("%s · %d to mend: N finds the next", state, n)
	}
	title := t.Name + map[bool]string{true: " •"}[s.doc.Unsaved()]
	state = fmt.Sprintf("%.0f m · %s", s.road.LengthM, state)
	card := r.CutTop(52, 0)
	card = card.CutLeft(min(max(f.Width(title, paint.Strong), f.Width(state, paint.Small))+20, r.W), 0)
	f.Box(card, widget.Radius, paint.Glass)
	card = card.Inset(10, 4)
	f.Text(card.CutTop(22, 0), title, paint.Strong, paint.Bright, paint.Left)
	f.Text(card, state, paint.Small, ink, paint.Left)
	if s.news != "" && win.Now < s.newsUntil {
		r.CutBottom(20, 0)
		width := min(f.Width(s.news, paint.Small)+26, r.W)
		height := float64(len(f.Wrap(s.news, paint.Small, width-24)))*paint.Small.Leading() + 12
		card = r.CutBottom(height, 0).Centred(width, height)
		f.Box(card, widget.Radius, s.newsInk)
		f.Paragraph(card.Inset(12, 6), s.news, paint.Small, paint.Ink, paint.Centre)
	}
}

// profile draws the road's height along its length. A click selects.
func (s *planPane) profile(win *shell.Window, r paint.Rect) {
	const columnWidth, leastSpanM = 3, 10
	f := &win.Form
	road := s.road
	d := s.doc.Draft()
	r.CutTop(8, 0)
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(8, 6)
	words := r.CutLeft(92, 0)
	heights := make([]float64, int(r.W/columnWidth)+1)
	alongM := func(i int) float64 { return road.LengthM * float64(i) / float64(len(heights)-1) }
	var lowM, highM float64
	for i := range heights {
		heights[i] = road.Course.At(alongM(i)).HeightM
		lowM, highM = min(lowM, heights[i]), max(highM, heights[i])
	}
	f.Text(words.CutTop(22, 0), "HEIGHT", paint.Caption, paint.Muted, paint.Left)
	f.Text(words, fmt.Sprintf("%.0f m range", highM-lowM), paint.Caption, paint.Faint, paint.Left)
	column := func(i int) paint.Edge {
		x := r.X + float64(i)*columnWidth
		return paint.Edge{{X: x, Y: r.Y + r.H}, {X: x, Y: r.Y + (r.H-6)*(1-(heights[i]-lowM)/max(highM-lowM, leastSpanM))}}
	}
	from, to := d.Span()
	for i := range len(heights) - 1 {
		ink := paint.Hover
		if at := road.Course.At(alongM(i)).Segment; at >= from && at < to {
			ink = paint.Accent
		}
		f.Pen(r).Band(column(i), column(i+1), ink)
	}
	if in := f.Input(); in.Click && r.Contains(in.Pointer) {
		s.choose(win, road.Course.At((in.Pointer.X-r.X)/r.W*road.LengthM).Segment)
		s.reveal()
	}
}
