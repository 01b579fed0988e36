// Package citymap shows a city's streets from above, on a sheet, at any place, scale and angle. It needs no display,
// and knows nothing of traffic's rules or of timed runs.
package citymap

import (
	"image/color"
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/paint"
)

const (
	streetInk, blockInk, greenInk paint.Colour = 0x55637dff, 0x1e293dff, 0x1c4534ff

	// In the sheet's units.
	leastStreet, leastCar = 1.5, 3.0
	lotsFromTile          = 7 // a smaller tile shows only its street
)

// Map is a city's plan, ready to draw.
type Map struct {
	plan *streets.Plan
	runs [][2]geom.Vec // of unbroken street, so that a large city takes few strokes
}

// New returns the map of a plan.
func New(plan *streets.Plan) *Map {
	m := &Map{plan: plan}
	for cell, tile := range plan.Tiles() {
		for _, side := range [...]streets.Side{streets.East, streets.South} {
			if !tile.Linked(side) || tile.Linked(side.Opposite()) {
				continue
			}
			end := cell
			for plan.At(end).Linked(side) {
				end = end.Next(side)
			}
			m.runs = append(m.runs, [2]geom.Vec{cell.Middle(), end.Middle()})
		}
	}
	return m
}

// View is a window on a map.
type View struct {
	Area   paint.Rect
	Centre geom.Vec // in metres
	Zoom   float64  // the sheet's units in a metre
	Up     geom.Vec // the direction that is drawn upwards
}

// Whole returns the view that shows all of the city in an area, north up.
func (m *Map) Whole(area paint.Rect) View {
	spanM := float64(m.plan.Size) * streets.TileM
	middle := (spanM - streets.TileM) / 2
	return View{area, geom.Vec{X: middle, Y: middle}, min(area.W, area.H) / spanM, streets.North.Dir()}
}

// turned returns a direction of the world as it is drawn.
func (v View) turned(dir geom.Vec) geom.Vec { return dir.Local(v.Up.Right()) }

// Place returns where a point of the world falls on the sheet.
func (v View) Place(pos geom.Vec) geom.Vec {
	return v.Area.Middle().Along(v.turned(pos.Sub(v.Centre)), v.Zoom)
}

// World undoes Place.
func (v View) World(at geom.Vec) geom.Vec {
	return v.Centre.Along(at.Sub(v.Area.Middle()).World(v.Up.Right()), 1/v.Zoom)
}

// Pinned is Place for a point that must show: one that is out of view is drawn in towards the middle.
func (v View) Pinned(pos geom.Vec, margin float64) geom.Vec {
	out := v.Place(pos).Sub(v.Area.Middle())
	return v.Area.Middle().Along(out, 1/max(math.Abs(out.X)/(v.Area.W/2-margin), math.Abs(out.Y)/(v.Area.H/2-margin), 1))
}

// reachM is how far from its centre the view may show anything.
func (v View) reachM() float64 { return math.Hypot(v.Area.W, v.Area.H)/2/v.Zoom + streets.TileM }

// Draw draws the streets and the lots between them.
func (m *Map) Draw(s *paint.Sheet, v View) {
	reach := geom.Vec{X: v.reachM(), Y: v.reachM()}
	lo, hi := v.Centre.Sub(reach), v.Centre.Add(reach)
	if streets.TileM*v.Zoom >= lotsFromTile {
		m.drawLots(s, v, streets.CellAt(lo), streets.CellAt(hi))
	}
	for _, run := range m.runs {
		if run[1].X >= lo.X && run[1].Y >= lo.Y && run[0].X <= hi.X && run[0].Y <= hi.Y {
			v.Stroke(s, run[0], run[1], max(2*streets.WallM*v.Zoom, leastStreet), streetInk)
		}
	}
}

func (m *Map) drawLots(s *paint.Sheet, v View, lo, hi streets.Cell) {
	const sideM = streets.TileM - 6
	for y := max(lo.Y, 0); y <= min(hi.Y, m.plan.Size-1); y++ {
		for x := max(lo.X, 0); x <= min(hi.X, m.plan.Size-1); x++ {
			cell, ink := streets.Cell{X: x, Y: y}, greenInk
			switch m.plan.At(cell).Lot {
			case streets.Empty:
				continue
			case streets.Building:
				ink = blockInk
			}
			half := geom.Vec{X: sideM / 2}
			s.Pen(v.Area).Line(v.Place(cell.Middle().Sub(half)), v.Place(cell.Middle().Add(half)), sideM*v.Zoom, ink)
		}
	}
}

// Stroke joins two points of the world with a line whose ends are square, so that two such lines make a whole corner.
func (v View) Stroke(s *paint.Sheet, from, to geom.Vec, width float64, ink color.Color) {
	from, to = v.Place(from), v.Place(to)
	if length := from.Dist(to); length > 0 {
		over := to.Sub(from).Scale(width / 2 / length)
		s.Pen(v.Area).Line(from.Sub(over), to.Add(over), width, ink)
	}
}

// Car draws a car at its true size, or large enough to see.
func (v View) Car(s *paint.Sheet, car *game.Car, ink color.Color) {
	if at := v.Place(car.Pos); v.Area.Contains(at) {
		half := v.turned(car.Nose()).Scale(max(game.CarLengthM*v.Zoom, 1.5*leastCar) / 2)
		s.Pen(v.Area).Line(at.Sub(half), at.Add(half), max(game.CarWidthM*v.Zoom, leastCar), ink)
	}
}

// Own marks the car that the player drives or follows.
func (v View) Own(s *paint.Sheet, car *game.Car) {
	pen, at, dir := s.Pen(v.Area), v.Place(car.Pos), v.turned(car.Nose())
	pen.Arrow(at.Along(dir, 1.5), dir, 19, paint.Ink)
	pen.Arrow(at, dir, 13, paint.Bright)
}
