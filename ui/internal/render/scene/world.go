// Package scene says what a race looks like: the world round a course, the cars, and the camera. It composes them
// into triangles, and knows nothing of the library that draws those.
package scene

import (
	"hash/fnv"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// There is no depth buffer. The camera looks down, so the ground is painted first, and then whatever stands on it.
// A bridge is a second ground, painted over the things that pass beneath it.
const (
	landLayer mesh.Layer = iota
	floorLayer
	pavementLayer
	streetPaintLayer
	roadLayer
	markLayer
	skidLayer
	shadowLayer
	beneathLayer
	fasciaLayer
	deckLayer
	deckMarkLayer
	deckSkidLayer
	deckShadowLayer
	standingLayer
	overheadLayer
	signalLayer
)

const (
	// The haze begins and is complete at these distances from the followed car. Nothing is drawn beyond it.
	clearM, sightM = 55.0, 200.0
	cellM          = 48.0
)

// World is a course with its scenery, or a city to roam. It never changes, and may be shared between goroutines.
type World struct {
	course  *tracks.Course // nil in a city to roam
	city    *city          // or nil
	race    *game.Race     // for what the step knows of the ground
	theme   theme
	slices  []slice // the road is drawn from each to the next
	sliceM  float64
	mesh    mesh.Mesh
	pieces  grid[int32]
	bridges grid[*slice] // the slices that are right over another road
	signal  mesh.Frame   // of the start lights
}

// builder holds what is needed only while a world is built.
type builder struct {
	*World
	m       *mesh.Mesh
	seed    uint64
	random  *rand.Rand
	road    grid[*slice]
	anchors grid[*slice] // the slices that the land meets
	taken   grid[plot]
}

// NewWorld builds the scenery of a course. The same track always gets the same scenery.
func NewWorld(course *tracks.Course) *World { return build(course).World }

func build(course *tracks.Course) *builder {
	w := &World{course: course, race: game.NewRace(course, 1), theme: themeNamed(course.Track.Theme), pieces: newGrid[int32](cellM), bridges: newGrid[*slice](sightM)}
	if course.Track.Theme == "city" {
		w.city = cityRound(course)
	}
	w.mesh.Reset(&w.theme.light)
	name := fnv.New64a()
	name.Write([]byte(course.Track.Name))
	b := &builder{
		World: w, m: &w.mesh, seed: name.Sum64(), random: rand.New(rand.NewPCG(name.Sum64(), 0)),
		road: newGrid[*slice](cellM), anchors: newGrid[*slice](sightM), taken: newGrid[plot](cellM / 2),
	}
	b.survey()
	b.layRoad()
	b.raiseBarriers()
	b.markLines()
	b.buildPit()
	switch {
	case w.city != nil:
		b.closeStreets()
	case w.theme.wooded:
		b.dressStage()
		b.layLand()
	default:
		b.furnish()
		b.layLand()
	}
	for i := range w.mesh.Pieces {
		w.pieces.add(w.mesh.Pieces[i].Centre().Plan(), int32(i))
	}
	return b
}

// HeightOf returns the height of the road under a car.
func (w *World) HeightOf(car *game.Car) float64 { return w.groundUnder(car).Origin.Z }

func (w *World) groundUnder(car *game.Car) mesh.Plane {
	if w.course == nil {
		return mesh.Plane{Origin: mesh.At(car.Pos, 0)}
	}
	// An interpolated car's Along may be a little out, so it only says where to search.
	along, offset := w.course.Locate(car.Pos, car.Along)
	p := w.course.At(along)
	return mesh.Plane{Origin: mesh.At(car.Pos, p.HeightAt(offset)), Rise: riseOf(&p)}
}

func riseOf(p *tracks.Point) geom.Vec { return p.Dir.Scale(p.Slope).Along(p.Dir.Right(), -p.Bank) }
