package hud

import (
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/wire"
)

const (
	// silentAfter is longer than any gap that the player would not notice anyway.
	silentAfter = 500 * time.Millisecond
	// ghostLasts is the longest that a server lets a ghost drive.
	ghostLasts = 3 * time.Second
	// A ghost's turn is told of if it lasts noticedTicks, and for toldForTicks after it.
	noticedTicks, toldForTicks = game.TicksPerSecond / 4, 2 * game.TicksPerSecond
)

// link follows what a failing link does to the players' own cars.
type link struct {
	turns [wire.MaxSeats]turn
}

// turn is a ghost's latest time at the wheel.
type turn struct {
	from, to game.Tick // the car's GhostTicks
	endedAt  game.Tick // of the race
}

func (l *link) observe(frame *client.Frame) {
	for seat, car := range frame.Mine[:min(len(frame.Mine), len(l.turns))] {
		t, ticks, now := &l.turns[seat], frame.Confirmed.Cars[car].GhostTicks, frame.Confirmed.Tick
		if ticks == t.to {
			continue
		}
		if now-t.endedAt > ticks-t.to+noticedTicks { // the player has driven since
			t.from = t.to
		}
		t.to, t.endedAt = ticks, now
	}
}

// words returns what is wrong with the link, and what becomes of the player's car. Either may be empty.
func (l *link) words(v *View) (trouble, ghost string) {
	if v.Blind || v.Paused {
		return "", ""
	}
	if v.Reconnecting {
		trouble = fmt.Sprintf("Reconnecting… no word for %.1f s", v.Silence.Seconds())
	} else if v.Silence >= silentAfter {
		trouble = fmt.Sprintf("No word from the server for %.1f s", v.Silence.Seconds())
	}
	own, ok := v.own()
	if !ok || v.Confirmed.Cars[own].Finished() || v.raceS() < 0 || !v.Covered {
		return trouble, ""
	}
	car, t := &v.Confirmed.Cars[own], &l.turns[v.Seat]
	noticed := t.to-t.from >= noticedTicks
	switch {
	case car.Mode == game.Parked || v.Silence > ghostLasts:
		ghost = "Your car waits at the roadside"
	case trouble != "" || car.Ghosted && noticed:
		ghost = "Your ghost is driving"
	case noticed && v.Confirmed.Tick-t.endedAt < toldForTicks:
		ghost = fmt.Sprintf("Your ghost drove for %.1f s", (t.to - t.from).Seconds())
	}
	return trouble, ghost
}
