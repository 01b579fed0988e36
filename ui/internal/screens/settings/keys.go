package settings

import (
	"fmt"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// keyTable is the page that shows and changes the keys.
type keyTable struct {
	waiting bool          // for a key
	action  device.Action // that will get it
	note    string        // what came of the last try
}

// ActionLabel names an action for the player, apart from its seat.
func ActionLabel(action device.Action) string { return action.Function().Label() }

func fullActionLabel(action device.Action) string {
	if seat, control := action.Control(); control != 0 {
		return fmt.Sprintf("“%s” of player %d", ActionLabel(action), seat+1)
	}
	return "“" + ActionLabel(action) + "”"
}

func (t *keyTable) title() string { return "Keys" }

// listen takes all of the frame's input while a key is awaited.
func (t *keyTable) listen(win *shell.Window) (waiting bool) {
	if !t.waiting {
		return false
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
	return t.waiting
}

func (t *keyTable) draw(win *shell.Window, r, foot paint.Rect) {
	const keyWidth = 150
	f := &win.Form
	seatHeadings(f, r.CutTop(page.LabelHeight, 0), "Controls", keyWidth)
	for action := range device.Actions {
		seat, control := action.Control()
		if seat > 0 {
			continue
		}
		name, keys := seatColumns(r.CutTop(rowHeight, page.RowGap), keyWidth)
		f.Text(name, ActionLabel(action), paint.Body, paint.Bright, paint.Left)
		if control == 0 {
			keys[0].W = device.Seats*(keyWidth+page.RowGap) - page.RowGap
			t.cell(win, keys[0], action)
			continue
		}
		for seat, cell := range keys {
			t.cell(win, cell, device.ActionOf(seat, control))
		}
	}

	note, ink := "Alone, you can drive with the keys of player 1 or 2. When those players have pads, players 3 and 4 can use their keys.", paint.Muted
	switch {
	case t.note != "":
		note, ink = t.note, paint.Amber
	case t.waiting:
		note, ink = "Press the key for "+fullActionLabel(t.action)+".", paint.Accent
	}
	f.Paragraph(r, note, paint.Small, ink, paint.Left)
	if f.Button("default keys", foot.CutRight(2*keyWidth+page.RowGap, 0), "Restore the default keys") {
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

// seatColumns cuts a cell for each seat from the right of a row, and returns what is left for the row's name.
func seatColumns(row paint.Rect, width float64) (name paint.Rect, cells [device.Seats]paint.Rect) {
	for seat := device.Seats - 1; seat >= 0; seat-- {
		cells[seat] = row.CutRight(width, page.RowGap)
	}
	return row, cells
}

func seatHeadings(f *widget.Form, row paint.Rect, label string, width float64) {
	name, cells := seatColumns(row, width)
	page.Label(f, &name, label)
	for seat, cell := range cells {
		f.Text(cell, fmt.Sprint("PLAYER ", seat+1), paint.Caption, paint.Muted, paint.Centre)
	}
}
