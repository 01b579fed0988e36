package netlab

import (
	"context"
	"time"

	"ghostline/lab/rig"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/server"
)

// stage is where a case runs: in virtual time, or on sockets.
type stage interface {
	join(guest rig.Guest) (console, line, error)
	// frame lets the time of one frame pass.
	frame() error
	now() time.Duration
	// report returns that of a race that has ended since the last call.
	report() (server.Report, bool)
	close()
}

// console is a client.Client or a client.Session.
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
	ctx context.Context
}

func newVirtual(ctx context.Context, config server.Config) (stage, error) {
	r, err := rig.New(ctx, config)
	return virtual{r, ctx}, err
}

func (v virtual) join(guest rig.Guest) (console, line, error) {
	p := v.Join(guest)
	return p, p.Link, nil
}

func (v virtual) frame() error {
	v.Run(rig.Frame)
	return v.ctx.Err()
}

func (v virtual) now() time.Duration { return v.Elapsed }

func (v virtual) report() (report server.Report, ok bool) {
	if ok = len(v.Reports) > 0; ok {
		report, v.Reports = v.Reports[0], nil
	}
	return report, ok
}

func (v virtual) close() { v.Close() }
