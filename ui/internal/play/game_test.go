package play

import (
	"net/netip"
	"strings"
	"testing"
)

func TestAHostIsToldWhatFriendsShouldType(t *testing.T) {
	local := func() []netip.Addr {
		return []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("fd00::1")}
	}
	for listening, want := range map[string]string{
		"[::]:7777":      "127.0.0.1:7777 192.0.2.1 [fd00::1]:7777",
		"0.0.0.0:9000":   "127.0.0.1:9000 192.0.2.1:9000 [fd00::1]:9000",
		"192.0.2.9:7777": "192.0.2.9:7777 192.0.2.9",
	} {
		own, others := OwnAddresses(netip.MustParseAddrPort(listening), local)
		if got := own + " " + strings.Join(others, " "); got != want {
			t.Errorf("listening on %s gives %s, want %s", listening, got, want)
		}
	}
}
