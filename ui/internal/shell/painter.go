package shell

import (
	"image"
	"slices"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/net/wire"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/flat"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/render/scene"
)

const (
	// A key may change what a paused scene holds, so the picture is drawn for this long after one.
	drawAfterInput = 300 * time.Millisecond
	// Even a still picture is drawn this often, for a desktop that has lost it or a font that has just been found.
	drawAtLeastEvery = 3 * time.Second
)

// Painter draws a window's frames, at the quality that is due. The zero value is ready to use.
type Painter struct {
	renderers [wire.MaxSeats]render.Renderer // for the scene, and those beside it
	canvas    paint.Canvas
	batch     flat.Batch
	governor  governor

	// These are of the picture that was last composed.
	quality    scene.Quality
	shots      []shot
	size       image.Point
	sheet      paint.Record
	composedAt time.Duration
}

// shot is what tells one picture of a scene from the next. Its cars move only with the tick.
type shot struct {
	world    *scene.World
	camera   scene.Camera
	tick     float64
	cars     int
	viewport image.Rectangle
}

// Compose makes the picture of the frame that the window has just made. It does nothing, and reports false, if the
// last picture will do.
func (p *Painter) Compose(w *Window) bool {
	scenes := w.Scenes()
	shots := make([]shot, len(scenes))
	for i, s := range scenes {
		shots[i] = shot{s.World, s.Camera, s.Tick, len(s.Cars), s.Viewport(w.Size)}
	}
	moved := !slices.Equal(shots, p.shots)
	if moved && p.composedAt == w.Now-w.Elapsed && governs(w) {
		p.governor.show(view{w.Scene.World, len(scenes)})
		p.governor.frame(w.Elapsed)
	}
	quality := p.qualityFor(w)
	changed := p.sheet.Update(w.Form.Sheet) || moved || w.Size != p.size || quality != p.quality
	if !changed && w.Now-w.touchedAt > drawAfterInput && w.Now-p.composedAt < drawAtLeastEvery {
		return false
	}
	p.shots, p.size, p.quality, p.composedAt = shots, w.Size, quality, w.Now
	var others sync.WaitGroup // each further view may have a core of its own
	for i, s := range slices.Backward(scenes) {
		r := &p.renderers[i]
		r.Overlay, r.Quality = s.Overlay, quality
		compose := func() { r.Compose(s.World, &s.Camera, s.Cars, s.Tick, shots[i].viewport) }
		if i > 0 {
			others.Go(compose)
		} else {
			compose()
		}
	}
	others.Wait()
	return true
}

// governs reports whether this frame is to count for the automatic quality. The race behind a menu does not, nor a
// window in the background, to which a desktop may give few frames.
func governs(w *Window) bool {
	demo := w.Backdrop.Demo
	racing := w.Scene != nil && (demo == nil || w.Scene != &demo.Scene)
	return racing && !w.FullQuality && w.quality() == datafolder.Automatic && !w.Unfocused
}

func (p *Painter) qualityFor(w *Window) scene.Quality {
	switch chosen := w.quality(); {
	case w.FullQuality || chosen == datafolder.High:
		return scene.High
	case chosen == datafolder.Medium:
		return scene.Medium
	case chosen == datafolder.Low:
		return scene.Low
	}
	return p.governor.quality
}

// Quality returns that of the last picture.
func (p *Painter) Quality() scene.Quality { return p.quality }

// Draw covers dst with the last picture, and the window's sheet.
func (p *Painter) Draw(dst ebiten.FinalScreen, w *Window) {
	var ink ebiten.ColorScale
	ink.ScaleWithColor(paint.Ink)
	for _, r := range p.uncovered() {
		p.batch.Rect(r, ink)
	}
	p.batch.Copy(dst)
	for i := range p.shots {
		p.renderers[i].Draw(dst, p.shots[i].viewport)
	}
	p.canvas.Draw(dst, w.Form.Sheet)
	p.Touch(dst) // the library clears the window in the way that it was last drawn on, and copying is the cheaper
}

// uncovered returns the parts of the window that no scene takes.
func (p *Painter) uncovered() []image.Rectangle {
	left := []image.Rectangle{{Max: p.size}}
	for _, s := range p.shots {
		var around []image.Rectangle
		for _, r := range left {
			hole := s.viewport.Intersect(r)
			if hole.Empty() {
				around = append(around, r)
				continue
			}
			around = append(around,
				image.Rect(r.Min.X, r.Min.Y, r.Max.X, hole.Min.Y), image.Rect(r.Min.X, hole.Max.Y, r.Max.X, r.Max.Y),
				image.Rect(r.Min.X, hole.Min.Y, hole.Min.X, hole.Max.Y), image.Rect(hole.Max.X, hole.Min.Y, r.Max.X, hole.Max.Y))
		}
		left = slices.DeleteFunc(around, image.Rectangle.Empty)
	}
	return left
}

// Touch copies nothing to an image, which the library then takes to have changed.
func (p *Painter) Touch(dst ebiten.FinalScreen) {
	p.batch.Rect(image.Rectangle{}, ebiten.ColorScale{})
	p.batch.Copy(dst)
}
