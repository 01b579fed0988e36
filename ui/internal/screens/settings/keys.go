package settings

import (
	"fmt"
	"strings"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// keyTable is the part of the settings screen that shows and changes the bindings.
type keyTable struct {
	waiting bool          // for a key
	action  device.Action // that will get it
	note    string        // what came of the last try
}

// ActionLabel names an action for the player, apart from its seat.
func ActionLabel(action device.Action) string {
	switch action {
	case device.Camera:
		return "Camera"
	case device.Graph:
		return "Network graph"
	}
	_, control := action.Control()
	return map[device.Controls]string{
		device.Throttle: "Accelerate", device.Brake: "Brake, reverse", device.SteerLeft: "Steer left",
		device.SteerRight: "Steer right", device.Rescue: "Rescue",
	}[control]
}

func fullActionLabel(action device.Action) string {
	if seat, control := action.Control(); control != 0 {
		return fmt.Sprintf("“%s” of player %d", ActionLabel(action), seat+1)
	}
	return "“" + ActionLabel(action) + "”"
}

// listen takes all of the frame's input while a key is awaited.
func (t *keyTable) listen(win *shell.Window) {
	if !t.waiting {
		return
	}
	switch keys := &win.Settings.Keys; {
	case win.Form.Take(widget.Back) || win.Keys.Click:
		t.waiting, t.note = false, ""
	case len(win.Keys.PressedKeys) > 0:
		key := win.Keys.PressedKeys[0]
		other, taken := keys.Action(key)
		err := keys.Bind(t.action, key)
		t.waiting, t.note = err != nil, ""
		if err != nil {
			t.note = page.Sentence(err.Error()) + " Press another key."
		} else if taken && other != t.action {
			t.note = page.Capitalised(fullActionLabel(other)) + " had that key, so the two have swapped."
		}
	}
	win.Form.DropInputAndRepeat()
}

func (t *keyTable) draw(win *shell.Window, r paint.Rect) {
	const rowHeight, keyWidth, padWidth = 38, 132, 84
	f := &win.Form
	restore := r.CutBottom(widget.Height, page.Gap)
	columns := func(row paint.Rect) (name paint.Rect, keys [device.Seats]paint.Rect, pad paint.Rect) {
		pad = row.CutRight(padWidth, page.RowGap)
		keys[1] = row.CutRight(keyWidth, page.RowGap)
		keys[0] = row.CutRight(keyWidth, page.RowGap)
		return row, keys, pad
	}
	name, keys, pad := columns(r.CutTop(page.LabelHeight, 0))
	page.Label(f, &name, "Controls")
	for i, cell := range [...]paint.Rect{keys[0], keys[1], pad} {
		f.Text(cell, strings.ToUpper([...]string{"Player 1", "Player 2", "Gamepad"}[i]), paint.Caption, paint.Muted, paint.Centre)
	}
	for action := range device.Actions {
		seat, control := action.Control()
		if seat > 0 {
			continue
		}
		name, keys, pad = columns(r.CutTop(rowHeight, page.RowGap))
		f.Text(name, ActionLabel(action), paint.Body, paint.Bright, paint.Left)
		f.Text(pad, action.PadButton(), paint.Small, paint.Muted, paint.Centre)
		if control == 0 {
			keys[0].W += page.RowGap + keyWidth
		}
		t.cell(win, keys[0], action)
		if control != 0 {
			t.cell(win, keys[1], device.ActionOf(1, control))
		}
	}

	note, ink := "Alone, you can drive with either player's keys, or any gamepad.", paint.Muted
	switch {
	case t.note != "":
		note, ink = t.note, paint.Amber
	case t.waiting:
		note, ink = "Press the key for "+fullActionLabel(t.action)+".", paint.Accent
	}
	f.Paragraph(r.Inset(0, page.RowGap), note, paint.Small, ink, paint.Left)
	restore.CutRight(padWidth, page.RowGap)
	if f.Button("default keys", restore.CutRight(2*keyWidth+page.RowGap, 0), "Restore the default keys") {
		win.Settings.Keys, t.note = device.Bindings{}, "The default keys are back."
	}
}

func (t *keyTable) cell(win *shell.Window, r paint.Rect, action device.Action) {
	name := win.KeyName(action)
	if t.waiting && t.action == action {
		name = "Press a key"
	}
	if win.Form.Button(action.String(), r, name) {
		*t = keyTable{waiting: true, action: action}
	}
}
