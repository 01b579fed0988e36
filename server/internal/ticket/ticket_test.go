package ticket

import (
	"errors"
	"testing"
	"time"

	"ghostline/net/reason"
)

func TestATokenWorksOnceForItsPlayerRoomAndServer(t *testing.T) {
	now := time.Unix(1, 0)
	gate, restarted := NewGate(now), NewGate(now)
	token := gate.Issue("ab", "c", now)
	for i, try := range []struct {
		gate         *Gate
		player, room string
		after        time.Duration
		want         error
	}{
		{gate, "other", "c", 0, reason.TicketForged},
		{gate, "ab", "other", 0, reason.TicketForged},
		{gate, "a", "bc", 0, reason.TicketForged},
		{restarted, "ab", "c", 0, reason.TicketForged},
		{gate, "ab", "c", time.Second, nil},
		{gate, "ab", "c", Life - time.Millisecond, reason.TicketUsed},
		{gate, "ab", "c", Life, reason.TicketExpired},
	} {
		if err := try.gate.Redeem(token, try.player, try.room, now.Add(try.after)); !errors.Is(err, try.want) {
			t.Errorf("try %d: got %v, want %v", i, err, try.want)
		}
	}
}

func TestAnotherServersTokenLastsAsLongWhateverItsClock(t *testing.T) {
	start := time.Unix(1, 0)
	gate := NewGate(start)
	stamp, issued := gate.Stamp(start.Add(time.Hour)), start.Add(time.Hour+time.Minute)
	if err := gate.Redeem(stamp.Issue("p", "r", time.Minute), "p", "r", issued.Add(Life-time.Millisecond)); err != nil {
		t.Error(err)
	}
	if err := gate.Redeem(stamp.Issue("p", "r", time.Minute), "p", "r", issued.Add(Life)); !errors.Is(err, reason.TicketExpired) {
		t.Errorf("got %v", err)
	}
}

func TestNoChangedTokenWorks(t *testing.T) {
	now := time.Unix(1, 0)
	gate := NewGate(now)
	token := gate.Issue("p", "r", now)
	for i := range token {
		for c := range byte(128) {
			if c != token[i] && gate.Redeem(token[:i]+string(c)+token[i+1:], "p", "r", now) == nil {
				t.Fatalf("%q at %d was taken", c, i)
			}
		}
	}
}

func TestAGatesMemoryIsBoundedAndGivenBack(t *testing.T) {
	now := time.Unix(1, 0)
	gate := NewGate(now)
	redeem := func() error { return gate.Redeem(gate.Issue("p", "r", now), "p", "r", now) }
	for range maxRedeemed {
		if err := redeem(); err != nil {
			t.Fatal(err)
		}
	}
	if err := redeem(); !errors.Is(err, reason.TooManyTickets) {
		t.Errorf("got %v", err)
	}
	now = now.Add(Life)
	if err := redeem(); err != nil || len(gate.used) != 1 {
		t.Errorf("got %v, and %d are remembered", err, len(gate.used))
	}
}

func FuzzRedeem(f *testing.F) {
	now := time.Unix(1, 0)
	f.Add(NewGate(now).Issue("p", "r", now), "p", "r")
	f.Fuzz(func(t *testing.T, token, player, room string) {
		if err := NewGate(now).Redeem(token, player, room, now); !errors.Is(err, reason.TicketForged) {
			t.Errorf("got %v", err)
		}
	})
}
