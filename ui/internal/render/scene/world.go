// Package scene composes one view into triangles: the scenery, a city, the cars and what they leave behind, through a
// camera. It knows nothing of the library that draws them.
package scene

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scenery"
)

// World is a course with its scenery, or a city to roam. It never changes, and may be shared between goroutines.
type World struct {
	*scenery.Site
	city *city // or nil
	field
}

// NewWorld builds the scenery of a course. The same track always gets the same scenery. It may be called on any goroutine.
func NewWorld(course *tracks.Course) *World { return NewWorldIn(course, art.Weather{}) }

// NewWorldIn is NewWorld in the rain, or at another time of day.
func NewWorldIn(course *tracks.Course, weather art.Weather) *World {
	if c := cityRound(course); c != nil {
		return &World{Site: scenery.Build(course, weather, c.makeRoom), city: c}
	}
	return &World{Site: scenery.Build(course, weather, nil)}
}

// NewCity returns a city with no course in it. It takes no time, whatever the size: only what is in view is ever modelled.
func NewCity(plan *streets.Plan) *World {
	return &World{Site: scenery.OpenGround(art.ThemeNamed("city")), city: &city{plan: plan, east: geom.Vec{X: 1}}}
}

// HeightOf returns the height of the road under a car.
func (w *World) HeightOf(car *game.Car) float64 { return w.GroundUnder(car).Origin.Z }
