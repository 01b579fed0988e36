package settings

import (
	"fmt"

	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
)

var aids = [...]struct {
	label, about string
	of           func(*datafolder.Aids) *bool
}{
	{"Braking line", "A line on the road shows where to drive, and turns red where to brake.", func(a *datafolder.Aids) *bool { return &a.BrakingLine }},
	{"Steering aid", "Holds you on the road, and eases the throttle while it does.", func(a *datafolder.Aids) *bool { return &a.Steering }},
	{"Braking aid", "Slows you for a bend that you would not make.", func(a *datafolder.Aids) *bool { return &a.Braking }},
}

// aidTable cuts each player's aids from the top of r.
func aidTable(win *shell.Window, r *paint.Rect) {
	const cellWidth, aboutHeight = 86, 24
	f := &win.Form
	seatHeadings(f, r.CutTop(page.LabelHeight, 0), "Driving aids", cellWidth)
	for _, aid := range aids {
		name, cells := seatColumns(r.CutTop(rowHeight, 0), cellWidth)
		f.Text(name, aid.label, paint.Body, paint.Bright, paint.Left)
		f.Text(r.CutTop(aboutHeight, page.RowGap), aid.about, paint.Small, paint.Muted, paint.Left)
		for seat, cell := range cells {
			f.Switch(fmt.Sprint(aid.label, " of player ", seat+1), cell, aid.of(&win.Settings.Aids[seat]))
		}
	}
	f.Text(r.CutTop(aboutHeight, page.SectionGap), "Aids only work the controls, so they are allowed online and for records.",
		paint.Small, paint.Muted, paint.Left)
}
