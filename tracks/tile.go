package tracks

// tileWidthM is the width of the road on a tile.
const tileWidthM = 14

// StraightTile returns a straight tile: asphalt between grass verges and rails.
func StraightTile(lengthM float64) Segment {
	verge := Side{RunOffM: 4, RunOff: Grass}
	return Segment{Shape: Straight, LengthM: lengthM, WidthM: tileWidthM, EndWidthM: tileWidthM, Left: verge, Right: verge}
}

// TurnTile returns a turning tile with kerbs. Tiles turn by 15 or 30 degrees, positive to the right.
func TurnTile(turnDeg, radiusM float64) Segment {
	s := StraightTile(0)
	s.Shape, s.TurnDeg, s.RadiusM = Arc, turnDeg, radiusM
	s.Left.KerbM, s.Right.KerbM = 1, 1
	return s
}
