package ui

import (
	"ghostline/game"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/citymap"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/errand"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

const (
	minimapSpanM = 380
	// keysShown is how long the keys are named after the city opens.
	keysShown = 7 * game.TicksPerSecond
)

// cityDrive is the screen of a drive among the traffic: free, or against the clock.
type cityDrive struct {
	*town
	from     *citySetup
	menuOpen bool
	street   string

	tour *errand.Tour // nil before the first run
	run  *errand.Run  // nil in a free drive
}

func (d *cityDrive) car() *game.Car { return &d.State().Cars[0] }

func (d *cityDrive) arrived() bool { return d.run != nil && d.run.Arrived }

func (d *cityDrive) halted() bool { return d.menuOpen || d.arrived() }

func (d *cityDrive) update(a *app) {
	d.takeKeys(a)
	if a.drive(1, !d.halted()); !d.halted() {
		d.advance(a.dt, 1, func() { d.step(a) })
	}
	elapsedS := d.dress(a, true)
	d.stage.camera.Follow(d.stage.world, &d.stage.cars[0].Car, elapsedS)
	if d.run != nil {
		d.markRoute()
	}
	switch {
	case d.arrived():
		d.result(a)
	case d.menuOpen:
		d.menu(a)
	default:
		d.display(a)
	}
}

func (d *cityDrive) takeKeys(a *app) {
	if a.keys.ToggleCamera {
		a.settings.NorthUp = !a.settings.NorthUp
	}
	switch {
	case d.run != nil && !a.settings.Keys.UsesBackspace() && a.form.Take(widget.Backspace):
		d.retry()
		d.setMenu(a, false)
	case d.arrived():
	case a.form.Take(widget.Back) || a.keys.PadLost && !d.menuOpen:
		d.setMenu(a, !d.menuOpen)
	}
}

func (d *cityDrive) step(a *app) {
	input, _ := a.drivers[0].Drive(d.State()) // keys cannot fail
	if d.run != nil && !d.run.Driving() {
		input = game.Input{}
	}
	if d.Step(input); d.car().RescuedSince(&d.before.Cars[0]) {
		d.car().Damage = 0 // a city has no pits
	}
	if d.run == nil {
		return
	}
	if d.run.Observe(d.car(), d.red); d.run.Arrived {
		a.form.Turn(afterRaceDeaf)
	}
}

// nextRun sets off for a new address from where the car is.
func (d *cityDrive) nextRun() (err error) {
	if d.tour == nil {
		if d.tour, err = errand.NewTour(d.Plan(), d.State().Grip); err != nil {
			return err
		}
	}
	d.begin(d.tour.Next(d.car()))
	return nil
}

func (d *cityDrive) retry() {
	d.car().Shield = game.TicksPerSecond // traffic may be standing at the start by now
	d.begin(d.run.Errand)
}

// begin stands the car, mended, at an errand's start.
func (d *cityDrive) begin(e *errand.Errand) {
	car, start := d.car(), e.Start
	start.Shield, start.WallHits, start.CarHits = car.Shield, car.WallHits, car.CarHits
	*car, d.before.Cars[0] = start, start
	d.run = e.Begin(car)
}

func (d *cityDrive) heard(a *app) sound.Moment {
	if d.halted() || a.stage != &d.stage {
		return sound.Moment{}
	}
	m := d.heardFrom(0)
	if d.run != nil {
		m.Tick, m.Revving = float64(d.run.Tick), a.keys.Driving&device.Throttle != 0 || a.keys.Levers.Throttle > 0
	}
	return m
}

func (d *cityDrive) display(a *app) {
	f := &a.form
	parts, middle := hud.Parts{Sheet: f.Sheet, Pad: f.OnPad()}, f.Bounds.Inset(viewerMargin, viewerMargin)
	left, right := middle.CutLeft(viewerCardWidth, gap), middle.CutRight(viewerCardWidth, gap)
	d.minimap(a, left.CutBottom(viewerCardWidth+26, gap))
	parts.Speed(&right, &d.stage.cars[0].Car)
	if d.run != nil {
		d.runDisplay(parts, f, left, middle, right)
	}
	pause := widget.Hint{Key: "Esc", Does: "Pause"}
	switch {
	case d.State().Tick >= keysShown:
		if d.run != nil && d.run.Tick < keysShown && !f.OnPad() && !a.settings.Keys.UsesBackspace() {
			parts.Hints(&middle, widget.Hint{Key: "Backspace", Does: "Retry"}, pause)
		}
	case !d.config.Player:
		parts.Hints(&middle, widget.Hint{Key: a.hintKey(device.Camera), Does: "Camera"}, pause)
	default:
		drive := widget.Hint{Key: hud.English().DriveKeys, PadKey: "LS, RT, LT", Does: "Drive"}
		if a.settings.Keys != (device.Bindings{}) {
			drive.Key = a.seatControls(0)
		}
		parts.Hints(&middle, drive, widget.Hint{Key: a.rescueKey(0, 1), Does: "Rescue"}, pause)
	}
}

// minimap turns with the camera, so that left on the one is left on the other.
func (d *cityDrive) minimap(a *app, r paint.Rect) {
	f, car := &a.form, &d.stage.cars[0].Car
	f.Box(r, viewerRadius, paint.Glass)
	r = r.Inset(6, 6)
	f.Text(r.CutBottom(26, 0), d.streetName(), paint.Strong, paint.Bright, paint.Centre)
	v := citymap.View{Area: r.Inset(0, 2), Centre: car.Pos, Zoom: r.W / minimapSpanM, Up: streets.North.Dir()}
	if !a.settings.NorthUp {
		v.Up = screenRight(&d.stage, car, a.size).Right().Scale(-1)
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
func (d *cityDrive) streetName() string {
	car := d.car()
	side, inArm := errand.Arm(d.Plan(), car.Pos)
	if d.street == "" && !inArm {
		side, inArm = errand.Arm(d.Plan(), car.Pos.Along(car.Nose(), 2*streets.WallM))
	}
	if inArm {
		d.street = d.Plan().Street(streets.CellAt(car.Pos), side)
	}
	return d.street
}

func (d *cityDrive) setMenu(a *app, open bool) {
	d.menuOpen = open
	a.form.Turn(0)
}

// resuming returns a menu's item that goes back to the streets.
func (d *cityDrive) resuming(a *app, label string, do func()) pauseItem {
	return pauseItem{label, func() { do(); d.setMenu(a, false) }}
}

func (d *cityDrive) runItem(a *app, label string) pauseItem {
	return d.resuming(a, label, func() {
		if err := d.nextRun(); err != nil {
			a.warn(err)
		}
	})
}

func (d *cityDrive) freeItem(a *app) pauseItem {
	return d.resuming(a, FreeDrive.label(), func() { d.run = nil })
}

func (d *cityDrive) menu(a *app) {
	items := []pauseItem{d.resuming(a, "Resume", func() {})}
	if d.run != nil {
		items = append(items, d.resuming(a, "Retry", d.retry), d.runItem(a, "Another address"), d.freeItem(a))
	} else if d.config.Player {
		items = append(items, d.runItem(a, "Start a timed run"))
	}
	items = append(items, pauseItem{"Change the city", func() { a.show(d.from) }}, settingsItem(a), pauseItem{"Back to the menu", a.leaveToMenu})
	f := &a.form
	p := newPage(f, 440, 154+float64(len(items))*(widget.Height+gap), "Paused", formHints("Resume")...)
	widget.Hints(f.Sheet, p.body.CutBottom(22, 0), paint.Left, viewHints(a)[1:]...) // a city has no network to graph
	offerItems(f, items, func() paint.Rect { return p.body.CutTop(widget.Height, gap) })
}

// offerItems acts on a choice only once every button is drawn, since acting may turn the form.
func offerItems(f *widget.Form, items []pauseItem, next func() paint.Rect) {
	chosen := func() {}
	for _, item := range items {
		if f.Button(next(), item.label) {
			chosen = item.do
		}
	}
	chosen()
}
