// Package shell is the window that the screens are shown in: its frames, the way from one screen to the next, and
// the jobs that run away from the frame. It knows no screen.
package shell

import (
	"cmp"
	"context"
	"image"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// settingsEvery is how often settings are saved while a held key keeps changing them.
const settingsEvery = 500 * time.Millisecond

// Options says how to open a shell.
type Options struct {
	Home    string // the data folder; if empty, nothing is kept
	Name    string // the player's in this run; if empty, the remembered one
	NoAudio bool
	Quality *datafolder.Quality // for this run; if nil, the remembered one
	// Unattended says that nobody drives, so that nothing need pause when the window loses the focus.
	Unattended bool
}

// Shell makes a window's frames. It needs no display: input goes in, and a sheet and a scene come out.
type Shell struct {
	Window
	Folder    *datafolder.Folder
	Clipboard device.Clipboard

	options  Options
	services []Closer
	saved    datafolder.Settings
	saveAt   time.Duration
	hadFocus bool

	copying, pasting *Job
	pasted           []rune // for the next frame
}

// New returns a shell that has no screen yet.
func New(options Options) (*Shell, error) {
	sheet, err := paint.NewSheet()
	if err != nil {
		return nil, err
	}
	s := &Shell{options: options, Clipboard: device.SystemClipboard()}
	s.Folder, s.saved = datafolder.Open(options.Home)
	s.Window = Window{
		Form: widget.Form{Sheet: sheet}, Settings: s.saved, NoAudio: options.NoAudio, Backdrop: Backdrop{Build: NewDemo},
		Name: cmp.Or(wire.Clean(options.Name, wire.MaxNameRunes), s.saved.Name),
	}
	s.runQuality = options.Quality
	s.Jobs = newJobs(&s.Window)
	return s, nil
}

// Attach adds something that outlives the screens, and is closed with the window. If it has an Update method, that
// is called in each frame before the screen's.
func (s *Shell) Attach(service Closer) { s.services = append(s.services, service) }

// SetFocused says whether the window has the desktop's focus. One that has never had it, as under a display with no
// window manager, has not lost it.
func (s *Shell) SetFocused(focused bool) {
	s.hadFocus = s.hadFocus || focused
	s.Unfocused = s.hadFocus && !focused && !s.options.Unattended
}

// Step makes one frame, of a size in pixels.
func (s *Shell) Step(keys device.State, size image.Point) {
	win := &s.Window
	s.Now, s.Elapsed = keys.Now, keys.Now-s.Now
	s.noteIdleness(&keys)
	s.Keys, s.Size = keys, size
	s.Beside = nil
	s.SlimToast = false
	s.KeepAwake = false
	s.FullVolume = false
	s.FullQuality = false
	s.Form.Reset(size.X, size.Y)
	keys.Pointer = s.Form.FromPixels(keys.Pointer)
	if s.Form.Editing() {
		keys.Typed = append(keys.Typed, s.pasted...)
	}
	s.pasted = nil
	s.Form.Begin(keys.Input)
	s.Settings.Muted = s.Settings.Muted != keys.ToggleMute
	s.Settings.FullScreen = s.Settings.FullScreen != keys.ToggleFullScreen

	s.turn() // first, so that a screen that has been left hears no more of its jobs
	for _, service := range s.services {
		if running, ok := service.(Screen); ok {
			running.Update(win)
		}
	}
	s.Jobs.deliver()
	s.turn()
	s.screen.Update(win)
	if s.Scene != nil && s.Beside == nil { // what is left of a split screen fills the window
		s.Scene.Area = image.Rectangle{}
	}
	s.Form.End()
	s.noticePad()
	s.useClipboard()
	s.drawToast(s.Folder)
	if s.Now >= s.saveAt {
		s.saveSettings()
	}
}

// useClipboard copies and pastes for a field. A paste waits for the copy before it, or it might bring the older text.
func (s *Shell) useClipboard() {
	clipboard := s.Clipboard
	if text := s.Form.Copied(); text != "" {
		s.copying = s.Jobs.Start(Job{After: s.copying, Work: func(context.Context) error { return clipboard.Write(text) }, Then: s.Warn})
	}
	if !s.Keys.Paste || !s.Form.Editing() {
		return
	}
	var line []rune
	s.pasting.Cancel()
	s.pasting = s.Jobs.Start(Job{After: s.copying, Work: func(context.Context) (err error) {
		line, err = clipboard.Line()
		return err
	}, Then: func(err error) {
		s.pasted = line
		s.Warn(err)
	}})
}

func (s *Shell) saveSettings() {
	if s.Settings.Quality != s.saved.Quality {
		s.runQuality = nil
	}
	if s.Settings != s.saved {
		s.saved, s.saveAt = s.Settings, s.Now+settingsEvery
		s.Folder.SaveSettings(s.Settings)
	}
}

// Close waits until the goodbyes are said and the files are written. It returns why the window had to close, or else
// what could not be saved.
func (s *Shell) Close() error {
	if s.Closing {
		return s.failure
	}
	s.Closing = true
	s.Jobs.endLife()
	s.closeScreens(nil)
	for _, service := range s.services {
		service.Close(&s.Window)
	}
	s.saveSettings()
	s.failure = cmp.Or(s.failure, s.Jobs.finish())
	s.Folder.Close()
	return s.failure
}
