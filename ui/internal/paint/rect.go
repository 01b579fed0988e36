package paint

import "ghostline/internal/geom"

// Rect is an area of a sheet, in its units. Screens are laid out by cutting pieces off one.
type Rect struct{ X, Y, W, H float64 }

// CutTop removes a strip of height h and a gap after it, and returns the strip.
func (r *Rect) CutTop(h, gap float64) Rect {
	strip := Rect{r.X, r.Y, r.W, h}
	r.Y, r.H = r.Y+h+gap, r.H-h-gap
	return strip
}

// CutBottom is CutTop from below.
func (r *Rect) CutBottom(h, gap float64) Rect {
	r.H -= h + gap
	return Rect{r.X, r.Y + r.H + gap, r.W, h}
}

// CutLeft is CutTop from the left.
func (r *Rect) CutLeft(w, gap float64) Rect {
	strip := Rect{r.X, r.Y, w, r.H}
	r.X, r.W = r.X+w+gap, r.W-w-gap
	return strip
}

// CutRight is CutTop from the right.
func (r *Rect) CutRight(w, gap float64) Rect {
	r.W -= w + gap
	return Rect{r.X + r.W + gap, r.Y, w, r.H}
}

// Inset returns r with a margin taken from each side.
func (r Rect) Inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Centred returns an area of this size in the middle of r.
func (r Rect) Centred(w, h float64) Rect { return Around(r.Middle(), w, h) }

// Around returns an area of this size with p in its middle.
func Around(p geom.Vec, w, h float64) Rect { return Rect{p.X - w/2, p.Y - h/2, w, h} }

// Middle returns the centre of r.
func (r Rect) Middle() geom.Vec { return geom.Vec{X: r.X + r.W/2, Y: r.Y + r.H/2} }

// Contains reports whether p lies in r.
func (r Rect) Contains(p geom.Vec) bool {
	return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H
}

// Holds reports whether all of other lies in r.
func (r Rect) Holds(other Rect) bool {
	return other.X >= r.X && other.Y >= r.Y && other.X+other.W <= r.X+r.W && other.Y+other.H <= r.Y+r.H
}

// Overlaps reports whether two areas share any ground.
func (r Rect) Overlaps(other Rect) bool {
	return r.X < other.X+other.W && other.X < r.X+r.W && r.Y < other.Y+other.H && other.Y < r.Y+r.H
}
