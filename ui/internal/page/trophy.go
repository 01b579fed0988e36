package page

import (
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// TrophyHeight is that of a trophy on a podium.
const TrophyHeight = 56

// Trophy draws a cup as high as r, on a ground of some colour.
func Trophy(f *widget.Form, r paint.Rect, metal, ground paint.Colour) {
	scale := r.H / TrophyHeight
	for _, p := range [...]struct {
		x, y, w, h, radius float64 // its middle is x right of r's, and its top is y below r's
		colour             paint.Colour
	}{
		{0, 6, 58, 20, 10, metal}, {0, 10, 50, 12, 6, ground},
		{0, 0, 36, 36, 16, metal}, {0, 0, 36, 16, 2, metal}, {-9, 5, 4, 18, 2, ground.Alpha(0.3)},
		{0, 34, 8, 14, 0, metal}, {0, 46, 28, 8, 3, metal},
	} {
		f.Box(paint.Rect{X: r.Middle().X + (p.x-p.w/2)*scale, Y: r.Y + p.y*scale, W: p.w * scale, H: p.h * scale}, p.radius*scale, p.colour)
	}
}
