package daemon

import (
	"net/netip"
	"testing"
)

func TestAnAdvertisedAddressTakesTheListeningPortUnlessItHasOne(t *testing.T) {
	for given, want := range map[string]string{
		"": "127.0.0.2:7800", "127.0.0.3": "127.0.0.3:7800", "127.0.0.3:9": "127.0.0.3:9", "::1": "[::1]:7800", "[::1]": "[::1]:7800",
		":9": "invalid AddrPort", "7777": "invalid AddrPort", "127.0.0.3:99999": "invalid AddrPort",
	} {
		got, err := advertised(t.Context(), given, netip.MustParseAddrPort("127.0.0.2:7800"), "nats://127.0.0.1:4222")
		if got.String() != want || got.IsValid() != (err == nil) {
			t.Errorf("%q gave %v: %v", given, got, err)
		}
	}
}
