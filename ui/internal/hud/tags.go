package hud

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/tracks/geom"
	"ghostline/ui/internal/paint"
)

const (
	tagRangeM   = 40
	tagHeight   = 20
	maxTagWidth = 130
)

// Locator returns the place on the sheet just above a car, and whether it is in view.
type Locator func(*game.Car) (geom.Vec, bool)

// tags labels the ghosts of testing mode, and then the rivals. Nothing here tells that a ghost drives a rival.
func (h *HUD) tags(s *paint.Sheet, area paint.Rect, v *View, locate Locator) {
	tag := func(car *game.Car, words string, ink paint.Colour) {
		at, visible := locate(car)
		if !visible || car.Pos.Dist(v.Cars[v.Car].Pos) > tagRangeM {
			return
		}
		at.Y -= tagHeight / 2
		r := paint.Around(at, min(s.Width(words, paint.Caption), maxTagWidth)+14, tagHeight)
		if area.Holds(r) && !slices.ContainsFunc(h.covered, r.Overlaps) {
			h.covered = append(h.covered, r)
			s.Box(r, 6, paint.Glass.Alpha(0.6))
			s.Text(r.Inset(7, 0), words, paint.Caption, ink, paint.Centre)
		}
	}
	// Where tags would overlap, the first one wins, so the followed car's ghost goes first.
	for _, own := range []bool{true, false} {
		for i := range v.Ghosts {
			if g := &v.Ghosts[i]; own == (g.Of == v.Car) {
				tag(&g.Car, fmt.Sprintf("ghost %.1f m", g.ErrorM), paint.Accent)
			}
		}
	}
	for i := range v.Cars {
		if i != v.Car {
			tag(&v.Cars[i], v.Entrants[i].Name, paint.Bright)
		}
	}
}
