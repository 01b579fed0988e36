package hud

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/client"
	"ghostline/net/wire"
)

// A player is stuck who has been on the pedals for stuckTicks, and has not got stuckM away from where they began.
const stuckM, stuckTicks = 7, 5 * game.TicksPerSecond / 2

// progressWatch notices players who are getting nowhere.
type progressWatch struct {
	tick  float64
	seats [wire.MaxSeats]struct {
		from        geom.Vec
		tryingTicks float64
	}
}

func (p *progressWatch) observe(frame *client.Frame) {
	passed := geom.Clamp(frame.Tick-p.tick, 0, game.TicksPerSecond)
	p.tick = frame.Tick
	for seat, mine := range frame.Mine[:min(len(frame.Mine), len(p.seats))] {
		s, car := &p.seats[seat], &frame.Cars[mine]
		waiting := frame.Tick < float64(game.StartTick) || car.Finished() || car.Mode != game.Driven ||
			frame.Race.PitPhase(car) != game.OnRoad
		switch {
		case waiting || car.Input.Rescue || car.Pos.Dist(s.from) > stuckM:
			s.from, s.tryingTicks = car.Pos, 0
		case car.Input.Throttle > 0 || car.Input.Brake > 0 && car.Vel.Len() > 0:
			s.tryingTicks += passed
		}
	}
}

// stuck reports whether a view's player needs to be told of the rescue key. A field test's participant was told before
// the race, and every one of them sees the same display.
func (p *progressWatch) stuck(v *View) bool {
	return !v.Blind && v.driving() && p.seats[v.Seat].tryingTicks >= stuckTicks
}
