package scene

import (
	"image"
	"testing"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/bodywork"
	"ghostline/ui/internal/render/mesh"
)

func TestNoTwoNumbersLookAlike(t *testing.T) {
	w := NewWorld(compile(t, straight(400)))
	car := carAt(w, 200, 0, 0, 0)
	lens, fine := following(w, &car).lens(image.Rect(0, 0, 7680, 4320)), 0.08
	seen := map[[16 * 16]bool]int{}
	for car.Number = 1; car.Number <= 64; car.Number++ {
		var p Picture
		p.moving.Reset(&w.Theme.Light)
		addCar(&p.moving, w, &car, bodywork.Pose{}, true, false, lens.Eye)
		p.Begin(lens, w.Theme.HazeRound(car.Pos, art.SightM))
		p.Add(&p.moving, &p.moving.Pieces[0], art.StandingLayer)
		p.Paint(1)
		var inked [16 * 16]bool
		for i := range inked {
			on := geom.Vec{X: -0.95 + fine*float64(i/16), Y: fine * (float64(i%16) - 7.5)}
			x, y, _ := lens.Project(mesh.At(car.Pos.Add(on), roofM))
			inked[i] = p.pixel(x, y).R < 0.2
		}
		if twin, taken := seen[inked]; taken {
			t.Errorf("%d looks like %d", car.Number, twin)
		}
		seen[inked] = car.Number
	}
}
