package laptime

import (
	"context"
	"errors"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/wire"
)

// Rival is a record lap, and its driver's best lap of the other start, which is nil if they drove none.
type Rival struct {
	Record *Lap
	Began  game.Tick // of the replay, when the record lap did
	Laps   [startCount]*Lap
}

// RivalFrom verifies a replay, and finds in it the lap that a car is said to have driven in lapMS. It trusts neither
// the replay nor the claim.
func RivalFrom(ctx context.Context, r *replay.Replay, car, lapMS int) (*Rival, error) {
	if car < 0 || car >= len(r.Entrants) {
		return nil, errors.New("the replay does not have the record’s car")
	}
	if _, err := r.Verify(); err != nil {
		return nil, err
	}
	steps, err := r.Steps()
	if err != nil {
		return nil, err
	}
	var rival Rival
	timer := newTimer(r.Race, "", r.Race.Grid(len(r.Entrants)).Cars[car])
	observe := func(s *game.State) {
		// A lap that would not count in a trial may still be a race's record.
		lap := timer.Observe(s.Tick, &s.Cars[car])
		if lap == nil {
			return
		}
		lap.Name = wire.Clean(r.Entrants[car].Name, wire.MaxNameRunes)
		if lap.MS() == lapMS {
			rival.Record, rival.Began = lap, s.Tick-game.Tick(lapMS/msPerTick)-1
		}
		if best := &rival.Laps[lap.Start]; *best == nil || lap.MS() < (*best).MS() {
			*best = lap
		}
	}
	for state := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		observe(state)
	}
	var last game.State
	r.StateAt(float64(r.LastTick), &last)
	if observe(&last); rival.Record == nil {
		return nil, errors.New("the replay has no lap of the record’s time, so the record cannot be trusted")
	}
	rival.Laps[rival.Record.Start] = rival.Record
	return &rival, nil
}
