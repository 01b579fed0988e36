package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Car is a car as it is drawn, usually between two ticks.
type Car struct {
	game.Car
	Colour int  // for PaintOf
	Ghost  bool // it is a prediction, and is drawn as a pale apparition
	Number int  // painted on it; 0 is none
	// Traffic makes it an everyday car or van, which is cheap to draw and leaves no marks. Any Colour then picks its
	// body and its paint.
	Traffic bool
	// Path is where a ghost is predicted to drive, nearest first.
	Path []game.Car
}

const (
	noseM, tailM       = game.CarLengthM / 2, -game.CarLengthM / 2
	axleM, wheelM      = 1.3, 0.39 // from the middle, and the radius
	flankM             = 0.8       // the wheels stand out from here to the car's full width
	wheelOutM          = game.CarWidthM/2 - 0.1
	steerRad           = 0.5
	rollRad, diveRad   = 0.1, 0.035 // at the limit of grip
	seeThrough         = 0.42
	ghostTint          = 0xc8f4ff
	brakeLit, brakeOff = 0xff2a20, 0x701818
)

// livery is the colours of one car's parts.
type livery struct{ body, stripe, glass, dark, hub mesh.Colour }

func liveryOf(car *Car, solid bool) livery {
	paint := art.PaintOf(car.Colour)
	l := livery{paint.Body(), mesh.Hex(paint.Stripe), mesh.Hex(art.Glass), mesh.Hex(art.Charcoal).Times(0.7), mesh.Hex(art.Steel)}
	l.body = l.body.Mix(mesh.Hex(soot), sootMost*car.Damage)
	for _, c := range [...]*mesh.Colour{&l.body, &l.stripe, &l.glass, &l.dark, &l.hub} {
		if car.Ghost {
			*c = c.Mix(mesh.Hex(ghostTint), 0.75).Times(1.15)
		}
		if !solid {
			*c = c.Faded(seeThrough)
		}
	}
	return l
}

// solid reports whether a car is drawn opaque. One that has finished or is in the pit lane is intangible, but shows
// it only while it overlaps another.
func (w *World) solid(cars []Car, i int) bool {
	car := &cars[i]
	if car.Ghost || !car.Intangible() {
		return !car.Ghost
	}
	for j := range cars {
		if w.beside(car, &cars[j]) && game.Overlap(&car.Car, &cars[j].Car) {
			return false
		}
	}
	return w.Course != nil && (car.Finished() || w.Race.PitPhase(&car.Car) != game.OnRoad)
}

// addCars adds the cars, and all that is on the road for them or from them.
func (p *Picture) addCars(w *World, _ *Camera, cars []Car, lens *mesh.Lens, haze *mesh.Haze) {
	w.addGridBoxes(&p.moving, lens)
	for i := range cars {
		if cars[i].Traffic {
			addTraffic(&p.moving, &cars[i], lens, haze)
			continue
		}
		addPath(&p.moving, w, &cars[i])
		const reachM = 16 // of its headlights
		if lens.Sees(mesh.At(cars[i].Pos, w.HeightOf(&cars[i].Car)), reachM) {
			addCar(&p.moving, w, &cars[i], w.solid(cars, i), lens.Eye)
		}
	}
	p.effects.add(&p.moving, lens)
}

