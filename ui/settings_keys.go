package ui

import (
	"fmt"
	"strings"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// keyTable is the part of the settings screen that shows and changes the bindings.
type keyTable struct {
	waiting bool          // for a key
	action  device.Action // that will get it
	note    string        // what came of the last try
}

// actionLabel names an action for the player, apart from its seat.
func actionLabel(action device.Action) string {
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
		return fmt.Sprintf("“%s” of player %d", actionLabel(action), seat+1)
	}
	return "“" + actionLabel(action) + "”"
}

// listen takes all of the frame's input while a key is awaited.
func (t *keyTable) listen(a *app) {
	if !t.waiting {
		return
	}
	switch keys := &a.settings.Keys; {
	case a.form.Take(widget.Back) || a.keys.Click:
		t.waiting, t.note = false, ""
	case len(a.keys.Struck) > 0:
		key := a.keys.Struck[0]
		other, taken := keys.Action(key)
		err := keys.Bind(t.action, key)
		if t.waiting, t.note = err != nil, ""; err != nil {
			t.note = sentence(err.Error()) + " Press another key."
		} else if taken && other != t.action {
			t.note = capitalised(fullActionLabel(other)) + " had that key, so the two have swapped."
		}
	}
	a.form.Ignore()
}

func (t *keyTable) draw(a *app, r paint.Rect) {
	const rowHeight, rowGap, keyWidth, padWidth = 38, 6, 132, 84
	f := &a.form
	restore := r.CutBottom(widget.Height, gap)
	columns := func(row paint.Rect) (name paint.Rect, keys [device.Seats]paint.Rect, pad paint.Rect) {
		pad = row.CutRight(padWidth, rowGap)
		keys[1] = row.CutRight(keyWidth, rowGap)
		keys[0] = row.CutRight(keyWidth, rowGap)
		return row, keys, pad
	}
	name, keys, pad := columns(r.CutTop(labelHeight, 0))
	label(f, &name, "Controls")
	for i, cell := range [...]paint.Rect{keys[0], keys[1], pad} {
		f.Text(cell, strings.ToUpper([...]string{"Player 1", "Player 2", "Gamepad"}[i]), paint.Caption, paint.Muted, paint.Centre)
	}
	for action := range device.Actions {
		seat, control := action.Control()
		if seat > 0 {
			continue
		}
		name, keys, pad = columns(r.CutTop(rowHeight, rowGap))
		f.Text(name, actionLabel(action), paint.Body, paint.Bright, paint.Left)
		f.Text(pad, action.PadButton(), paint.Small, paint.Muted, paint.Centre)
		if control == 0 {
			keys[0].W += rowGap + keyWidth
		}
		if t.cell(a, keys[0], action); control != 0 {
			t.cell(a, keys[1], device.ActionOf(1, control))
		}
	}

	note, ink := "Alone, you can drive with either player's keys, or any gamepad.", paint.Muted
	switch {
	case t.note != "":
		note, ink = t.note, paint.Amber
	case t.waiting:
		note, ink = "Press the key for "+fullActionLabel(t.action)+".", paint.Accent
	}
	f.Paragraph(r.Inset(0, rowGap), note, paint.Small, ink, paint.Left)
	restore.CutRight(padWidth, rowGap)
	if f.Button(restore.CutRight(2*keyWidth+rowGap, 0), "Restore the default keys") {
		a.settings.Keys, t.note = device.Bindings{}, "The default keys are back."
	}
}

func (t *keyTable) cell(a *app, r paint.Rect, action device.Action) {
	name := a.keyName(action)
	if t.waiting && t.action == action {
		name = "Press a key"
	}
	if a.form.ButtonAs(action.String(), r, name) {
		*t = keyTable{waiting: true, action: action}
	}
}
