package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	bayM       = 8.0         // stands and garages come in bays, each of which is sorted by itself
	bayPlotM   = 0.44 * bayM // less than half, so that bays may touch on a gentle bend
	lampEveryM = 30.0
	// A bend tighter than this gets arrows on its outside.
	sharpRadiusM = 48.0
)

// furnish adds what people have put beside the road.
func (b tracksideBuilder) furnish() {
	for k := -5; k <= 4; k++ {
		along := b.Course.StartM + (float64(k)+0.5)*bayM
		b.beside(along, -1, bayPlotM, 4, b.buildings.stand)
		if b.Course.Lane == nil {
			b.beside(along, 1, bayPlotM, 4.2, b.buildings.garage)
		} else { // the only garages are the pit lane's
			b.beside(along, 1, bayPlotM, 4, b.buildings.stand)
		}
		if !b.Course.Track.Closed {
			for _, on := range art.BothSides() {
				b.beside(along+b.Course.FinishM-b.Course.StartM, on, bayPlotM, 4, b.buildings.stand)
			}
		}
	}
	b.signBends()
	b.dress()
	b.lightRoad()
	if b.Theme.Town {
		b.lineStreets()
	}
	for along := 90.0; along < b.Course.LengthM-60; along += b.between(35, 80) {
		outside := art.Side(-math.Copysign(1, b.Course.CurvatureAt(along)+b.between(-0.004, 0.004)))
		switch b.random.IntN(4) {
		case 0:
			for k := range 3 {
				b.beside(along+float64(k)*bayM, outside, bayPlotM, 4, b.buildings.stand)
			}
		case 1:
			if !b.Theme.Wild {
				b.beside(along, outside, 4.4, 5, b.buildings.house)
			}
		default:
			b.beside(along, outside, 2.4, 3, b.buildings.tent)
			b.beside(along-6, outside, 2.4, 2, b.buildings.camper)
			for k := range 4 {
				b.beside(along+4+3.2*float64(k), outside, 1.4, 1.8, b.buildings.onlookers)
			}
		}
	}
}

func (b tracksideBuilder) signBends() {
	for along := 0.0; along < b.Course.LengthM; along += 11 {
		if curvature := b.Course.CurvatureAt(along); math.Abs(curvature) > 1/sharpRadiusM {
			b.arrow(along, art.Side(-math.Copysign(1, curvature)))
		}
	}
}

// beside builds a model as near to the road as it may stand. Its X runs along the road, and its Y away from it.
func (b tracksideBuilder) beside(along float64, on art.Side, radiusM, heightM float64, model func()) {
	s := b.cut(along)
	pos := s.Beside(s.Wall(on, radiusM+heightM*hidesShare+1.2))
	// It takes the road's height and slope, so that a row of bays is as even as the road is.
	const levelWithinM = 2
	ground := mesh.Plane{Origin: mesh.At(pos, s.HeightAt(s.Wall(on, 0))), Rise: s.Dir.Scale(s.Slope)}
	if math.Abs(b.terrain.land(pos).Z-ground.Origin.Z) > levelWithinM || b.wet(pos) > -radiusM || !b.settle(ground.Origin, radiusM, heightM) {
		return
	}
	b.standOn(ground, &s, on, model)
}

// standOn builds a model on ground beside a slice, and its shadow.
func (b tracksideBuilder) standOn(ground mesh.Plane, s *Slice, on art.Side, model func()) {
	b.casting(ground, func() {
		b.m.Begin(art.StandingLayer)
		b.m.Frame, b.m.Soft = mesh.Upright(ground.Origin, s.Dir, 1), mesh.AllEdges
		b.m.Frame.Ahead.Z, b.m.Frame.Right = s.Slope, mesh.At(s.Dir.Right().Scale(float64(on)), 0)
		model()
	})
}

// atBarrier claims a small plot just outside a barrier, and reports whether it is free of other roads.
func (b tracksideBuilder) atBarrier(s *Slice, on art.Side, radiusM float64) (mesh.V, bool) {
	foot := s.at(s.Wall(on, radiusM+1.4))
	foot.Z = s.HeightAt(s.Wall(on, 0))
	if s.Deck || s.Beneath || b.clearance(foot.Plan(), radiusM+2) < radiusM+1.2 || b.pit.amongGarages(s, on) {
		return foot, false
	}
	b.claim(foot.Plan(), radiusM+1)
	return foot, true
}

