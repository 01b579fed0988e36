// Package visibility remembers which cars a player had on screen, and when. It knows nothing of why that matters.
package visibility

import (
	"image"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/render/scene"
)

// roofM is the height of the point on a car that must be in view.
const roofM = 0.7

// Log is the record of one race. The zero value is ready.
type Log struct {
	seen []uint64 // by tick: a bit for each car
}

// Observe notes what a frame shows. The ticks since the frame before count as this one does.
func (l *Log) Observe(frame *client.Frame, world *scene.World, camera *scene.Camera, size image.Point) {
	var seen uint64
	for i := range frame.Cars {
		car := &frame.Cars[i]
		x, y, visible := camera.Project(car.Pos, world.HeightOf(car)+roofM, image.Rectangle{Max: size})
		if visible && x >= 0 && y >= 0 && x < float64(size.X) && y < float64(size.Y) {
			seen |= 1 << i
		}
	}
	for len(l.seen) <= int(frame.Tick) {
		l.seen = append(l.seen, seen)
	}
}

// OnScreen reports whether a car was in view for at least half of the ticks from one up to another.
func (l *Log) OnScreen(car int, from, to game.Tick) bool {
	var ticks game.Tick
	for tick := max(from, 0); tick < min(to, game.Tick(len(l.seen))); tick++ {
		ticks += game.Tick(l.seen[tick] >> car & 1)
	}
	return ticks > 0 && 2*ticks >= to-from
}
