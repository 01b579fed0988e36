package scene

import (
	"math"
	"strconv"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

const (
	// Trees this near to a fence are modelled whole. Of those behind them, only the crowns show.
	forestEdgeM = 7.0
	// Deeper in than this, trees are seen so much from the side that fewer look as dense.
	forestDepthM = 30.0
	forestSightM = 160.0
	// A bend is announced this far before it begins, with more chevrons the tighter it is.
	warningM = 32.0
)

// dressStage adds the signs and the spectators of a rally stage, and then brings the forest up to its fences.
func (b *builder) dressStage() {
	for i, along := range game.SplitsM(b.course) {
		b.markSplit(along, i+1)
	}
	b.warnOfBends()
	b.signBends()
	for _, on := range bothSides() {
		for _, along := range [...]float64{b.course.StartM - 9, b.course.FinishM + 9} {
			b.beside(along, on, 2.4, 0.5, b.tent)
			b.watch(along+4, on)
		}
		for along := 0.0; along < min(b.course.LengthM, lushM); along += b.between(3.5, 6) {
			s := b.cut(along)
			ground := mesh.Plane{Origin: b.land(s.Beside(s.wall(on, b.between(3.2, 5))))}
			if b.random.IntN(40) == 0 {
				b.beside(along, on, 2.2, 0, b.logs)
			}
			b.growForest(ground, ground.Origin.Plan())
		}
	}
}

// watch gathers spectators behind the fence.
func (b *builder) watch(along float64, on side) {
	for k := range 3 {
		b.beside(along+3*float64(k), on, 1.4, 0.4, b.onlookers)
	}
}

func (b *builder) markSplit(along float64, number int) {
	b.lineAcross(along, pitYellow)
	s, word := b.cut(along), []byte("SPLIT"+strconv.Itoa(number))
	for _, on := range bothSides() {
		b.forestSign(&s, on, func() {
			board := mesh.Rect(-1.3, 1.3, -1.7, 1.7, 0)
			b.m.Flat(mesh.Hex(pitYellow), board[:]...)
			lettering{tallM: 0.7, wideM: 0.36, gapM: 0.24, strokeM: 0.13}.write(b.m, mesh.Hex(charcoal), word[:5], mesh.P(0.65, 0, 0))
			lettering{tallM: 1, wideM: 0.55, gapM: 0.3, strokeM: 0.2}.write(b.m, mesh.Hex(charcoal), word[5:], mesh.P(-0.5, 0, 0))
		})
	}
}

// forestSign adds a sign, and keeps trees from growing in front of it.
func (b *builder) forestSign(s *slice, on side, face func()) {
	const gladeM = 2.5
	b.sign(s, on, face)
	for k := 1.0; k <= 2; k++ {
		before := b.cut(s.along - 2*gladeM*k)
		if pos := before.Beside(before.wall(on, gladeM+1)); b.clearance(pos, gladeM) >= gladeM {
			b.claim(pos, gladeM)
		}
	}
}

// lineAcross chalks a line over the road.
func (b *builder) lineAcross(along float64, rgb uint32) {
	s, next := b.cut(along), b.cut(along+0.5)
	b.begin(&s, s.onGround(skidLayer))
	b.m.Soft = mesh.AllEdges
	b.strip(mesh.Hex(rgb), &s, &next, edgeOn(-1, 0), edgeOn(1, 0))
}

// warnOfBends puts a board before each sharp bend, and spectators at the sharpest.
func (b *builder) warnOfBends() {
	const stepM = 2
	for along := warningM; along < b.course.LengthM; along += stepM {
		from, turn, tightest := along, math.Copysign(1, b.course.CurvatureAt(along)), 0.0
		for ; along < b.course.LengthM && turn*b.course.CurvatureAt(along) > 1/sharpRadiusM; along += stepM {
			tightest = max(tightest, turn*b.course.CurvatureAt(along))
		}
		// Within another bend, a board would be taken for that one's.
		if tightest == 0 || math.Abs(b.course.CurvatureAt(from-warningM)) > 1/sharpRadiusM {
			continue
		}
		s, count := b.cut(from-warningM), min(int(tightest*sharpRadiusM), 3)
		b.forestSign(&s, side(-turn), func() { b.chevrons(count, turn) })
		if count == 3 {
			b.watch(along, side(-turn))
		}
	}
}

func (b *builder) chevrons(count int, turn float64) {
	const pitchM, halfM = 0.95, 0.8
	wideM := pitchM*float64(count)/2 + 0.4
	board := mesh.Rect(-halfM, halfM, -wideM, wideM, 0)
	b.m.Flat(mesh.Hex(limitRed), board[:]...)
	for i := range count {
		y := pitchM * (float64(i) - float64(count-1)/2)
		for _, up := range [...]float64{-0.6, 0.6} {
			b.m.Lamp(mesh.Hex(white), mesh.P(0, 0, -1),
				mesh.P(up, y-0.45*turn, 0), mesh.P(up, y-0.05*turn, 0), mesh.P(0, y+0.45*turn, 0), mesh.P(0, y+0.05*turn, 0))
		}
	}
}

// banner writes on the beam of an arch, whose frame is that of the beam's foot.
func (b *builder) banner(beam mesh.Frame, word string) {
	const tallM = beamHighM - beamLowM
	b.m.Begin(signalLayer)
	b.m.Soft = mesh.AllEdges
	b.m.Frame = mesh.Frame{Origin: beam.Place(mesh.P(-beamHalfM, 0, tallM/2)), Ahead: beam.Up, Right: beam.Right, Up: mesh.V{}.Sub(beam.Ahead)}
	board := mesh.Rect(-tallM/2, tallM/2, -3.2, 3.2, 0)
	b.m.Lamp(mesh.Hex(b.theme.accent), mesh.P(0, 0, -1), board[:]...)
	lettering{tallM: 0.95, wideM: 0.56, gapM: 0.38, strokeM: 0.19}.write(b.m, mesh.Hex(white), []byte(word), mesh.V{})
}

// logs adds a stack of felled trunks, from the ground up.
func (b *builder) logs() {
	const halfM, radiusM, sides = 1.9, 0.36, 6
	bark, wood := mesh.Hex(timber), mesh.Hex(sawnWood)
	for _, at := range [...]geom.Vec{{X: 2}, {}, {X: -2}, {X: 1, Y: 1.7}, {X: -1, Y: 1.7}, {Y: 3.4}} {
		var near, far [sides]mesh.V
		for i := range sides {
			p := at.Add(geom.Dir(float64(i) * 2 * math.Pi / sides)).Scale(radiusM)
			near[i], far[i] = mesh.P(-halfM, p.X, p.Y+radiusM), mesh.P(halfM, p.X, p.Y+radiusM)
		}
		b.m.Loft(bark, wood, near[:], far[:])
		b.m.Face(wood, near[0].Lerp(far[3], 0.5), near[:]...)
	}
}

// growForest puts something at a place if there is room. Trees crowd each other and the road as they do nowhere else:
// the picture thins any that would hide the followed car.
func (b *builder) growForest(ground mesh.Plane, pos geom.Vec) {
	const crowding = 0.62
	awayM := b.clearance(pos, forestDepthM)
	if b.random.Float64() > lushM/b.course.LengthM || !b.nearRoad(pos) || awayM == forestDepthM && b.random.IntN(5) < 2 {
		return
	}
	kind, scale := b.theme.growth[b.random.IntN(len(b.theme.growth))], b.between(1, 1.35)
	if b.noise(pos, 90) > 0.5 && b.random.IntN(4) > 0 {
		kind = pine // they stand in plantations
	}
	atEdge := awayM < forestEdgeM
	if atEdge {
		scale *= 0.82
	} else if kind == bush || kind == boulder {
		kind = broadleaf
	}
	ground.Origin = ground.Over(pos)
	if radiusM, _ := kind.size(); !b.settle(ground.Origin, crowding*radiusM*scale, 0) {
		return
	}
	b.m.Begin(standingLayer)
	b.m.Frame = mesh.Upright(ground.Origin, geom.Dir(b.between(0, 2*math.Pi)), scale)
	if !atEdge {
		addCrown(b.m, kind, b.leaf(kind))
		return
	}
	crown := b.model(kind)
	b.shadow(ground, mesh.Span{From: crown, To: b.m.Mark()})
}

func (b *builder) leaf(kind prop) mesh.Colour {
	shade := b.random.IntN(3)
	if kind == broadleaf && b.random.IntN(7) == 0 {
		shade = 3
	}
	return mesh.Hex(b.theme.leaves[shade]).Times(b.between(0.9, 1.12))
}
