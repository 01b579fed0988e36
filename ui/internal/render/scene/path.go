package scene

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

const (
	pathTint, pathOpacity = 0x3cf0c0, 0.62
	pathHalfM             = 0.55
	// States nearer together than a step are skipped, and a longer stride than a leap is a rescue, not a drive.
	pathStepM, pathLeapM = 1.0, 40.0
)

// addPath lays a ribbon on the road through a car's predicted states, which fades out towards the last.
func addPath(m *mesh.Mesh, w *World, car *Car) {
	if len(car.Path) == 0 {
		return
	}
	edges := func(at *game.Car, dir geom.Vec) (left, right mesh.V) {
		ground := w.GroundUnder(at)
		return ground.Over(at.Pos.Along(dir.Right(), -pathHalfM)), ground.Over(at.Pos.Along(dir.Right(), pathHalfM))
	}
	from, opacity := &car.Car, pathOpacity
	var corners [4]mesh.V
	for i := range car.Path {
		to := &car.Path[i]
		stride := to.Pos.Dist(from.Pos)
		if stride > pathLeapM || to.RescuedSince(from) && from != &car.Car {
			return
		} else if stride < pathStepM {
			continue
		}
		dir := to.Pos.Sub(from.Pos).Scale(1 / stride)
		corners[0], corners[1] = corners[3], corners[2]
		if from == &car.Car {
			corners[0], corners[1] = edges(from, dir)
		}
		corners[3], corners[2] = edges(to, dir)
		w.beginOnRoad(m, to.Along, stride)
		m.Soft = mesh.LongEdges << 1
		gone := float64(i+1) / float64(len(car.Path))
		left := pathOpacity * (1 - gone*gone)
		m.Streak(mesh.Hex(pathTint), corners, opacity, left)
		from, opacity = to, left
	}
}
