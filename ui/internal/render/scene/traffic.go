package scene

import (
	"ghostline/game"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// bodyShape is the shape of an everyday car. All are as long and as wide as the car that the step moves.
type bodyShape struct {
	waistM, topM     float64
	backX, frontX    float64 // of the cabin, at the waist
	backIn, frontIn  float64 // how far its ends lean in
	loadM            float64 // the height of a box behind the cabin, or 0
	taxi, openLoaded bool
}

func bodyShapeOf(i int) bodyShape {
	saloon := bodyShape{waistM: 0.9, topM: 1.42, backX: -1.45, frontX: 0.95, backIn: 0.45, frontIn: 0.65}
	wagon := bodyShape{waistM: 0.95, topM: 1.55, backX: tailM + 0.05, frontX: 1, backIn: 0.3, frontIn: 0.6}
	van := bodyShape{waistM: 1.1, topM: 1.85, backX: 0.3, frontX: 1.65, frontIn: 0.55, loadM: 2.15}
	pickUp := bodyShape{waistM: 1.05, topM: 1.7, backX: -0.4, frontX: 1.1, backIn: 0.1, frontIn: 0.45, openLoaded: true}
	taxi := saloon
	taxi.taxi = true
	return [...]bodyShape{saloon, wagon, saloon, van, wagon, taxi, saloon, pickUp, wagon}[uint(i)%9]
}

// trafficPaint is quieter than any livery, so that a player's car stands out.
func trafficPaint(i int) mesh.Colour {
	return mesh.Hex([...]uint32{
		0xe8e8e4, 0x3e6ca8, 0xa83c3c, 0xb4bcc6, 0x4c8868, 0xd8c8a0, 0xc88c5c, 0x84b4cc, 0xa070a0, 0xf0ece0, 0x3c8c94,
	}[uint(i)%11])
}

// addTraffic adds an everyday car if it may be seen, in less detail the farther off it is.
func addTraffic(m *mesh.Mesh, car *Car, lens *mesh.Lens, haze *mesh.Haze) {
	const halfM, sillM, wheelsWithinM, softWithinM = game.CarWidthM/2 - 0.08, 0.28, 75, 130
	if !inView(lens, haze, car.Pos, game.CarLengthM) {
		return
	}
	shape, paint, rangeM := bodyShapeOf(car.Colour), trafficPaint(car.Colour), rangeTo(lens, car.Pos)
	if shape.taxi {
		paint = mesh.Hex(0xf4c430)
	}
	frame, dark, below := mesh.Upright(mesh.At(car.Pos, 0), car.Nose(), 1), mesh.Hex(art.Charcoal), mesh.P(0, 0, sillM)
	braking := car.Input.Brake > 0
	m.Begin(art.ShadowLayer)
	m.Frame = frame
	m.Frame.Origin = m.Light.Cast(frame.Origin.Up(0.4), mesh.Plane{})
	shade := mesh.Rect(tailM-0.1, noseM+0.1, -halfM-0.2, halfM+0.2, 0)
	m.Flat(m.Light.Shadow.Faded(1.5), shade[:]...)
	m.Frame = frame
	if braking {
		m.Streak(mesh.Hex(brakeLit), [4]mesh.V{mesh.P(tailM, -halfM, 0), mesh.P(tailM, halfM, 0), mesh.P(tailM-1.2, 1.2, 0), mesh.P(tailM-1.2, -1.2, 0)}, 0.45, 0)
	}

	m.Begin(art.StandingLayer)
	m.Frame = frame
	if rangeM < softWithinM {
		m.Soft = mesh.AllEdges
	}
	m.Block(paint, paint, mesh.Rect(tailM, noseM, -halfM, halfM, sillM), mesh.Rect(tailM, noseM-0.15, -halfM, halfM, shape.waistM))
	soft, lamp := m.Soft, mesh.Hex(brakeOff)
	if braking {
		lamp = mesh.Hex(brakeLit)
	}
	m.Soft = mesh.NoEdges
	for _, on := range art.BothSides() {
		k := float64(on)
		if rangeM < softWithinM {
			m.Lamp(lamp, below, art.Upright(tailM, 0.35*k, halfM*k, shape.waistM-0.34, shape.waistM-0.04)...)
			m.Lamp(mesh.Hex(0xfff6d8), below, art.Upright(noseM-0.1, 0.45*k, 0.85*k, shape.waistM-0.32, shape.waistM-0.1)...)
		}
		if rangeM < wheelsWithinM {
			for _, x := range [...]float64{-axleM, axleM} {
				p := func(dx, z float64) mesh.V { return mesh.P(x+dx, halfM*k, z) }
				m.Face(dark, below, p(-0.2, 0), p(0.2, 0), p(0.4, 0.34), p(0.2, 0.68), p(-0.2, 0.68), p(-0.4, 0.34))
			}
		}
	}
	m.Soft = soft
	shape.addTop(m, paint, halfM, lens.Eye.Plan().Sub(car.Pos).Dot(car.Nose()) > shape.backX)
}

// addTop adds what is above the waist. Of a van's cabin and its load, the one nearer to the eye comes last.
func (c *bodyShape) addTop(m *mesh.Mesh, paint mesh.Colour, halfM float64, fromAhead bool) {
	load := func() {
		m.Box(paint.Mix(mesh.Hex(art.White), 0.7), mesh.P(tailM, -halfM, c.waistM), mesh.P(c.backX, halfM, c.loadM))
	}
	if c.openLoaded {
		bed := mesh.Rect(tailM+0.15, c.backX-0.1, 0.15-halfM, halfM-0.15, c.waistM)
		m.Face(paint.Times(0.5), mesh.V{}, bed[:]...)
	}
	if c.loadM > 0 && fromAhead {
		load()
	}
	m.Block(mesh.Hex(art.Glass).Times(1.5), paint, mesh.Rect(c.backX, c.frontX, 0.05-halfM, halfM-0.05, c.waistM),
		mesh.Rect(c.backX+c.backIn, c.frontX-c.frontIn, 0.18-halfM, halfM-0.18, c.topM))
	if c.loadM > 0 && !fromAhead {
		load()
	}
	if c.taxi {
		m.Box(mesh.Hex(art.White), mesh.P(-0.45, -0.35, c.topM), mesh.P(-0.2, 0.35, c.topM+0.2))
	}
}
