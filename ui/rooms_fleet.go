package ui

import (
	"net/netip"
	"slices"

	"ghostline/net/wire"
)

// learn puts these servers of the fleet first among those to try if the browser's own is lost.
func (r *rooms) learn(servers ...netip.AddrPort) {
	for _, server := range slices.Backward(servers) {
		if addr := server.String(); server.IsValid() && addr != r.hall.addr {
			r.spares = slices.Insert(slices.DeleteFunc(r.spares, func(old string) bool { return old == addr }), 0, addr)
		}
	}
	r.spares = r.spares[:min(len(r.spares), wire.MaxServers)]
}

// moveOn turns to the fleet's next server if the error says that this one is lost or closing, and reports whether it
// did. The one that is left goes last, since it may come back.
func (r *rooms) moveOn(err error) bool {
	if len(r.spares) == 0 || err == nil || !isSilence(err) && !isClosing(err) {
		return false
	}
	r.hall.addr, r.spares = r.spares[0], append(r.spares[1:], r.hall.addr)
	if r.asked != nil { // the rule for tickets: all ask for the password, or it is shown to none
		if r.hall.locked = *r.asked; !r.hall.locked {
			r.hall.password = ""
		}
	}
	r.ratings.stop()
	return true
}
