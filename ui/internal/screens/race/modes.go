package race

import (
	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/net/client"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// outShownMS leaves the camera on a car that is out for long enough to read why.
const outShownMS = 2500

// playMode does what a race's mode asks of the screen: a watcher may join a hot-lap round, and those who are out of an
// elimination race follow its leader until they choose a car.
func (r *Screen) playMode(win *shell.Window, g *play.Game) {
	frame := &g.Frame
	if mayJoin(g) && win.Form.Take(widget.Accept) {
		g.SetReady(true)
	}
	for seat, car := range frame.Mine {
		own := &frame.Confirmed.Cars[car]
		if o := r.views[seat]; frame.Race.Out(own) && frame.Confirmed.Tick.RaceMS()-own.FinishMS >= outShownMS && !o.chose {
			o.followLeader(frame)
		}
	}
}

// mayJoin reports whether getting ready would put the player in the running race. A room that has no car to spare
// leaves them ready for the next.
func mayJoin(g *play.Game) bool {
	frame, room := &g.Frame, &g.Status.Lobby
	return frame.Race.Mode == game.HotLap && len(frame.Mine) == 0 && frame.Confirmed.Tick < mode.Flag(frame.Race) &&
		!room.Me().Ready && !room.Championship.Running()
}

// followLeader stays with a car that is only just behind, so that the view does not flicker through a fight.
func (o *seatView) followLeader(frame *client.Frame) {
	const inViewM = 25
	race, cars := frame.Race, frame.Confirmed.Cars
	leader := race.Rank(&frame.Confirmed, nil)[0]
	if followed := &cars[o.Followed]; race.Out(followed) || !cars[leader].Finished() && followed.Pos.Dist(cars[leader].Pos) > inViewM {
		o.Followed, o.Scene.Camera = leader, scene.Camera{}
	}
}
