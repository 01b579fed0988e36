package shell

import (
	"testing"
	"time"

	"ghostline/game"
	"ghostline/server/race"
)

func TestTheDemoMovesEvenlyAtAnyFrameRate(t *testing.T) {
	d := NewDemo(race.DefaultSettings().Course)
	for _, hertz := range []time.Duration{30, 60, 144} {
		frame := time.Second / hertz
		d.advance(frame)
		for range hertz / 2 {
			before := d.Cars[0]
			d.advance(frame)
			if jump := d.Cars[0].Pos.Dist(before.Pos.Along(before.Vel, frame.Seconds())); jump > 0.05 {
				t.Fatalf("at %d Hz a car jumps by %.2f m", hertz, jump)
			}
		}
	}
}

func TestTheDemoDoesNotRushAfterAStall(t *testing.T) {
	d := NewDemo(race.DefaultSettings().Course)
	before := d.now.Tick
	d.advance(time.Minute)
	if d.now.Tick-before > game.TicksPerSecond/5 {
		t.Errorf("a minute's stall ran %d ticks", d.now.Tick-before)
	}
}
