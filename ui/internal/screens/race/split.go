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

func (r *Screen) split() bool { return len(r.views) > 1 }

// paneOf returns one seat's part of a window. Two players sit side by side, which leaves each a long view of the road,
// and more have a quarter each. The ground that shows between the panes is the divider.
func paneOf(window image.Point, seat, seats int) image.Rectangle {
	const dividerShare = 1.0 / 320 // of the width, on each side of the middle
	inset := max(int(float64(window.X)*dividerShare), 1)
	size := image.Pt(max(window.X/2-inset, 1), window.Y)
	if seats > 2 {
		size.Y = max(window.Y/2-inset, 1)
	}
	spare := window.Sub(size)
	return image.Rectangle{Max: size}.Add(image.Pt(seat%2*spare.X, seat/2*spare.Y))
}

func (r *Screen) shareWindow(win *shell.Window) {
	win.Beside = nil
	for seat, o := range r.views {
		o.Scene.Area = paneOf(win.Size, seat, len(r.views))
		if seat > 0 {
			win.Beside = append(win.Beside, &o.Scene)
		}
	}
}

func (r *Screen) drawSplit(win *shell.Window, g *play.Game) {
	panes := make([]hud.Pane, len(r.views))
	for seat, o := range r.views {
		px, scale := o.Scene.Area, win.Form.Scale()
		panes[seat] = hud.Pane{
			Area: paint.Rect{
				X: float64(px.Min.X) / scale, Y: float64(px.Min.Y) / scale, W: float64(px.Dx()) / scale, H: float64(px.Dy()) / scale,
			},
			View:   o.View(win, g, seat),
			Locate: func(car *game.Car) (geom.Vec, bool) { return win.LocateOn(&o.Scene, car) },
		}
	}
	r.HUD.DrawSplit(win.Form.Sheet, panes)
}

// spectateSplit has each player switch car with their own steering, since the menu's keys may be another's.
func (r *Screen) spectateSplit(win *shell.Window, frame *client.Frame) {
	for seat, o := range r.views {
		switch tapped := win.SeatInput(seat, len(frame.Mine)).Tapped; {
		case !o.free(win, frame, seat):
		case tapped&device.SteerLeft != 0:
			o.switchCar(frame, -1)
		case tapped&device.SteerRight != 0:
			o.switchCar(frame, 1)
		}
	}
}
