package city

import (
	"ghostline/game"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/citymap"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/screens/settings"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/timedrun"
	"ghostline/ui/internal/widget"
)

const (
	minimapSpanM = 380
	// keysShown is how long the keys are named after the city opens.
	keysShown = 7 * game.TicksPerSecond
)

// drive is the screen of a drive among the traffic: free, or against the clock.
type drive struct {
	*simulation
	from      *setup
	menuOpen  bool
	street    string
	unfocused bool // as the window was in the frame before

	tour *timedrun.Tour // nil before the first run
	run  *timedrun.Run  // nil in a free drive
}

func (d *drive) car() *game.Car { return &d.State().Cars[0] }

func (d *drive) arrived() bool { return d.run != nil && d.run.Arrived }

func (d *drive) halted() bool { return d.menuOpen || d.arrived() }

func (d *drive) Update(win *shell.Window) {
	d.takeKeys(win)
	win.Drive(1, !d.halted())
	if !d.halted() {
		d.advance(win.Elapsed, 1, func() { d.step(win) })
	}
	elapsedS := d.setScene(win, true)
	d.scene.Camera.Follow(d.scene.World, &d.scene.Cars[0].Car, elapsedS)
	if d.run != nil {
		d.markRoute()
	}
	switch {
	case d.arrived():
		d.result(win)
	case d.menuOpen:
		d.menu(win)
	default:
		d.display(win)
	}
}

func (d *drive) takeKeys(win *shell.Window) {
	if win.Keys.ToggleCamera {
		win.Settings.NorthUp = !win.Settings.NorthUp
	}
	turnedAway := win.Unfocused && !d.unfocused
	d.unfocused = win.Unfocused
	switch {
	case d.run != nil && !win.Settings.Keys.UsesBackspace() && win.Form.Take(widget.Backspace):
		d.retry()
		d.setMenu(&win.Form, false)
	case d.arrived():
	case win.Form.Take(widget.Back) || (win.Keys.PadLost || turnedAway) && !d.menuOpen:
		d.setMenu(&win.Form, !d.menuOpen)
	}
}

func (d *drive) step(win *shell.Window) {
	input, _ := win.Drivers[0].Drive(d.State()) // keys cannot fail
	if d.run != nil && !d.run.Driving() {
		input = game.Input{}
	}
	d.Step(input)
	if d.car().RescuedSince(&d.before.Cars[0]) {
		d.car().Damage = 0 // a city has no pits
	}
	if d.run == nil {
		return
	}
	d.run.Observe(d.car(), d.red)
	if d.run.Arrived {
		win.Form.NewScreen(shell.IgnoreAfterRace)
	}
}

// nextRun sets off for a new address from where the car is.
func (d *drive) nextRun() (err error) {
	if d.tour == nil {
		if d.tour, err = timedrun.NewTour(d.Plan(), d.State().Grip); err != nil {
			return err
		}
	}
	d.begin(d.tour.Next(d.car()))
	return nil
}

func (d *drive) retry() {
	d.car().Shield = game.TicksPerSecond // traffic may be standing at the start by now
	d.begin(d.run.Trip)
}

// begin stands the car, mended, at a route's start.
func (d *drive) begin(e *timedrun.Trip) {
	car, start := d.car(), e.Start
	start.Shield = car.Shield
	start.WallHits = car.WallHits
	start.CarHits = car.CarHits
	*car, d.before.Cars[0] = start, start
	d.run = e.Begin(car)
}

func (d *drive) Heard(win *shell.Window) sound.Moment {
	if d.halted() || win.Scene != &d.scene {
		return sound.Moment{}
	}
	m := d.heardFrom(0)
	if d.run != nil {
		m.Tick, m.Revving = float64(d.run.Tick), win.Keys.Driving&device.Throttle != 0 || win.Keys.Axes.Throttle > 0
	}
	return m
}

