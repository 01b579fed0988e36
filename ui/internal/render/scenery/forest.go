package scenery

import (
	"math"
	"strconv"

	"ghostline/game"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	// Trees this near to a fence are modelled whole. Of those behind them, only the crowns show.
	forestEdgeM = 7.0
	// Deeper in than this, trees are seen so much from the side that fewer look as dense.
	forestDepthM = 30.0
	// ForestSightM is how far one sees among the trees.
	ForestSightM = 160.0
	// A bend is announced this far before it begins, with more chevrons the tighter it is.
	warningM = 32.0
)

// dressStage adds the signs and the spectators of a rally stage, and then brings the forest up to its fences.
func (b tracksideBuilder) dressStage() {
	for i, along := range game.SplitsM(b.Course) {
		b.markSplit(along, i+1)
	}
	b.warnOfBends()
	b.signBends()
	for _, on := range art.BothSides() {
		for _, along := range [...]float64{b.Course.StartM - 9, b.Course.FinishM + 9} {
			b.beside(along, on, 2.4, 0.5, b.buildings.tent)
			b.watch(along+4, on)
		}
		for along := 0.0; along < min(b.Course.LengthM, lushM); along += b.between(3.5, 6) {
			s := b.cut(along)
			ground := mesh.Plane{Origin: b.terrain.land(s.Beside(s.Wall(on, b.between(3.2, 5))))}
			if b.random.IntN(40) == 0 {
				b.beside(along, on, 2.2, 0, b.buildings.logs)
			}
			b.terrain.growForest(ground, ground.Origin.Plan())
		}
	}
}

// watch gathers spectators behind the fence.
func (b tracksideBuilder) watch(along float64, on art.Side) {
	for k := range 3 {
		b.beside(along+3*float64(k), on, 1.4, 0.4, b.buildings.onlookers)
	}
}

func (b tracksideBuilder) markSplit(along float64, number int) {
	b.roads.lineAcross(along, pitYellow)
	s, word := b.cut(along), []byte("SPLIT"+strconv.Itoa(number))
	for _, on := range art.BothSides() {
		b.forestSign(&s, on, func() {
			board := mesh.Rect(-1.3, 1.3, -1.7, 1.7, 0)
			b.m.Flat(mesh.Hex(pitYellow), board[:]...)
			art.Lettering{TallM: 0.7, WideM: 0.36, GapM: 0.24, StrokeM: 0.13}.Write(b.m, mesh.Hex(art.Charcoal), word[:5], mesh.P(0.65, 0, 0))
			art.Lettering{TallM: 1, WideM: 0.55, GapM: 0.3, StrokeM: 0.2}.Write(b.m, mesh.Hex(art.Charcoal), word[5:], mesh.P(-0.5, 0, 0))
		})
	}
}

// forestSign adds a sign, and keeps trees from growing in front of it.
func (b tracksideBuilder) forestSign(s *Slice, on art.Side, face func()) {
	const gladeM = 2.5
	b.sign(s, on, face)
	for k := 1.0; k <= 2; k++ {
		before := b.cut(s.Along - 2*gladeM*k)
		if pos := before.Beside(before.Wall(on, gladeM+1)); b.clearance(pos, gladeM) >= gladeM {
			b.claim(pos, gladeM)
		}
	}
}

// warnOfBends puts a board before each sharp bend, and spectators at the sharpest.
func (b tracksideBuilder) warnOfBends() {
	const stepM = 2
	for along := warningM; along < b.Course.LengthM; along += stepM {
		from, turn, tightest := along, math.Copysign(1, b.Course.CurvatureAt(along)), 0.0
		for ; along < b.Course.LengthM && turn*b.Course.CurvatureAt(along) > 1/sharpRadiusM; along += stepM {
			tightest = max(tightest, turn*b.Course.CurvatureAt(along))
		}
		// Within another bend, a board would be taken for that one's.
		if tightest == 0 || math.Abs(b.Course.CurvatureAt(from-warningM)) > 1/sharpRadiusM {
			continue
		}
		s, count := b.cut(from-warningM), min(int(tightest*sharpRadiusM), 3)
		b.forestSign(&s, art.Side(-turn), func() { b.chevrons(count, turn) })
		if count == 3 {
			b.watch(along, art.Side(-turn))
		}
	}
}

func (b tracksideBuilder) chevrons(count int, turn float64) {
	const pitchM, halfM = 0.95, 0.8
	wideM := pitchM*float64(count)/2 + 0.4
	board := mesh.Rect(-halfM, halfM, -wideM, wideM, 0)
	b.m.Flat(mesh.Hex(limitRed), board[:]...)
	for i := range count {
		y := pitchM * (float64(i) - float64(count-1)/2)
		for _, up := range [...]float64{-0.6, 0.6} {
			b.m.Lamp(mesh.Hex(art.White), mesh.P(0, 0, -1),
				mesh.P(up, y-0.45*turn, 0), mesh.P(up, y-0.05*turn, 0), mesh.P(0, y+0.45*turn, 0), mesh.P(0, y+0.05*turn, 0))
		}
	}
}
