package widget

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

var fieldArea = paint.Rect{W: 300, H: 100}

// bothSizes runs a test on Edit and on EditLarge.
func bothSizes(t *testing.T, test func(t *testing.T, f *Form, give func(*Field, Input))) {
	for name, edit := range map[string]func(*Form, paint.Rect, *Field) bool{"plain": (*Form).Edit, "large": (*Form).EditLarge} {
		t.Run(name, func(t *testing.T) {
			f := newForm(t)
			test(t, f, func(field *Field, in Input) { frame(f, in, func() { edit(f, fieldArea, field) }) })
		})
	}
}

func written(f *Form) (text string) {
	for _, m := range f.Marks {
		text += m.Text
	}
	return text
}

func TestASelectionIsCopiedCutAndReplaced(t *testing.T) {
	left, shiftLeft, typed := Input{Pressed: Left}, Input{Pressed: Left, Shift: true}, Input{Typed: []rune("x")}
	start, end := geom.Vec{X: 1, Y: 20}, geom.Vec{X: 290, Y: 20}
	bothSizes(t, func(t *testing.T, f *Form, give func(*Field, Input)) {
		for name, c := range map[string]struct {
			inputs       []Input
			want, copied string
		}{
			"replace a full field": {[]Input{{Pressed: SelectAll}, typed}, "x", ""},
			"delete":               {[]Input{{Pressed: SelectAll}, {Pressed: Delete}}, "", ""},
			"copy":                 {[]Input{shiftLeft, shiftLeft, {Pressed: Copy}}, "Zoë山田", "山田"},
			"cut":                  {[]Input{left, left, {Pressed: Home, Shift: true}, {Pressed: Cut}}, "山田", "Zoë"},
			"cut nothing":          {[]Input{{Pressed: Cut}}, "Zoë山田", ""},
			"an arrow lets go":     {[]Input{shiftLeft, shiftLeft, left, {Pressed: Backspace}}, "Zo山田", ""},
			"a control character":  {[]Input{{Pressed: SelectAll}, {Typed: []rune("\x01")}}, "Zoë山田", ""},
			"drag":                 {[]Input{{Click: true, Pointer: start}, {ButtonDown: true, Pointer: end}, {Pointer: start}, typed}, "x", ""},
			"click with Shift":     {[]Input{left, {Click: true, Shift: true, Pointer: start}, typed}, "x田", ""},
		} {
			field := &Field{ID: "name", MaxRunes: 5}
			field.Set("Zoë山田")
			for _, in := range c.inputs {
				give(field, in)
			}
			if field.String() != c.want || f.Copied() != c.copied {
				t.Errorf("%s: the text is %q, and %q was copied", name, field, f.Copied())
			}
		}
	})
}

func TestASecretReachesNeitherTheClipboardNorAnInputMethod(t *testing.T) {
	bothSizes(t, func(t *testing.T, f *Form, give func(*Field, Input)) {
		field := &Field{ID: "password", MaxRunes: 9, Secret: true}
		field.Set("pw")
		for _, key := range []Keys{SelectAll, Copy, Cut} {
			if give(field, Input{Pressed: key}); f.Copied() != "" || f.TextFocus().ID != "" || field.String() != "pw" {
				t.Errorf("%q was copied, %q is served and %q is left", f.Copied(), f.TextFocus().ID, field)
			}
		}
	})
}

func TestACompositionShowsAtTheCaretButIsNotYetText(t *testing.T) {
	bothSizes(t, func(t *testing.T, f *Form, give func(*Field, Input)) {
		field := &Field{ID: "name", MaxRunes: 3}
		field.Set("ab")
		give(field, Input{Pressed: Left})
		give(field, Input{Composing: Composition{Text: []rune("やま"), Caret: 2}})
		if written(f) != "aやまb" || field.String() != "ab" || f.TextFocus() != (TextFocus{"name", fieldArea}) {
			t.Errorf("%q is shown for %q, in %v", written(f), field, f.TextFocus())
		}
		if give(field, Input{Typed: []rune("山")}); written(f) != "a山b" || field.String() != "a山b" {
			t.Errorf("%q is shown for %q", written(f), field)
		}
	})
}

func TestNoEditingDrawsOutsideTheField(t *testing.T) {
	bothSizes(t, func(t *testing.T, f *Form, give func(*Field, Input)) {
		text := rapid.SliceOfN(rapid.RuneFrom([]rune("Wi é山")), 0, 20)
		rapid.Check(t, func(t *rapid.T) {
			field := &Field{ID: "field", MaxRunes: 80}
			for range 8 {
				in := Input{
					Pressed: rapid.SampledFrom([]Keys{0, Left, Right, Home, End, Backspace, SelectAll, Cut}).Draw(t, "key"),
					Shift:   rapid.Bool().Draw(t, "shift"), Click: rapid.Bool().Draw(t, "click"), ButtonDown: true,
					Pointer: geom.Vec{X: rapid.Float64Range(-50, 350).Draw(t, "x"), Y: rapid.Float64Range(-50, 150).Draw(t, "y")},
				}
				if rapid.Bool().Draw(t, "composing") {
					in.Composing.Text = text.Draw(t, "composition")
					in.Composing.Caret = rapid.IntRange(0, len(in.Composing.Text)).Draw(t, "caret")
				} else {
					in.Typed = text.Draw(t, "typed")
				}
				give(field, in)
				if slices.ContainsFunc(f.Marks, func(m paint.Mark) bool { return !fieldArea.Holds(m.Area) || strings.Contains(m.Text, "…") }) {
					t.Fatalf("%q is drawn as %v", field, f.Marks)
				}
			}
		})
	})
}
