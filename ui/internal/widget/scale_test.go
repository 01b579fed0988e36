package widget

import (
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

func TestAScaleSuggestsNothingAndTakesArrowsNumbersAndClicks(t *testing.T) {
	f, scale := newForm(t), &Scale{ID: "scale", Points: 5}
	for i, step := range []struct {
		in   Input
		want int
	}{
		{Input{Pressed: Accept}, 0},
		{Input{Digit: 6}, 0},
		{Input{Pressed: Left}, 0},
		{Input{Pressed: Accept}, 3},
		{Input{Digit: 5}, 5},
		{Input{Pressed: Right}, 0},
		{Input{Pressed: Accept}, 5},
		{Input{Click: true, Pointer: geom.Vec{X: 150, Y: 50}}, 2},
	} {
		frame(f, step.in, func() {
			if got := f.Rate(paint.Rect{W: 500, H: 100}, scale); got != step.want {
				t.Errorf("step %d picked %d, want %d", i, got, step.want)
			}
		})
	}
}

func TestAReaderShowsEveryWordAsItScrolls(t *testing.T) {
	f := newForm(t)
	reader := &Reader{ID: "text", Style: paint.Large, Text: "First.\n\n" + strings.Repeat("many words ", 60) + "\nLast."}
	show := func(key Keys) { frame(f, Input{Pressed: key}, func() { f.Read(paint.Rect{W: 500, H: 200}, reader) }) }
	last := func() string { return f.Marks[len(f.Marks)-1].Text }
	if show(0); !reader.More() || last() == "Last." {
		t.Fatal("the text needs no scrolling")
	}
	for range 40 {
		if show(Down); strings.HasSuffix(last(), "…") {
			t.Errorf("%q is cut short", last())
		}
	}
	if reader.More() || last() != "Last." {
		t.Errorf("the last line in view is %q", last())
	}
}
