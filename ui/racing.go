package ui

import (
	"slices"

	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// racing is the screen of one race, driven or watched.
type racing struct {
	stage    stage
	hud      *hud.HUD
	followed int
	menuOpen bool
	finished bool // the player's car has
}

func newRacing(frame *client.Frame, world *render.World, labels hud.Labels) *racing {
	r := &racing{stage: stage{world: world}, hud: hud.New(frame.Race, labels)}
	if len(frame.Mine) > 0 {
		r.followed = frame.Mine[0]
	}
	return r
}

func (r *racing) update(a *app) {
	g := a.party
	if r.steer(a, g); !r.menuOpen {
		r.switchCar(a, &g.frame)
	}
	r.dress(a, &g.frame)
	if r.menuOpen {
		r.menu(a, g)
	} else {
		r.hud.Draw(a.form.Sheet, a.form.Bounds, &hud.View{Frame: &g.frame, Car: r.followed, Ping: g.status.RTT, Pad: a.form.OnPad()}, a.locate)
	}
}

// steer passes the player's controls to the car, or opens and closes the menu.
func (r *racing) steer(a *app, g *party) {
	if a.form.Take(widget.Back) || a.keys.PadLost && !r.menuOpen {
		r.setMenu(a, g, !r.menuOpen)
	}
	a.drive(len(g.frame.Mine), !r.menuOpen)
}

// dress sets the stage from the frame.
func (r *racing) dress(a *app, frame *client.Frame) {
	s := &r.stage
	s.cars, s.tick = s.cars[:0], frame.Tick
	for i := range frame.Cars {
		s.cars = append(s.cars, render.Car{Car: frame.Cars[i], Colour: frame.Entrants[i].Colour})
	}
	for _, ghost := range frame.Ghosts {
		s.cars = append(s.cars, render.Car{Car: ghost.Car, Colour: frame.Entrants[ghost.Of].Colour, Ghost: true})
	}
	s.camera.Follow(s.world, &frame.Cars[r.followed], a.dt.Seconds())
	a.stage = s
}

// switchCar lets those with nothing to drive move up and down the order.
func (r *racing) switchCar(a *app, frame *client.Frame) {
	if len(frame.Mine) > 0 {
		if !frame.Confirmed.Cars[frame.Mine[0]].Finished() {
			return
		}
		if !r.finished {
			r.finished = true
			a.form.Turn(afterRaceDeaf) // they are still steering
		}
	}
	by := 0
	switch {
	case a.form.Take(widget.Left):
		by = -1
	case a.form.Take(widget.Right|widget.Next) || a.keys.Click:
		by = 1
	default:
		return
	}
	order := frame.Race.Rank(&frame.Confirmed, nil)
	r.followed = order[(slices.Index(order, r.followed)+by+len(order))%len(order)]
}

func (r *racing) setMenu(a *app, g *party, open bool) {
	r.menuOpen = open
	a.form.Turn(0)
	if g.status.Lobby.Solo {
		g.Request(wire.Request{Pause: &open})
	}
}

func (r *racing) menu(a *app, g *party) {
	type item struct {
		label string
		do    func()
	}
	abort := func() { g.Request(wire.Request{Abort: true}) }
	title, note := "Still racing", "The race goes on: only a solo race can be paused."
	items := []item{{"Resume", func() { r.setMenu(a, g, false) }}}
	switch {
	case g.status.Lobby.Solo:
		title, note = "Paused", "The race waits for you."
		items = append(items, item{"Restart", func() {
			g.restarting = true
			abort()
			g.setReady(true)
		}}, item{"Change the race", abort})
	case g.leads():
		items = append(items, item{"Abort the race for everyone", abort})
	}
	items = append(items, item{g.leaveLabel(), a.leaveToMenu})

	f := &a.form
	p := newPage(f, 440, 160+float64(len(items))*(widget.Height+gap), title, formHints("Resume")...)
	f.Text(p.body.CutTop(20, 20), note, paint.Small, paint.Amber, paint.Left)
	var chosen func()
	for _, it := range items {
		if f.Button(p.body.CutTop(widget.Height, gap), it.label) {
			chosen = it.do
		}
	}
	if chosen != nil {
		chosen()
	}
}