// addCar adds a car and its shadow. It needs the eye, to know which wheels the body hides.
func addCar(m *mesh.Mesh, w *World, car *Car, solid bool, eye mesh.V) {
	ground, road, colours := w.GroundUnder(&car.Car), w.SliceAt(car.Along), liveryOf(car, solid)
	chassis := mesh.Resting(ground, car.Nose())
	toEye := eye.Sub(chassis.Origin).Dot(chassis.Right)
	wheels := func(near bool) {
		for _, on := range art.BothSides() {
			if (toEye*float64(on) > flankM) == near {
				at := float64(on) * wheelOutM
				addWheel(m, chassis.Turned(mesh.P(axleM, at, wheelM), car.Wheel*steerRad), &colours)
				addWheel(m, chassis.Turned(mesh.P(-axleM, at, wheelM), 0), &colours)
			}
		}
	}
	// A car and its shadow reach on to a bridge before its middle does.
	_, onBridge := w.Decked(car.Along, game.CarLengthM)
	piece := m.Begin(road.Standing())
	piece.Veiled = onBridge
	if car.Ghost {
		piece.LeadM = game.CarLengthM // or it and the car that it predicts would flicker over each other
	}
	from := m.Mark()
	if solid {
		m.Soft = mesh.AllEdges
	}
	wheels(false)
	m.Frame = sprung(chassis, &car.Car)
	addBody(m, &colours, car.Input.Brake > 0)
	addDents(m, &colours, car.Damage)
	wheels(true)
	m.Frame = sprung(chassis, &car.Car)
	addCabin(m, &colours, car.Damage)
	if car.Number > 0 {
		addNumber(m, car.Number, float64(colours.body.A))
	}
	model := mesh.Span{From: from, To: m.Mark()}
	if car.Ghost {
		return
	}
	if onBridge {
		m.Begin(art.DeckShadowLayer).Veiled = true
	} else {
		m.Begin(art.ShadowLayer)
	}
	m.Soft = mesh.AllEdges
	m.Shadow(w.Theme.Light.Shadow.Faded(1.5*float64(colours.body.A)), model, ground)
	m.Frame, m.Soft = chassis, mesh.NoEdges
	if w.Theme.Night {
		m.Glow(mesh.Hex(0xfff4d0).Faded(0.5), mesh.P(noseM+4.5, 0, 0), 7, 3)
	}
	if car.Input.Brake > 0 {
		m.Glow(mesh.Hex(brakeLit).Faded(0.45), mesh.P(tailM-0.3, 0, 0), 1.5, 1.5)
	}
}

// sprung returns the frame of the body, which leans out of a bend and dives under braking.
func sprung(chassis mesh.Frame, car *game.Car) mesh.Frame {
	_, throttle, brake := car.Input.Axes()
	roll := rollRad * geom.Clamp(car.Spin*car.Speed()/game.CorneringMPS2, -1, 1)
	dive := diveRad * (brake - throttle/2) * geom.Clamp(car.Speed()/10, 0, 1)
	return mesh.Frame{
		Origin: chassis.Origin, Ahead: chassis.Ahead.Along(chassis.Up, -dive), Right: chassis.Right.Along(chassis.Up, roll),
		Up: chassis.Up.Along(chassis.Right, -roll).Along(chassis.Ahead, dive),
	}
}

func addWheel(m *mesh.Mesh, hub mesh.Frame, l *livery) {
	const halfM, sides = 0.2, 8
	var left, right, rim [sides]mesh.V
	for i := range sides {
		sin, cos := math.Sincos((float64(i) + 0.5) * 2 * math.Pi / sides)
		left[i], right[i] = mesh.P(cos*wheelM, -halfM, sin*wheelM), mesh.P(cos*wheelM, halfM, sin*wheelM)
	}
	m.Frame = hub
	m.Loft(l.dark, l.dark, left[:], right[:])
	m.Face(l.dark, mesh.V{}, left[:]...)
	for _, y := range [...]float64{-halfM, halfM} {
		for i := range rim {
			rim[i] = mesh.P(left[i].X*0.55, y, left[i].Z*0.55)
		}
		m.Face(l.hub, mesh.V{}, rim[:]...)
	}
}

const (
	bonnetM, waistM, roofM = 0.52, 0.84, 1.28 // heights: at the nose, under the windows, and over them
	scuttleX               = 0.85             // where the bonnet meets the windscreen
	roofBackX, roofFrontX  = -0.95, 0.3
)

