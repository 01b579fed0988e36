package hud

import (
	"cmp"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

const (
	tagRangeM   = 40
	tagHeight   = 22
	maxTagWidth = 130
	// More tags than this would hide a pack.
	mostRivalTags = 6
)

// locator returns the place on the sheet just above a car, and whether it is in view.
type locator func(*game.Car) (geom.Vec, bool)

// tags labels the ghosts of testing mode, and then the rivals. Nothing here tells that a ghost drives a rival.
func (h *HUD) tags(s *paint.Sheet, area paint.Rect, v *View, locate locator) {
	own, _ := locate.roomOf(v.Cars[v.Car], geom.Vec{X: game.CarLengthM / 2, Y: game.CarWidthM / 2}, 0, TagHeightM)
	if !v.Blind { // a field test's display never changes
		h.covered = append(h.covered, own)
	}
	tag := func(car *game.Car, of int, words string, ink paint.Colour) {
		at, visible := locate(car)
		if !visible || car.Pos.Dist(v.Cars[v.Car].Pos) > tagRangeM {
			return
		}
		at.Y -= tagHeight / 2
		r := paint.Around(at, min(s.Width(words, paint.Caption), maxTagWidth)+tagHeight+12, tagHeight)
		if !v.Blind && of == v.Car && r.Overlaps(own) { // the followed car's ghost keeps its tag, just above them both
			r.Y = own.Y - r.H - 1
		}
		if area.Holds(r) && !slices.ContainsFunc(h.covered, r.Overlaps) {
			h.covered = append(h.covered, r)
			s.Box(r, tagHeight/2, paint.Glass.Alpha(0.6))
			Badge(s, r.CutLeft(tagHeight, 4).Middle(), BadgeRadius, v.Entrants[of].Colour)
			r.CutRight(7, 0)
			s.Text(r, words, paint.Caption, ink, paint.Left)
		}
	}
	// Where tags would overlap, the first one wins, so the followed car's ghost goes first.
	for _, first := range []bool{true, false} {
		for i := range v.Ghosts {
			if g := &v.Ghosts[i]; first == (g.Of == v.Car) {
				tag(&g.Car, g.Of, fmt.Sprintf("ghost %.1f m", g.ErrorM), paint.Accent)
			}
		}
	}
	full := len(h.covered) + mostRivalTags
	for _, i := range v.nearestRivals() {
		if len(h.covered) < full {
			tag(&v.Cars[i], i, v.Entrants[i].Name, paint.Bright)
		}
	}
}

// nearestRivals returns the cars within a tag's range, the nearest first.
func (v *View) nearestRivals() (rivals []int) {
	awayM := func(car int) float64 { return v.Cars[car].Pos.Dist(v.Cars[v.Car].Pos) }
	for i := range v.Cars {
		if i != v.Car && awayM(i) <= tagRangeM {
			rivals = append(rivals, i)
		}
	}
	slices.SortFunc(rivals, func(a, b int) int { return cmp.Compare(awayM(a), awayM(b)) })
	return rivals
}
