package linksim

import (
	"bytes"
	"math"
	"net"
	"sync"
	"time"

	"ghostline/net/transport"
)

// maxHeldPackets is how many may wait in one direction. Further packets are lost, as in a router with a full queue.
const maxHeldPackets = 4096

// Impairment lays Conditions over a client's real socket, both ways. Give its Wrap to transport.DialConfig. It outlives
// any one socket, and is safe for concurrent use.
type Impairment struct{ *duplex }

// Impair returns an Impairment whose chances are drawn from seed.
func Impair(c Conditions, seed uint64) *Impairment {
	start := time.Now()
	return &Impairment{newDuplex(c, seed, 0, func() time.Duration { return time.Since(start) })}
}

// Wrap takes over a socket, until the result is closed.
func (m *Impairment) Wrap(socket net.PacketConn) net.PacketConn {
	c := &impairedConn{
		PacketConn: socket,
		up:         timedLine{duplex: m.duplex, path: &m.up, timer: time.NewTimer(math.MaxInt64)},
		down:       timedLine{duplex: m.duplex, path: &m.down, timer: time.NewTimer(math.MaxInt64)},
		readErrs:   make(chan error),
		closed:     make(chan struct{}),
	}
	c.workers.Go(c.readLoop)
	c.workers.Go(c.writeLoop)
	return c
}

// held is a real packet that is waiting out its delay.
type held struct {
	data []byte
	addr net.Addr
}

// timedLine is a delayLine in real time. A timer for each packet would not keep their order.
type timedLine struct {
	duplex  *duplex // whose lock guards the packets
	path    *path
	packets delayLine[held]
	timer   *time.Timer // set for the first of them
}

func (l *timedLine) put(data []byte, addr net.Addr) {
	l.duplex.carry(l.path, len(data), func(at time.Duration) {
		if len(l.packets) < maxHeldPackets {
			l.packets.put(at, held{bytes.Clone(data), addr})
			l.setTimer()
		}
	})
}

// take is for when the timer has fired, which it does only for a packet that is due.
func (l *timedLine) take() held {
	l.duplex.mu.Lock()
	defer l.duplex.mu.Unlock()
	defer l.setTimer()
	return l.packets.take()
}

func (l *timedLine) setTimer() {
	if len(l.packets) == 0 {
		l.timer.Stop()
	} else {
		l.timer.Reset(l.packets[0].at - l.duplex.now())
	}
}

// impairedConn is for one reader at a time.
type impairedConn struct {
	net.PacketConn
	up, down timedLine
	readErrs chan error
	closed   chan struct{}
	closing  sync.Once
	workers  sync.WaitGroup
}

func (c *impairedConn) WriteTo(data []byte, to net.Addr) (int, error) {
	c.up.put(data, to)
	return len(data), nil
}

func (c *impairedConn) ReadFrom(buf []byte) (int, net.Addr, error) {
	select {
	case <-c.down.timer.C:
		p := c.down.take()
		return copy(buf, p.data), p.addr, nil
	case err := <-c.readErrs:
		return 0, nil, err
	case <-c.closed:
		return 0, nil, net.ErrClosed
	}
}

func (c *impairedConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	defer c.workers.Wait()
	return c.PacketConn.Close()
}

func (c *impairedConn) readLoop() {
	buf := make([]byte, transport.MaxPacketBytes+1) // the extra byte keeps an oversized packet oversized
	for {
		n, from, err := c.PacketConn.ReadFrom(buf)
		if err == nil {
			c.down.put(buf[:n], from)
			continue
		}
		select {
		case c.readErrs <- err:
		case <-c.closed:
			return
		}
	}
}

func (c *impairedConn) writeLoop() {
	for {
		select {
		case <-c.up.timer.C:
			p := c.up.take()
			_, _ = c.PacketConn.WriteTo(p.data, p.addr) // a failure is one more loss
		case <-c.closed:
			return
		}
	}
}
