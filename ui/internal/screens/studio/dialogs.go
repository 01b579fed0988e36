package studio

import (
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/picker"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// dialogSlot is the studio's one place for a question.
type dialogSlot struct {
	open func(*shell.Window) // has the screen to itself; nil if none is open
}

// ask gives the screen to a dialog, or takes it back.
func (d *dialogSlot) ask(win *shell.Window, dialog func(*shell.Window)) {
	d.open = dialog
	win.Refocus("")
}

// question asks for one of some answers, the first of which is suggested. Esc gives the last.
func (d *dialogSlot) question(win *shell.Window, title, text string, answers ...page.Item) {
	d.ask(win, func(win *shell.Window) {
		f := &win.Form
		p := page.New(f, 640, 310, title, page.Hints(answers[len(answers)-1].Label)...)
		buttons := p.Body.CutBottom(widget.Height, page.Gap)
		width := (buttons.W+page.Gap)/float64(len(answers)) - page.Gap
		f.Paragraph(p.Body, text, paint.Body, paint.Bright, paint.Left)
		for i, answer := range answers {
			if f.Button(answer.ID, buttons.CutLeft(width, page.Gap), answer.Label) || i == len(answers)-1 && f.Take(widget.Back) {
				d.ask(win, nil)
				if answer.Do != nil {
					answer.Do()
				}
			}
		}
	})
}

// browse asks for a file with one of some extensions, or without any for a folder.
func (d *dialogSlot) browse(win *shell.Window, title, extensions string, use func(path string)) {
	files := picker.New(win.Jobs, ".", extensions)
	d.ask(win, func(win *shell.Window) {
		f := &win.Form
		p := page.New(f, page.LargeWidth, page.LargeHeight, title, page.Hints("Cancel")...)
		path, done := files.Update(f, p.Body)
		if done {
			d.ask(win, nil)
		}
		if path != "" {
			use(path)
		}
	})
}
