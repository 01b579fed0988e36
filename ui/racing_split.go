package ui

import (
	"image"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
)

// splitWindow shares a window between two players, side by side, which leaves each a long view of the road. The ground that
// shows between them is the divider.
func splitWindow(window image.Point) (first, second image.Rectangle) {
	const dividerShare = 1.0 / 320 // of the width, on each side of the middle
	width := max(window.X/2-max(int(float64(window.X)*dividerShare), 1), 1)
	return image.Rect(0, 0, width, window.Y), image.Rect(window.X-width, 0, window.X, window.Y)
}

func (r *racing) outlooks() [2]*outlook { return [2]*outlook{&r.outlook, r.second} }

func (r *racing) drawSplit(a *app, g *party) {
	var parts [2]hud.Half
	for seat, o := range r.outlooks() {
		px, scale := o.stage.area, a.form.Scale()
		parts[seat] = hud.Half{
			Area:   paint.Rect{X: float64(px.Min.X) / scale, W: float64(px.Dx()) / scale, H: a.form.Bounds.H},
			View:   o.view(a, g, seat),
			Locate: func(car *game.Car) (geom.Vec, bool) { return a.locateOn(&o.stage, car) },
		}
	}
	r.hud.DrawSplit(a.form.Sheet, parts)
}

// spectateSplit has each player switch car with their own steering, since the menu's keys may be the other's.
func (r *racing) spectateSplit(a *app, frame *client.Frame) {
	for seat, o := range r.outlooks() {
		switch tapped := a.hands(seat, len(frame.Mine)).Tapped; {
		case !o.free(a, frame, seat):
		case tapped&device.SteerLeft != 0:
			o.switchCar(frame, -1)
		case tapped&device.SteerRight != 0:
			o.switchCar(frame, 1)
		}
	}
}
