package ui

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"ghostline/net/client"
	"ghostline/net/identity"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/tracks"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

const (
	defaultName = "Player"
	toastFor    = 9 * time.Second
	// slimToastHeight fits above a race's display.
	slimToastHeight = 16
	// settingsEvery is how often a screen may save settings that a held key keeps changing.
	settingsEvery = 500 * time.Millisecond
)

// screen is one page of the game. Each frame it lays itself out on the app's form, and acts on what the player did.
type screen interface {
	update(a *app)
}

// closer is a screen that has something to end when the player leaves it.
type closer interface {
	close(a *app)
}

// app is everything that the window shows and remembers. It needs no display: input goes in, and a sheet and a
// stage come out.
type app struct {
	options Options
	folder  *home.Folder
	// settings are saved when the screen changes, if they differ from saved.
	settings, saved home.Settings
	saveSettingsAt  time.Duration
	// name is the player's in this run. One from the command line is not remembered.
	name   string
	secret identity.Secret

	form      widget.Form
	size      image.Point // in pixels
	now, dt   time.Duration
	keys      device.State
	clipboard device.Clipboard
	drivers   [wire.MaxSeats]device.Driver

	screen, next screen
	nextFocus    *string // asked for by refocus
	nextDeaf     time.Duration
	stage        *stage // behind the screen; nil is a plain ground
	beside       *stage // a second view, for this frame only
	graph        bool   // races show the network graph
	backdrop     backdrop
	catalogue    catalogue
	toast        string
	toastUntil   time.Duration

	party *party
	line  *foyerLine    // nil unless the player is in a hall's foyer
	idle  chan struct{} // closed when the newest job of later is done
	task  *task

	records   records
	reveal    func(folder string)
	openFoyer func(context.Context, hall, client.Config) (foyer, error)
	scenery   func(*tracks.Course) *render.World // for a race; tests share theirs

	// life ends when the window closes, and with it any job that nobody need wait for.
	life          context.Context
	endLife       context.CancelFunc
	quit, closing bool
	failure       error
	unsaved       error // a job's, read once all are done
}

func newApp(options Options) (*app, error) {
	sheet, err := paint.NewSheet()
	if err != nil {
		return nil, err
	}
	if options.Race.Course == nil {
		options.Race = server.DefaultSettings()
	}
	a := &app{options: options, catalogue: newCatalogue(options.Race.Course), idle: make(chan struct{})}
	close(a.idle)
	a.life, a.endLife = context.WithCancel(context.Background())
	a.records.home, a.reveal, a.scenery = options.Home, reveal, keepingLast(render.NewWorld)
	a.form.Sheet, a.openFoyer = sheet, openFoyer
	a.folder, a.saved = home.Open(options.Home)
	a.settings, a.name = a.saved, cmp.Or(wire.Clean(options.Name, wire.MaxNameRunes), a.saved.Name)
	var unread error
	if a.secret, unread = identity.Load(options.Home); unread != nil {
		a.folder.Report(unread)
	}

	switch options.Start {
	case Menu:
		a.show(newMenu(a))
	case Play:
		a.show(&connecting{plan: plan{kind: solo}, raceAtOnce: true})
	case Host:
		a.show(&connecting{plan: plan{kind: hosted, addr: options.Addr, password: options.Password}})
	case Join:
		a.show(&connecting{plan: plan{kind: joined, addr: options.Addr, password: options.Password, ticket: wire.Ticket{Room: options.Guest.Room}}})
	case Visit:
		o := newOrganiser()
		o.admit = true
		a.show(o)
	case Watch:
		a.show(newViewer(options.Replay, &replays{}))
	case Edit:
		a.next, err = openStudio(a, options.Track)
	case City:
		a.next, err = openCity(a)
	}
	if err != nil {
		a.folder.Close()
		return nil, err
	}
	return a, nil
}

// step makes one frame.
func (a *app) step(keys device.State, size image.Point) {
	a.now, a.dt, a.keys, a.size = keys.Now, keys.Now-a.now, keys, size
	a.beside = nil
	a.form.Reset(size.X, size.Y)
	keys.Pointer = a.form.FromPixels(keys.Pointer)
	keys.Typed = append(keys.Typed, a.pasted()...)
	a.form.Begin(keys.Input)
	a.followToggles()
	if a.party != nil {
		a.party.follow(a)
	}
	a.followTask()
	if a.nextFocus != nil {
		a.form.Turn(a.nextDeaf)
		a.form.Focus(*a.nextFocus)
		a.nextFocus = nil
	}
	if a.next != nil {
		if over, ok := a.next.(*settingsScreen); !ok || over.back != a.screen {
			a.closeScreen()
		}
		a.screen, a.next = a.next, nil
		a.form.Turn(a.nextDeaf)
	}
	a.screen.update(a)
	if a.stage != nil && a.beside == nil { // what is left of a split screen fills the window
		a.stage.area = image.Rectangle{}
	}
	a.form.End()
	a.showProblems()
}

