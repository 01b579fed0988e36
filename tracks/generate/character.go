package generate

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/internal/random"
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

func drawCharacter(d random.Source) character {
	c := character{
		theme: random.Pick(d, "meadow", "meadow", "desert", "alpine", "night"), direction: random.Pick(d, 1.0, -1.0),
		corners: int(d.Between(5, 11)), widthM: d.Between(10, 16), kerbM: random.Pick(d, 0, 0.6, 1, 1),
		hilly: d.Chance(40), banked: d.Chance(35), traps: d.Chance(50), patchy: d.Chance(12), narrowing: d.Chance(20),
	}
	switch kind := d.IntN(100); {
	case kind < 12:
		c.widthM = d.Between(7, 9)
	case kind < 27:
		c.widthM = d.Between(17, 30)
	}
	if d.Chance(15) {
		c.surface, c.kerbM = random.Pick(d, tracks.Dirt, tracks.Dirt, tracks.Gravel, tracks.Concrete), 0
	}
	ground := map[string]tracks.Surface{"meadow": tracks.Grass, "desert": tracks.Sand, "alpine": tracks.Snow, "night": tracks.Concrete}[c.theme]
	switch kind := d.IntN(100); {
	case kind < 20:
		c.verge = tracks.Side{RunOffM: d.Between(2, 4) / 2, RunOff: tracks.Concrete, Barrier: tracks.Wall}
	case kind < 35:
		c.verge = tracks.Side{RunOffM: d.Between(6, 10), RunOff: ground, Barrier: tracks.Fence}
	default:
		c.verge = tracks.Side{RunOffM: d.Between(5, 10) / 2, RunOff: ground, Barrier: tracks.Rail}
	}
	return c
}

// addDetails gives a plan its widths, surfaces, sides and banking. The first and last segments, which hold the grid,
// stay plain.
func (c *character) addDetails(d random.Source, plan []tracks.Segment) []tracks.Segment {
	const narrowestM, widestM = 7, 30
	widthM := c.widthM
	for i := range plan {
		s := &plan[i]
		s.WidthM, s.Surface, s.Left, s.Right = widthM, c.surface, c.verge, c.verge
		switch {
		case i >= len(plan)-2:
			widthM = c.widthM
		case c.narrowing && i > 0 && s.Shape == tracks.Straight && s.LengthM > 40:
			widthM = min(max(c.widthM+d.Between(-4, 2), narrowestM), widestM)
		}
		s.EndWidthM = widthM
		if c.patchy && i > 0 && i < len(plan)-1 && d.Chance(20) {
			s.Surface = random.Pick(d, tracks.Dirt, tracks.Dirt, tracks.Gravel, tracks.Gravel, tracks.Snow)
		}
		if s.Shape != tracks.Straight {
			c.detailBend(d, s)
		}
	}
	return plan
}

func (c *character) detailBend(d random.Source, s *tracks.Segment) {
	s.Left.KerbM, s.Right.KerbM = c.kerbM, c.kerbM
	if c.banked && math.Abs(s.TurnDeg) > 45 && d.Chance(70) {
		s.BankDeg = math.Copysign(d.Between(2, 12), s.TurnDeg)
	}
	if c.traps && math.Abs(s.TurnDeg) > 80 && s.RadiusM < 50 {
		outside := &s.Left
		if s.TurnDeg < 0 {
			outside = &s.Right
		}
		outside.RunOffM, outside.RunOff, outside.Barrier = d.Between(8, 12), random.Pick(d, tracks.Gravel, tracks.Sand), tracks.Tyres
	}
}

// raiseHills gives a stretch slopes that end at the height where they began.
func raiseHills(d random.Source, stretch []tracks.Segment) {
	var slopePct, rise, lengthM float64
	for i := range stretch {
		s := &stretch[i]
		slopePct = min(max(slopePct+d.Between(-4, 4), -7), 7)
		s.SlopePct = slopePct
		rise += float64(slopePct * s.Length())
		lengthM += s.Length()
	}
	for i := range stretch {
		stretch[i].SlopePct = geom.Thousandths(stretch[i].SlopePct - rise/lengthM)
	}
}
