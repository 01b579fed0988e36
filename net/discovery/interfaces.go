package discovery

import (
	"encoding/binary"
	"net"
	"net/netip"
	"slices"
)

// LocalAddresses lists the addresses at which others may reach this computer, the likeliest first: private IPv4,
// other IPv4, then IPv6. It asks the system each time, so keep the result rather than call it for every frame.
func LocalAddresses() []netip.Addr {
	var addrs []netip.Addr
	for _, p := range localPrefixes(0) {
		// A link-local IPv6 address is no use without the name of the joiner's own interface.
		if a := p.Addr(); a.Is4() || a.IsGlobalUnicast() {
			addrs = append(addrs, a)
		}
	}
	rank := func(a netip.Addr) int {
		switch {
		case a.Is6():
			return 2
		case a.IsPrivate():
			return 0
		}
		return 1
	}
	slices.SortStableFunc(addrs, func(a, b netip.Addr) int { return rank(a) - rank(b) })
	return addrs
}

// askAt lists loopback and each network's own broadcast address. The general one, 255.255.255.255, would leave by
// one interface only.
func askAt() []netip.Addr {
	addrs := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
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
