package scene

import (
	"image"
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

// Cars are lit more brightly than the night round them, so that their colours can be told apart.
const floodlitSun, floodlitShade = 0xf8f4ff, 0x8c90bc

// Picture is one view of a race, as triangles in the order of painting. Composing it again reuses its memory.
type Picture struct {
	mesh.Canvas
	Quality Quality
	Overlay Overlay // what the next Compose adds to the world and the cars

	lens    mesh.Lens
	moving  mesh.Mesh
	theme   art.Theme // the world's, in this weather
	light   mesh.Light
	effects effects
}

// Compose replaces the picture with one that covers the viewport. The tick sets the start lights, and ages
// what the cars have left behind since earlier pictures. That is forgotten in a new world, or when time jumps.
func (p *Picture) Compose(w *World, cam *Camera, cars []Car, tick float64, viewport image.Rectangle) {
	p.lens = cam.lens(viewport)
	lens, focus := &p.lens, cam.focus.Plan()
	p.theme = w.Theme.In(art.Weather{Rain: p.Overlay.Rain})
	haze := p.theme.HazeRound(focus, cam.sight())
	p.Begin(p.lens, haze)
	p.Detail = p.Quality.detail()

	sight := sightline{lens.Eye, cam.focus}
	lowest, divide := cam.focus.Z, w.divideFor(focus, lens.Eye.Plan())
	for piece := range w.InView(lens, focus, art.SightM+scenery.FacetM) {
		if !p.Add(&w.Mesh, piece, divide.layerOf(piece)) {
			continue
		}
		lowest = min(lowest, piece.Lo.Z)
		p.Thin(p.Quality.sheerOf(piece, lens, w.Theme.Night))
		if w.Theme.Wooded || cam.low() {
			p.Thin(sight.sheerOf(piece))
		}
	}

	p.light = p.theme.Light
	p.moving.Reset(&p.light)
	p.Grid = (geom.Vec{})
	if w.city != nil {
		p.Grid, lowest = w.city.east, min(lowest, 0)
		w.city.add(&p.moving, &p.theme, lens, cam)
	}
	if w.Theme.Night {
		p.light.Sun, p.light.Shade = mesh.Hex(floodlitSun), mesh.Hex(floodlitShade)
	}
	if w.Course != nil {
		w.AddSignal(&p.moving, tick)
		if w.city != nil {
			scenery.BringDown(&p.moving.Pieces[len(p.moving.Pieces)-1])
		}
	}
	p.Overlay.add(&p.moving, lens, &haze)
	if !cam.Calm {
		addRain(&p.moving, lens, mesh.Spread(viewport), p.theme.Rain, tick)
	}
	addSpray(&p.moving, w, cars, lens, p.theme.Rain, tick, !cam.Calm)
	p.effects.advance(w, cars, tick)
	p.addCars(w, cam, cars, lens, &haze)
	for i := range p.moving.Pieces {
		piece := &p.moving.Pieces[i]
		p.Add(&p.moving, piece, divide.layerOf(piece))
	}

	p.Backdrop(skyline(lens, mesh.At(focus, lowest), haze.FullM, viewport))
	p.Paint(w.veil(cam, lens.Eye))
}

// skyline returns a row below which the land is sure to cover the viewport. Filling only above it saves painting
// every pixel one more time.
func skyline(lens *mesh.Lens, centre mesh.V, radiusM float64, viewport image.Rectangle) float64 {
	const steps = 64
	row := math.Inf(-1)
	for i := range steps {
		rim := centre.Along(mesh.At(geom.Dir(float64(i)*2*math.Pi/steps), 0), radiusM)
		// Widening the point to its neighbours catches the stretch of rim that leaves by the side of the view.
		if lens.Sees(rim, 2*math.Pi*radiusM/steps) {
			_, y, _ := lens.Project(rim)
			if rim.Plan().Sub(centre.Plan()).Dot(lens.Facing(rim).Up.Plan()) < 0 {
				y = math.Inf(1) // the rim is in view behind the car too, where the void lies below it
			}
			row = max(row, y+1)
		}
	}
	return min(row, float64(viewport.Max.Y))
}
