package scene

import (
	"ghostline/game"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// field is what a world knows of one race's cars.
type field struct {
	race  *game.Race // or nil
	boxes []gridBox
}

// class returns that of the cars, which is classic in a world that has no race.
func (f *field) class() *game.Class {
	if f.race == nil {
		return game.Classic
	}
	return f.race.Class
}

// gridBox is the place on the grid that is marked out for one car.
type gridBox struct {
	ground mesh.Plane
	frame  mesh.Frame
	along  float64
}

// For returns the world as it looks for a race of so many cars. The two share their scenery.
func (w *World) For(race *game.Race, cars int) *World {
	dressed := *w
	dressed.field = field{race: race}
	for _, car := range race.Grid(cars).Cars {
		if w.Theme.Wooded && art.Loose(race.Spot(&car).Surface) { // nobody paints a forest track
			continue
		}
		ground := w.GroundUnder(&car)
		dressed.boxes = append(dressed.boxes, gridBox{ground, mesh.Resting(ground, car.Nose()), car.Along})
	}
	return &dressed
}

func (w *World) addGridBoxes(m *mesh.Mesh, lens *mesh.Lens) {
	const frontM, halfM, paintM, armM = 2.7, 1.35, 0.16, 1.5
	for i := range w.boxes {
		box := &w.boxes[i]
		if !lens.Sees(box.ground.Origin, frontM+halfM) {
			continue
		}
		w.beginOnRoad(m, box.along, frontM)
		m.Frame, m.Soft = box.frame, mesh.AllEdges
		paint := w.Theme.Ground(mesh.Hex(art.White).Times(0.9), box.ground)
		for _, r := range [...][4]mesh.V{
			mesh.Rect(frontM-paintM, frontM, -halfM, halfM, 0),
			mesh.Rect(frontM-armM, frontM, -halfM, paintM-halfM, 0),
			mesh.Rect(frontM-armM, frontM, halfM-paintM, halfM, 0),
		} {
			m.Flat(paint, r[:]...)
		}
	}
}

// beginOnRoad starts a piece that lies flat on the road, which may be a bridge's if one is within reach.
func (w *World) beginOnRoad(m *mesh.Mesh, along, reachM float64) {
	if _, onBridge := w.Decked(along, reachM); onBridge {
		m.Begin(art.DeckSkidLayer).Veiled = true
	} else {
		m.Begin(art.SkidLayer)
	}
}
