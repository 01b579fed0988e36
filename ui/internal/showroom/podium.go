package showroom

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Places is how many stand on a podium.
const Places = 3

const (
	stepWideM, stepDeepM = 3.1, 4.8
	lowestStepM, riseM   = 2.1, 0.95

	silver paint.Colour = 0xcfd8e6ff
	bronze paint.Colour = 0xd9925bff
)

// Step is where a screen may write about one place.
type Step struct {
	Front paint.Rect // of the step
	Above paint.Rect // from the top of the area down to the car
	Metal paint.Colour
}

// Podium fills an area with the cars of up to Places colours, the winner's first, on steps that have risen by a share of
// their height.
func Podium(sheet *paint.Sheet, r paint.Rect, class *game.Class, colours []int, risen float64) []Step {
	const dipRad, roofM, turnedRad = 0.36, 1.3, 0.2
	steps := make([]Step, len(colours))
	sizeM := geom.Vec{X: Places*stepWideM + 1.2, Y: 9.5}
	// The podium stands on the foot of the area, however tall that is.
	stage := r
	stage = stage.CutBottom(min(r.H, r.W*sizeM.Y/sizeM.X), 0)
	s := newStand(sheet, stage, mesh.P(0, 0, 3.7), dipRad, sizeM)
	for place := len(colours) - 1; place >= 0; place-- { // the winner is nearest to the eye's line
		side, metal := [Places]float64{0, -1, 1}[place], [Places]paint.Colour{paint.Amber, silver, bronze}[place]
		heightM := lowestStepM + risen*riseM*float64(Places-1-place)
		y := side * stepWideM
		front, left, right := -stepDeepM/2, y-stepWideM/2+0.04, y+stepWideM/2-0.04
		s.next()
		s.mesh.Block(solid(paint.Hover), solid(paint.Faint).Times(0.8),
			mesh.Rect(front, -front, left, right, 0), mesh.Rect(front, -front, left, right, heightM))
		s.mesh.Flat(solid(metal), art.Upright(front, left, right, heightM-0.18, heightM)...)
		s.addCar(class, colours[place], mesh.P(0, y, heightM), math.Pi+turnedRad*(side-0.8*(1-math.Abs(side))))

		from, to := s.locate(sheet, mesh.P(front, left, heightM-0.18)), s.locate(sheet, mesh.P(front, right, 0))
		top := s.locate(sheet, mesh.P(-front-0.5, y, heightM+roofM))
		steps[place] = Step{
			Front: paint.Rect{X: from.X, Y: from.Y, W: to.X - from.X, H: to.Y - from.Y},
			Above: paint.Rect{X: from.X, Y: r.Y, W: to.X - from.X, H: top.Y - r.Y},
			Metal: metal,
		}
	}
	s.draw(sheet, r)
	return steps
}
