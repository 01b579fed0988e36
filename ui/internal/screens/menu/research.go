package menu

import (
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// research is the menu's page for those who study the ghost.
type research struct{ to *Entries }

func (r research) Update(win *shell.Window) {
	const width, height, rowHeight = 680, 400, 66
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, width, height, "Research", page.Hints("Back")...)
	f.Text(p.Body.CutTop(26, page.SectionGap), "A ghost drives a player’s car while their connection lags.", paint.Body, paint.Muted, paint.Left)
	for _, item := range []item{
		{"ghost lab", "Ghost lab", "See how a ghost drives through an outage, beside simpler ways to guess.", r.to.GhostLab},
		{"field test", "Field test", "Run a study of whether people notice the ghost, on one laptop or over a network.", r.to.FieldTest},
	} {
		row := p.Body.CutTop(rowHeight, page.Gap)
		if f.Button(item.id, row.CutLeft(page.ButtonWidth, page.SectionGap).Centred(page.ButtonWidth, tallButton), item.label) {
			win.Show(item.open())
		}
		f.Paragraph(row.Centred(row.W, 2*paint.Body.Leading()+1), item.about, paint.Body, paint.Bright, paint.Left)
	}
	buttons := p.Body.CutBottom(widget.Height, 0)
	if page.Back(f, &buttons, "Back") {
		win.ShowMenu()
	}
}
