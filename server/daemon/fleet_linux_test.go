package daemon

import (
	"testing"

	"ghostline/internal/nettest"
)

func TestAFleetAdvertisesTheDefaultRouteRatherThanTheBridgeToNATS(t *testing.T) {
	if !nettest.Isolate(t) {
		return
	}
	router := nettest.NewLAN(t).Add()
	for _, step := range []struct {
		commands []string
		want     string
	}{
		{[]string{"link add docker0 type veth peer name container", "addr add 172.17.0.1/16 dev docker0", "link set docker0 up"}, "172.17.0.1"},
		{[]string{"route add default via " + router.IP}, nettest.OwnIP},
	} {
		if err := nettest.IP(step.commands...); err != nil {
			t.Fatal(err)
		}
		if got := ownAddress(t.Context(), "nats://172.17.0.2:4222"); got.String() != step.want {
			t.Errorf("after %q, it advertises %v, not %s", step.commands, got, step.want)
		}
	}
}
