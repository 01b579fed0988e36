package tracks

import "math"

const (
	// GridM is how much road behind the start line a dozen cars stand on.
	GridM = 60
	// MaxGridTurn is the most, in radians, that the road may turn there and still give each of them a fair start.
	MaxGridTurn = math.Pi / 6
)

// GridInBend reports whether the road behind the start line turns by more than MaxGridTurn.
func (c *Course) GridInBend() bool {
	turn := 0.0
	for backM := 0.5; backM < GridM; backM++ {
		turn += math.Abs(c.CurvatureAt(c.StartM - backM))
	}
	return turn > MaxGridTurn
}
