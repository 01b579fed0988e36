package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ghostline/internal/bus"
	"ghostline/net/discovery"
	"ghostline/server/fleet"
)

// connectFleet does not wait for NATS, without which a server still races.
func (d *daemon) connectFleet() (err error) {
	f := &d.File.Fleet
	if f.URL == "" {
		return nil
	}
	d.conn, err = bus.Connect(bus.Options{
		URL: f.URL, Name: f.Name, Credentials: f.Credentials, NKey: f.NKey, CA: f.CA, Cert: f.Cert, Key: f.Key, Replicas: f.Replicas, Log: d.log,
	})
	if err != nil {
		return err
	}
	d.closers = append(d.closers, d.conn.Close)
	if f.Jobs > 0 && d.Worker == nil {
		d.log.Warn("this server will take none of the fleet's jobs, which need the full program; run ghostline serve for them, or give --jobs 0")
	}
	return nil
}

func (d *daemon) checkFleet(ctx context.Context) error {
	if d.conn == nil {
		return nil
	}
	_ = d.conn.Await() // the log says how that went; a server would start either way
	_, err := advertised(ctx, d.File.Fleet.Advertise, netip.AddrPort{}, d.File.Fleet.URL)
	return err
}

func (d *daemon) joinFleet(ctx context.Context, member *fleet.Fleet) error {
	f := &d.File.Fleet
	addr, err := advertised(ctx, f.Advertise, d.server.Addr(), f.URL)
	if err != nil {
		return err
	}
	if err := member.Start(addr); err != nil {
		return err
	}
	d.log.Info("joining the fleet", "advertised", addr.String())
	if f.Jobs > 0 && d.Worker != nil {
		d.takeJobs(ctx)
	}
	return nil
}

// advertised returns where the fleet is to send this server's players: to the HOST or HOST:PORT that was given, or
// else to the address that it listens on, or else to its ownAddress.
func advertised(ctx context.Context, given string, listening netip.AddrPort, nats string) (netip.AddrPort, error) {
	if given == "" && !listening.Addr().IsUnspecified() {
		return listening, nil
	} else if given == "" {
		return netip.AddrPortFrom(ownAddress(ctx, nats), listening.Port()), nil
	}
	host, portText, err := net.SplitHostPort(given)
	if err != nil {
		host, portText = strings.Trim(given, "[]"), fmt.Sprint(listening.Port())
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	_, portAlone := strconv.Atoi(host)
	if err != nil || host == "" || portAlone == nil {
		return netip.AddrPort{}, fmt.Errorf("cannot advertise %.60q; write it as HOST or HOST:PORT", given)
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil || len(ips) == 0 {
		return netip.AddrPort{}, fmt.Errorf("cannot advertise %.60q, as no computer has that name; check the spelling, or give an IP address", given)
	}
	best := max(0, slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() }))
	return netip.AddrPortFrom(ips[best].Unmap(), uint16(port)), nil
}

// ownAddress asks the routing table, and sends nothing. The way to NATS counts only without a default route, since
// it may be a Docker bridge. NATS on this very machine says nothing of the network.
func ownAddress(ctx context.Context, nats string) netip.Addr {
	if addr := discovery.DefaultRouteAddress(); addr.IsValid() {
		return addr
	}
	first, _, _ := strings.Cut(nats, ",")
	if u, err := url.Parse(first); err == nil {
		if route, err := new(net.Dialer).DialContext(ctx, "udp", net.JoinHostPort(u.Hostname(), "4222")); err == nil {
			local, err := netip.ParseAddrPort(route.LocalAddr().String())
			if errors.Join(err, route.Close()) == nil && local.Addr().IsGlobalUnicast() {
				return local.Addr().Unmap()
			}
		}
	}
	return append(discovery.LocalAddresses(), netip.AddrFrom4([4]byte{127, 0, 0, 1}))[0]
}
