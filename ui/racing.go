package ui

import (
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

// racing is the screen of one race, driven or watched.
type racing struct {
	outlook           // of the first player, or of a watcher
	second   *outlook // nil unless two share the screen
	hud      *hud.HUD
	paths    ghostPaths
	menuOpen bool
	blind    bool // it is a field test's, in which no key changes the view
}

// outlook is one player's view of the race.
type outlook struct {
	stage    stage
	followed int
	watched  *int // the car that the session was last told of
	// freeAt is when a player who has finished may switch car, or 0 before that.
	freeAt time.Duration
}

func newRacing(frame *client.Frame, world *render.World, labels hud.Labels) *racing {
	r := &racing{outlook: outlook{stage: stage{world: world}}, hud: hud.New(frame.Race, labels)}
	if len(frame.Mine) > 0 {
		r.followed = frame.Mine[0]
	}
	if len(frame.Mine) > 1 {
		r.second = &outlook{stage: stage{world: world}, followed: frame.Mine[1]}
	}
	return r
}

func (r *racing) update(a *app) {
	g := a.party
	if r.steer(a, g); !r.menuOpen {
		r.spectate(a, &g.frame)
	}
	if r.announce(g); r.second != nil {
		r.second.announce(g)
	}
	r.dress(a, &g.frame)
	switch {
	case r.menuOpen:
		r.hud.Observe(&g.frame)
		r.menu(a, g)
	case r.second != nil:
		r.drawSplit(a, g)
	default:
		r.hud.Draw(a.form.Sheet, a.form.Bounds, r.view(a, g, 0), a.locate)
	}
}

// announce tells the session when the camera has moved to another car, so that the cars around it are sent most often.
func (o *outlook) announce(g *party) {
	if s, ok := g.session.(interface{ Watch(car int) }); ok && (o.watched == nil || *o.watched != o.followed) {
		s.Watch(o.followed)
		o.watched = new(o.followed)
	}
}

// view returns what the display needs to know of a seat.
func (o *outlook) view(a *app, g *party, seat int) *hud.View {
	seats := len(g.frame.Mine)
	v := &hud.View{Frame: &g.frame, Car: o.followed, Seat: seat, Ping: g.status.RTT, Pad: a.form.OnPad(), Graph: a.graph}
	v.Keys.Rescue = a.rescueKey(seat, seats)
	switch {
	case seats > 1:
		v.Pad, v.Keys.Drive, v.Keys.Switch = a.hands(seat, seats).HasPad, a.seatControls(seat), "LS"
		if !v.Pad {
			v.Keys.Switch = a.keyName(device.ActionOf(seat, device.SteerLeft)) + " " + a.keyName(device.ActionOf(seat, device.SteerRight))
		}
	case a.settings.Keys != (device.Bindings{}):
		v.Keys.Drive = a.seatControls(0)
	}
	return v
}

// steer passes the players' controls to their cars, and works the keys that open the menu or change the view.
func (r *racing) steer(a *app, g *party) {
	if a.form.Take(widget.Back) || a.keys.PadLost && !r.menuOpen {
		r.setMenu(a, g, !r.menuOpen)
	}
	if a.keys.ToggleGraph && !r.blind {
		a.graph = !a.graph
	}
	if a.keys.ToggleCamera && !r.blind {
		a.settings.NorthUp = !a.settings.NorthUp
	}
	a.drive(len(g.frame.Mine), !r.menuOpen)
}

// dress sets the stages from the frame.
func (r *racing) dress(a *app, frame *client.Frame) {
	cars := r.stage.cars[:0]
	for i := range frame.Cars {
		cars = append(cars, painted(frame.Cars[i], frame.Entrants[i].Colour))
	}
	for i := range frame.Ghosts {
		ghost := &frame.Ghosts[i]
		car := painted(ghost.Car, frame.Entrants[ghost.Of].Colour)
		if car.Ghost = true; r.near(frame, &ghost.Car) || r.second != nil && r.second.near(frame, &ghost.Car) {
			car.Path = r.paths.of(frame, ghost)
		}
		cars = append(cars, car)
	}
	a.stage = r.show(a, frame, cars)
	if r.second != nil {
		a.beside = r.second.show(a, frame, cars)
		a.stage.area, a.beside.area = splitWindow(a.size)
	}
}

// show moves the camera on by the race's time and not the window's. The two are read at different moments, and a
// camera that went by the other would tremble against the cars.
func (o *outlook) show(a *app, frame *client.Frame, cars []render.Car) *stage {
	s := &o.stage
	a.adjust(&s.camera)
	s.camera.Follow(s.world, &frame.Cars[o.followed], math.Abs(frame.Tick-s.tick)*game.TickSeconds)
	s.cars, s.tick = cars, frame.Tick
	return s
}

func (o *outlook) near(frame *client.Frame, car *game.Car) bool {
	return frame.Cars[o.followed].Pos.Dist(car.Pos) < pathRangeM
}

// spectate lets those with nothing to drive move up and down the order.
func (r *racing) spectate(a *app, frame *client.Frame) {
	if r.second != nil {
		r.spectateSplit(a, frame)
		return
	}
	switch {
	case !r.free(a, frame, 0):
	case a.form.Take(widget.Left):
		r.switchCar(frame, -1)
	case a.form.Take(widget.Right|widget.Next) || a.keys.Click:
		r.switchCar(frame, 1)
	}
}

// free reports whether a seat has nothing to drive. Just after the finish, its player is still steering.
func (o *outlook) free(a *app, frame *client.Frame, seat int) bool {
	if seat >= len(frame.Mine) {
		return true
	}
	if o.freeAt == 0 && frame.Confirmed.Cars[frame.Mine[seat]].Finished() {
		if o.freeAt = a.now + afterRaceDeaf; len(frame.Mine) == 1 {
			a.form.Turn(afterRaceDeaf) // so that a key held over the line does not repeat
		}
	}
	return o.freeAt != 0 && a.now >= o.freeAt
}

func (o *outlook) switchCar(frame *client.Frame, by int) {
	o.followed, o.stage.camera = neighbour(frame.Race.Rank(&frame.Confirmed, nil), o.followed, by), render.Camera{}
}

// neighbour returns the car so many places behind another, going round at the ends of the order.
func neighbour(order []int, car, by int) int {
	return order[(slices.Index(order, car)+by+len(order))%len(order)]
}
