package widget

import (
	"math"
	"strings"
	"unicode/utf8"

	"ghostline/ui/internal/paint"
)

// EditLarge is Edit in large type, over as many lines as r holds.
func (f *Form) EditLarge(r paint.Rect, t *Field) bool {
	const style = paint.Large
	inner, leading := r.Inset(padding+4, 12), style.Leading()
	focused := t.work(f, r, func() int {
		x := t.text(f, style, false)
		rows, _ := x.wrap(inner.W)
		pointed := t.top + int(math.Floor((f.in.Pointer.Y-inner.Y)/leading))
		row := rows[min(max(pointed, 0), len(rows)-1)]
		return x.nearest(row.from, row.to, f.in.Pointer.X-inner.X)
	})

	x := t.text(f, style, focused)
	rows, caretRow := x.wrap(inner.W)
	fit := max(int(inner.H/leading), 1)
	t.top = max(min(t.top, caretRow, len(rows)-fit), caretRow-fit+1, 0)
	for i := t.top; i < min(t.top+fit, len(rows)); i++ {
		area := inner.CutTop(leading, 0)
		if len(x.runes) == 0 {
			f.Text(area, t.Placeholder, style, paint.Faint, paint.Left)
		}
		x.draw(area, rows[i].from, rows[i].to, leading-4)
		if i == caretRow {
			x.drawCaret(area, rows[i].from, leading-4)
		}
	}
	return focused && f.Take(Accept)
}

// textRow is the characters on one line of a wrapped text.
type textRow struct{ from, to int }

// wrap breaks the text into rows, of which there is always one, and finds the caret's.
func (x fieldText) wrap(width float64) (rows []textRow, caretRow int) {
	rest, end := string(x.runes), 0
	for i, line := range x.form.Wrap(rest, x.style, width) {
		var dropped string // the spaces between two lines
		dropped, rest, _ = strings.Cut(rest, line)
		from := end + utf8.RuneCountInString(dropped)
		end = from + utf8.RuneCountInString(line)
		rows = append(rows, textRow{from, end})
		if from <= x.caret {
			caretRow = i
		}
	}
	if len(rows) == 0 {
		rows = []textRow{{}}
	}
	return rows, caretRow
}
