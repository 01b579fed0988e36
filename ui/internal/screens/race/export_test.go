package race

import (
	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/wire"
)

type GhostPaths = ghostPaths

func (p *ghostPaths) Of(frame *client.Frame, ghost *wire.Ghost) []game.Car { return p.of(frame, ghost) }

func (r *Screen) Second() *seatView { return r.views[1] }

func (o *seatView) SwitchCar(frame *client.Frame, by int) { o.switchCar(frame, by) }
