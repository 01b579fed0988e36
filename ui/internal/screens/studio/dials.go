package studio

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	dialHeight = 27
	dialGap    = 3
)

// dials lays out rows of values, from the top down.
type dials struct {
	win     *shell.Window
	r       paint.Rect
	group   string // tells apart rows with the same label
	typing  *widget.Typing
	refusal func(error) // is told of a value that cannot be read
}

// stepped returns the next multiple of a step, up or down.
func stepped(value, step float64, by int) float64 {
	const slack = 1e-6
	sign := float64(by)
	return sign*step*(math.Floor(sign*value/step+slack)+1) + 0 // adding 0 mends -0
}

func (d *dials) row() paint.Rect { return d.r.CutTop(dialHeight, dialGap) }

func (d *dials) number(id, name, unit string, value, step float64, set func(float64)) {
	shown := strconv.FormatFloat(math.Round(value*100)/100+0, 'f', -1, 64) + unit
	by, typed := d.win.Form.Dial(d.row(), widget.Dial{ID: d.group + id, Label: name, Value: shown, Number: true}, d.typing)
	number, err := strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64)
	switch {
	case by != 0:
		set(stepped(value, step, by))
	case typed == "":
	case err != nil:
		d.refusal(fmt.Errorf("%q is not a number; type one like 12.5", typed))
	default:
		set(number)
	}
}

// word is a row that steps through words, which are given with commas between them.
func (d *dials) word(id, name, words string, at int, set func(int)) {
	all := strings.Split(words, ",")
	if by, _ := d.win.Form.Dial(d.row(), widget.Dial{ID: d.group + id, Label: name, Value: all[at]}, d.typing); by != 0 {
		set((at + by + len(all)) % len(all))
	}
}

func (d *dials) either(id, name, words string, second bool, set func(bool)) {
	d.word(id, name, words, map[bool]int{true: 1}[second], func(i int) { set(i == 1) })
}
