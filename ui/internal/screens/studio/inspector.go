package studio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// The inspector's tabs.
const (
	segmentTab = iota
	sidesTab
	trackTab
	pitTab
)

// inspection is one tab's rows.
type inspection struct {
	*studio
	dials
}

func (s *studio) inspector(win *shell.Window, r paint.Rect) {
	f := &win.Form
	s.estimates(f, r.CutBottom(132, 0))
	tabs, names := r.CutTop(32, 4), [...]string{"Road", "Sides", "Track", "Pits"}
	focused, clicked := f.Area("inspector", tabs)
	if focused && f.Take(widget.Left) {
		s.tab = (s.tab + len(names) - 1) % len(names)
	} else if focused && f.Take(widget.Right|widget.Accept) {
		s.tab = (s.tab + 1) % len(names)
	}
	f.Box(tabs, widget.Radius, paint.Ink)
	for i, name := range names {
		tab, ink := tabs.CutLeft(r.W/float64(len(names)), 0), paint.Muted
		if clicked && tab.Contains(f.Input().Pointer) {
			s.tab = i
		}
		if i == s.tab && focused {
			ink = paint.Ink
			f.Box(tab, widget.Radius, paint.Accent)
		} else if i == s.tab {
			ink = paint.Bright
			f.Box(tab, widget.Radius, paint.Hover)
		}
		f.Text(tab, name, paint.Small, ink, paint.Centre)
	}
	in := &inspection{s, dials{win: win, r: r, typing: &s.typing, refusal: func(err error) { s.refuse(win, err) }}}
	[...]func(){in.segment, in.sides, in.track, in.pit}[s.tab]()
}

func (s *studio) estimates(f *widget.Form, r paint.Rect) {
	page.Label(f, &r, "Estimates: 8 bots, 3 laps")
	if err := s.analysis.noEstimates; err != nil {
		f.Paragraph(r, page.Sentence(err.Error()), paint.Small, paint.Faint, paint.Left)
	}
	for _, e := range s.analysis.estimates {
		if e.Known {
			row := r.CutTop(21, 0)
			row.CutRight(f.Text(row, e.Text(), paint.Small, paint.Bright, paint.Right), 4)
			f.Text(row, e.Name, paint.Small, paint.Muted, paint.Left)
		}
	}
}

// name edits a name. All that is typed in one visit to the field is one step.
func (in *inspection) name(value, placeholder string, edit func(string) editor.Edit) {
	f := &in.win.Form
	in.field.Placeholder = placeholder
	if f.Focused() != in.field.ID || in.field.String() != value && in.win.Keys.Control {
		in.field.Set(value)
	}
	before := in.field.String()
	if f.Edit(in.r.CutTop(32, dialGap), &in.field) {
		f.Focus(planID)
	}
	if now := in.field.String(); now != before {
		in.do(in.win, "name "+placeholder, edit(strings.TrimSpace(now)))
	}
}

// selection heads a tab of segments, and returns the one whose values are shown.
func (in *inspection) selection() tracks.Segment {
	d := in.doc.Draft()
	f := &in.win.Form
	r := in.row()
	words := fmt.Sprintf("Segment %d of %d", d.Cursor+1, len(d.Track.Segments))
	if from, to := d.Span(); to-from > 1 {
		words = fmt.Sprintf("Segments %d to %d", from+1, to)
	}
	if in.smallButton(f, "select", r.CutRight(84, 4), "Select all") {
		in.selectAll(in.win)
	}
	f.Text(r, words, paint.Small, paint.Accent, paint.Left)
	return d.Track.Segments[d.Cursor]
}

func (in *inspection) measure(id, name, unit string, shown *tracks.Segment, step float64, field func(*tracks.Segment) *float64) {
	in.number(id, name, unit, *field(shown), step, func(v float64) { in.change(in.win, func(s *tracks.Segment) { *field(s) = v }) })
}

const surfaceWords = "Asphalt,Concrete,Kerb,Dirt,Gravel,Grass,Sand,Snow"

