package wire

import (
	"errors"
	"net/netip"
	"slices"
)

// Limits of what a server of many rooms says.
const (
	MaxRoomRunes  = 32 // the name of a room
	MaxServers    = 16 // in one list of a fleet's servers, or of pings to them
	maxTokenBytes = 1024
)

// Ticket says where to go, and what to join with. It answers a quick match, or a Join for a room that another
// server holds.
type Ticket struct {
	Addr  netip.AddrPort `json:"addr,omitzero"` // zero for the server that gives the ticket
	Room  string         `json:"room"`
	Token string         `json:"token"` // for Join.Ticket; only servers read it
}

// Failover lists the servers that a player may ask for the same room if this one is lost. It replaces the last list.
type Failover struct {
	Servers []netip.AddrPort `json:"servers"`
}

// RatingChange is what a race did to the rating of one car's driver.
type RatingChange struct {
	Car    int `json:"car"`
	Before int `json:"before"`
	After  int `json:"after"`
}

// isMachine reports whether an address could be one machine's, wherever it is heard.
func isMachine(addr netip.AddrPort) bool {
	ip := addr.Addr().Unmap()
	return (ip.IsGlobalUnicast() || ip.IsLinkLocalUnicast() || ip.IsLoopback()) && addr.Port() != 0 && addr.Addr().Zone() == ""
}

func checkServers(servers []netip.AddrPort) error {
	if len(servers) > MaxServers || slices.ContainsFunc(servers, func(addr netip.AddrPort) bool { return !isMachine(addr) }) {
		return errors.New("the servers are too many, or an address is not a machine's")
	}
	return nil
}

func (t *Ticket) check() error {
	t.Room = Clean(t.Room, MaxRoomRunes)
	if len(t.Token) > maxTokenBytes || t.Addr.IsValid() && !isMachine(t.Addr) {
		return errors.New("the ticket is too long, or its address is not a machine's")
	}
	return nil
}

func (f *Failover) check() error { return checkServers(f.Servers) }
