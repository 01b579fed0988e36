package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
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
	querier
	socket  *net.UDPConn
	stop    context.CancelFunc
	workers sync.WaitGroup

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
	ctx, stop := context.WithCancel(context.Background())
	b := &Browser{querier: newQuerier(), socket: socket, stop: stop}
	b.workers.Go(func() { b.askLoop(ctx) })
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
func (b *Browser) Close() error {
	b.stop()
	defer b.workers.Wait()
	return b.socket.Close()
}

func (b *Browser) askLoop(ctx context.Context) {
	for tick := time.Tick(askInterval); ; {
		err := b.askAll()
		b.mu.Lock()
		b.err = err
		b.mu.Unlock()
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// askAll fails only if every network refuses, since one that does must not hide the hosts on the others.
func (b *Browser) askAll() error {
	var refusal error
	sent := false
	loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	for _, addr := range slices.Insert(broadcastAddresses(), 0, loopback) { // afresh, since a cable may have been plugged in
		for i := range uint16(portsAsked) {
			_, err := b.socket.WriteToUDPAddrPort(b.query(), netip.AddrPortFrom(addr, transport.DefaultPort+i))
			if addr != loopback { // which says nothing of the networks
				sent = sent || err == nil
				refusal = cmp.Or(refusal, err)
			}
		}
	}
	if sent || refusal == nil {
		return nil
	}
	return transport.ExplainSend(refusal)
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
	info, ping, ok := b.readReply(packet, now)
	if !ok {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.list.add(Host{Info: info, Addr: from, Ping: ping}, now)
}
