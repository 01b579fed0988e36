package link

import (
	"bytes"
	"net"
	"sync"
	"time"

	"ghostline/net/transport"
)

// Impairment lays Conditions over a client's real socket, both ways. Give its Wrap to transport.DialConfig. It outlives
// any one socket, and is safe for concurrent use.
type Impairment struct {
	start time.Time

	mu       sync.Mutex
	weather  weather
	up, down direction
}

type direction struct {
	path  path
	bytes int64
}

// Impair returns an Impairment whose chances are drawn from seed.
func Impair(c Conditions, seed uint64) *Impairment {
	m := &Impairment{start: time.Now(), weather: weather{conditions: c}}
	m.up.path, m.down.path = newPath(&m.weather, seed, 0), newPath(&m.weather, seed, 1)
	return m
}

// SetConditions applies to packets from now on.
func (m *Impairment) SetConditions(c Conditions) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.weather.conditions = c
}

// Blackout loses everything that is sent, either way, for the next d. Packets already on their way still arrive.
func (m *Impairment) Blackout(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.weather.darkUntil = max(m.weather.darkUntil, time.Since(m.start)+d)
}

// BytesUp is the UDP payload that the client has sent, lost or not.
func (m *Impairment) BytesUp() int64 { return m.counted(&m.up) }

// BytesDown is the same count for what was sent to the client.
func (m *Impairment) BytesDown() int64 { return m.counted(&m.down) }

func (m *Impairment) counted(d *direction) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return d.bytes
}

// carry decides a packet's fate, and puts the copies that survive on a line.
func (m *Impairment) carry(d *direction, line *delayLine, data []byte, addr net.Addr) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	d.bytes += int64(len(data))
	for range d.path.copies(now.Sub(m.start)) {
		line.put(held{now.Add(d.path.delay()), bytes.Clone(data), addr})
	}
}

// Wrap takes over a socket, until the result is closed.
func (m *Impairment) Wrap(socket net.PacketConn) net.PacketConn {
	c := &impairedConn{
		PacketConn: socket, impairment: m, up: newDelayLine(), down: newDelayLine(),
		arrived: make(chan held), readErrs: make(chan error), closed: make(chan struct{}),
	}
	c.workers.Go(c.readLoop)
	c.workers.Go(func() {
		c.up.run(c.closed, func(p held) { _, _ = socket.WriteTo(p.data, p.addr) }) // a failure is one more loss
	})
	c.workers.Go(func() {
		c.down.run(c.closed, func(p held) {
			select {
			case c.arrived <- p:
			case <-c.closed:
			}
		})
	})
	return c
}

type impairedConn struct {
	net.PacketConn
	impairment *Impairment
	up, down   *delayLine
	arrived    chan held
	readErrs   chan error
	closed     chan struct{}
	closing    sync.Once
	workers    sync.WaitGroup
}

func (c *impairedConn) WriteTo(data []byte, to net.Addr) (int, error) {
	c.impairment.carry(&c.impairment.up, c.up, data, to)
	return len(data), nil
}

func (c *impairedConn) ReadFrom(buf []byte) (int, net.Addr, error) {
	select {
	case p := <-c.arrived:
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
			c.impairment.carry(&c.impairment.down, c.down, buf[:n], from)
			continue
		}
		select {
		case c.readErrs <- err:
		case <-c.closed:
			return
		}
	}
}
