package discovery

import (
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"

	"ghostline/net/transport"
)

const pingEvery, pingTries = 250 * time.Millisecond, 4

// querier times replies. A query's token is the time since start plus a secret offset. The reply echoes it, which gives
// the round trip and shows that it answers this querier.
type querier struct {
	start       time.Time
	tokenOffset uint64
}

func newQuerier() querier { return querier{time.Now(), rand.Uint64()} }

func (q querier) query() []byte { return encodeQuery(q.tokenOffset + uint64(time.Since(q.start))) }

// readReply reports false for all but the reply to a recent query.
func (q querier) readReply(packet []byte, now time.Time) (info Info, trip time.Duration, ok bool) {
	token, info, ok := parseReply(packet)
	trip = now.Sub(q.start) - time.Duration(token-q.tokenOffset)
	return info, trip, ok && trip >= 0 && trip <= hostLife
}

// Ping measures the round trip to one host, without a connection. It reports false after a second without a reply.
// If wrap is set, it stands between the queries and their socket.
func Ping(ctx context.Context, host netip.AddrPort, wrap func(net.PacketConn) net.PacketConn) (time.Duration, bool) {
	var conn net.PacketConn
	conn, err := transport.OpenClientSocket(host.Addr())
	if err != nil {
		return 0, false
	}
	if wrap != nil {
		conn = wrap(conn)
	}
	ctx, cancel := context.WithTimeout(ctx, pingTries*pingEvery)
	defer cancel()
	q := newQuerier()
	go func() {
		defer func() { _ = conn.Close() }() // which ends the read below
		for ctx.Err() == nil {
			_, _ = conn.WriteTo(q.query(), net.UDPAddrFromAddrPort(host)) // as good as lost
			select {
			case <-ctx.Done():
			case <-time.After(pingEvery):
			}
		}
	}()
	for buf := make([]byte, queryBytes); ; {
		n, _, err := conn.ReadFrom(buf)
		if err != nil {
			return 0, false
		}
		if _, trip, ok := q.readReply(buf[:n], time.Now()); ok {
			return trip, true
		}
	}
}
