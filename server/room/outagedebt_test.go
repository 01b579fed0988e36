package room

import (
	"testing"
	"time"
)

func TestOnlyRepeatedLongOutagesEaseTheGhost(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", lag(40*time.Millisecond))
	eased := func(blackout time.Duration) (ever bool) {
		s.run(2 * time.Second)
		s.guests[0].link.Blackout(blackout)
		for end := s.elapsed + blackout; s.elapsed < end; s.pump() {
			ever = ever || s.room.race.sim.Feeds[0].Habitual
		}
		return ever
	}
	for range 8 {
		if eased(300 * time.Millisecond) {
			t.Fatal("blackouts within the rewind counted as outages")
		}
	}
	if eased(2 * time.Second) {
		t.Error("the first long blackout was eased")
	}
	if !eased(time.Second) {
		t.Error("the second was not")
	}
}
