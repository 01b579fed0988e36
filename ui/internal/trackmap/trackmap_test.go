package trackmap

import (
	"math"
	"testing"

	"ghostline/tracks"
	"ghostline/ui/internal/paint"
)

func TestEveryPlaceOnARoadOfAnyLengthIsPickedWhereItIsDrawn(t *testing.T) {
	for _, straightM := range []float64{10, 400, 22_000} {
		road, err := Sketch([]tracks.Segment{tracks.StraightTile(straightM), tracks.TurnTile(120, 40)})
		if err != nil {
			t.Fatal(err)
		}
		v := View{Area: paint.Rect{X: 50, Y: 20, W: 800, H: 500}}
		v.Fit(road)
		if n := len(v.stretches(road, 0, road.LengthM)); n == 0 || n > 300 {
			t.Errorf("%v m is drawn as %d stretches", road.LengthM, n)
		}
		for share := 0.0; share <= 1; share += 0.125 {
			want := share * road.LengthM
			at := v.Place(road.Course.At(want).Pos)
			v.ZoomAt(at, 2)
			if got, ok := v.Pick(road, at); !ok || math.Abs(got-want) > 0.1 {
				t.Errorf("pointing at %v m of %v picked %v, %v", want, road.LengthM, got, ok)
			}
			v.ZoomAt(at, 0.5)
		}
	}
}
