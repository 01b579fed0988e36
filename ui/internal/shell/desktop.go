package shell

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/awake"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/icon"
	"ghostline/ui/internal/softgl"
	"ghostline/ui/internal/sound"
)

// The window's size, before the monitor's scaling, unless another is asked for.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

const minWidth, minHeight = 320, 240

// Display says how to put a shell on the desktop.
type Display struct {
	Width, Height int
	ExitAfter     time.Duration           // 0 is never
	LastFrame     func(image.Image) error // if set, takes a picture of the window as it closes
}

// Run shows the window until the player quits, the time is up or ctx ends, and then closes the
// shell. Call it once, from the main goroutine.
func (s *Shell) Run(ctx context.Context, options Display) (Stats, error) {
	ebiten.SetWindowTitle("Ghostline")
	ebiten.SetWindowIcon(icon.Images())
	ebiten.SetWindowSize(cmp.Or(options.Width, DefaultWidth), cmp.Or(options.Height, DefaultHeight))
	ebiten.SetWindowSizeLimits(minWidth, minHeight, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetFullscreen(s.Settings.FullScreen)
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetScreenClearedEveryFrame(false) // each frame covers all of it
	// One Update for each Draw: the race keeps its own time, and each frame samples it at the moment of drawing.
	ebiten.SetTPS(ebiten.SyncWithFPS)

	d := &desktop{Shell: s, display: options, stopped: ctx.Done(), fullScreen: s.Settings.FullScreen}
	d.onOpen = softgl.Prepare()
	err := ebiten.RunGame(d)
	d.awake.Keep(false)
	failure := s.Close()
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return Stats{}, fmt.Errorf("cannot show the window; check the display (DISPLAY) and the graphics driver: %s", cause)
	}
	stats := d.meter.stats()
	stats.Quality = d.painter.Quality().String()
	return stats, failure
}

// desktop is the shell's only contact with a real screen and real keys.
type desktop struct {
	*Shell
	display Display
	stopped <-chan struct{}

	size       image.Point // in physical pixels
	fullScreen bool        // as last asked of the desktop
	opened     time.Time
	onOpen     func()
	poller     device.Poller
	awake      awake.Display
	meter      meter
	painter    Painter
	speakers   *Speakers // nil if sound is forbidden
}

func (d *desktop) Update() error {
	if d.opened.IsZero() {
		d.opened = time.Now()
		d.onOpen()
		d.speakers = OpenSpeakers(&d.Window, sound.Play)
		d.Form.UseSystemFonts(d.Jobs.life, d.options.Home)
	}
	keys := d.poller.Poll(d.bindings(), d.mappings())
	keys.Now = time.Since(d.opened)
	d.SetFocused(ebiten.IsFocused())
	began := time.Now()
	d.Step(keys, d.size)
	d.poller.Follow(&d.Form)
	d.awake.Keep(d.KeepAwake)
	if d.fullScreen != d.Settings.FullScreen {
		d.fullScreen = d.Settings.FullScreen
		ebiten.SetFullscreen(d.fullScreen)
	}
	if d.speakers != nil {
		d.speakers.Follow(&d.Window)
	}
	d.meter.work(began)
	if !d.over(keys.Now) {
		return nil
	}
	if d.display.LastFrame != nil {
		d.Quit(d.display.LastFrame(d.screenshot()))
	}
	return ebiten.Termination
}

func (d *desktop) over(now time.Duration) bool {
	select {
	case <-d.stopped:
		return true
	default:
		limit := d.display.ExitAfter
		return d.quit || ebiten.IsWindowBeingClosed() || limit > 0 && now >= limit
	}
}

// Draw only marks the library's offscreen image as changed, so that DrawFinalScreen is called. Without a graphics card,
// copying that image to the window would cost a third of each frame.
func (d *desktop) Draw(offscreen *ebiten.Image) {
	defer d.meter.work(time.Now())
	d.meter.frame(time.Since(d.opened))
	if d.painter.Compose(&d.Window) {
		d.meter.drawn++
		d.painter.Touch(offscreen)
	}
}

// DrawFinalScreen draws straight on the window.
func (d *desktop) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, _ ebiten.GeoM) {
	defer d.meter.work(time.Now())
	d.painter.Draw(screen, &d.Window)
}

// LayoutF asks for one pixel of ours for each of the monitor's, so that nothing is stretched at any scaling.
func (d *desktop) LayoutF(width, height float64) (float64, float64) {
	scale := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		scale = monitor.DeviceScaleFactor()
	}
	d.size = physicalSize(width, height, scale)
	return float64(d.size.X), float64(d.size.Y)
}

// Layout completes ebiten.Game, which prefers LayoutF.
func (d *desktop) Layout(width, height int) (int, int) { return width, height }

func physicalSize(width, height, scale float64) image.Point {
	return image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1))
}

// screenshot draws the frame afresh, because a hidden window has none to read.
func (d *desktop) screenshot() image.Image {
	frame, pixels := ebiten.NewImage(d.size.X, d.size.Y), image.NewRGBA(image.Rectangle{Max: d.size})
	d.painter.Compose(&d.Window)
	d.painter.Draw(frame, &d.Window)
	frame.ReadPixels(pixels.Pix)
	return pixels
}
