package shell

import (
	"image"
	"testing"
	"time"

	"ghostline/server/race"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/widget"
)

// easel is a shell with a painter, and a screen that a test writes.
type easel struct {
	*Shell
	painter Painter
	update  func(*Window)
}

func (e *easel) Update(w *Window) { e.update(w) }

func newEasel(t *testing.T, options Options, update func(*Window)) *easel {
	t.Helper()
	s, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	e := &easel{Shell: s, update: update}
	s.Show(e)
	return e
}

// run makes frames at a rate for a while, and returns how many of them were to be drawn.
func (e *easel) run(d time.Duration, fps int, keys device.State) (drawn int) {
	for end := e.Now + d; e.Now < end; {
		keys.Now = e.Now + time.Second/time.Duration(fps)
		e.Step(keys, image.Pt(64, 36))
		if e.painter.Compose(&e.Window) {
			drawn++
		}
	}
	return drawn
}

func TestAMenuThatIsLeftAloneIsHardlyDrawnUntilSomethingHappens(t *testing.T) {
	words := "Waiting"
	e := newEasel(t, Options{}, func(w *Window) {
		w.ShowBackdrop()
		w.Form.Text(w.Form.Bounds, words, paint.Body, paint.Bright, paint.Left)
	})
	e.Backdrop.Course = race.DefaultSettings().Course
	e.Backdrop.Demo = NewDemo(e.Backdrop.Course)
	if drawn := e.run(time.Second, 10, device.State{}); drawn != 10 {
		t.Errorf("%d of the first 10 frames were drawn", drawn)
	}
	e.run(restsAfter, 10, device.State{})
	if drawn := e.run(2*drawAtLeastEvery, 10, device.State{}); drawn != 2 {
		t.Errorf("at rest, %d of 60 frames were drawn; want 2", drawn)
	}
	words = "A friend has joined"
	if drawn := e.run(time.Second/10, 10, device.State{}); drawn != 1 {
		t.Error("new words were not drawn at once")
	}
	before := e.Scene.Tick
	e.run(time.Second/10, 10, device.State{Input: widget.Input{Pressed: widget.Down}})
	if drawn := e.run(time.Second, 10, device.State{}); drawn != 10 || e.Scene.Tick <= before {
		t.Errorf("after a key, %d of 10 frames were drawn, and the race went from tick %v to %v", drawn, before, e.Scene.Tick)
	}
}

func TestOnlyTheAutomaticQualityFollowsASlowMachine(t *testing.T) {
	demo := NewDemo(race.DefaultSettings().Course)
	for name, c := range map[string]struct {
		setting datafolder.Quality
		flag    *datafolder.Quality
		study   bool
		want    scene.Quality
	}{
		"automatic":               {want: scene.Medium},
		"chosen":                  {setting: datafolder.High, want: scene.High},
		"given for the run":       {setting: datafolder.High, flag: new(datafolder.Low), want: scene.Low},
		"a study":                 {study: true, want: scene.High},
		"a study, with a setting": {setting: datafolder.Low, study: true, want: scene.High},
	} {
		e := newEasel(t, Options{Quality: c.flag}, func(w *Window) {
			demo.advance(w.Elapsed)
			w.Scene, w.FullQuality = &demo.Scene, c.study
		})
		e.Settings.Quality, e.saved.Quality = c.setting, c.setting
		e.run(2*time.Second, 25, device.State{})
		if got := e.painter.Quality(); got != c.want {
			t.Errorf("%s: the quality is %v; want %v", name, got, c.want)
		}
	}
}

func TestThePanesAndTheGroundBetweenThemCoverTheWindowOnce(t *testing.T) {
	panes := []image.Rectangle{image.Rect(0, 0, 9, 5), image.Rect(11, 0, 20, 5), image.Rect(0, 7, 9, 12)}
	p := Painter{size: image.Pt(20, 12)}
	for _, pane := range panes {
		p.shots = append(p.shots, shot{viewport: pane})
	}
	for i := range p.size.X * p.size.Y {
		pixel, count := image.Pt(i%p.size.X, i/p.size.X), 0
		for _, r := range append(p.uncovered(), panes...) {
			if pixel.In(r) {
				count++
			}
		}
		if count != 1 {
			t.Fatalf("%v is covered %d times", pixel, count)
		}
	}
}
