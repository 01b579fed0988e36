package room

import (
	"math/rand/v2"
	"testing"
	"time"

	"ghostline/net/linksim"
)

// The cuts end around the time-out and the take-over, and the next may begin while the guest is on the way back.
func TestAfterAnyCutsAGameOfTwoIsOneGameAtItsFirstHost(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
		n := newLAN(t, nil, "a")
		n.conditions = linksim.Conditions{Delay: upTo(200 * time.Millisecond), Loss: 0.05 * random.Float64()}
		a, b := n.machines[0], n.guest("b", random.IntN(2) == 0)
		n.run(3 * time.Second)
		first, id := n.room(), b.Status().Lobby.You
		for range 3 {
			a.still, b.still = random.IntN(4) == 0, random.IntN(4) == 0
			a.cut(9*time.Second + upTo(5*time.Second))
			a.still, b.still = false, false
			n.run(upTo(3 * time.Second))
		}
		n.run(10 * time.Second)
		s := b.Status()
		if s.Err != nil || s.Reconnecting || s.Hosting.IsValid() || s.Lobby.You != id || len(a.Status().Lobby.Players) != 2 || n.room() != first {
			t.Errorf("seed %d: the guest has %+v, and the host %+v", seed, s, a.Status())
		}
	}
}
