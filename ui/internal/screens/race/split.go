package race

import (
	"image"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
)

// splitWindow shares a window between two players, side by side, which leaves each a long view of the road. The ground that
// shows between them is the divider.
func splitWindow(window image.Point) (first, second image.Rectangle) {
	const dividerShare = 1.0 / 320 // of the width, on each side of the middle
	width := max(window.X/2-max(int(float64(window.X)*dividerShare), 1), 1)
	return image.Rect(0, 0, width, window.Y), image.Rect(window.X-width, 0, window.X, window.Y)
}

func (r *Screen) seatViews() [2]*seatView { return [2]*seatView{&r.seatView, r.second} }

func (r *Screen) drawSplit(win *shell.Window, g *play.Game) {
	var parts [2]hud.Half
	for seat, o := range r.seatViews() {
		px, scale := o.Scene.Area, win.Form.Scale()
		parts[seat] = hud.Half{
			Area:   paint.Rect{X: float64(px.Min.X) / scale, W: float64(px.Dx()) / scale, H: win.Form.Bounds.H},
			View:   o.View(win, g, seat),
			Locate: func(car *game.Car) (geom.Vec, bool) { return win.LocateOn(&o.Scene, car) },
		}
	}
	r.HUD.DrawSplit(win.Form.Sheet, parts)
}

// spectateSplit has each player switch car with their own steering, since the menu's keys may be the other's.
func (r *Screen) spectateSplit(win *shell.Window, frame *client.Frame) {
	for seat, o := range r.seatViews() {
		switch tapped := win.SeatInput(seat, len(frame.Mine)).Tapped; {
		case !o.free(win, frame, seat):
		case tapped&device.SteerLeft != 0:
			o.switchCar(frame, -1)
		case tapped&device.SteerRight != 0:
			o.switchCar(frame, 1)
		}
	}
}
