package hall

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync/atomic"
	"time"

	"ghostline/net/discovery"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
)

const (
	// leastFoyer is how many connections a small hall takes beyond its players.
	leastFoyer = 64
	// stalledAfter is how long a healthy hall may go without a tick.
	stalledAfter = 2 * time.Second
)

// Hall runs rooms on a UDP port. It is safe for concurrent use.
type Hall struct {
	listener *transport.Listener
	core     *core
	store    Store
	identity discovery.Info // the part of what the LAN is told that never changes

	view    atomic.Pointer[view]
	blocks  atomic.Pointer[[]netip.Prefix] // new ones, for the next tick
	drain   atomic.Bool
	closing context.Context
	close   context.CancelFunc
	done    chan struct{}
}

// view is what other goroutines may know of the core.
type view struct {
	at    time.Time
	ticks int64
	stats Stats
	info  discovery.Info

	storeSilent bool
}

// Start opens a hall at addr. It answers players who look for games on the LAN.
func Start(addr string, config Config) (*Hall, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config = config.withDefaults()
	h := &Hall{
		identity: discovery.Info{ServerID: rand.Uint64(), Name: config.Name, Password: config.Password != "", Versions: wire.Versions()},
		store:    config.Store,
		done:     make(chan struct{}),
	}
	var err error
	h.listener, err = transport.Listen(addr, transport.ListenConfig{
		Versions: wire.Versions(), Password: config.Password, MaxConns: config.MaxPlayers + max(config.MaxPlayers/4, leastFoyer),
		MaxConnsPerAddress: config.MaxPerAddress,
		Answer: func(packet []byte) []byte {
			if v := h.view.Load(); v != nil {
				return discovery.Answer(packet, v.info)
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	if h.core, err = newCore(config, h.listener, time.Now); err != nil {
		return nil, errors.Join(err, h.listener.Close())
	}
	h.closing, h.close = context.WithCancel(context.Background())
	h.publish()
	go h.run()
	return h, nil
}

// Addr returns where the hall listens.
func (h *Hall) Addr() netip.AddrPort { return h.listener.Addr() }

// Block replaces Config.Blocked, from the next tick on.
func (h *Hall) Block(networks []netip.Prefix) { h.blocks.Store(&networks) }

// Drain begins to stop the hall, and returns after its next tick with how many races are running. They may run to their
// ends for Config.DrainFor, and players in lobbies are sent on. Then the hall is Done.
func (h *Hall) Drain() (races int) {
	h.drain.Store(true)
	return onTick(h, func() int {
		h.core.drain()
		return h.core.stats().Racing
	})
}

// Close ends the races without results, says goodbye to the players, and waits until the hall has stopped.
func (h *Hall) Close() {
	h.close()
	<-h.done
}

// Done is closed once the hall has stopped, and has kept and reported every result. It gives up, with an error in the
// log, on a Store or an OnResult that has not returned 10 s after the last tick.
func (h *Hall) Done() <-chan struct{} { return h.done }

// Stats returns the newest counts.
func (h *Hall) Stats() Stats { return h.view.Load().stats }

// Healthy returns why the hall should be sent no players, or nil: it has stopped ticking, it is draining, or its
// store cannot write.
func (h *Hall) Healthy() error {
	switch v := h.view.Load(); {
	case v.stats.Draining || h.drain.Load():
		return reason.ShuttingDown
	case time.Since(v.at) > stalledAfter:
		return fmt.Errorf("the server has not ticked for %v", time.Since(v.at).Round(time.Second))
	case h.store == nil:
		return nil
	case v.storeSilent:
		return fmt.Errorf("the server cannot keep results: %w", errSlowStore)
	}
	if err := h.store.Err(); err != nil {
		return fmt.Errorf("the server cannot keep results: %w", err)
	}
	return nil
}

func (h *Hall) run() {
	defer close(h.done)
	defer h.close()
	c := h.core
	finish := c.work(c.config.Log)
	house.Run(context.Background(), h.step)
	h.listener.Drain(h.closing) // a player who lags at the finish must still get the result
	_ = h.listener.Close()      // nothing is left to send or receive
	for _, r := range c.rooms {
		if r.tenant != nil {
			c.free(r)
		}
	}
	h.publish()
	c.config.Log.Info("server stopped", "malformed_packets", int(h.Stats().Malformed))
	finish()
}

func (h *Hall) step(due time.Time, lost time.Duration) time.Duration {
	c := h.core
	if networks := h.blocks.Swap(nil); networks != nil {
		c.block(*networks)
	}
	switch {
	case h.closing.Err() != nil && len(c.peers) == 0:
		c.stop(reason.GameClosed)
	case h.closing.Err() != nil:
		c.stop(reason.ShuttingDown)
	case h.drain.Load():
		c.drain()
	}
	house.Poll(h.listener, c.receive)
	next := c.step(due, lost)
	if c.ticks-h.view.Load().ticks >= choreTicks {
		h.publish()
	}
	if c.stopped() && len(c.foyer) == 0 {
		return 0
	}
	return next
}

func (h *Hall) publish() {
	c := h.core
	v := &view{at: time.Now(), ticks: c.ticks, stats: c.stats(), info: h.identity, storeSilent: c.storeSilent}
	v.stats.Traffic = h.listener.Stats()
	v.stats.Malformed += v.stats.Traffic.Malformed
	v.info.Players, v.info.MaxPlayers = v.stats.Players, min(c.config.MaxPlayers, wire.MaxPlayers)
	if first := c.rooms[fold(c.configured[0])].tenant; first != nil {
		summary := first.Summary()
		v.info.Track, v.info.Racing = summary.Track, summary.Racing
	}
	// One room with nothing beside it is listed as a plain game.
	if cfg := &c.config; len(cfg.Rooms) > 1 || cfg.Opened != nil || cfg.Matched != nil || cfg.Fleet != nil {
		v.info.Rooms, v.info.MaxPlayers = max(v.stats.Rooms, 1), cfg.MaxPlayers
	}
	h.view.Store(v)
}
