package studio

import (
	"fmt"
	"math"
	"strconv"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// command is something that the studio does on a key. The first of them have buttons too.
type command struct {
	label, key string // the key as device.State.Chord spells it
	do         func(*shell.Window)
}

const toolbarButtons = 12

func (s *studio) commands() []command {
	travel := func(step func()) func(*shell.Window) { return func(*shell.Window) { step(); s.follow(); s.news = "" } }
	return []command{
		{"Menu", "Esc", s.leave},
		{"New", "Ctrl+N", func(win *shell.Window) {
			s.storage.guard(win, func(*shell.Window) { s.storage.load(editor.Blank(), editor.File{}) })
		}},
		{"Draw", "D", s.storage.askDrawing},
		{"Open", "Ctrl+O", s.storage.askOpen},
		{"Save", "Ctrl+S", func(win *shell.Window) { s.storage.save(win, nil) }},
		{"Save as", "Ctrl+D", func(win *shell.Window) { s.storage.askName(win, nil) }},
		{"Export", "Ctrl+E", s.storage.askExport},
		{"Undo", "Ctrl+Z", travel(s.doc.Undo)},
		{"Redo", "Ctrl+Y", travel(s.doc.Redo)},
		{"Close loop", "C", s.closeLoop},
		{"Report", "R", s.report},
		{"Test drive", "T", s.drive},
		{"Select all", "Ctrl+A", s.selectAll},
		{"Split the segment", "X", func(win *shell.Window) { s.do(win, "", editor.Split) }},
		{"Start at the segment", "S", s.startHere},
		{"Reverse the direction", "V", func(win *shell.Window) { s.turnPlan(win, editor.Reverse) }},
		{"Tighter tiles", "Q", func(*shell.Window) { s.resizeTiles(-1) }},
		{"Wider tiles", "W", func(*shell.Window) { s.resizeTiles(1) }},
		{"Next problem", "N", s.nextProblem},
		{"Fit the plan", "F", func(*shell.Window) { s.fit() }},
		{"All keys", "H", s.help},
		{"Redo", "Ctrl+Shift+Z", travel(s.doc.Redo)},
		{"Save as", "Ctrl+Shift+S", func(win *shell.Window) { s.storage.askName(win, nil) }},
	}
}

func (s *studio) toolbar(win *shell.Window, r paint.Rect, typing bool) {
	const between, groupGap = 4, 16
	f, commands := &win.Form, s.commands()
	padding, middleGap := spacing(f, commands[:toolbarButtons], r.W-3*groupGap-between*toolbarButtons)
	chord := win.Keys.Chord
	forField := !win.Keys.Control || win.Keys.Pressed&widget.SelectAll != 0
	if typing && forField || win.Jobs.Blocked() || s.held.name != "" || f.IgnoringPresses() {
		chord = ""
	}
	var chosen func(*shell.Window)
	for i, c := range commands {
		if c.key == chord {
			chosen = c.do
		}
		if i >= toolbarButtons {
			continue
		}
		switch c.key {
		case "Ctrl+N", "Ctrl+Z":
			r.CutLeft(groupGap, 0)
		case "C":
			r.CutLeft(groupGap+middleGap, 0)
		}
		button, ink := r.CutLeft(f.Width(c.label, paint.Small)+padding, between), paint.Bright
		switch {
		case c.key == "Ctrl+Z" && !s.doc.CanUndo(), c.key == "Ctrl+Y" && !s.doc.CanRedo(), c.key == "C" && s.meets:
			ink = paint.Faint
		case len(c.key) == 1 && c.key != "D":
			ink = paint.Accent
		}
		if s.tool(f, c.key, button) {
			chosen = c.do
		}
		button = button.Inset(1, 4)
		f.Text(button.CutTop(20, 0), c.label, paint.Small, ink, paint.Centre)
		f.Text(button, c.key, paint.Caption, paint.Faint, paint.Centre)
	}
	if chosen != nil {
		chosen(win)
		s.follow()
	}
}

// spacing shares a width between buttons. Each has room for its words and the same padding, and the rest is spare.
func spacing(f *widget.Form, buttons []command, width float64) (padding, spare float64) {
	const mostPadding = 44
	for _, c := range buttons {
		width -= f.Width(c.label, paint.Small)
	}
	count := float64(len(buttons))
	padding = min(width/count, mostPadding)
	return padding, width - count*padding
}

// tool draws a button's ground. A click hands the keys back to the plan.
func (s *studio) tool(f *widget.Form, id string, r paint.Rect) bool {
	focused, clicked := f.Area(id, r)
	fill := paint.Raised
	if r.Contains(f.Input().Pointer) {
		fill = paint.Hover
	}
	if clicked {
		f.Focus(planID)
	} else if focused {
		f.Box(r.Inset(-2, -2), widget.Radius+2, paint.Accent)
	}
	f.Box(r, widget.Radius, fill)
	return clicked || focused && f.Take(widget.Accept)
}

func (s *studio) help(win *shell.Window) {
	hints := []widget.Hint{
		{Key: "1–9", Does: "Add a tile after the selection"}, {Key: "Del", Does: "Remove the selection"},
		{Key: "← →", Does: "Select; with Shift, a range"}, {Key: "↑ ↓", Does: "Length or angle; with Shift, radius"},
		{Key: "Ctrl+arrows", Does: "Pan"}, {Key: "+ -", Does: "Zoom"}, {Key: "Tab", Does: "To the values: step or type them"},
	}
	for _, c := range s.commands() {
		hints = append(hints, widget.Hint{Key: c.key, Does: c.label})
	}
	s.dialogs.ask(win, func(win *shell.Window) {
		const rows, row = 15, 28
		p := page.New(&win.Form, 820, 620, "The studio’s keys", widget.Hint{Key: "Esc", Does: "Back"})
		for i, h := range hints {
			cell := paint.Rect{X: p.Body.X + float64(i/rows)*p.Body.W/2, Y: p.Body.Y + float64(i%rows)*row, W: p.Body.W / 2, H: row}
			widget.Hints(win.Form.Sheet, cell, paint.Left, h)
		}
		if win.Form.Button("back", p.Body.CutBottom(widget.Height, 0), "Back") || win.Form.Take(widget.Back) {
			s.dialogs.ask(win, nil)
		}
	})
}

func tileRadii() []float64 { return []float64{15, 20, 30, 45, 60, 90, 130} }

func (s *studio) resizeTiles(by int) { s.tileRadius = min(max(s.tileRadius+by, 0), len(tileRadii())-1) }

func (s *studio) palette(win *shell.Window, r paint.Rect, typing bool) {
	const between, straightM = 4, 50
	f, radiusM := &win.Form, tileRadii()[s.tileRadius]
	size, digit := r.CutRight(170, page.Gap), 0
	if !typing {
		digit = f.TakeDigit(9)
	}
	turns := [...]float64{-60, -90, -30, -15, 0, 15, 30, 90, 60}
	width := min((r.W+between)/float64(len(turns))-between, 96)
	for i, turnDeg := range turns {
		tile, name := tracks.TurnTile(turnDeg, radiusM), fmt.Sprintf("%.0f°", math.Abs(turnDeg))
		switch i {
		case len(turns) / 2:
			tile, name = tracks.StraightTile(straightM), "50 m"
		case 0, len(turns) - 1:
			tile.Shape = tracks.Spiral
			tile.RadiusM = 3 * radiusM
			tile.EndRadiusM = radiusM
			name = "Spiral"
		}
		button := r.CutLeft(width, between)
		if s.tool(f, "tile "+strconv.Itoa(i), button) || digit == i+1 {
			s.rebuild(win, editor.Insert(tile))
		}
		if d := s.doc.Draft(); button.Contains(f.Input().Pointer) {
			_, after := d.Span()
			traceTile(f.Pen(s.view.Area), tile, editor.PoseBefore(d.Track, after), s.view.Place,
				d.Track.Segments[after-1].EndWidthM*s.view.Zoom(), paint.Bright.Alpha(0.3))
		}
		f.Text(paint.Rect{X: button.X + 5, Y: button.Y + 4, W: 12, H: 14}, strconv.Itoa(i+1), paint.Caption, paint.Faint, paint.Left)
		f.Text(button.CutBottom(22, 0), name, paint.Caption, paint.Bright, paint.Centre)
		north := tracks.Pose{Heading: -math.Pi / 2}
		end := tile.End(north).Pos
		traceTile(f.Pen(button), tile, north, func(pos geom.Vec) geom.Vec {
			return button.Middle().Add(geom.Vec{Y: 3}).Along(pos.Along(end, -0.5), 28/end.Len())
		}, 7, paint.Accent)
	}
	f.Text(size.CutTop(26, 4), fmt.Sprintf("Turn radius: %.0f m", radiusM), paint.Small, paint.Muted, paint.Centre)
	for i, words := range [...]string{"Tighter", "Wider"} {
		if s.smallButton(f, "tile size "+strconv.Itoa(i), size.CutLeft(83, between), words) {
			s.resizeTiles(2*i - 1)
		}
	}
}

func (s *studio) smallButton(f *widget.Form, id string, r paint.Rect, words string) bool {
	pressed := s.tool(f, id, r)
	f.Text(r, words, paint.Small, paint.Bright, paint.Centre)
	return pressed
}

func traceTile(pen paint.Pen, tile tracks.Segment, start tracks.Pose, place func(geom.Vec) geom.Vec, width float64, ink paint.Colour) {
	const pieces = 12
	cut := func(p tracks.Pose) paint.Edge {
		side := geom.Dir(p.Heading).Right()
		return paint.Edge{place(p.Pos).Along(side, -width/2), place(p.Pos).Along(side, width/2)}
	}
	from := cut(start)
	for i := 1.0; i <= pieces; i++ {
		head := editor.Head(tile, i/pieces)
		to := cut(head.End(start))
		pen.Band(from, to, ink)
		from = to
	}
}
