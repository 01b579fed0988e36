package discovery

import (
	"encoding/binary"
	"net"
	"net/netip"
	"slices"

	"github.com/libp2p/go-netroute"
)

// LocalAddresses lists the addresses at which others may reach this computer, the likeliest first: the default
// route's, then private IPv4, other IPv4 and IPv6, and last those with nothing plugged in, such as an idle Docker
// bridge. It asks the system each time, so keep the result rather than call it for every frame.
func LocalAddresses() []netip.Addr {
	var addrs []netip.Addr
	for _, p := range localPrefixes(0) {
		// A link-local IPv6 address is no use without the name of the joiner's own interface.
		if a := p.Addr(); a.Is4() || a.IsGlobalUnicast() {
			addrs = append(addrs, a)
		}
	}
	first, running := DefaultRouteAddress(), localPrefixes(net.FlagRunning)
	rank := func(a netip.Addr) int {
		switch {
		case a == first:
			return 0
		case !slices.ContainsFunc(running, func(p netip.Prefix) bool { return p.Addr() == a }):
			return 4
		case a.Is6():
			return 3
		case a.IsPrivate():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(addrs, func(a, b netip.Addr) int { return rank(a) - rank(b) })
	return addrs
}

// DefaultRouteAddress looks up, in the routing table, addresses that are reserved and so on nobody's own network.
// Nothing is sent. Without a default route, it returns the zero address.
func DefaultRouteAddress() netip.Addr {
	table, err := netroute.New()
	if err != nil {
		return netip.Addr{}
	}
	for _, reserved := range []string{"192.88.99.1", "2001:2::1"} {
		if _, _, source, err := table.Route(net.ParseIP(reserved)); err == nil {
			addr, _ := netip.AddrFromSlice(source)
			return addr.Unmap()
		}
	}
	return netip.Addr{}
}

// broadcastAddresses lists each network's own. The general one, 255.255.255.255, would leave by one interface only.
func broadcastAddresses() []netip.Addr {
	var addrs []netip.Addr
	for _, p := range localPrefixes(net.FlagBroadcast) {
		if !p.Addr().Is4() || p.Bits() > 30 { // the smallest networks have no broadcast address
			continue
		}
		ip := p.Addr().As4()
		binary.BigEndian.PutUint32(ip[:], binary.BigEndian.Uint32(ip[:])|^uint32(0)>>p.Bits())
		if a := netip.AddrFrom4(ip); !slices.Contains(addrs, a) {
			addrs = append(addrs, a)
		}
	}
	return addrs
}

// localPrefixes lists the addresses of the interfaces that are up and have the given flags, apart from loopback.
// One that cannot be read is left out: joining by address still works.
func localPrefixes(flags net.Flags) []netip.Prefix {
	flags |= net.FlagUp
	var prefixes []netip.Prefix
	interfaces, _ := net.Interfaces()
	for _, in := range interfaces {
		if in.Flags&(flags|net.FlagLoopback) != flags {
			continue
		}
		addrs, _ := in.Addrs()
		for _, addr := range addrs {
			if p, err := netip.ParsePrefix(addr.String()); err == nil {
				prefixes = append(prefixes, p)
			}
		}
	}
	return prefixes
}
