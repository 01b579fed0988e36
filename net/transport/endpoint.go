package transport

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	idleTickInterval = 50 * time.Millisecond
	outboxPackets    = 2048
	// readBufferBytes holds any UDP payload, so that an oversized one is seen for what it is on every system.
	readBufferBytes = 64 << 10
	// Close waits this long for the reliable lane to drain, and as long again for its goodbyes to be answered.
	closePatience = 500 * time.Millisecond
)

// Stats counts a socket's traffic since it was opened. Bytes are UDP payload.
type Stats struct {
	PacketsIn, PacketsOut int64
	BytesIn, BytesOut     int64
	Malformed             int64 // dropped as unreadable
	Stale                 int64 // dropped as duplicates, as too late, or for want of a connection to belong to
	OverLimit             int64 // dropped by a rate limit or a full queue
}

type queuedEvent struct {
	Event
	from *peer
}

type outgoing struct {
	packet []byte
	to     netip.AddrPort
}

// endpoint is a socket and the connections on it: all that a Listener and a Conn have in common. Three goroutines
// serve it, however many connections it has: one reads, one writes and one keeps time.
type endpoint struct {
	socket   socket
	outbox   chan outgoing // a socket can block, and Send must not
	wake     chan struct{}
	stop     chan struct{}
	workers  sync.WaitGroup
	closing  sync.Once
	closeErr error

	mu       sync.Mutex
	peers    map[ConnID]*peer
	events   []queuedEvent
	slots    int  // connections whose Closed has not been polled, which bounds events
	hurrying bool // the clock is at its fast rate
	shut     bool
	stats    Stats
}

func newEndpoint(socket socket) *endpoint {
	return &endpoint{
		socket: socket,
		outbox: make(chan outgoing, outboxPackets),
		wake:   make(chan struct{}, 1),
		stop:   make(chan struct{}),
		peers:  map[ConnID]*peer{},
	}
}

// start serves the socket. Packets without an envelope go to other, which runs unlocked and says if it understood them.
func (e *endpoint) start(other func(packet []byte, from netip.AddrPort, now time.Time) bool) {
	e.workers.Go(func() { e.readLoop(other) })
	e.workers.Go(e.writeLoop)
	e.workers.Go(e.clockLoop)
}

// Send implements Sender. A message over its lane's limit closes the connection with ErrTooLarge.
func (e *endpoint) Send(conn ConnID, lane Lane, data []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if p := e.peers[conn]; p != nil {
		p.send(lane, data, time.Now())
	}
}

// Disconnect implements Sender. This side's next event for conn, after those already queued, is Closed with ErrDisconnected.
func (e *endpoint) Disconnect(conn ConnID, reason string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if p := e.peers[conn]; p != nil {
		p.leave(ErrDisconnected, reason, Timeout, time.Now())
	}
}

// Poll implements Port.
func (e *endpoint) Poll() (Event, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.events) == 0 {
		return Event{}, false
	}
	next := e.events[0]
	e.events[0] = queuedEvent{}
	e.events = e.events[1:]
	next.from.countUnpolled(next.Event, -1)
	if next.Kind == Closed {
		e.slots--
	}
	return next.Event, true
}

// Stats returns the counts so far.
func (e *endpoint) Stats() Stats {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.stats
}

// open adds a connection. The caller holds the lock, as for write and hurry.
func (e *endpoint) open(p *peer, maxMessage int, now time.Time) {
	p.owner, p.heardAt, p.sentAt = e, now, now
	p.stream = newStream(p.id, maxMessage, func(segments []byte) { p.transmit(typeReliable, segments) })
	e.peers[p.id] = p
	e.slots++
	p.report(Event{Kind: Opened, From: unmapped(p.addr), At: now})
}

func (e *endpoint) write(packet []byte, to netip.AddrPort) {
	select {
	case e.outbox <- outgoing{packet, to}:
		e.stats.PacketsOut++
		e.stats.BytesOut += int64(len(packet))
	default:
		e.stats.OverLimit++
	}
}

// hurry puts the clock on its fast rate, because KCP or a goodbye will soon have something to send.
func (e *endpoint) hurry() {
	if !e.hurrying {
		e.hurrying = true
		select {
		case e.wake <- struct{}{}:
		default:
		}
	}
}

func (e *endpoint) readLoop(other func([]byte, netip.AddrPort, time.Time) bool) {
	buf := make([]byte, readBufferBytes)
	for {
		n, from, err := e.socket.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // it concerns one packet; the pause keeps a lasting fault from spinning
			time.Sleep(time.Millisecond)
			continue
		}
		now := time.Now()
		if !e.receive(buf[:n], from, now) && !other(buf[:n], from, now) {
			e.mu.Lock()
			e.stats.Malformed++
			e.mu.Unlock()
		}
	}
}

// receive counts a packet, and handles it if it is a valid envelope.
func (e *endpoint) receive(packet []byte, from netip.AddrPort, now time.Time) bool {
	env, ok := parseEnvelope(packet)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stats.PacketsIn++
	e.stats.BytesIn += int64(len(packet))
	if !ok {
		return false
	}
	if p := e.peers[env.conn]; p != nil {
		p.receive(env, from, now)
	} else {
		e.stats.Stale++
	}
	return true
}

func (e *endpoint) writeLoop() {
	for {
		select {
		case out := <-e.outbox:
			// A failed write is a lost packet: the network may come back, and Timeout decides if it does not.
			_, _ = e.socket.WriteToUDPAddrPort(out.packet, out.to)
		case <-e.stop:
			return
		}
	}
}

func (e *endpoint) clockLoop() {
	timer := time.NewTimer(idleTickInterval)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
			timer.Reset(e.tick(time.Now()))
		case <-e.wake:
			timer.Reset(FlushInterval)
		case <-e.stop:
			return
		}
	}
}

// tick returns the wait until the next one.
func (e *endpoint) tick(now time.Time) time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	busy := false
	for _, p := range e.peers {
		busy = p.tick(now) || busy
	}
	if e.hurrying = busy; busy {
		return FlushInterval
	}
	return idleTickInterval
}

// shutDown says goodbye to every peer, waits briefly for their answers, and frees the socket.
func (e *endpoint) shutDown(reason string) error {
	e.closing.Do(func() {
		start := time.Now()
		e.mu.Lock()
		e.shut = true
		for _, p := range e.peers {
			p.leave(ErrDisconnected, reason, closePatience, start)
		}
		e.mu.Unlock()
		for e.hasWork() && time.Since(start) < 2*closePatience {
			time.Sleep(FlushInterval / 2)
		}
		close(e.stop)
		e.closeErr = e.socket.Close()
		e.workers.Wait()
	})
	return e.closeErr
}

func (e *endpoint) hasWork() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.peers) > 0 || len(e.outbox) > 0
}
