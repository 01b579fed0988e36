package transport

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"time"

	"ghostline/net/reason"
)

const defaultMaxConns, defaultMaxConnsPerAddress = 64, 32

// ListenConfig says whom a Listener admits.
type ListenConfig struct {
	Versions Versions
	Password string // empty admits anyone
	MaxConns int    // 64 if zero
	// MaxConnsPerAddress is how many may join from one IP address other than loopback; 32 if zero. More also
	// raises that address's rates of handshakes and wrong passwords.
	MaxConnsPerAddress int
	// Answer, if set, is offered each packet that is not this package's, and returns a reply or nil. A packet with no
	// reply, or with one larger than itself, counts as malformed. Answer runs on the goroutine that reads the socket:
	// it must be quick, and must not keep the packet.
	Answer func(packet []byte) []byte
}

// Listener is a host's Port. It is safe for concurrent use.
type Listener struct {
	*endpoint
	config    ListenConfig
	admission admission
}

// Listen opens a UDP port. With no host, addr means every interface; with no port, DefaultPort; with port 0, any free one.
func Listen(addr string, cfg ListenConfig) (*Listener, error) {
	local, err := resolve(context.Background(), addr)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(local))
	if err != nil {
		return nil, explainBind(err, addr, local.Port())
	}
	l := newListener(newSocket(socket, nil), cfg)
	l.start()
	return l, nil
}

func newListener(socket socket, cfg ListenConfig) *Listener {
	cfg.MaxConns = cmp.Or(cfg.MaxConns, defaultMaxConns)
	cfg.MaxConnsPerAddress = cmp.Or(cfg.MaxConnsPerAddress, defaultMaxConnsPerAddress)
	l := &Listener{config: cfg, admission: newAdmission(cfg.Password, cfg.MaxConnsPerAddress, time.Now())}
	l.endpoint = newEndpoint(socket, l.receiveUnsealed)
	return l
}

// Addr is where the Listener listens.
func (l *Listener) Addr() netip.AddrPort {
	return unmapped(l.socket.LocalAddr().(*net.UDPAddr).AddrPort())
}

// Close delivers what is queued, says goodbye to everyone and frees the port. It takes at most about a second.
func (l *Listener) Close() error { return l.shutDown(reason.PortClosed) }

// Drain admits nobody new, and waits until the connections that were told to Disconnect have had their messages and
// their goodbye. It gives up when they would have timed out, or when ctx ends.
func (l *Listener) Drain(ctx context.Context) { l.drain(ctx, Timeout) }