func (d *drive) display(win *shell.Window) {
	f := &win.Form
	parts, middle := hud.Parts{Sheet: f.Sheet, Pad: f.OnPad()}, f.Bounds.Inset(page.Edge, page.Edge)
	left, right := middle.CutLeft(page.CardWidth, page.Gap), middle.CutRight(page.CardWidth, page.Gap)
	d.minimap(win, left.CutBottom(page.CardWidth+26, page.Gap))
	parts.Speed(&right, &d.scene.Cars[0].Car)
	if d.run != nil {
		d.runDisplay(parts, f, left, middle, right)
	}
	pause := widget.Hint{Key: "Esc", Does: "Pause"}
	switch {
	case d.State().Tick >= keysShown:
		if d.run != nil && d.run.Tick < keysShown && !f.OnPad() && !win.Settings.Keys.UsesBackspace() {
			parts.Hints(&middle, widget.Hint{Key: "Backspace", Does: "Retry"}, pause)
		}
	case !d.config.Player:
		parts.Hints(&middle, widget.Hint{Key: win.HintKey(device.Camera), Does: "Camera"}, pause)
	default:
		drive := widget.Hint{Key: hud.English().DriveKeys, PadKey: "LS, RT, LT", Does: "Drive"}
		if win.Settings.Keys != (device.Bindings{}) {
			drive.Key = win.SeatControls(0)
		}
		parts.Hints(&middle, drive, widget.Hint{Key: win.RescueKey(0, 1), Does: "Rescue"}, pause)
	}
}

// minimap turns with the camera, so that left on the one is left on the other.
func (d *drive) minimap(win *shell.Window, r paint.Rect) {
	f, car := &win.Form, &d.scene.Cars[0].Car
	f.Box(r, page.CardRadius, paint.Glass)
	r = r.Inset(6, 6)
	f.Text(r.CutBottom(26, 0), d.streetName(), paint.Strong, paint.Bright, paint.Centre)
	v := citymap.View{Area: r.Inset(0, 2), Centre: car.Pos, Zoom: r.W / minimapSpanM, Up: streets.North.Dir()}
	if !win.Settings.NorthUp {
		v.Up = d.scene.Right(car, win.Size).Right().Scale(-1)
		v.Centre = car.Pos.Along(v.Up, minimapSpanM/5)
	}
	d.streets.Draw(f.Sheet, v)
	if d.run != nil {
		d.drawRoute(f.Sheet, v)
	}
	d.drawTraffic(f.Sheet, v)
	v.Own(f.Sheet, car)
}

// streetName keeps the last name through a square, where two streets may meet.
func (d *drive) streetName() string {
	car := d.car()
	side, inArm := timedrun.Arm(d.Plan(), car.Pos)
	if d.street == "" && !inArm {
		side, inArm = timedrun.Arm(d.Plan(), car.Pos.Along(car.Nose(), 2*streets.WallM))
	}
	if inArm {
		d.street = d.Plan().Street(streets.CellAt(car.Pos), side)
	}
	return d.street
}

func (d *drive) setMenu(f *widget.Form, open bool) {
	d.menuOpen = open
	f.NewScreen(0)
}

// resuming returns a menu's item that goes back to the streets.
func (d *drive) resuming(f *widget.Form, id, label string, do func()) page.Item {
	return page.Item{ID: id, Label: label, Do: func() { do(); d.setMenu(f, false) }}
}

func (d *drive) runItem(win *shell.Window, label string) page.Item {
	return d.resuming(&win.Form, "run", label, func() { win.Warn(d.nextRun()) })
}

func (d *drive) freeItem(f *widget.Form) page.Item {
	return d.resuming(f, "free drive", FreeDrive.String(), func() { d.run = nil })
}

func (d *drive) menu(win *shell.Window) {
	f := &win.Form
	items := []page.Item{d.resuming(f, "resume", "Resume", func() {})}
	if d.run != nil {
		items = append(items, d.resuming(f, "retry", "Retry", d.retry), d.runItem(win, "Another address"), d.freeItem(f))
	} else if d.config.Player {
		items = append(items, d.runItem(win, "Start a timed run"))
	}
	items = append(items, page.Item{ID: "change the city", Label: "Change the city", Do: func() { win.Show(d.from) }}, settings.Item(win, false), page.Item{ID: "back to the menu", Label: "Back to the menu", Do: win.ShowMenu})
	p := page.New(f, 440, 154+float64(len(items))*(widget.Height+page.Gap), "Paused", page.Hints("Resume")...)
	widget.Hints(f.Sheet, p.Body.CutBottom(22, 0), paint.Left, race.ViewHints(win)[1:]...) // a city has no network to graph
	page.Offer(f, items, func() paint.Rect { return p.Body.CutTop(widget.Height, page.Gap) })
}
