// Package scenery models a course and all that stands round it, once, as a mesh. It knows nothing of cars or cameras.
package scenery

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const cellM = 48.0

// Site is a course with all that stands round it, as one mesh. It never changes once it is built.
type Site struct {
	Course  *tracks.Course // nil on open ground
	Race    *game.Race     // for what the step knows of the ground
	Theme   art.Theme
	Slices  []Slice // the road is drawn from each to the next
	Mesh    mesh.Mesh
	Pieces  grid[int32]
	Bridges grid[*Slice] // the slices that are right over another road

	patches grid[patch]
	sliceM  float64
	signal  mesh.Frame // of the start lights
}

// OpenGround returns a site with no course: all of it is one level road, with no bridge.
func OpenGround(theme art.Theme) *Site {
	return &Site{
		Theme: theme, Slices: make([]Slice, 1),
		Pieces: newGrid[int32](cellM), patches: newGrid[patch](cellM), Bridges: newGrid[*Slice](art.SightM),
	}
}

// Build models a course and its scenery. The same track always gets the same. If a city stands round the course, there is
// no land to lay, and makeRoom is told of each place that the city must leave free; otherwise it is nil.
func Build(course *tracks.Course, weather art.Weather, makeRoom func(geom.Vec)) *Site {
	return build(course, weather, makeRoom).Site
}

func build(course *tracks.Course, weather art.Weather, makeRoom func(geom.Vec)) *builder {
	b := newBuilder(course, weather)
	b.survey()
	b.roads.markLines()
	b.pit.buildPit()
	if makeRoom == nil {
		b.raiseLandmarks()
	}
	b.roads.layRoad()
	b.roads.layPuddles()
	b.barriers.raiseBarriers()
	switch {
	case makeRoom != nil:
		b.trackside.closeStreets(makeRoom)
		b.trackside.lightRoad()
	case b.Theme.Wooded:
		b.trackside.dressStage()
		b.trackside.lightRoad()
		b.terrain.layLand()
	default:
		b.trackside.furnish()
		b.terrain.layLand()
	}
	b.file()
	return b
}

// GroundUnder returns the plane of the road at a car.
func (w *Site) GroundUnder(car *game.Car) mesh.Plane {
	if w.Course == nil {
		return mesh.Plane{Origin: mesh.At(car.Pos, 0)}
	}
	// An interpolated car's Along may be a little out, so it only says where to search.
	along, offset := w.Course.Locate(car.Pos, car.Along)
	p := w.Course.At(along)
	return mesh.Plane{Origin: mesh.At(car.Pos, p.HeightAt(offset)), Rise: RiseOf(&p)}
}

// RiseOf returns the slope of the road at a point, as a gradient.
func RiseOf(p *tracks.Point) geom.Vec { return p.Dir.Scale(p.Slope).Along(p.Dir.Right(), -p.Bank) }
