package paint

import (
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/math/fixed"
	"pgregory.net/rapid"

	"ghostline/tracks"
)

func newSheet(t *testing.T) *Sheet {
	t.Helper()
	s, err := NewSheet()
	if err != nil {
		t.Fatal(err)
	}
	s.Reset(1280, 720)
	return s
}

func TestTextIsRasterisedAtTheMonitorsSize(t *testing.T) {
	s := newSheet(t)
	units, pixels := s.Width("Ghostline", Body), text.AdvanceAt("Ghostline", 9, s.fonts.faces[Body])
	s.Reset(1600, 900)
	if ratio := text.AdvanceAt("Ghostline", 9, s.fonts.faces[Body]) / pixels; ratio < 1.22 || ratio > 1.28 {
		t.Errorf("at 125%% the glyphs grow by %.2f", ratio)
	}
	if ratio := s.Width("Ghostline", Body) / units; ratio < 0.98 || ratio > 1.02 {
		t.Errorf("at 125%% the layout changes by %.2f", ratio)
	}
}

func TestWrappingLosesNothingAndFits(t *testing.T) {
	s := newSheet(t)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOfN(rapid.RuneFrom([]rune("Wil  é山")), 0, 80, -1).Draw(t, "words")
		width := rapid.Float64Range(30, 300).Draw(t, "width")
		lines := s.Wrap(words, Small, width)
		for _, line := range lines {
			if s.Width(line, Small) > width {
				t.Fatalf("%q is wider than %v", line, width)
			}
		}
		if got := strings.ReplaceAll(strings.Join(lines, ""), " ", ""); got != strings.ReplaceAll(words, " ", "") {
			t.Fatalf("%q wraps to %q", words, lines)
		}
	})
}

func TestTextThatDoesNotFitEndsInAnEllipsis(t *testing.T) {
	s, r := newSheet(t), Rect{W: 90, H: 2 * Body.Leading()}
	s.Paragraph(r, "one two three four five six seven", Body, Bright, Left)
	if len(s.Marks) != 2 || !strings.HasSuffix(s.Marks[1].Text, "…") || !r.Holds(s.Marks[1].Area) {
		t.Errorf("got %+v", s.Marks)
	}
}

func TestOtherScriptsHaveGlyphsThatGrowWithTheText(t *testing.T) {
	for _, r := range "山あ김שم" {
		small, _, _, _, _ := fallback{1}.Glyph(fixed.Point26_6{}, r)
		large, mask, _, _, ok := fallback{2}.Glyph(fixed.Point26_6{}, r)
		inked := false
		for i := 0; ok && i < large.Dx()*large.Dy(); i++ {
			_, _, _, alpha := mask.At(large.Min.X+i%large.Dx(), large.Min.Y+i/large.Dx()).RGBA()
			inked = inked || alpha > 0
		}
		if !inked || large.Size() != small.Size().Mul(2) {
			t.Errorf("%c: inked %v, and %v from %v", r, inked, large, small)
		}
	}
}

func TestEveryOutlineFitsItsArea(t *testing.T) {
	r := Rect{X: 10, Y: 20, W: 200, H: 150}
	for _, track := range tracks.Builtins() {
		course, err := tracks.Compile(track)
		if err != nil {
			t.Fatal(err)
		}
		o := NewOutline(course)
		if slices.ContainsFunc(course.Points, func(p tracks.Point) bool { return !r.Inset(8, 8).Contains(o.Place(r, p.Pos)) }) {
			t.Errorf("%s leaves its area", track.Name)
		}
	}
}
