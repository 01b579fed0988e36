// Package settings is the screen for sound, picture, driving aids, keys and pads.
package settings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const volumeStep, rowHeight = 5, 38

// subpage is a page of bindings, which the first page leads to.
type subpage interface {
	title() string
	// listen comes first in each frame, and reports whether the page waits for a key or a lever.
	listen(*shell.Window) (waiting bool)
	draw(win *shell.Window, body, foot paint.Rect)
}

// screen lies over another screen, which runs on behind it without input.
type screen struct {
	back    shell.Screen
	running bool // a game with others goes on behind it
	volume  widget.Slider
	open    subpage // nil on the first page
}

// Item returns the button that opens the settings from a pause. With running, they warn that the game goes on.
func Item(win *shell.Window, running bool) page.Item {
	return page.Item{ID: "settings", Label: "Settings", Do: func() {
		win.Show(&screen{back: win.Screen(), running: running})
	}}
}

// New returns the settings over another screen.
func New(back shell.Screen) shell.Screen { return &screen{back: back} }

func (s *screen) Behind() shell.Screen { return s.back }

func (s *screen) Update(win *shell.Window) {
	const width = 940
	s.runBehind(win)
	f := &win.Form
	f.Grid()
	title, hints := "Settings", page.Hints("Back")
	if s.open != nil {
		title = s.open.title()
		if s.open.listen(win) {
			hints = waitingHints(s.open)
		}
	}
	p := page.New(f, width, page.LargeHeight, title, hints...)
	if s.running {
		f.Text(p.Header, "The game goes on meanwhile.", paint.Small, paint.Amber, paint.Right)
	}
	foot := p.Body.CutBottom(widget.Height, page.Gap)
	if s.open == nil {
		s.firstPage(win, p.Body, foot)
		return
	}
	s.open.draw(win, p.Body, foot)
	if page.Back(f, &foot, "Back") {
		win.Refocus(s.open.title())
		s.open = nil
	}
}

func waitingHints(open subpage) []widget.Hint {
	hints := []widget.Hint{{Key: "Esc", PadKey: "Esc", Does: "Cancel"}}
	if _, levers := open.(*padTable); levers {
		hints = append(hints, widget.Hint{Key: "Enter", PadKey: "Enter", Does: "Leave as it is"}, widget.Hint{Key: "Delete", Does: "Unbind"})
	}
	return hints
}

func (s *screen) firstPage(win *shell.Window, r, foot paint.Rect) {
	const leftWidth = 320
	f, settings := &win.Form, &win.Settings
	left := r.CutLeft(leftWidth, 36)
	row := func() paint.Rect { return left.CutTop(widget.Height, page.Gap) }
	page.Label(f, &left, "Sound")
	s.volumeRow(win, row())
	f.Toggle("mute", row(), "Mute", &settings.Muted)
	left.CutTop(page.Gap, 0)
	page.Label(f, &left, "Picture")
	f.Toggle("full screen", row(), "Full screen", &settings.FullScreen)
	choose(f, row(), widget.Stepper{ID: "graphics", Label: "Graphics"}, &settings.Quality, datafolder.Qualities(), "automatic")
	choose(f, row(), widget.Stepper{ID: "camera distance", Label: "Camera"}, &settings.CameraDistance, datafolder.CameraDistances(), "normal")
	f.Toggle("north-up camera", row(), "North-up camera", &settings.NorthUp)
	f.Toggle("reduced motion", row(), "Reduced motion", &settings.ReducedMotion)

	aidTable(win, &r)
	page.Label(f, &r, "Controls")
	for _, sub := range [...]subpage{&keyTable{}, &padTable{}} {
		if f.Button(sub.title(), r.CutTop(widget.Height, page.Gap), sub.title()) {
			s.open = sub
			win.Refocus("")
		}
	}
	if f.Button("done", foot.CutLeft(leftWidth, 36), "Done") || f.Take(widget.Back) {
		win.Show(s.back)
	}
	f.Text(foot, aboutSetting(f.Focused(), win.NoAudio), paint.Small, paint.Muted, paint.Left)
}

// choose steps through a setting's choices, of which the empty one is the default.
func choose[Choice ~string](f *widget.Form, r paint.Rect, s widget.Stepper, chosen *Choice, choices []Choice, defaultName string) {
	s.Value = page.Capitalised(cmp.Or(string(*chosen), defaultName))
	step := f.Step(r, s)
	*chosen = choices[(slices.Index(choices, *chosen)+step+len(choices))%len(choices)]
}

// runBehind gives the screen behind its frame, and keeps only the scene that it sets.
func (s *screen) runBehind(win *shell.Window) {
	keys, form := win.Keys, win.Form
	win.Keys = device.State{}
	win.Form.DropInput()
	s.back.Update(win)
	win.Keys, win.Form = keys, form
	win.Form.Marks = win.Form.Marks[:0]
}

func (s *screen) volumeRow(win *shell.Window, r paint.Rect) {
	const steps = datafolder.FullVolume / volumeStep
	before := win.Settings.Volume()
	share := win.Form.Level(r, &s.volume, widget.Level{
		ID: "volume", Label: "Volume", Value: fmt.Sprint(before, "%"), Share: float64(before) / datafolder.FullVolume, Steps: steps,
	})
	win.Settings.SetVolume(int(math.Round(share * datafolder.FullVolume)))
	if win.Settings.Volume() != before {
		win.Settings.Muted = false // or the player could not hear what they choose
	}
}

func aboutSetting(id string, noAudio bool) string {
	if noAudio && (id == "volume" || id == "mute") {
		return "This run is silent: it was started with --no-audio."
	}
	return map[string]string{
		"volume":          "Left and right change it.",
		"mute":            "F10 does this on any screen.",
		"full screen":     "F11 does this on any screen.",
		"north-up camera": "The map stays still, and the car turns on it.",
		"reduced motion":  "A steadier camera, and no race moving behind the menus.",
		"camera distance": "From further away you see more of the road.",
		"graphics":        "Automatic picks the best that runs smoothly.",
	}[id]
}