// arrow puts up a board that points round a bend, and faces the cars that come up to it.
func (b tracksideBuilder) arrow(along float64, outside art.Side) {
	const halfM, lowM, highM, leanM = 1.1, 0.9, 2.3, 0.5
	s := b.cut(along)
	foot, free := b.atBarrier(&s, outside, halfM)
	if !free {
		return
	}
	b.casting(mesh.Plane{Origin: foot}, func() {
		b.m.Begin(art.StandingLayer)
		b.m.Frame = mesh.Upright(foot, geom.Dir(s.Heading+0.9*float64(outside)), 1)
		b.post(mesh.P(0.1, 0, 0), 0.08, lowM+0.2, mesh.Hex(art.Charcoal))
		on := func(in, up float64) mesh.V {
			return mesh.P(leanM*up, -in*halfM*float64(outside), geom.Lerp(lowM, highM, up))
		}
		behind := mesh.P(3, 0, 0)
		b.m.Soft = mesh.AllEdges
		b.m.Flat(mesh.Hex(0xffd23c), on(-1, 0), on(1, 0), on(1, 1), on(-1, 1))
		for _, up := range [...]float64{0.1, 0.9} {
			b.m.Lamp(mesh.Hex(art.Charcoal), behind, on(-0.55, up), on(-0.05, up), on(0.55, 0.5), on(0.05, 0.5))
		}
	})
}

func (b tracksideBuilder) streetLamp(along float64, on art.Side) {
	const heightM, armM = 6.5, 2.0
	s := b.cut(along)
	foot, free := b.atBarrier(&s, on, 0.2)
	if !free {
		return
	}
	b.m.Begin(art.StandingLayer)
	b.m.Frame, b.m.Soft = mesh.Upright(foot, s.Dir.Right().Scale(-float64(on)), 1), mesh.AllEdges
	b.post(mesh.V{}, 0.1, heightM, mesh.Hex(art.Steel))
	b.m.Box(mesh.Hex(art.Steel), mesh.P(-0.1, -0.08, heightM), mesh.P(armM, 0.08, heightM+0.12))
	b.m.Soft = mesh.NoEdges
	head := mesh.Rect(armM-0.9, armM+0.2, -0.26, 0.26, heightM)
	b.m.Glow(mesh.Hex(art.LampGlow).Faded(0.55), mesh.P(armM-0.35, 0, heightM), 1.5, 1.5)
	b.m.Flat(mesh.Hex(0xfff8e0), head[:]...)
	b.m.Begin(art.ShadowLayer)
	b.m.Frame = mesh.Resting(s.plane(), s.Dir)
	b.m.Glow(mesh.Hex(art.LampGlow).Faded(0.42), mesh.P(0, s.edge(on, -1.5), 0), 15, 11)
}

// sign stands a board behind a barrier, leaning back to face the camera. Its face is drawn level, round
// the origin, with its top ahead.
func (b tracksideBuilder) sign(s *Slice, on art.Side, face func()) (foot mesh.V, built bool) {
	const middleM, leanRad = 2.6, 0.8
	foot, free := b.atBarrier(s, on, 1)
	if !free {
		return foot, false
	}
	b.casting(mesh.Plane{Origin: foot}, func() {
		b.m.Begin(art.StandingLayer)
		level := mesh.Upright(foot, s.Dir, 1)
		b.m.Frame, b.m.Soft = level, mesh.AllEdges
		b.post(mesh.P(0.1, 0, 0), 0.1, middleM, mesh.Hex(art.Charcoal))
		up, out := level.Up.Along(level.Ahead, leanRad).Unit(), level.Up.Along(level.Ahead, -1/leanRad).Unit()
		b.m.Frame = mesh.Frame{Origin: foot.Up(middleM), Ahead: up, Right: level.Right, Up: out}
		face()
	})
	return foot, true
}
