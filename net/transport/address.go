package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// splitAddress reads HOST, HOST:PORT, an IPv6 address with or without brackets, or :PORT.
func splitAddress(addr string) (host string, port uint16, err error) {
	text := strings.TrimSpace(addr)
	bare := text
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		bare = text[1 : len(text)-1]
	}
	if _, err := netip.ParseAddr(bare); err == nil || !strings.Contains(text, ":") {
		return bare, DefaultPort, nil
	}
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		return "", 0, badAddress(addr, "write it like 192.168.1.20 or 192.168.1.20:7777")
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return "", 0, badAddress(addr, "the port must be a number up to 65535")
	}
	return host, uint16(number), nil
}

// resolve turns an address into numbers, preferring IPv4. With no host, the result has only a port.
func resolve(ctx context.Context, addr string) (netip.AddrPort, error) {
	host, port, err := splitAddress(addr)
	if err != nil || host == "" {
		return netip.AddrPortFrom(netip.Addr{}, port), err
	}
	if ip, err := netip.ParseAddr(host); err == nil { // a look-up would lose its zone
		return netip.AddrPortFrom(ip.Unmap(), port), nil
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if errors.Is(ctx.Err(), context.Canceled) {
		return netip.AddrPort{}, ctx.Err()
	}
	if err != nil || len(ips) == 0 {
		return netip.AddrPort{}, badAddress(addr, "no computer has that name: check the spelling, or use its IP address")
	}
	best := max(0, slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() }))
	return netip.AddrPortFrom(ips[best].Unmap(), port), nil
}

func badAddress(addr, remedy string) error {
	const shownCharacters = 80
	return fmt.Errorf("%w %.*q: %s", ErrBadAddress, shownCharacters, addr, remedy)
}

// Windows numbers its socket errors apart from those that package syscall names.
const (
	windowsAddrInUse    syscall.Errno = 10048
	windowsAddrNotAvail syscall.Errno = 10049
	windowsNetDown      syscall.Errno = 10050
	windowsNetUnreach   syscall.Errno = 10051
	windowsHostUnreach  syscall.Errno = 10065
)

func explainBind(err error, addr string, port uint16) error {
	switch {
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, windowsAddrInUse):
		return fmt.Errorf("%w: another program or game is using UDP port %d; close it, or choose another port", ErrPortBusy, port)
	case errors.Is(err, syscall.EADDRNOTAVAIL), errors.Is(err, windowsAddrNotAvail):
		return badAddress(addr, fmt.Sprintf("it is not one of this computer's; use :%d to listen on all of them", port))
	}
	return fmt.Errorf("cannot listen on UDP port %d; try another, above 1023: %w", port, err)
}

// ExplainSend turns the system's refusal to send a packet into an ErrNoRoute or an ErrSendRefused, with its remedy.
func ExplainSend(err error) error { return explainSend(err, runtime.GOOS) }

func explainSend(err error, system string) error {
	errno, ok := errors.AsType[syscall.Errno](err)
	if ok {
		err = errno // without the names of the call and the sockets
	}
	switch errno {
	case syscall.EHOSTUNREACH:
		if system == "darwin" { // since macOS 15, this is the only sign that the permission is missing
			return fmt.Errorf("%w (%w): allow Ghostline, or the terminal that runs it, in System Settings > Privacy & Security > Local Network", ErrSendRefused, err)
		}
		fallthrough
	case syscall.ENETUNREACH, syscall.ENETDOWN, syscall.EHOSTDOWN, syscall.EADDRNOTAVAIL,
		windowsNetUnreach, windowsNetDown, windowsHostUnreach, windowsAddrNotAvail:
		return fmt.Errorf("%w; connect to the host's network, and check the address", ErrNoRoute)
	}
	return fmt.Errorf("%w (%w): check this computer's own firewall, and any VPN", ErrSendRefused, err)
}
