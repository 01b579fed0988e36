package discovery

import (
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"
)

const pingEvery, pingTries = 250 * time.Millisecond, 4

// Ping measures the round trip to one host, without a connection. It reports false after a second without a reply.
// If wrap is set, it stands between the queries and their socket.
func Ping(ctx context.Context, host netip.AddrPort, wrap func(net.PacketConn) net.PacketConn) (time.Duration, bool) {
	local := &net.UDPAddr{}
	if host.Addr().IsLoopback() { // so that no firewall asks about it
		local.IP = net.IPv6loopback
		if host.Addr().Is4() {
			local.IP = net.IPv4(127, 0, 0, 1)
		}
	}
	var conn net.PacketConn
	conn, err := net.ListenUDP("udp", local)
	if err != nil {
		return 0, false
	}
	if wrap != nil {
		conn = wrap(conn)
	}
	ctx, cancel := context.WithTimeout(ctx, pingTries*pingEvery)
	defer cancel()

	// A token is a secret number plus the time of sending, so a late reply is timed from its own query.
	start, secret := time.Now(), rand.Uint64()
	go func() {
		defer func() { _ = conn.Close() }() // which ends the read below
		for ctx.Err() == nil {
			_, _ = conn.WriteTo(encodeQuery(secret+uint64(time.Since(start))), net.UDPAddrFromAddrPort(host)) // as good as lost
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
		token, _, ok := parseReply(buf[:n])
		if sent, now := token-secret, time.Since(start); ok && sent <= uint64(now) {
			return now - time.Duration(sent), true
		}
	}
}
