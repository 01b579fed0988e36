package discovery

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"

	"ghostline/net/transport"
)

const (
	askInterval = time.Second
	// portsAsked counts from transport.DefaultPort, so that one computer can show several games.
	portsAsked = 4
)

// Browser keeps a list of the hosts on the local networks. It is safe for concurrent use.
type Browser struct {
	socket  *net.UDPConn
	stop    chan struct{}
	workers sync.WaitGroup
	closing sync.Once
	// A query's token is the time since start plus this offset. The reply echoes it, which gives the ping and shows
	// that it answers this Browser.
	start       time.Time
	tokenOffset uint64

	mu   sync.Mutex
	list hostList
	err  error
}

// Browse asks for hosts now, and every second until Close.
func Browse() (*Browser, error) {
	socket, err := net.ListenUDP("udp4", nil)
	if err != nil {
		return nil, fmt.Errorf("cannot search the network; join by address instead: %w", err)
	}
	b := &Browser{socket: socket, stop: make(chan struct{}), start: time.Now(), tokenOffset: rand.Uint64()}
	b.workers.Go(b.askLoop)
	b.workers.Go(b.readLoop)
	return b, nil
}

// Hosts lists those that replied in the last few seconds, each once, in the order of finding.
func (b *Browser) Hosts() []Host {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.list.hosts(time.Now())
}

// Err returns why the latest queries reached no network, or nil. The Browser keeps trying.
func (b *Browser) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.err
}

// Close stops asking. Nothing is sent after it returns.
func (b *Browser) Close() (err error) {
	b.closing.Do(func() {
		close(b.stop)
		err = b.socket.Close()
		b.workers.Wait()
	})
	return err
}

func (b *Browser) askLoop() {
	ticker := time.NewTicker(askInterval)
	defer ticker.Stop()
	for {
		err := b.askAll()
		b.mu.Lock()
		b.err = err
		b.mu.Unlock()
		select {
		case <-ticker.C:
		case <-b.stop:
			return
		}
	}
}

// askAll fails only if every network refuses, since one that does must not hide the hosts on the others.
func (b *Browser) askAll() error {
	_ = b.ask(netip.AddrFrom4([4]byte{127, 0, 0, 1})) // this says nothing of the networks
	var refusals []error
	networks := broadcastAddresses() // afresh each time, since a cable may have been plugged in
	for _, addr := range networks {
		if err := b.ask(addr); err != nil {
			refusals = append(refusals, err)
		}
	}
	if len(networks) == 0 || len(refusals) < len(networks) {
		return nil
	}
	return transport.ExplainSend(refusals[0])
}

// ask returns nil if any of its queries has left.
func (b *Browser) ask(addr netip.Addr) (err error) {
	sent := false
	for i := range uint16(portsAsked) {
		query := encodeQuery(b.tokenOffset + uint64(time.Since(b.start)))
		_, err = b.socket.WriteToUDPAddrPort(query, netip.AddrPortFrom(addr, transport.DefaultPort+i))
		sent = sent || err == nil
	}
	if sent {
		return nil
	}
	return err
}

func (b *Browser) readLoop() {
	buf := make([]byte, transport.MaxPacketBytes)
	for {
		n, from, err := b.socket.ReadFromUDPAddrPort(buf)
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // it concerns one packet; the pause keeps a lasting fault from spinning
			time.Sleep(time.Millisecond)
		default:
			b.receive(buf[:n], from, time.Now())
		}
	}
}

func (b *Browser) receive(packet []byte, from netip.AddrPort, now time.Time) {
	token, info, ok := parseReply(packet)
	ping := now.Sub(b.start) - time.Duration(token-b.tokenOffset)
	if !ok || ping < 0 || ping > hostLife {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.list.add(Host{Info: info, Addr: from, Ping: ping}, now)
}
