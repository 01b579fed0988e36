package ui

import (
	"fmt"
	"math"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const volumeStep = 5

// settingsScreen lies over another screen, which runs on behind it without input.
type settingsScreen struct {
	back   screen
	volume widget.Slider
	keys   keyTable
}

// newSettings returns the settings screen, which leads back to another.
func newSettings(_ *app, back screen) screen { return &settingsScreen{back: back} }

func (s *settingsScreen) update(a *app) {
	const width, height, leftWidth = 940, 600, 320
	s.runBehind(a)
	f := &a.form
	f.Grid()
	hints := formHints("Back")
	if s.keys.listen(a); s.keys.waiting {
		hints = []widget.Hint{{Key: "Esc", Does: "Cancel"}}
	}
	p := newPage(f, width, height, "Settings", hints...)
	if g := a.party; g != nil && !g.status.Lobby.Solo {
		f.Text(p.header, "The game goes on meanwhile.", paint.Small, paint.Amber, paint.Right)
	}

	left := p.body.CutLeft(leftWidth, 36)
	done := left.CutBottom(widget.Height, gap)
	toggle := func(name string, on *bool) { f.Toggle(left.CutTop(widget.Height, gap), name, on) }
	label(f, &left, "Sound")
	s.volumeRow(a, left.CutTop(widget.Height, gap))
	toggle("Mute", &a.settings.Muted)
	left.CutTop(gap, 0)
	label(f, &left, "Picture")
	toggle("Full screen", &a.settings.FullScreen)
	toggle("North-up camera", &a.settings.NorthUp)
	toggle("Reduced motion", &a.settings.ReducedMotion)
	f.Paragraph(left, aboutSetting(f.Focused(), a.options.NoAudio), paint.Small, paint.Muted, paint.Left)
	s.keys.draw(a, p.body)
	if f.Button(done, "Done") || f.Take(widget.Back) {
		a.show(s.back)
	}
	if a.now >= a.saveSettingsAt {
		a.saveSettings()
	}
}

// runBehind gives the screen behind its frame, and keeps only the stage that it sets.
func (s *settingsScreen) runBehind(a *app) {
	keys, form := a.keys, a.form
	a.keys = device.State{}
	a.form.Mute()
	s.back.update(a)
	a.keys, a.form = keys, form
	a.form.Marks = a.form.Marks[:0]
}

// close closes the screen behind too, unless that is where the player goes.
func (s *settingsScreen) close(a *app) {
	if back, ok := s.back.(closer); ok && (a.next != s.back || a.closing) {
		back.close(a)
	}
}

func (s *settingsScreen) volumeRow(a *app, r paint.Rect) {
	const steps = home.FullVolume / volumeStep
	before := a.settings.Volume()
	share := a.form.Level(r, &s.volume, widget.Level{
		Label: "Volume", Value: fmt.Sprint(before, "%"), Share: float64(before) / home.FullVolume, Steps: steps,
	}, a.buttonDown())
	if a.settings.SetVolume(int(math.Round(share * home.FullVolume))); a.settings.Volume() != before {
		a.settings.Muted = false // or the player could not hear what they choose
	}
}

func aboutSetting(name string, noAudio bool) string {
	if noAudio && (name == "Volume" || name == "Mute") {
		return "This run is silent: it was started with --no-audio."
	}
	return map[string]string{
		"Volume":          "Left and right change it.",
		"Mute":            "F10 does this on any screen.",
		"Full screen":     "F11 does this on any screen.",
		"North-up camera": "The map stays still, and the car turns on it.",
		"Reduced motion":  "A steadier camera, and no race moving behind the menus.",
	}[name]
}