// buttonDown reports whether the mouse's button is still held, for dragging.
func (a *app) buttonDown() bool { return a.keys.ButtonDown }

// pasted returns the clipboard's text, some frames after the player has asked for it in a field.
func (a *app) pasted() []rune {
	if a.keys.Paste && a.form.Editing() {
		a.clipboard.Ask()
	}
	text, err := a.clipboard.Take()
	if err != nil {
		a.warn(err)
	}
	if !a.form.Editing() {
		return nil
	}
	return text
}

func (a *app) warn(err error) { a.toast, a.toastUntil = sentence(err.Error()), a.now+toastFor }

// followToggles obeys the keys that work on every screen.
func (a *app) followToggles() {
	if a.keys.ToggleMute || a.keys.ToggleFullScreen {
		a.settings.Muted = a.settings.Muted != a.keys.ToggleMute
		a.settings.FullScreen = a.settings.FullScreen != a.keys.ToggleFullScreen
		a.saveSettings()
	}
}

// show changes the screen, once the present one has finished its frame.
func (a *app) show(s screen) { a.next, a.nextDeaf = s, 0 }

// refocus is show for a screen that turns to another of its own pages. An empty id leaves the focus to that page.
func (a *app) refocus(id string) {
	a.form.Mute()
	a.nextFocus, a.nextDeaf = &id, 0
}

// interrupt is show for a screen that the player did not ask for, and so may meet with keys meant for the car.
func (a *app) interrupt(s screen) { a.next, a.nextDeaf = s, afterRaceDeaf }

// closeScreen ends whatever the screen has running, and saves what it changed.
func (a *app) closeScreen() {
	if s, ok := a.screen.(closer); ok {
		s.close(a)
	}
	a.saveSettings()
}

func (a *app) saveSettings() {
	if a.settings != a.saved {
		a.saved, a.saveSettingsAt = a.settings, a.now+settingsEvery
		a.folder.SaveSettings(a.settings)
	}
}

// later runs a job that may wait, away from the frame. Jobs run in order, so a port is free again before the next
// game wants it.
func (a *app) later(job func()) {
	before, done := a.idle, make(chan struct{})
	a.idle = done
	go func() {
		defer close(done)
		<-before
		job()
	}()
}

// leave says goodbye to the game, if there is one.
func (a *app) leave() {
	if a.party != nil {
		a.later(a.party.close)
		a.party = nil
	}
}

func (a *app) leaveToMenu() {
	a.leave()
	a.show(newMenu(a))
}

// close waits until the goodbyes are said and the files are written. What could not be becomes the failure.
func (a *app) close() {
	if a.closing {
		return
	}
	a.closing = true
	a.endLife()
	a.closeScreen()
	a.leave()
	a.hangUp()
	<-a.idle
	if a.task != nil {
		if err := <-a.task.done; !errors.Is(err, context.Canceled) {
			a.unsaved = cmp.Or(err, a.unsaved)
		}
	}
	a.failure = cmp.Or(a.failure, a.unsaved, a.records.close())
	a.folder.Close()
}

func (a *app) profile() wire.Profile {
	return wire.Profile{Name: cmp.Or(a.name, defaultName), Colour: a.settings.Colour}
}

// showProblems shows the data folder's troubles one at a time, along the top edge, where no screen has a control.
func (a *app) showProblems() {
	if a.now >= a.toastUntil {
		err := a.folder.Problem()
		if err == nil {
			return
		}
		a.warn(err)
	}
	f, area := &a.form, a.form.Bounds
	if a.party != nil && a.party.status.Phase == client.InRace && f.Width(a.toast, paint.Caption) <= area.W-2*margin {
		strip := area.CutTop(slimToastHeight, 0)
		f.Box(strip, 0, paint.Amber)
		f.Text(strip, a.toast, paint.Caption, paint.Ink, paint.Centre)
		return
	}
	lines := min(len(f.Wrap(a.toast, paint.Small, area.W-2*margin)), 3)
	strip := area.CutTop(float64(lines)*paint.Small.Leading()+8, 0)
	f.Box(strip, 0, paint.Amber)
	f.Paragraph(strip.Inset(margin, 4), a.toast, paint.Small, paint.Ink, paint.Centre)
}