func addBody(m *mesh.Mesh, l *livery, braking bool) {
	const sillM, tipM = 0.2, 0.62
	inside := mesh.P(0, 0, 0.4)
	splitter := mesh.Rect(1.6, noseM+0.06, -0.88, 0.88, sillM)
	m.Face(l.dark, mesh.P(0, 0, -1), splitter[:]...)
	tail := mesh.P(tailM+0.08, 0, waistM)
	for _, on := range art.BothSides() {
		p := func(x, y, z float64) mesh.V { return mesh.P(x, y*float64(on), z) }
		m.Face(l.body, inside, p(tail.X, flankM, sillM), p(scuttleX, flankM, sillM), p(scuttleX, flankM, waistM), p(tail.X, flankM, waistM))
		m.Face(l.body, inside, p(scuttleX, flankM, sillM), p(noseM, tipM, sillM), p(noseM, tipM, bonnetM), p(scuttleX, flankM, waistM))
	}
	m.Face(l.dark, inside, art.Upright(noseM, -tipM, tipM, sillM, bonnetM)...)
	m.Face(l.body.Times(0.8), inside, art.Upright(tail.X, -flankM, flankM, sillM, waistM)...)
	deck := mesh.Rect(tail.X, scuttleX, -flankM, flankM, waistM)
	m.Face(l.body, inside, deck[:]...)
	// bonnet returns the point at a share of the way down the bonnet, and of the way out to its edge.
	bonnet := func(down, out float64) mesh.V {
		return mesh.P(scuttleX, out*flankM, waistM).Lerp(mesh.P(noseM, out*tipM, bonnetM), down)
	}
	m.Face(l.body, inside, bonnet(0, -1), bonnet(1, -1), bonnet(1, 1), bonnet(0, 1))
	m.Face(l.stripe, inside, bonnet(0, -0.24), bonnet(1, -0.28), bonnet(1, 0.28), bonnet(0, 0.24))
	vent := mesh.Rect(tail.X+0.1, -1.5, -0.5, 0.5, waistM)
	m.Face(l.dark, inside, vent[:]...)
	lamp := mesh.Hex(brakeOff)
	if braking {
		lamp = mesh.Hex(brakeLit)
	}
	for _, on := range art.BothSides() {
		k, opacity := float64(on), float64(l.body.A)
		m.Lamp(mesh.Hex(0xfff6d8).Faded(opacity), inside, bonnet(0.76, 0.55*k), bonnet(0.97, 0.5*k), bonnet(0.97, 0.95*k), bonnet(0.7, 0.95*k))
		m.Lamp(lamp.Faded(opacity), inside, art.Upright(tail.X, 0.22*k, 0.76*k, 0.48, 0.76)...)
	}
}

func addCabin(m *mesh.Mesh, l *livery, damage float64) {
	const wingM = 1.26
	below, frame := mesh.P(0, 0, 0), m.Frame
	m.Block(l.glass, l.body, mesh.Rect(-1.35, scuttleX, -0.74, 0.74, waistM), mesh.Rect(roofBackX, roofFrontX, -0.64, 0.64, roofM))
	stripe := mesh.Rect(roofBackX, roofFrontX, -0.17, 0.17, roofM)
	m.Face(l.stripe, below, stripe[:]...)
	for _, on := range art.BothSides() {
		y := 0.55 * float64(on)
		m.Flat(l.dark, mesh.P(-1.55, y, waistM), mesh.P(-1.85, y, waistM), mesh.P(-1.95, y, wingM), mesh.P(-1.7, y, wingM))
	}
	// Damage lets one end of the wing down.
	m.Frame.Right = m.Frame.Right.Along(m.Frame.Up, -wingDroopM*damage)
	wing := mesh.Rect(tailM+0.05, tailM+0.4, -0.92, 0.92, wingM)
	m.Face(l.stripe, below, wing[:]...)
	for _, on := range art.BothSides() {
		tip := mesh.Rect(tailM, tailM+0.5, 0.74*float64(on), 0.95*float64(on), wingM+0.04)
		m.Face(l.body, below, tip[:]...)
	}
	m.Frame = frame
}
