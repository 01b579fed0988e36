package paint

import (
	"image"
	"slices"
	"testing"

	"golang.org/x/image/math/fixed"
)

func TestARightToLeftNameKeepsItsPlaceInASentence(t *testing.T) {
	for text, want := range map[string]string{
		"אב joined":              "בא joined",
		"אב גד won, הו came 2nd": "דג בא won, וה came 2nd",
		"אב’s game":              "בא’s game",
		"אב 12":                  "בא 12",
	} {
		if got := visual(text); got != want {
			t.Errorf("%q is drawn as %q, not %q", text, got, want)
		}
	}
}

func TestNoLetterIsInvisible(t *testing.T) {
	for _, r := range "山민אمनสதঅሀ " {
		_, mask, _, _, ok := fallback{1.5}.Glyph(fixed.Point26_6{}, r)
		if inked := ok && slices.Max(mask.(*image.Alpha).Pix) > 0; inked != (r != ' ') {
			t.Errorf("%q has ink: %v", r, inked)
		}
	}
}
