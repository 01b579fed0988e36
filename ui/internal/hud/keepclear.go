package hud

import (
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

// TagHeightM is how far above the road a locator's places are.
const TagHeightM = 2.6

// roomOf returns a part of the sheet that holds a box in the world, and whether it is in view. The box lies round a car's
// place, so far ahead and to the side, and between two heights.
func (locate locator) roomOf(car game.Car, half geom.Vec, lowM, highM float64) (paint.Rect, bool) {
	middle, visible := locate(&car)
	lo, hi, pos := middle, middle, car.Pos
	for _, corner := range [...]geom.Vec{half, {X: half.X, Y: -half.Y}, half.Scale(-1), {X: -half.X, Y: half.Y}} {
		car.Pos = pos.Add(corner.World(car.Nose()))
		at, seen := locate(&car)
		lo, hi = geom.Vec{X: min(lo.X, at.X), Y: min(lo.Y, at.Y)}, geom.Vec{X: max(hi.X, at.X), Y: max(hi.Y, at.Y)}
		visible = visible || seen
	}
	// A metre upright is never drawn longer than a metre on the ground is at its longest.
	perM := 0.0
	for _, step := range [...]geom.Vec{{X: 1}, {Y: 1}} {
		car.Pos = pos.Add(step)
		at, _ := locate(&car)
		perM = max(perM, at.Dist(middle))
	}
	lo.Y -= max(highM-TagHeightM, 0) * perM
	hi.Y += max(TagHeightM-lowM, 0) * perM
	return paint.Rect{X: lo.X, Y: lo.Y, W: hi.X - lo.X, H: hi.Y - lo.Y}, visible
}

// findLights notes where a view shows the start lights, for as long as they matter.
func (h *HUD) findLights(v *View, locate locator) {
	const lowM, highM = 5, 7
	if v.raceS() >= goS {
		return
	}
	var line game.Car
	v.Race.Place(&line, v.Race.Course.StartM, 0)
	if r, visible := locate.roomOf(line, geom.Vec{X: 1, Y: 3}, lowM, highM); visible {
		h.lights = append(h.lights, r)
		h.covered = append(h.covered, r)
	}
}

// belowLights cuts from the top of a column whatever would put a banner of some height over the start lights.
func (h *HUD) belowLights(column *paint.Rect, height float64) {
	banner := paint.Rect{X: column.X, Y: column.Y, W: column.W, H: height}
	if i := slices.IndexFunc(h.lights, banner.Overlaps); i >= 0 {
		column.CutTop(h.lights[i].Y+h.lights[i].H-column.Y, 0)
	}
}
