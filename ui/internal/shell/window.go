package shell

import (
	"cmp"
	"image"
	"slices"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	// DefaultName is that of a player who has given none.
	DefaultName = "Player"
	// IgnoreAfterRace keeps the keys that a driver is still tapping from working the screen that follows a race.
	IgnoreAfterRace = time.Second
	// NoticeFor is how long a toast stays, unless it has cause to be shorter.
	NoticeFor = 9 * time.Second
	// slimToastHeight fits above a race's display.
	slimToastHeight = 16
)

// Screen is one page of the game. Each frame it lays itself out on the window's form, and acts on what the player did.
type Screen interface{ Update(*Window) }

// Closer is a screen that has something to end when the player leaves it.
type Closer interface{ Close(*Window) }

// Overlay is a screen that lies over another, which stays open and is still heard.
type Overlay interface{ Behind() Screen }

// Window is what a screen works with: this frame's input, what to draw on, and the way to the next screen. Whatever
// else a feature needs is given to it when it is made.
type Window struct {
	Keys         device.State
	Size         image.Point // in pixels
	Now, Elapsed time.Duration
	Unfocused    bool // the player has turned to another program
	Closing      bool
	idleness

	Form     widget.Form
	Scene    *Scene   // behind the form; nil is a plain ground
	Beside   []*Scene // further views, up to one for each seat, for this frame only
	Backdrop Backdrop
	// For this frame only: a race's display leaves little room for a toast, and the display must not sleep.
	SlimToast, KeepAwake bool
	// These, also for this frame only, overrule the settings, as a field test must.
	FullVolume, FullQuality bool

	// Settings are saved as they change. The three after them last for this run.
	Settings datafolder.Settings
	Name     string
	Graph    bool // races show the network graph
	NoAudio  bool

	Drivers [device.Seats]device.Driver
	Jobs    *Jobs
	// Menu makes the screen that all others lead back to.
	Menu func() Screen

	runQuality *datafolder.Quality // in place of the setting, until the player changes that

	screen, next Screen
	nextFocus    *string
	nextIgnores  time.Duration
	toast        string
	toastUntil   time.Duration
	toldOfAids   bool
	quit         bool
	failure      error
}

// Profile returns the player's name and colour.
func (w *Window) Profile() wire.Profile {
	return wire.Profile{Name: cmp.Or(w.Name, DefaultName), Colour: w.Settings.Colour}
}

// quality returns the graphics quality that the player has asked for.
func (w *Window) quality() datafolder.Quality { return *cmp.Or(w.runQuality, &w.Settings.Quality) }

// Screen returns the one on show, or the one that has been asked for in its place.
func (w *Window) Screen() Screen { return cmp.Or(w.next, w.screen) }

// Show changes the screen, once the present one has finished its frame.
func (w *Window) Show(s Screen) { w.next, w.nextIgnores = s, 0 }

// ShowMenu is Show for the menu.
func (w *Window) ShowMenu() { w.Show(w.Menu()) }

// Interrupt is Show for a screen that the player did not ask for, and so may meet with keys meant for the car.
func (w *Window) Interrupt(s Screen) { w.next, w.nextIgnores = s, IgnoreAfterRace }

// Refocus is Show for a screen that turns to another of its own pages. An empty id leaves the focus to that page.
func (w *Window) Refocus(id string) {
	w.Form.DropInput()
	w.nextFocus, w.nextIgnores = &id, 0
}

// RefocusAfterRace is to Refocus as Interrupt is to Show.
func (w *Window) RefocusAfterRace() {
	w.Refocus("")
	w.nextIgnores = IgnoreAfterRace
}

// Turning reports whether the next frame will show another screen or page.
func (w *Window) Turning() bool { return w.next != nil || w.nextFocus != nil }

// Quit closes the window after this frame. An error becomes the program's.
func (w *Window) Quit(err error) { w.quit, w.failure = true, cmp.Or(w.failure, err) }

// Quitting reports whether Quit has been called.
func (w *Window) Quitting() bool { return w.quit }

// turn goes to the page or the screen that has been asked for.
func (w *Window) turn() {
	if w.nextFocus != nil {
		w.Form.NewScreen(w.nextIgnores)
		w.Form.Focus(*w.nextFocus)
		w.nextFocus = nil
	}
	if w.next != nil {
		w.closeScreens(w.next)
		w.screen, w.next = w.next, nil
		w.touchedAt = w.Now
		w.Form.NewScreen(w.nextIgnores)
	}
}

// closeScreens closes the present screen and those behind it, except any that the next one keeps on show.
func (w *Window) closeScreens(next Screen) {
	kept := stack(next)
	for _, s := range stack(w.screen) {
		if closer, ok := s.(Closer); ok && !slices.Contains(kept, s) {
			closer.Close(w)
		}
	}
}

// stack returns a screen, and then those behind it.
func stack(s Screen) []Screen {
	if over, ok := s.(Overlay); ok {
		return append([]Screen{s}, stack(over.Behind())...)
	}
	return []Screen{s}
}

// Notify shows a toast.
func (w *Window) Notify(text string, d time.Duration) { w.toast, w.toastUntil = text, w.Now+d }

// Warn shows an error, if there is one, as a toast.
func (w *Window) Warn(err error) {
	if err != nil {
		w.Notify(page.Sentence(err.Error()), NoticeFor)
	}
}

// drawToast keeps to the top edge, where no screen has a control. The data folder's troubles come one at a time.
func (w *Window) drawToast(folder *datafolder.Folder) {
	if w.Now >= w.toastUntil {
		w.Warn(folder.Problem())
	}
	if w.Now >= w.toastUntil {
		return
	}
	f, area := &w.Form, w.Form.Bounds
	if w.SlimToast && f.Width(w.toast, paint.Caption) <= area.W-2*page.Margin {
		strip := area.CutTop(slimToastHeight, 0)
		f.Box(strip, 0, paint.Amber)
		f.Text(strip, w.toast, paint.Caption, paint.Ink, paint.Centre)
		return
	}
	lines := min(len(f.Wrap(w.toast, paint.Small, area.W-2*page.Margin)), 3)
	strip := area.CutTop(float64(lines)*paint.Small.Leading()+8, 0)
	f.Box(strip, 0, paint.Amber)
	f.Paragraph(strip.Inset(page.Margin, 4), w.toast, paint.Small, paint.Ink, paint.Centre)
}
