// Package race is the screen of one race, driven or watched, alone or in split screen, with its menu.
package race

import (
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/moderation"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

// Screen is the screen of one race, driven or watched.
type Screen struct {
	seatView             // of the first player, or of a watcher
	views    []*seatView // of every player, beginning with that one
	HUD      *hud.HUD
	MenuOpen bool
	Blind    bool // it is a field test's, in which no key or setting changes the view
	// Leave is the menu's way out of the game.
	Leave func()

	game      *play.Game
	runOut    *runOut // nil until the race has ended
	paths     ghostPaths
	room      room
	people    moderation.Page
	unfocused bool // as the window was in the frame before
}

// seatView is one player's view of the race.
type seatView struct {
	Scene    shell.Scene
	Followed int
	watched  *int // the car that the session was last told of
	// freeAt is when a player who has finished may switch car, or 0 before that.
	freeAt time.Duration
	chose  bool // they have switched car
}

// New returns the screen of the race in a game's frame.
func New(g *play.Game, world *scene.World, labels hud.Labels) *Screen {
	frame := &g.Frame
	r := &Screen{game: g, HUD: hud.New(frame.Race, labels), room: newRoom(g)}
	world = world.For(frame.Race, len(frame.Entrants))
	r.Scene.World = world
	r.views = []*seatView{&r.seatView}
	for seat, car := range frame.Mine {
		if seat > 0 {
			r.views = append(r.views, &seatView{Scene: shell.Scene{World: world}})
		}
		r.views[seat].Followed = car
	}
	return r
}

// Update is an ordinary race's frame. A mode with a display of its own calls the parts instead.
func (r *Screen) Update(win *shell.Window) {
	if r.runOut != nil {
		r.SetScene(win, r.runOut.advance(win))
		return
	}
	g := r.game
	r.Steer(win)
	if !r.MenuOpen {
		r.playMode(win, g)
		r.spectate(win, &g.Frame)
	}
	for _, o := range r.views {
		o.announce(g)
	}
	r.SetScene(win, &g.Frame)
	switch {
	case r.MenuOpen:
		r.HUD.Observe(&g.Frame)
		r.menu(win, g)
	case r.split():
		r.drawSplit(win, g)
	default:
		r.Draw(win, r.View(win, g, 0))
	}
	r.room.listen(g)
	if !r.MenuOpen {
		r.room.update(win, g)
	}
}

// Draw lays the display over a race that has the window to itself.
func (r *Screen) Draw(win *shell.Window, view *hud.View) {
	r.HUD.Draw(win.Form.Sheet, win.Form.Bounds, view, win.Locate)
}

// announce tells the session when the camera has moved to another car, so that the cars around it are sent most often.
func (o *seatView) announce(g *play.Game) {
	if s, ok := g.Session.(interface{ Watch(car int) }); ok && (o.watched == nil || *o.watched != o.Followed) {
		s.Watch(o.Followed)
		o.watched = new(o.Followed)
	}
}

// View returns what the display needs to know of a seat.
func (o *seatView) View(win *shell.Window, g *play.Game, seat int) *hud.View {
	seats := len(g.Frame.Mine)
	v := &hud.View{Frame: &g.Frame, Car: o.Followed, Seat: seat, Ping: g.Status.RTT, Pad: win.Form.OnPad(), Graph: win.Graph}
	v.MayJoin = mayJoin(g)
	v.Solo = g.Status.Lobby.Solo
	v.Keys.Handbrake = win.ControlKey(seat, seats, device.Handbrake)
	v.Keys.Rescue = win.RescueKey(seat, seats)
	switch {
	case seats > 1:
		v.Pad = win.SeatInput(seat, seats).HasPad
		v.Keys.Drive = win.SeatControls(seat)
		v.Keys.Switch = "LS"
		if !v.Pad {
			v.Keys.Switch = win.ControlKey(seat, seats, device.SteerLeft) + " " + win.ControlKey(seat, seats, device.SteerRight)
		}
	case win.Settings.Keys != (device.Bindings{}):
		v.Keys.Drive = win.SeatControls(0)
	}
	return v
}

// Steer passes the players' controls to their cars, and works the keys that open the menu or change the view.
func (r *Screen) Steer(win *shell.Window) {
	g := r.game
	// A race with others cannot wait, so its player is left the car to come back to.
	turnedAway := win.Unfocused && !r.unfocused && g.Status.Lobby.Solo
	r.unfocused = win.Unfocused
	if win.Form.Take(widget.Back) || (win.Keys.PadLost || turnedAway) && !r.MenuOpen {
		r.SetMenu(win, !r.MenuOpen)
	}
	if win.Keys.ToggleGraph && !r.Blind {
		win.Graph = !win.Graph
	}
	if win.Keys.ToggleCamera && !r.Blind {
		win.Settings.NorthUp = !win.Settings.NorthUp
	}
	if !r.Blind {
		win.Assist(len(g.Frame.Mine))
	}
	win.Drive(len(g.Frame.Mine), !r.MenuOpen)
}

// SetScene sets the scenes from the frame.
func (r *Screen) SetScene(win *shell.Window, frame *client.Frame) {
	cars := r.Scene.Cars[:0]
	for i := range frame.Cars {
		cars = append(cars, shell.Painted(frame.Cars[i], frame.Entrants[i].Colour))
	}
	for i := range frame.Ghosts {
		ghost := &frame.Ghosts[i]
		car := shell.Painted(ghost.Car, frame.Entrants[ghost.Of].Colour)
		car.Ghost = true
		if slices.ContainsFunc(r.views, func(o *seatView) bool { return o.near(frame, &ghost.Car) }) {
			car.Path = r.paths.of(frame, ghost)
		}
		cars = append(cars, car)
	}
	for seat, o := range r.views {
		if camera := &o.Scene.Camera; !r.Blind {
			win.Adjust(camera)
			camera.LineGrip = 0
			if seat < len(frame.Mine) && o.Followed == frame.Mine[seat] && win.Settings.Aids[seat].BrakingLine {
				camera.LineGrip = frame.Confirmed.Grip
			}
		}
		o.show(frame, cars)
	}
	win.Scene = &r.Scene
	if r.split() {
		r.shareWindow(win)
	}
}

// show moves the camera on by the race's time and not the window's. The two are read at different moments, and a
// camera that went by the other would tremble against the cars.
func (o *seatView) show(frame *client.Frame, cars []scene.Car) {
	s := &o.Scene
	s.Camera.Followed = o.Followed
	s.Camera.Follow(s.World, &frame.Cars[o.Followed], math.Abs(frame.Tick-s.Tick)*game.TickSeconds)
	s.Cars, s.Tick = cars, frame.Tick
}

func (o *seatView) near(frame *client.Frame, car *game.Car) bool {
	return frame.Cars[o.Followed].Pos.Dist(car.Pos) < pathRangeM
}

// spectate lets those with nothing to drive move up and down the order.
func (r *Screen) spectate(win *shell.Window, frame *client.Frame) {
	if r.split() {
		r.spectateSplit(win, frame)
		return
	}
	switch {
	case !r.free(win, frame, 0):
	case win.Form.Take(widget.Left):
		r.switchCar(frame, -1)
	case win.Form.Take(widget.Right|widget.Next) || win.Keys.Click:
		r.switchCar(frame, 1)
	}
}

// free reports whether a seat has nothing to drive. Just after the finish, its player is still steering.
func (o *seatView) free(win *shell.Window, frame *client.Frame, seat int) bool {
	if seat >= len(frame.Mine) {
		return true
	}
	if o.freeAt == 0 && frame.Confirmed.Cars[frame.Mine[seat]].Finished() {
		o.freeAt = win.Now + shell.IgnoreAfterRace
		if len(frame.Mine) == 1 {
			win.Form.NewScreen(shell.IgnoreAfterRace) // so that a key held over the line does not repeat
		}
	}
	return o.freeAt != 0 && win.Now >= o.freeAt
}

func (o *seatView) switchCar(frame *client.Frame, by int) {
	o.chose = true
	o.Followed, o.Scene.Camera = Neighbour(frame.Race.Rank(&frame.Confirmed, nil), o.Followed, by), scene.Camera{}
}

// Neighbour returns the car so many places behind another, going round at the ends of the order.
func Neighbour(order []int, car, by int) int {
	return order[(slices.Index(order, car)+by+len(order))%len(order)]
}

// Heard is the race's sound, which stops while it is paused.
func (r *Screen) Heard(win *shell.Window) sound.Moment {
	g := r.game
	if win.Scene != &r.Scene || g.Frame.Race == nil || g.Frame.Paused {
		return sound.Moment{}
	}
	mine := g.Frame.Mine
	revving := func(seat int) bool {
		input := win.SeatInput(seat, len(mine))
		return seat < len(mine) && !r.MenuOpen && (input.Driving&device.Throttle != 0 || input.Axes.Throttle > 0)
	}
	m := sound.Moment{Place: g.Frame.Race, Plain: r.Blind, Horns: r.room.horns, Listener: sound.Listener{Followed: r.Followed, Revving: revving(0)}}
	for i := range win.Beside {
		m.Others = append(m.Others, sound.Listener{Followed: r.views[i+1].Followed, Revving: revving(i + 1)})
	}
	return m
}
