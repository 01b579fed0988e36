//go:build !linux

package transport

import "net"

func plainSocket(conn *net.UDPConn) socket { return conn }
