package laptime

import (
	"context"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
)

// Medal is a target time's rank.
type Medal int

// The medals, easiest first.
const (
	Bronze Medal = iota
	Silver
	Gold
	Medals
)

func (m Medal) String() string { return [...]string{"Bronze", "Silver", "Gold"}[m] }

// Targets are the laps that win a track's medals. One is nil if its driver set no lap that counts.
type Targets [startCount][Medals]*Lap

// DriveTargets has the easy, medium and hard scripted drivers each drive a standing and a flying lap alone.
func DriveTargets(ctx context.Context, course *tracks.Course) (*Targets, error) {
	var targets Targets
	rules := game.NewRace(course, int(startCount))
	for medal, spec := range [Medals]string{"scripted:easy", "scripted:medium", "scripted:hard"} {
		bot, err := driver.New(spec, driver.Seat{Race: rules})
		if err != nil {
			return nil, err
		}
		state, timer := rules.Grid(1), NewTimer(rules, "")
		observe := func([]game.Control) {
			car := &state.Cars[0]
			if state.Tick%wire.SnapshotEveryTicks != 0 && !car.Finished() {
				return
			}
			if lap := timer.Observe(state.Tick, car); lap != nil && lap.Fault == "" {
				lap.Name = Medal(medal).String()
				targets[lap.Start][medal] = lap
			}
		}
		loop := race.Loop{Race: rules, State: state, Drivers: []driver.Driver{bot}, After: observe}
		if err := loop.Run(ctx); err != nil {
			return nil, err
		}
	}
	return &targets, nil
}

// Won returns the best medal that a lap wins, if it wins any. Both t and the lap may be nil.
func (t *Targets) Won(lap *Lap) (Medal, bool) {
	for medal := Gold; t != nil && lap != nil && medal >= Bronze; medal-- {
		if lap.MS() <= t[lap.Start][medal].MS() {
			return medal, true
		}
	}
	return 0, false
}
