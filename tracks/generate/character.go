package generate

import (
	"math"

	"ghostline/tracks"
)

// character is what holds for a whole track.
type character struct {
	theme     string
	direction float64 // 1 is clockwise
	corners   int
	widthM    float64
	kerbM     float64
	surface   tracks.Surface
	verge     tracks.Side

	hilly, banked, traps, patchy, narrowing bool
}

func drawCharacter(d dice) character {
	c := character{
		theme: pick(d, "meadow", "meadow", "desert", "alpine", "night"), direction: pick(d, 1.0, -1.0),
		corners: int(d.between(5, 11)), widthM: d.between(10, 16), kerbM: pick(d, 0, 0.6, 1, 1),
		hilly: d.chance(40), banked: d.chance(35), traps: d.chance(50), patchy: d.chance(12), narrowing: d.chance(20),
	}
	switch kind := d.IntN(100); {
	case kind < 12:
		c.widthM = d.between(7, 9)
	case kind < 27:
		c.widthM = d.between(17, 30)
	}
	if d.chance(15) {
		c.surface, c.kerbM = pick(d, tracks.Dirt, tracks.Dirt, tracks.Gravel, tracks.Concrete), 0
	}
	ground := map[string]tracks.Surface{"meadow": tracks.Grass, "desert": tracks.Sand, "alpine": tracks.Snow, "night": tracks.Concrete}[c.theme]
	switch kind := d.IntN(100); {
	case kind < 20:
		c.verge = tracks.Side{RunOffM: d.between(2, 4) / 2, RunOff: tracks.Concrete, Barrier: tracks.Wall}
	case kind < 35:
		c.verge = tracks.Side{RunOffM: d.between(6, 10), RunOff: ground, Barrier: tracks.Fence}
	default:
		c.verge = tracks.Side{RunOffM: d.between(5, 10) / 2, RunOff: ground, Barrier: tracks.Rail}
	}
	return c
}

// dress gives a plan its widths, surfaces, sides and banking. The first and last segments, which hold the grid,
// stay plain.
func (c *character) dress(d dice, plan []tracks.Segment) []tracks.Segment {
	const narrowestM, widestM = 7, 30
	widthM := c.widthM
	for i := range plan {
		s := &plan[i]
		s.WidthM, s.Surface, s.Left, s.Right = widthM, c.surface, c.verge, c.verge
		switch {
		case i >= len(plan)-2:
			widthM = c.widthM
		case c.narrowing && i > 0 && s.Shape == tracks.Straight && s.LengthM > 40:
			widthM = min(max(c.widthM+d.between(-4, 2), narrowestM), widestM)
		}
		s.EndWidthM = widthM
		if c.patchy && i > 0 && i < len(plan)-1 && d.chance(20) {
			s.Surface = pick(d, tracks.Dirt, tracks.Dirt, tracks.Gravel, tracks.Gravel, tracks.Snow)
		}
		if s.Shape != tracks.Straight {
			c.dressBend(d, s)
		}
	}
	return plan
}

func (c *character) dressBend(d dice, s *tracks.Segment) {
	s.Left.KerbM, s.Right.KerbM = c.kerbM, c.kerbM
	if c.banked && math.Abs(s.TurnDeg) > 45 && d.chance(70) {
		s.BankDeg = math.Copysign(d.between(2, 12), s.TurnDeg)
	}
	if c.traps && math.Abs(s.TurnDeg) > 80 && s.RadiusM < 50 {
		outside := &s.Left
		if s.TurnDeg < 0 {
			outside = &s.Right
		}
		outside.RunOffM, outside.RunOff, outside.Barrier = d.between(8, 12), pick(d, tracks.Gravel, tracks.Sand), tracks.Tyres
	}
}

// raiseHills gives a stretch slopes that end at the height where they began.
func raiseHills(d dice, stretch []tracks.Segment) {
	var slopePct, rise, lengthM float64
	for i := range stretch {
		s := &stretch[i]
		slopePct = min(max(slopePct+d.between(-4, 4), -7), 7)
		s.SlopePct = slopePct
		rise += float64(slopePct * s.Length())
		lengthM += s.Length()
	}
	for i := range stretch {
		stretch[i].SlopePct = thousandths(stretch[i].SlopePct - rise/lengthM)
	}
}
