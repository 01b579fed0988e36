package ui

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/internal/safefile"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/sound"
)

// window is the app's only contact with a real screen and real keys.
type window struct {
	app     *app
	stopped <-chan struct{}

	size       image.Point // in physical pixels
	fullScreen bool        // as last asked of the desktop
	opened     time.Time
	desk       device.Desk
	meter      meter
	renderers  [2]render.Renderer // for the stage, and the one beside it
	canvas     paint.Canvas
	speakers   *speakers // nil if sound is forbidden
}

func (w *window) Update() error {
	if w.opened.IsZero() {
		w.opened = time.Now()
		w.speakers = openSpeakers(w.app, sound.Play)
		w.app.form.UseSystemFonts(w.app.life, w.app.options.Home)
	}
	keys := w.desk.Poll(w.app.bindings())
	keys.Now = time.Since(w.opened)
	w.app.step(keys, w.size)
	if w.fullScreen != w.app.settings.FullScreen {
		w.fullScreen = w.app.settings.FullScreen
		ebiten.SetFullscreen(w.fullScreen)
	}
	if w.speakers != nil {
		w.speakers.follow(w.app)
	}
	if !w.over(keys.Now) {
		return nil
	}
	if path := w.app.options.Screenshot; path != "" {
		w.app.failure = cmp.Or(w.app.failure, w.screenshot(path))
	}
	return ebiten.Termination
}

func (w *window) over(now time.Duration) bool {
	select {
	case <-w.stopped:
		return true
	default:
		limit := w.app.options.ExitAfter
		return w.app.quit || ebiten.IsWindowBeingClosed() || limit > 0 && now >= limit
	}
}

func (w *window) Draw(screen *ebiten.Image) {
	w.meter.frame(time.Since(w.opened))
	w.paint(screen)
}

func (w *window) paint(dst *ebiten.Image) {
	if s := w.app.stage; s == nil || !s.area.Empty() {
		dst.Fill(paint.Ink)
	}
	for i, s := range [...]*stage{w.app.stage, w.app.beside} {
		if s != nil {
			w.renderers[i].Overlay = s.overlay
			w.renderers[i].Draw(dst.SubImage(s.viewport(w.size)).(*ebiten.Image), s.world, &s.camera, s.cars, s.tick)
		}
	}
	w.canvas.Draw(dst, w.app.form.Sheet)
}

// LayoutF asks for one pixel of ours for each of the monitor's, so that nothing is stretched at any scaling.
func (w *window) LayoutF(width, height float64) (float64, float64) {
	scale := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		scale = monitor.DeviceScaleFactor()
	}
	w.size = physicalSize(width, height, scale)
	return float64(w.size.X), float64(w.size.Y)
}

// Layout completes ebiten.Game, which prefers LayoutF.
func (w *window) Layout(width, height int) (int, int) { return width, height }

func physicalSize(width, height, scale float64) image.Point {
	return image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1))
}

// screenshot draws the frame afresh, because a hidden window has none to read.
func (w *window) screenshot(path string) error {
	frame, pixels := ebiten.NewImage(w.size.X, w.size.Y), image.NewRGBA(image.Rectangle{Max: w.size})
	w.paint(frame)
	frame.ReadPixels(pixels.Pix)
	var file bytes.Buffer
	err := png.Encode(&file, pixels)
	if err == nil {
		err = safefile.Write(path, file.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot save the screenshot: %w", err)
	}
	return nil
}
