package ui

import (
	"reflect"

	"ghostline/tracks"
	"ghostline/ui/internal/render"
)

// keepingLast spares a rematch the cost of building its scenery. It compares tracks, because a client compiles a new
// course for each race.
func keepingLast(build func(*tracks.Course) *render.World) func(*tracks.Course) *render.World {
	var track tracks.Track
	var world *render.World
	return func(course *tracks.Course) *render.World {
		if world == nil || !reflect.DeepEqual(track, course.Track) {
			track, world = course.Track, build(course)
		}
		return world
	}
}
