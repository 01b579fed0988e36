package fit

import (
	"math"
	"testing"

	"ghostline/internal/geom"
)

func TestPiecesShareAMissByTheirGive(t *testing.T) {
	scales, ok := Scales([]Piece{{geom.Vec{X: 10}, 3}, {geom.Vec{X: -10}, 1}, {geom.Vec{X: 4}, 0}})
	for i, want := range []float64{0.7, 1.1, 1} {
		if !ok || math.Abs(scales[i]-want) > 1e-9 {
			t.Fatalf("got %v, %v", scales, ok)
		}
	}
}

func TestAMissOutOfReachFails(t *testing.T) {
	for _, give := range []float64{0, 1} {
		if scales, ok := Scales([]Piece{{geom.Vec{X: 10}, give}, {geom.Vec{X: -10}, give}, {geom.Vec{Y: 4}, 0}}); ok {
			t.Errorf("with a give of %v, got %v", give, scales)
		}
	}
}
