package settings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// padTable is the page that binds a pad's or a wheel's axes and buttons, and shows what they give.
type padTable struct {
	shown    device.Pad      // as it was last read
	capture  *device.Capture // nil unless a lever is awaited
	function device.Function // that will get it
	guided   bool            // each function is asked for in turn
	note     string

	steerZone, pedalZone widget.Slider
}

func (t *padTable) title() string { return "Pads and wheels" }

// follow keeps to the device on show, and returns its place among those that are plugged in, or -1.
func (t *padTable) follow(pads []device.Pad) int {
	place := slices.IndexFunc(pads, func(p device.Pad) bool { return p.ID == t.shown.ID && p.Model == t.shown.Model })
	if place < 0 {
		t.capture = nil
		if len(pads) == 0 {
			return -1
		}
		place = 0
	}
	t.shown = pads[place]
	return place
}

func (t *padTable) await(function device.Function) {
	t.function = function
	t.capture = &device.Capture{}
}

// listen takes all of the frame's input while a lever is awaited. Only the keyboard and the mouse can end the wait,
// since any of a pad's buttons may be the answer.
func (t *padTable) listen(win *shell.Window) (waiting bool) {
	t.follow(win.Keys.Pads)
	if t.capture == nil {
		return false
	}
	typed := func(keys widget.Keys) bool { return len(win.Keys.PressedKeys) > 0 && win.Form.Take(keys) }
	source, moved := t.capture.Watch(win.Keys.Pads, win.Now)
	switch {
	case typed(widget.Back) || win.Keys.Click:
		t.capture = nil
		t.note = ""
	case typed(widget.Delete | widget.Backspace):
		t.bind(win, device.Source{})
	case typed(widget.Accept):
		t.next()
	case moved:
		t.bind(win, source)
	}
	win.Form.DropInputAndRepeat()
	return t.capture != nil
}

func (t *padTable) bind(win *shell.Window, source device.Source) {
	mapping := win.Settings.Pads.Of(&t.shown)
	other, swapped := mapping.Bind(t.function, source)
	t.note = ""
	if swapped {
		t.note = "“" + other.Label() + "” had that, so the two have swapped."
	}
	t.keep(win, mapping)
	t.next()
}

func (t *padTable) next() {
	t.capture = nil
	if t.guided && t.function+1 < device.Functions {
		t.await(t.function + 1)
	}
}

func (t *padTable) keep(win *shell.Window, mapping device.Mapping) {
	if mapping != win.Settings.Pads.Of(&t.shown) {
		win.Warn(win.Settings.Pads.Set(&t.shown, mapping))
	}
}

func (t *padTable) draw(win *shell.Window, r, foot paint.Rect) {
	const sideWidth, buttonWidth = 270, 200
	f, pads := &win.Form, win.Keys.Pads
	place := t.follow(pads)
	if place < 0 {
		page.EmptyList(f, r, "No pad or wheel is plugged in", "Plug one in, and it shows here.")
		return
	}
	step := f.Step(r.CutTop(widget.Height, page.Gap), widget.Stepper{ID: "device", Label: "Device", Value: t.shown.Name, Locked: len(pads) == 1})
	if step != 0 {
		t.shown = pads[(place+step+len(pads))%len(pads)]
		t.note = ""
	}
	mapping := win.Settings.Pads.Of(&t.shown)
	t.advise(f, r.CutBottom(2*paint.Small.Leading(), page.RowGap))
	side := r.CutRight(sideWidth, page.SectionGap)
	t.levers(win, r, &mapping)
	t.feel(f, side, &mapping)

	if f.Button("default levers", foot.CutRight(buttonWidth, page.Gap), "Restore the defaults") {
		mapping = device.DefaultMapping(&t.shown)
		t.note = "The defaults are back."
	}
	if f.Button("set up", foot.CutRight(buttonWidth, 0), "Set up each in turn") {
		t.guided, t.note = true, ""
		t.await(0)
	}
	t.keep(win, mapping)
}

func (t *padTable) advise(f *widget.Form, r paint.Rect) {
	switch {
	case t.capture != nil && t.function.Steers():
		f.Paragraph(r, "For “"+t.function.Label()+"”, steer as far as you want full lock to be, and come back to the middle. "+t.note,
			paint.Small, paint.Accent, paint.Left)
	case t.capture != nil:
		f.Paragraph(r, "For “"+t.function.Label()+"”, press a pedal or button all the way, and let go. "+t.note, paint.Small, paint.Accent, paint.Left)
	case t.note != "":
		f.Paragraph(r, t.note, paint.Small, paint.Amber, paint.Left)
	default:
		f.Paragraph(r, "Choose an action, then work its control; the bar under each shows what it gives. "+
			"Pedals with a plug of their own are bound here too, under their wheel.", paint.Small, paint.Muted, paint.Left)
	}
}

// levers draws each function's lever in two columns, over a bar that moves with it.
func (t *padTable) levers(win *shell.Window, r paint.Rect, mapping *device.Mapping) {
	const rows, leverWidth, barHeight = int(device.Functions+1) / 2, 130, 3
	f := &win.Form
	columns := [...]paint.Rect{r.CutLeft((r.W-page.SectionGap)/2, page.SectionGap), {}}
	columns[1] = r
	for function := range device.Functions {
		row := columns[int(function)/rows].CutTop(rowHeight, page.RowGap)
		cell := row.CutRight(leverWidth, page.RowGap)
		source := mapping.Sources[function]
		name := strings.TrimSpace(source.Name() + " " + source.Direction())
		if t.capture != nil && t.function == function {
			name = "Move it"
			f.Focus(function.String())
		}
		if f.Button(function.String(), cell, name) {
			t.guided, t.note = false, ""
			t.await(function)
		}
		bar := row.CutBottom(barHeight, 0)
		f.Text(row, function.Label(), paint.Body, paint.Bright, paint.Left)
		f.Box(bar, 0, paint.Raised)
		if level := mapping.Level(function, &t.shown, win.Keys.Pads); level > 0 {
			bar.W *= level
			f.Box(bar, 0, paint.Accent)
		}
	}
}

func (t *padTable) feel(f *widget.Form, r paint.Rect, mapping *device.Mapping) {
	const percents = device.MaxDeadZone * 100
	deadZone := func(label string, slider *widget.Slider, zone *float64) {
		share := *zone / device.MaxDeadZone
		level := widget.Level{ID: label, Label: label, Value: fmt.Sprintf("%.0f%%", *zone*100), Share: share, Steps: percents}
		if now := f.Level(r.CutTop(widget.Height, page.Gap), slider, level); now != share {
			*zone = math.Round(now*percents) / 100
		}
	}
	page.Label(f, &r, "Dead zones")
	deadZone("Steering", &t.steerZone, &mapping.SteerDeadZone)
	deadZone("Pedals", &t.pedalZone, &mapping.PedalDeadZone)
	f.Paragraph(r.CutTop(3*paint.Small.Leading(), page.Gap), "Raise one if a bar shows while you touch nothing.", paint.Small, paint.Muted, paint.Left)
	f.Toggle("curve", r.CutTop(widget.Height, page.Gap), "Curved steering", &mapping.Curved)
	f.Paragraph(r, "Finer near the middle. It suits a stick, and not a wheel.", paint.Small, paint.Muted, paint.Left)
}
