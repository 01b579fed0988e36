package transport

import (
	"bytes"
	"net/netip"
	"time"
)

const (
	// maxUnpolledDatagrams is twenty seconds of a client's inputs. Further ones are dropped.
	maxUnpolledDatagrams = 1024
	// unpolledSlackBytes is how far, beyond two of the largest messages, a peer may run ahead of Poll.
	unpolledSlackBytes = 1 << 20
	// eventBytes is about what an event costs beside its data, so that empty messages count too.
	eventBytes = 96
)

// peer is the far end of one connection. Its endpoint's lock guards it.
type peer struct {
	owner  *endpoint
	id     ConnID
	addr   netip.AddrPort
	roams  bool // replies follow its newest packet to a new address
	stream stream
	replay replayWindow
	rate   rateLimit

	counter                          uint32 // of the last packet sent
	heardAt, sentAt                  time.Time
	unpolledDatagrams, unpolledBytes int

	// Once Closed has been reported, a peer stays only to deliver what is queued and to say goodbye.
	closed     bool
	drainUntil time.Time
	reason     string
	goodbyeAt  time.Time // when the next is due
	goodbyes   int
}

func (p *peer) transmit(kind packetType, body []byte) {
	p.counter++
	p.sentAt = time.Now()
	p.owner.write(envelope{kind, p.id, p.counter, body}.encode(), p.addr)
}

func (p *peer) send(lane Lane, data []byte, now time.Time) {
	switch {
	case p.closed:
	case len(data) > MaxReliableBytes, lane == Datagram && len(data) > MaxDatagramBytes:
		p.fail(ErrTooLarge, now)
	case lane == Datagram:
		p.transmit(typeDatagram, data)
	default:
		p.owner.hurry()
		if err := p.stream.write(data); err != nil {
			p.fail(err, now)
		}
	}
}

func (p *peer) receive(e envelope, from netip.AddrPort, now time.Time) {
	if !p.replay.fresh(e.counter) {
		p.owner.stats.Stale++
		return
	}
	if !p.rate.allow(now) {
		p.owner.stats.OverLimit++
		return
	}
	p.replay.mark(e.counter)
	p.heardAt = now
	if p.roams && e.counter == p.replay.newest {
		p.addr = from
	}
	switch e.kind {
	case typeDatagram:
		p.deliverDatagram(e.body, now)
	case typeReliable:
		p.owner.hurry()
		if err := p.stream.read(e.body, func(message []byte) { p.deliverReliable(message, now) }); err != nil {
			p.fail(err, now)
		}
	case typeGoodbye:
		if p.goodbyes == 0 { // otherwise this is the answer to ours
			p.transmit(typeGoodbye, nil)
		}
		p.finish(&GoodbyeError{Reason: Printable(string(e.body), MaxReasonBytes)}, now)
	}
}

func (p *peer) deliverDatagram(data []byte, now time.Time) {
	if p.unpolledDatagrams >= maxUnpolledDatagrams {
		p.owner.stats.OverLimit++
		return
	}
	p.report(Event{Kind: Received, At: now, Lane: Datagram, Data: bytes.Clone(data)})
}

func (p *peer) deliverReliable(message []byte, now time.Time) {
	if p.unpolledBytes > 2*p.stream.maxMessage+unpolledSlackBytes {
		p.fail(ErrBacklog, now)
	}
	p.report(Event{Kind: Received, At: now, Lane: Reliable, Data: message})
}

// report queues an event for Poll. Nothing follows Closed.
func (p *peer) report(e Event) {
	if p.closed {
		return
	}
	e.Conn = p.id
	p.closed = e.Kind == Closed
	p.countUnpolled(e, 1)
	p.owner.events = append(p.owner.events, queuedEvent{e, p})
}

func (p *peer) countUnpolled(e Event, change int) {
	if e.Lane == Datagram {
		p.unpolledDatagrams += change
	} else {
		p.unpolledBytes += change * (eventBytes + len(e.Data))
	}
}

// tick does what time has made due, and says whether the next tick is wanted soon.
func (p *peer) tick(now time.Time) (busy bool) {
	switch {
	case now.Sub(p.heardAt) > Timeout:
		p.finish(ErrTimedOut, now)
	case p.closed && (p.stream.drained() || !now.Before(p.drainUntil)):
		p.sayGoodbye(now)
	default:
		p.stream.flush()
		// Ticks are coarse when idle, so beat on the last one that is still in time.
		if now.Sub(p.sentAt) > HeartbeatInterval-idleTickInterval {
			p.transmit(typeHeartbeat, nil)
		}
	}
	return p.closed || !p.stream.drained()
}

// leave closes the connection for its user at once, and for the peer when the reliable lane has drained or patience has run out.
func (p *peer) leave(err error, reason string, patience time.Duration, now time.Time) {
	until := now.Add(patience)
	if !p.closed {
		p.report(Event{Kind: Closed, At: now, Err: err})
		p.reason, p.drainUntil = Printable(reason, MaxReasonBytes), until
	}
	if until.Before(p.drainUntil) {
		p.drainUntil = until
	}
	p.owner.hurry()
}

// fail leaves without delivering what is queued.
func (p *peer) fail(err error, now time.Time) { p.leave(err, err.Error(), 0, now) }

func (p *peer) sayGoodbye(now time.Time) {
	if now.Before(p.goodbyeAt) {
		return
	}
	p.transmit(typeGoodbye, []byte(p.reason))
	p.goodbyeAt = now.Add(GoodbyeInterval)
	if p.goodbyes++; p.goodbyes == GoodbyeTries {
		p.finish(ErrDisconnected, now)
	}
}

func (p *peer) finish(err error, now time.Time) {
	p.report(Event{Kind: Closed, At: now, Err: err})
	delete(p.owner.peers, p.id)
}
