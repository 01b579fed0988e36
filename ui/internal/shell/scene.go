package shell

import (
	"image"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/render/scene"
)

// MaxCatchUp is the most time that a scene makes up after a stall.
const MaxCatchUp = 100 * time.Millisecond

// Scene is the race that is drawn behind a screen.
type Scene struct {
	World   *scene.World
	Camera  scene.Camera
	Cars    []scene.Car
	Tick    float64
	Overlay scene.Overlay
	Area    image.Rectangle // in pixels; if empty, the whole window
}

// Viewport returns the pixels that the scene takes, in a window of a size.
func (s *Scene) Viewport(window image.Point) image.Rectangle {
	if s.Area.Empty() {
		return image.Rectangle{Max: window}
	}
	return s.Area
}

// Right returns the direction on the ground, at a car, that the camera draws to the right.
func (s *Scene) Right(car *game.Car, size image.Point) geom.Vec {
	height := s.World.HeightOf(car)
	across := func(offset geom.Vec) float64 {
		x, _, _ := s.Camera.Project(car.Pos.Add(offset), height, image.Rectangle{Max: size})
		return x
	}
	here := across(geom.Vec{})
	return geom.Dir(geom.Vec{X: across(geom.Vec{X: 1}) - here, Y: across(geom.Vec{Y: 1}) - here}.Angle())
}

// Painted returns a car in a colour, with the number that goes with it.
func Painted(car game.Car, colour int) scene.Car {
	return scene.Car{Car: car, Colour: colour, Number: hud.Number(colour)}
}

// Scenes returns the views on show.
func (w *Window) Scenes() []*Scene {
	if w.Scene == nil {
		return nil
	}
	return append([]*Scene{w.Scene}, w.Beside...)
}

// Adjust sets a camera as the player likes it.
func (w *Window) Adjust(camera *scene.Camera) {
	camera.NorthUp, camera.Calm = w.Settings.NorthUp, w.Settings.ReducedMotion
	camera.Lively, camera.Distance = !camera.Calm, w.Settings.CameraDistance.Scale()
}

// Locate returns the place on the sheet just above a car.
func (w *Window) Locate(car *game.Car) (geom.Vec, bool) { return w.LocateOn(w.Scene, car) }

// LocateOn is Locate for one of several views.
func (w *Window) LocateOn(s *Scene, car *game.Car) (geom.Vec, bool) {
	x, y, visible := s.Camera.Project(car.Pos, s.World.HeightOf(car)+hud.TagHeightM, s.Viewport(w.Size))
	return w.Form.FromPixels(geom.Vec{X: x, Y: y}), visible
}
