package shell

import (
	"image"
	"testing"
)

// Ebitengine stretches the frame, and so blurs it, unless it has exactly the window's pixels. It gives the size of a
// window that the player has resized as those pixels divided by the scale, which is seldom a whole number.
func TestAFractionalWindowSizeGetsExactlyItsPixels(t *testing.T) {
	for _, scale := range []float64{1, 1.1, 1.25, 4.0 / 3, 1.5, 1.75, 2, 2.25, 2.5} {
		for pixels := 1; pixels <= 7680; pixels++ {
			want := image.Pt(pixels, pixels+1)
			if got := physicalSize(float64(want.X)/scale, float64(want.Y)/scale, scale); got != want {
				t.Fatalf("a window of %v pixels at a scale of %v is drawn at %v", want, scale, got)
			}
		}
	}
	if got := physicalSize(0.2, 0, 1.25); got != image.Pt(1, 1) {
		t.Errorf("a window with no room is drawn at %v, which Ebitengine refuses", got)
	}
}
