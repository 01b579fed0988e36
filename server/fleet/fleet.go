// Package fleet joins servers into one, through NATS with JetStream: who is alive, where each room is, quick match,
// and every result in every database. It knows nothing of races, and none of their traffic passes through it.
package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"ghostline/game"
	"ghostline/internal/bus"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/ticket"
	"ghostline/server/store"
)

const (
	// formatVersion covers heartbeats, room lists, claims and the matcher's messages.
	formatVersion = 1
	// natsTimeout is how long NATS has to answer a request.
	natsTimeout = 2 * time.Second
	retryAfter  = 500 * time.Millisecond
	// maxMessageBytes holds even where NATS allows more, since it drops a reader whose batch outgrows its buffers.
	maxMessageBytes = 1 << 20
	idLength        = 12
)

// Config describes one server's part in a fleet.
type Config struct {
	// Store must have been opened for a fleet. If it is nil, the server neither shares results nor hears of any.
	Store *store.Store

	matchSize int // tests make do with fewer players than the matcher's own number
}

// Fleet is one server's part in a fleet: a server.Fleet. Give it to the server, Start it once the server listens, and
// Close it once the server is done, before its store and its connection.
type Fleet struct {
	conn   *bus.Conn
	config Config
	log    *slog.Logger
	// id is for this run alone. Only servers of one format, protocol and physics can take each other's players, so the keys and subjects
	// of all but results start with it.
	id, versionKey string
	gate           *ticket.Gate

	// What the tick touches is apart from the rest, so that it never waits for a placement.
	load                atomic.Pointer[server.Load]
	rooms               atomic.Pointer[[]wire.RoomInfo]
	peers               atomic.Pointer[[]netip.AddrPort]
	matchQueue          matchQueue
	reported, resultDue chan struct{}

	registry *registry
	shown    view // as last logged

	stop    context.CancelFunc
	running sync.WaitGroup
	// Why the registry and the results are not being shared, if they are not.
	registryFault, resultsFault atomic.Pointer[error]
	applied                     atomic.Bool // the stream has been read without a fault since the last start
}

var _ server.Fleet = (*Fleet)(nil)

// New returns a server's part in the fleet that conn leads to. It logs to the connection's log.
func New(conn *bus.Conn, config Config) *Fleet {
	now := time.Now()
	f := &Fleet{
		conn: conn, config: config, log: conn.Log, id: rand.Text()[:idLength], gate: ticket.NewGate(now),
		versionKey: fmt.Sprintf("v%d-%d-%d", formatVersion, wire.ProtocolVersion, game.PhysicsVersion),
		reported:   make(chan struct{}, 1), resultDue: make(chan struct{}, 1), stop: func() {},
	}
	f.matchQueue.waiting = map[uint64]server.Seeker{}
	f.load.Store(&server.Load{})
	f.rooms.Store(new([]wire.RoomInfo))
	f.peers.Store(new([]netip.AddrPort))
	f.registryFault.Store(new(errors.New("the server has not joined its fleet yet")))
	f.registry = newRegistry(f.id, &f.load, now)
	return f
}

// Start joins the fleet, as the server that players reach at addr. It does not wait for NATS.
func (f *Fleet) Start(addr netip.AddrPort) error {
	addr = netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
	if !reachable(addr) {
		return fmt.Errorf("the fleet cannot send players to %v; give the address at which they reach this server", addr)
	}
	f.registry.setAddr(addr)
	ctx, stop := context.WithCancel(context.Background())
	f.stop = stop
	f.running.Go(func() { f.supervise(ctx, "the fleet's registry", &f.registryFault, f.register) })
	f.running.Go(func() { f.runQuickMatch(ctx) })
	if f.config.Store != nil {
		f.running.Go(func() { f.supervise(ctx, "the fleet's results", &f.resultsFault, f.shareResults) })
	}
	return nil
}

// reachable reports whether a game would accept a ticket to an address.
func reachable(addr netip.AddrPort) bool {
	ip := addr.Addr()
	return (ip.IsGlobalUnicast() || ip.IsLinkLocalUnicast() || ip.IsLoopback()) && ip.Zone() == "" && addr.Port() != 0
}

// Close leaves the fleet. It gives NATS a moment to take the last results; the rest go after the next Start.
func (f *Fleet) Close() {
	buckets, _ := f.registry.link()
	f.stop()
	f.running.Wait()
	if buckets == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), natsTimeout)
	defer cancel()
	_ = buckets.servers.Delete(ctx, f.key(beatKey, f.id)) // failing that, its silence will tell
	if f.config.Store != nil {
		if err := f.publishOutbox(ctx); err != nil {
			f.log.Warn("some results will reach the fleet after the next start", "cause", err)
		}
	}
}

// supervise runs a job for as long as NATS is connected, and starts it afresh after any fault or new connection: NATS
// may have come back empty, and what was on its way is lost. The job clears its fault once it is working.
func (f *Fleet) supervise(ctx context.Context, what string, fault *atomic.Pointer[error], job func(context.Context) error) {
	for ctx.Err() == nil {
		err := f.whileConnected(ctx, job)
		if away := f.conn.Err(); away != nil {
			fault.Store(&away) // the connection has logged it
		} else if ctx.Err() == nil {
			f.noteFault(fault, fmt.Errorf("%s: %w", what, err))
		}
		sleep(ctx, retryAfter)
	}
}

// noteFault logs a fault once, however often it recurs.
func (f *Fleet) noteFault(fault *atomic.Pointer[error], err error) {
	if last := fault.Swap(&err); last == nil || (*last).Error() != err.Error() {
		f.log.Warn("trouble in the fleet; trying again", "cause", err)
	}
}

func (f *Fleet) whileConnected(ctx context.Context, job func(context.Context) error) error {
	lost := f.conn.NATS.StatusChanged(nats.RECONNECTING, nats.DISCONNECTED, nats.CLOSED)
	defer f.conn.NATS.RemoveStatusListener(lost)
	if err := f.conn.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-lost:
			cancel()
		case <-ctx.Done():
		}
	}()
	return job(ctx)
}

// sleep waits, and reports whether the context is still live.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Err says why this server is not taking its full part in the fleet, or is nil. Its races run either way.
func (f *Fleet) Err() error {
	if fault := cmp.Or(f.registryFault.Load(), f.resultsFault.Load()); fault != nil {
		return *fault
	}
	return nil
}

// Servers returns how many servers are taken to be alive, this one included.
func (f *Fleet) Servers() int { return len(f.registry.view().servers) }

// Report implements server.Fleet.
func (f *Fleet) Report(load server.Load) {
	f.load.Store(&load)
	wake(f.reported)
}

// Rooms implements server.Fleet. While NATS is away there are none, since nobody could be sent to them.
func (f *Fleet) Rooms() []wire.RoomInfo { return *f.rooms.Load() }

// Peers implements server.Fleet.
func (f *Fleet) Peers() []netip.AddrPort { return *f.peers.Load() }

// ResultWaiting implements server.Fleet.
func (f *Fleet) ResultWaiting() { wake(f.resultDue) }

// Redeem implements server.Fleet.
func (f *Fleet) Redeem(token, room string, player wire.PlayerKey, now time.Time) error {
	return f.gate.Redeem(token, string(player), fold(room), now)
}
