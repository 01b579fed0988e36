package scene

import (
	"image/color"
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Overlay is what changes in a city from frame to frame, besides its cars. What is out of view costs very little.
type Overlay struct {
	Lights  []Light
	Stripes []Stripe
	Beacons []Beacon
	Rain    float64 // from 0, which is dry, to 1
}

// Aspect is the colour that a traffic light shows.
type Aspect uint8

// The aspects, from the top lamp down.
const (
	Red Aspect = iota
	Amber
	Green
)

// Light is a traffic light. It stands at the stop line, and colours that line too.
type Light struct {
	Junction streets.Cell
	From     streets.Side // the side of the junction by which the cars that obey it come in
	Aspect   Aspect
}

// Stripe is a band of colour on the ground, under the cars.
type Stripe struct {
	From, To geom.Vec
	WidthM   float64 // a thin one is widened until it shows
	Colour   color.NRGBA
}

// Beacon is a ring on the ground with a column of light over it, which shows through buildings.
type Beacon struct {
	Pos     geom.Vec
	RadiusM float64
	Colour  color.NRGBA
}

func colourOf(c color.NRGBA) mesh.Colour {
	return mesh.Colour{R: float32(c.R) / 255, G: float32(c.G) / 255, B: float32(c.B) / 255, A: float32(c.A) / 255}
}

// inView reports whether anything within a radius of a place on the ground may show.
func inView(lens *mesh.Lens, haze *mesh.Haze, pos geom.Vec, radiusM float64) bool {
	return pos.Dist(haze.Centre)-radiusM < haze.FullM && lens.Sees(mesh.At(pos, 0), radiusM)
}

func rangeTo(lens *mesh.Lens, pos geom.Vec) float64 { return mesh.At(pos, 0).Sub(lens.Eye).Len() }

func (o *Overlay) add(m *mesh.Mesh, lens *mesh.Lens, haze *mesh.Haze) {
	for _, stripe := range o.Stripes {
		if inView(lens, haze, stripe.From.Lerp(stripe.To, 0.5), stripe.From.Dist(stripe.To)/2+stripe.WidthM) {
			stripe.add(m, lens)
		}
	}
	for _, light := range o.Lights {
		if inView(lens, haze, light.Junction.Middle(), streets.TileM/2) {
			light.add(m, lens)
		}
	}
	for _, beacon := range o.Beacons {
		beacon.add(m, lens)
	}
}

func (l Stripe) add(m *mesh.Mesh, lens *mesh.Lens) {
	const thinnestRad = 0.0018
	lengthM := l.From.Dist(l.To)
	if lengthM == 0 {
		return
	}
	half := max(l.WidthM, thinnestRad*rangeTo(lens, l.From)) / 2
	m.Begin(art.SkidLayer)
	m.Frame = mesh.Upright(mesh.At(l.From, 0), l.To.Sub(l.From).Scale(1/lengthM), 1)
	stripe := mesh.Rect(0, lengthM, -half, half, 0)
	m.Flat(colourOf(l.Colour), stripe[:]...)
}

func (l Light) add(m *mesh.Mesh, lens *mesh.Lens) {
	const poleM, halfM, lampM, leanM, lampsWithinM = 3.4, 0.42, 0.75, 0.35, 130
	lit := mesh.Hex([...]uint32{Red: 0xff3028, Amber: 0xffb820, Green: 0x30f078}[min(l.Aspect, Green)])
	// The frame stands on the centre line at the stop line, and faces the way that the cars go.
	frame := mesh.Upright(mesh.At(l.Junction.Middle().Along(l.From.Dir(), stopLineM), 0), l.From.Opposite().Dir(), 1)
	m.Begin(art.SkidLayer)
	m.Frame, m.Soft = frame, mesh.AllEdges
	bar := mesh.Rect(-stopLineWideM-0.25, 0.1, 0.2, streets.RoadM-0.2, 0)
	m.Flat(lit, bar[:]...)
	if rangeTo(lens, frame.Origin.Plan()) > lampsWithinM {
		return
	}
	m.Begin(art.StandingLayer)
	m.Frame, m.Soft = frame.Turned(mesh.P(0, streets.RoadM+0.8, 0), 0), mesh.AllEdges
	dark := mesh.Hex(art.Charcoal)
	m.Box(dark, mesh.P(-0.08, -0.08, 0), mesh.P(0.08, 0.08, poleM))
	// The face leans back, to be read from above.
	on := func(y, up float64) mesh.V { return mesh.P(leanM*(up-2), y, poleM+lampM*up) }
	m.Block(dark, dark, mesh.Rect(-2*leanM, leanM+0.2, -halfM, halfM, poleM), mesh.Rect(leanM, leanM+0.2, -halfM, halfM, poleM+3*lampM))
	for aspect := Red; aspect <= Green; aspect++ {
		colour := dark.Times(1.7)
		if aspect == l.Aspect {
			colour = lit
		}
		var disc [8]mesh.V
		for k := range disc {
			round := geom.Dir((float64(k) + 0.5) * 2 * math.Pi / float64(len(disc)))
			disc[k] = on(0.85*halfM*round.X, 2.5-float64(aspect)+0.45*round.Y)
		}
		m.Lamp(colour, mesh.P(2, 0, poleM), disc[:]...)
	}
}

func (b Beacon) add(m *mesh.Mesh, lens *mesh.Lens) {
	const sides, rimM, heightM, halfM = 24, 0.45, 60, 0.9
	colour, foot := colourOf(b.Colour), mesh.At(b.Pos, 0)
	m.Begin(art.SkidLayer)
	m.Frame = mesh.Upright(foot, geom.Vec{X: 1}, 1)
	for i := range sides {
		p, q := geom.Dir(float64(i)*2*math.Pi/sides), geom.Dir(float64(i+1)*2*math.Pi/sides)
		at := func(dir geom.Vec, outM float64) mesh.V { return mesh.At(dir.Scale(b.RadiusM+outM), 0) }
		m.Soft = mesh.NoEdges
		m.Flat(colour.Faded(0.22), mesh.V{}, at(p, 0), at(q, 0))
		m.Soft = mesh.LongEdges
		m.Flat(colour, at(p, 0), at(q, 0), at(q, rimM), at(p, rimM))
	}
	m.Begin(art.OverheadLayer)
	across := lens.Facing(foot).Ahead
	for _, share := range [...]float64{1, 0.35} {
		left, right := foot.Along(across, -halfM*share), foot.Along(across, halfM*share)
		m.Streak(colour, [4]mesh.V{left, right, right.Up(heightM), left.Up(heightM)}, 0.55, 0.1)
	}
}
