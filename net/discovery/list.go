package discovery

import (
	"net/netip"
	"slices"
	"time"
)

const (
	// hostLife lets three replies in a row go missing, as broadcasts on Wi-Fi often do.
	hostLife = 4500 * time.Millisecond
	// addressLife is how long an address may be silent before another of the same host's replaces it.
	addressLife = 2500 * time.Millisecond
	maxHosts    = 128
)

// Host is a game that has replied lately.
type Host struct {
	Info
	Addr netip.AddrPort // where to Dial
	Ping time.Duration  // round trip of the latest query
}

type listedHost struct {
	Host
	at time.Time
}

// hostList holds one entry for each server, in the order of finding, so that rows do not move under the mouse.
type hostList []listedHost

func (l *hostList) add(h Host, now time.Time) {
	l.expire(now)
	i := slices.IndexFunc(*l, func(s listedHost) bool { return s.ServerID == h.ServerID || s.Addr == h.Addr })
	switch {
	case i < 0 && len(*l) < maxHosts:
		*l = append(*l, listedHost{h, now})
	case i >= 0 && ((*l)[i].Addr == h.Addr || now.Sub((*l)[i].at) > addressLife):
		(*l)[i] = listedHost{h, now}
	}
}

func (l *hostList) expire(now time.Time) {
	*l = slices.DeleteFunc(*l, func(s listedHost) bool { return now.Sub(s.at) > hostLife })
}

func (l *hostList) hosts(now time.Time) []Host {
	l.expire(now)
	hosts := make([]Host, len(*l))
	for i, s := range *l {
		hosts[i] = s.Host
	}
	return hosts
}
