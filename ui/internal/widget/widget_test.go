package widget

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

func newForm(t *testing.T) *Form {
	t.Helper()
	sheet, err := paint.NewSheet()
	if err != nil {
		t.Fatal(err)
	}
	return &Form{Sheet: sheet}
}

func frame(f *Form, in Input, screen func()) {
	f.Reset(paint.MinWidth, paint.MinHeight)
	f.Begin(in)
	screen()
	f.End()
}

func slot(i int) paint.Rect { return paint.Rect{Y: float64(i) * 50, W: 300, H: Height} }

func TestFocusGoesRoundAndSkipsWhatIsLocked(t *testing.T) {
	f := newForm(t)
	var visited []string
	for _, key := range []Keys{0, Down, Right, Next, Down, Up, Previous} {
		frame(f, Input{Pressed: key}, func() {
			f.Button("a", slot(0), "a")
			f.Step(slot(1), Stepper{Label: "locked", Locked: true})
			f.Step(slot(2), Stepper{ID: "b", Label: "b"})
			f.Button("c", slot(3), "c")
		})
		visited = append(visited, f.Focused())
	}
	if got := strings.Join(visited, ""); got != "abbcacb" {
		t.Errorf("the focus went %s", got)
	}
}

func TestAClickWorksWhatItHits(t *testing.T) {
	f := newForm(t)
	for x, want := range map[float64]int{20: 0, 95: -1, 285: 1, 400: 0} {
		frame(f, Input{Click: true, Pointer: geom.Vec{X: x, Y: 70}}, func() {
			if f.Button("button", slot(0), "button") {
				t.Errorf("a click at %v pressed the button", x)
			}
			if got := f.Step(slot(1), Stepper{ID: "stepper", Label: "stepper"}); got != want {
				t.Errorf("a click at %v stepped by %d, want %d", x, got, want)
			}
		})
	}
}

func TestAFieldEditsAtItsCaret(t *testing.T) {
	f, field := newForm(t), &Field{ID: "name", MaxRunes: 6}
	for _, step := range []struct {
		in   Input
		want string
	}{
		{Input{Typed: []rune("a山\x1b\u202ec")}, "a山c"},
		{Input{Pressed: Left}, "a山c"},
		{Input{Pressed: Backspace}, "ac"},
		{Input{Typed: []rune(" "), Pressed: Accept}, "a c"},
		{Input{Pressed: Home}, "a c"},
		{Input{Pressed: Backspace}, "a c"},
		{Input{Pressed: Delete}, " c"},
		{Input{Click: true, Pointer: geom.Vec{X: 250, Y: 20}, Typed: []rune("123456")}, " c1234"},
	} {
		frame(f, step.in, func() {
			if f.Edit(slot(0), field) {
				t.Errorf("%+v submitted the field", step.in)
			}
		})
		if field.String() != step.want {
			t.Fatalf("after %+v the text is %q, want %q", step.in, field, step.want)
		}
	}
}

func TestAHeldKeyRepeatsAfterAPause(t *testing.T) {
	f, field := newForm(t), &Field{ID: "chat", MaxRunes: 20}
	field.Set("0123456789")
	var left []int
	for i, ms := range []time.Duration{0, 390, 400, 420, 450} {
		in := Input{Now: ms * time.Millisecond, Held: Backspace}
		if i == 0 {
			in.Pressed = Backspace
		}
		frame(f, in, func() { f.Edit(slot(0), field) })
		left = append(left, len(field.String()))
	}
	if !slices.Equal(left, []int{9, 9, 8, 8, 7}) {
		t.Errorf("the lengths were %v", left)
	}
}

func TestAFieldStaysInItsBoxAndASecretStaysHidden(t *testing.T) {
	f := newForm(t)
	rapid.Check(t, func(t *rapid.T) {
		field := &Field{ID: "field", MaxRunes: 40, Secret: rapid.Bool().Draw(t, "secret")}
		for range 10 {
			in := Input{
				Pressed: rapid.SampledFrom([]Keys{0, Left, Right, Home, End, Backspace, Delete, SelectAll, Cut}).Draw(t, "key"),
				Shift:   rapid.Bool().Draw(t, "shift"),
				Typed:   rapid.SliceOfN(rapid.RuneFrom([]rune("Wi é山\n")), 0, 12).Draw(t, "typed"),
			}
			frame(f, in, func() { f.Edit(slot(0), field) })
			for _, m := range f.Marks {
				if !slot(0).Holds(m.Area) || field.Secret && strings.Trim(m.Text, "•") != "" {
					t.Fatalf("%q is drawn at %v", m.Text, m.Area)
				}
			}
			if utf8.RuneCountInString(field.String()) > field.MaxRunes {
				t.Fatalf("%q is too long", field)
			}
		}
	})
}

func TestAListScrollsToItsSelection(t *testing.T) {
	f, list := newForm(t), &List{ID: "list", RowHeight: 20, Pickable: true}
	var shown []int
	picked := -1
	for _, key := range []Keys{Down, Down, Down, Down, Accept} {
		shown = nil
		frame(f, Input{Pressed: key}, func() {
			picked = f.Rows(paint.Rect{W: 200, H: 72}, list, 9, func(i int, _ paint.Rect) { shown = append(shown, i) })
		})
	}
	if picked != 4 || !slices.Equal(shown, []int{2, 3, 4}) {
		t.Errorf("picked %d with %v in view", picked, shown)
	}
}

func TestALogFollowsItsEndUntilScrolledBack(t *testing.T) {
	f, list := newForm(t), &List{ID: "log", RowHeight: 20, Tail: true}
	var lasts []int
	for i, wheel := range []float64{0, 0, 2, 0} {
		last := 0
		frame(f, Input{Wheel: wheel}, func() {
			f.Rows(paint.Rect{W: 200, H: 72}, list, 10+i, func(i int, _ paint.Rect) { last = i })
		})
		lasts = append(lasts, last)
	}
	if !slices.Equal(lasts, []int{9, 10, 9, 9}) {
		t.Errorf("the last rows in view were %v", lasts)
	}
}

func TestATrackpadScrollsByHowFarItIsSwiped(t *testing.T) {
	for name, c := range map[string]struct {
		frames  int
		notches float64
		apart   time.Duration
		want    int
	}{
		"a slow swipe":          {64, 1.0 / 32, 16 * time.Millisecond, 2},
		"the same at 144 Hz":    {128, 1.0 / 64, 7 * time.Millisecond, 2},
		"a mouse":               {5, 1, 16 * time.Millisecond, 5},
		"a Mac's mouse, slowly": {5, 0.1, time.Second, 5},
	} {
		f, list := newForm(t), &List{ID: "list", RowHeight: 20}
		for i := range c.frames {
			frame(f, Input{Now: time.Duration(i) * c.apart, Wheel: -c.notches}, func() {
				f.Rows(paint.Rect{W: 200, H: 72}, list, 500, func(int, paint.Rect) {})
			})
		}
		if list.top != c.want {
			t.Errorf("%s scrolled %d rows, want %d", name, list.top, c.want)
		}
	}
}
