// Package settings is the screen for sound, picture and keys.
package settings

import (
	"fmt"
	"math"

	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const volumeStep = 5

// screen lies over another screen, which runs on behind it without input.
type screen struct {
	back    shell.Screen
	running bool // a game with others goes on behind it
	volume  widget.Slider
	keys    keyTable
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
	const width, height, leftWidth = 940, 600, 320
	s.runBehind(win)
	f := &win.Form
	f.Grid()
	hints := page.Hints("Back")
	s.keys.listen(win)
	if s.keys.waiting {
		hints = []widget.Hint{{Key: "Esc", Does: "Cancel"}}
	}
	p := page.New(f, width, height, "Settings", hints...)
	if s.running {
		f.Text(p.Header, "The game goes on meanwhile.", paint.Small, paint.Amber, paint.Right)
	}

	left := p.Body.CutLeft(leftWidth, 36)
	done := left.CutBottom(widget.Height, page.Gap)
	toggle := func(id, name string, on *bool) { f.Toggle(id, left.CutTop(widget.Height, page.Gap), name, on) }
	page.Label(f, &left, "Sound")
	s.volumeRow(win, left.CutTop(widget.Height, page.Gap))
	toggle("mute", "Mute", &win.Settings.Muted)
	left.CutTop(page.Gap, 0)
	page.Label(f, &left, "Picture")
	toggle("full screen", "Full screen", &win.Settings.FullScreen)
	toggle("north-up camera", "North-up camera", &win.Settings.NorthUp)
	toggle("reduced motion", "Reduced motion", &win.Settings.ReducedMotion)
	f.Paragraph(left, aboutSetting(f.Focused(), win.NoAudio), paint.Small, paint.Muted, paint.Left)
	s.keys.draw(win, p.Body)
	if f.Button("done", done, "Done") || f.Take(widget.Back) {
		win.Show(s.back)
	}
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
	}[id]
}
