// Package showroom shows the real cars among a screen's panels: one that turns, for choosing a class, and three on a
// podium. It draws on a sheet, and knows nothing of the screens.
package showroom

import (
	"image"
	"math"
	"sync"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/bodywork"
	"ghostline/ui/internal/render/mesh"
)

// stand is a few models under a studio's light.
type stand struct {
	mesh   mesh.Mesh
	light  mesh.Light
	canvas mesh.Canvas
	lens   mesh.Lens
}

// stands keeps their memory from frame to frame.
var stands = sync.Pool{New: func() any { return new(stand) }}

// newStand returns an empty one, with a long lens aimed along X at a point, from above by dipRad. The area shows at
// least so many metres across and up.
func newStand(sheet *paint.Sheet, r paint.Rect, at mesh.V, dipRad float64, sizeM geom.Vec) *stand {
	const rangeM = 24
	s := stands.Get().(*stand)
	px := func(units float64) int { return int(math.Round(units * sheet.Scale())) }
	viewport := image.Rect(px(r.X), px(r.Y), px(r.X+r.W), px(r.Y+r.H))
	seenM := mesh.Spread(viewport).Scale(2 * rangeM)
	eye := at.Along(mesh.P(-math.Cos(dipRad), 0, math.Sin(dipRad)), rangeM)
	s.lens = mesh.NewLens(eye, 0, dipRad, viewport).Zoomed(min(seenM.X/sizeM.X, seenM.Y/sizeM.Y))
	s.light = mesh.Light{
		ToSun: mesh.P(-0.5, -0.4, 0.77).Unit(), Sun: mesh.Hex(0xfffcf2), Shade: mesh.Hex(0x8490b4),
		Shadow: mesh.Hex(0x060a1c).Faded(0.45),
	}
	s.mesh.Reset(&s.light)
	return s
}

// addCar parks a car, with its front wheels turned.
func (s *stand) addCar(class *game.Class, colour int, at mesh.V, heading float64) {
	const steerRad = -0.35
	body := bodywork.Of(class)
	car := bodywork.Car{
		Chassis: mesh.Upright(at, geom.Dir(heading), 1), Pose: bodywork.Pose{SteerRad: steerRad},
		Livery: bodywork.Livery{Colour: colour, Number: hud.Number(colour)}, CloseUp: true,
	}
	s.next()
	body.AddShadow(&s.mesh, &car, s.light.Shadow, mesh.Plane{Origin: at})
	body.Add(&s.mesh, &car, s.lens.Eye)
}

// next starts a model that covers all those before it.
func (s *stand) next() {
	s.mesh.Begin(mesh.Layer(len(s.mesh.Pieces)))
	s.mesh.Soft = mesh.AllEdges
}

// draw puts the models on a sheet, and gives the stand up.
func (s *stand) draw(sheet *paint.Sheet, r paint.Rect) {
	const clearM = 1000
	s.canvas.Begin(s.lens, mesh.Haze{FromM: clearM, FullM: 2 * clearM})
	for i := range s.mesh.Pieces {
		s.canvas.Add(&s.mesh, &s.mesh.Pieces[i], s.mesh.Pieces[i].Layer)
	}
	s.canvas.Paint(1)
	sheet.Pen(r).Triangles(s.canvas.Vertices, s.canvas.Indices)
	stands.Put(s)
}

// locate returns where a point is drawn on a sheet.
func (s *stand) locate(sheet *paint.Sheet, p mesh.V) geom.Vec {
	x, y, _ := s.lens.Project(p)
	return sheet.FromPixels(geom.Vec{X: x, Y: y})
}

// solid returns one of the sheet's colours for a mesh.
func solid(c paint.Colour) mesh.Colour { return mesh.Hex(uint32(c >> 8)) }