func (in *inspection) segment() {
	win, shown := in.win, in.selection()
	in.name(shown.Name, "Name this segment", func(name string) editor.Edit {
		return editor.Change(false, func(s *tracks.Segment) { s.Name = name })
	})
	in.word("shape", "Shape", "Straight,Arc,Spiral", int(shown.Shape), func(i int) {
		in.change(win, func(s *tracks.Segment) { editor.Reshape(s, tracks.Shape(i)) })
	})
	if shown.Shape != tracks.Straight {
		in.either("turn", "Turn", "Left,Right", shown.TurnDeg > 0, func(bool) {
			in.change(win, func(s *tracks.Segment) { s.TurnDeg, s.BankDeg = 0-s.TurnDeg, 0-s.BankDeg })
		})
	}
	for _, h := range editor.HandlesOf(shown.Shape) {
		in.number(fmt.Sprint("handle ", h), handleName(h), cmp.Or(map[editor.Handle]string{editor.Angle: "°"}[h], " m"), h.Value(&shown), 5, func(v float64) {
			in.change(win, func(s *tracks.Segment) { h.Set(s, v) })
		})
	}
	in.number("width", "Width", " m", shown.WidthM, 1, func(v float64) {
		in.change(win, func(s *tracks.Segment) { s.WidthM, s.EndWidthM = v, v })
	})
	in.measure("end width", "End width", " m", &shown, 1, func(s *tracks.Segment) *float64 { return &s.EndWidthM })
	in.measure("slope", "Slope", "%", &shown, 1, func(s *tracks.Segment) *float64 { return &s.SlopePct })
	in.measure("banking", "Banking", "°", &shown, 1, func(s *tracks.Segment) *float64 { return &s.BankDeg })
	in.word("surface", "Surface", surfaceWords, int(shown.Surface), func(i int) {
		in.change(win, func(s *tracks.Segment) { s.Surface = tracks.Surface(i) })
	})
	r := in.row()
	if in.smallButton(&win.Form, "split", r.CutLeft(r.W/2-2, 4), "Split") {
		in.do(win, "", editor.Split)
	}
	if in.smallButton(&win.Form, "delete", r, "Delete") {
		in.rebuild(win, editor.Delete)
	}
}

func (in *inspection) sides() {
	shown := in.selection()
	for i, name := range [...]string{"Left", "Right"} {
		side := func(s *tracks.Segment) *tracks.Side { return [...]*tracks.Side{&s.Left, &s.Right}[i] }
		in.group = strconv.Itoa(i)
		page.Label(&in.win.Form, &in.r, name)
		in.measure("kerb", "Kerb", " m", &shown, 0.5, func(s *tracks.Segment) *float64 { return &side(s).KerbM })
		in.measure("run-off", "Run-off", " m", &shown, 1, func(s *tracks.Segment) *float64 { return &side(s).RunOffM })
		in.word("ground", "Ground", surfaceWords, int(side(&shown).RunOff), func(i int) {
			in.change(in.win, func(s *tracks.Segment) { side(s).RunOff = tracks.Surface(i) })
		})
		in.word("barrier", "Barrier", "Rail,Wall,Tyres,Fence", int(side(&shown).Barrier), func(i int) {
			in.change(in.win, func(s *tracks.Segment) { side(s).Barrier = tracks.Barrier(i) })
		})
	}
}

func (in *inspection) track() {
	win, t, themes := in.win, in.doc.Draft().Track, strings.Split(strings.ToLower(art.ThemeNames), ",")
	in.name(t.Name, "Name the track", func(name string) editor.Edit {
		return editor.Describe(func(t *tracks.Track) { t.Name = cmp.Or(name, t.Name) })
	})
	in.word("theme", "Theme", art.ThemeNames, max(slices.Index(themes, t.Theme), 0), func(i int) {
		in.do(win, "", editor.Describe(func(t *tracks.Track) { t.Theme = themes[i] }))
	})
	in.either("kind", "Kind", "Open road,Loop", t.Closed, func(loop bool) {
		in.do(win, "", editor.Describe(func(t *tracks.Track) { t.Closed = loop }))
	})
	in.either("edits", "Edits", "Open the loop,Keep it closed", in.keepClosed, func(keep bool) { in.keepClosed = keep })
	if in.smallButton(&win.Form, "start", in.row(), "Start at the selected segment") {
		in.startHere(win)
	}
	if in.smallButton(&win.Form, "reverse", in.row(), "Reverse the direction") {
		in.turnPlan(win, editor.Reverse)
	}
}

func (in *inspection) pit() {
	win := in.win
	f := &in.win.Form
	pit := in.doc.Draft().Track.Pit
	change := func(change func(*tracks.Pit)) { in.do(win, "", editor.ChangePit(change)) }
	in.either("pit lane", "Pit lane", "None,Yes", pit != nil, func(has bool) {
		in.do(win, "", map[bool]editor.Edit{true: editor.SuggestPit, false: editor.RemovePit}[has])
	})
	if pit == nil {
		f.Paragraph(in.r, "In a race with damage, cars are repaired in the pit lane.", paint.Small, paint.Faint, paint.Left)
		return
	}
	in.either("side", "Side", "Right,Left", pit.Left, func(left bool) { change(func(p *tracks.Pit) { p.Left = left }) })
	in.number("width", "Width", " m", pit.WidthM, 1, func(v float64) { change(func(p *tracks.Pit) { p.WidthM = v }) })
	in.number("limit", "Limit", " km/h", pit.LimitKPH, 5, func(v float64) { change(func(p *tracks.Pit) { p.LimitKPH = v }) })
	for i, mark := range editor.PitMarks(pit) {
		in.number(fmt.Sprint("pit mark ", i), pitMarkNames()[i], " m", *mark, 5, func(v float64) {
			change(func(p *tracks.Pit) { *editor.PitMarks(p)[i] = in.road.Course.Wrap(v) })
		})
	}
	f.Paragraph(in.r, "Drag the four amber marks along the road.", paint.Small, paint.Faint, paint.Left)
}
