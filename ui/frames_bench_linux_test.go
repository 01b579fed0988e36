package ui

import (
	"os"
	"reflect"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/game/city"
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/screens/menu"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/softgl"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// BenchmarkScreens draws each screen in a real window, while it is in use and once it has been left alone. Races that
// move are in the command's BenchmarkWindowFrames.
func BenchmarkScreens(b *testing.B) {
	if os.Getenv("DISPLAY") == "" {
		b.Skip("it needs a display; try xvfb-run")
	}
	type screen struct {
		name    string
		options Options
		enter   func(*player)
	}
	screens := []screen{
		{name: "Menu", enter: func(*player) {}},
		{name: "Settings", enter: func(p *player) { p.choose("Settings") }},
		{name: "FullLobby", enter: func(p *player) { p.Crowd() }},
		{name: "Paused", enter: func(p *player) { p.InRace(); p.Press(widget.Back) }},
		{name: "Results", enter: func(p *player) { p.InRace().EndRace() }},
		{name: "Champion", enter: func(p *player) { p.Crowd().Championship(wire.MaxRounds) }},
		{name: "Replay", options: Options{Start: Watch, Replay: uitest.Recorded(8, "Bot ")}, enter: func(*player) {}},
		{name: "CityTraffic", options: Options{Start: City, City: city.Config{Seed: 1, Cars: 100}, CityMode: WatchTraffic}, enter: func(*player) {}},
	}
	for entry := range reflect.TypeFor[menu.Entries]().Fields() {
		screens = append(screens, screen{name: entry.Name, enter: func(p *player) {
			p.Show(reflect.ValueOf(p.features.entries()).FieldByIndex(entry.Index).Interface().(func() shell.Screen)())
		}})
	}
	for _, s := range screens {
		b.Run(s.name, func(b *testing.B) {
			s.options.Home = b.TempDir()
			p := newPlayer(b, s.options)
			p.Backdrop.Demo = shell.NewDemo(p.Backdrop.Course)
			s.enter(p)
			for range 40 { // for its jobs
				p.Wait(uitest.FrameTime)
				time.Sleep(10 * time.Millisecond)
			}
			timeFrames(b, p)
		})
	}
}

func timeFrames(b *testing.B, p *player) {
	var painter shell.Painter
	var keys device.State
	var work time.Duration
	frame := func() (drawn bool) {
		began := time.Now()
		p.Frame(keys)
		drawn = painter.Compose(&p.Window)
		work += time.Since(began)
		if drawn {
			benchWindow().show(func(dst ebiten.FinalScreen) {
				began := time.Now()
				painter.Draw(dst, &p.Window)
				work += time.Since(began)
			})
		}
		return drawn
	}
	frame() // which makes the letters' images
	work = 0
	cpu := processTime(b)
	for b.Loop() {
		keys.Pointer.X = 1 - keys.Pointer.X
		frame()
	}
	b.ReportMetric((processTime(b)-cpu).Seconds()*1000/float64(b.N), "cpu-ms/op")
	b.ReportMetric(work.Seconds()*1000/float64(b.N), "work-ms/op")

	const idleFrames = 25
	p.Hold(keys, 12*time.Second)
	frame()
	drawn := 0
	for range idleFrames {
		if frame() {
			drawn++
		}
	}
	b.ReportMetric(100*float64(drawn)/idleFrames, "%-drawn-idle")
}

func processTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// window shows the frames that it is handed. A process has only one.
type window struct {
	next  chan func(ebiten.FinalScreen)
	shown chan struct{}
	draw  func(ebiten.FinalScreen)
}

var benchWindow = sync.OnceValue(func() *window {
	w := &window{next: make(chan func(ebiten.FinalScreen)), shown: make(chan struct{})}
	go func() {
		runtime.LockOSThread()
		ebiten.SetWindowSize(shell.DefaultWidth, shell.DefaultHeight)
		ebiten.SetScreenClearedEveryFrame(false)
		ebiten.SetTPS(ebiten.SyncWithFPS)
		softgl.Prepare()
		panic(ebiten.RunGame(w))
	}()
	return w
})

func (w *window) show(draw func(ebiten.FinalScreen)) {
	w.next <- draw
	<-w.shown
}

func (w *window) Update() error {
	if w.draw != nil {
		w.shown <- struct{}{}
	}
	w.draw = <-w.next
	return nil
}

func (w *window) Draw(offscreen *ebiten.Image) { new(shell.Painter).Touch(offscreen) }

func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, _ ebiten.GeoM) {
	w.draw(screen)
}

func (w *window) Layout(width, height int) (int, int) { return width, height }
