package transport

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// rawSyscallSocket reads and writes without telling the Go scheduler. Each ordinary system call wakes the runtime's monitor thread in
// case it blocks, which on a lightly loaded server costs more than the packet does. These calls never block.
// One goroutine reads, and one at a time sends, so the arguments and results can wait in the struct, and nothing is allocated.
type rawSyscallSocket struct {
	*net.UDPConn
	raw     syscall.RawConn
	attempt func(fd uintptr) (done bool)

	buf      []byte
	from     [unix.SizeofSockaddrInet6]byte
	fromSize uint32
	size     uintptr
	errno    syscall.Errno

	ipv4    bool
	sendOut func(fd uintptr)
	out     []byte
	to      [unix.SizeofSockaddrInet6]byte
	sent    bool
}

func plainSocket(conn *net.UDPConn) socket {
	raw, err := conn.SyscallConn()
	if err != nil {
		return conn
	}
	s := &rawSyscallSocket{UDPConn: conn, raw: raw}
	s.attempt, s.sendOut = s.receive, s.send
	s.ipv4 = conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Is4()
	return s
}

func (s *rawSyscallSocket) receive(fd uintptr) bool {
	s.fromSize = uint32(len(s.from))
	s.size, _, s.errno = unix.RawSyscall6(unix.SYS_RECVFROM, fd, uintptr(unsafe.Pointer(&s.buf[0])), uintptr(len(s.buf)),
		unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(&s.from)), uintptr(unsafe.Pointer(&s.fromSize)))
	return s.errno != unix.EAGAIN
}

func (s *rawSyscallSocket) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	s.buf = b
	if err := s.raw.Read(s.attempt); err != nil {
		return 0, netip.AddrPort{}, err
	}
	if s.errno != 0 {
		return 0, netip.AddrPort{}, s.errno
	}
	return int(s.size), s.source(), nil
}

// source reads a sockaddr_in, family(2) port(2) address(4), or a sockaddr_in6, family(2) port(2) flow(4) address(16) zone(4).
func (s *rawSyscallSocket) source() netip.AddrPort {
	port := binary.BigEndian.Uint16(s.from[2:])
	if binary.NativeEndian.Uint16(s.from[:]) == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(s.from[4:])), port)
	}
	addr := netip.AddrFrom16([16]byte(s.from[8:]))
	if zone := binary.NativeEndian.Uint32(s.from[24:]); zone != 0 {
		addr = addr.WithZone(strconv.Itoa(int(zone)))
	}
	return netip.AddrPortFrom(addr, port)
}

func (s *rawSyscallSocket) trySend(packet []byte, to netip.AddrPort) bool {
	addr := to.Addr().Unmap()
	binary.BigEndian.PutUint16(s.to[2:], to.Port())
	switch {
	case len(packet) == 0 || !addr.IsValid() || addr.Zone() != "" || s.ipv4 && !addr.Is4():
		return false
	case s.ipv4:
		binary.NativeEndian.PutUint16(s.to[:], unix.AF_INET)
		*(*[4]byte)(s.to[4:]) = addr.As4()
	default:
		binary.NativeEndian.PutUint16(s.to[:], unix.AF_INET6)
		*(*[16]byte)(s.to[8:]) = addr.As16()
	}
	s.out = packet
	return s.raw.Control(s.sendOut) == nil && s.sent
}

func (s *rawSyscallSocket) send(fd uintptr) {
	_, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, fd, uintptr(unsafe.Pointer(&s.out[0])), uintptr(len(s.out)),
		unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(&s.to)), uintptr(len(s.to)))
	s.sent = errno == 0
}
