package netlab

import (
	"context"
	"math/rand/v2"
	"time"

	"ghostline/lab/rig"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/server/race"
)

// stage is where a case runs: in virtual time, or on sockets.
type stage interface {
	join(guest rig.Guest) (console, line, error)
	// frame lets the time of one frame pass.
	frame() error
	now() time.Duration
	// report returns that of a race that has ended since the last call.
	report() (race.Report, bool)
	close()
}

// console is a client.Client or a session.Session.
type console interface {
	Status() client.Status
	Request(wire.Request)
	Frame(*client.Frame) bool
	Watch(car int)
}

// line is the link between a console and the server.
type line interface {
	Blackout(time.Duration)
	BytesUp() int64
	BytesDown() int64
}

// virtual is a stage in virtual time.
type virtual struct {
	*rig.Rig
	ctx    context.Context
	uneven *rand.Rand // nil for even frames
}

func (c *Case) open(ctx context.Context) (stage, error) {
	if c.Sockets {
		return newSockets(ctx, c.config())
	}
	r, err := rig.New(ctx, c.config())
	v := virtual{Rig: r, ctx: ctx}
	if c.Uneven {
		v.uneven = rand.New(rand.NewPCG(c.Seed, 0))
	}
	return v, err
}

func (v virtual) join(guest rig.Guest) (console, line, error) {
	p := v.Join(guest)
	return p, p.Link, nil
}

func (v virtual) frame() error {
	length := rig.Frame
	if v.uneven != nil {
		length += time.Duration(v.uneven.IntN(5)-2) * rig.Pump
	}
	v.Run(length)
	return v.ctx.Err()
}

func (v virtual) now() time.Duration { return v.Elapsed }

func (v virtual) report() (report race.Report, ok bool) {
	if ok = len(v.Reports) > 0; ok {
		report, v.Reports = v.Reports[0], nil
	}
	return report, ok
}

func (v virtual) close() { v.Close() }
