package session

import (
	"fmt"
	"net/netip"
)

// resolve returns where this machine finds an address that a server has named. No address is that server itself.
func resolve(server, named netip.AddrPort) (netip.AddrPort, error) {
	ip := named.Addr().Unmap()
	switch {
	case !named.IsValid():
		return server, nil
	case ip.IsLoopback() && !server.Addr().IsLoopback():
		return named, fmt.Errorf("the room is at %v, which only its own machine can reach: tell the host", named)
	case ip.IsLinkLocalUnicast():
		ip = ip.WithZone(server.Addr().Zone())
	}
	return netip.AddrPortFrom(ip, named.Port()), nil
}

// resolveAll is resolve for the others of a server's fleet. It leaves out those that cannot be reached.
func resolveAll(server netip.AddrPort, others []netip.AddrPort) (addrs []netip.AddrPort) {
	for _, named := range others {
		if addr, err := resolve(server, named); err == nil && addr != server {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}
