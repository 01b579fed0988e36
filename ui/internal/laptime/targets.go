package laptime

import (
	"cmp"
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

const (
	// Bronze is quicker than driving without brakes by this share, or by a quarter of the way to gold if that is less.
	unbrakedMargin = 0.03
	// Where driving without brakes is within this share of gold, the track needs none, and sets the medals no limit.
	needsBrakesShare = 1.04
)

// DriveTargets has the easy, medium and hard scripted drivers each drive a standing and a flying lap alone. The classic
// car keeps those times, which players have won medals against. In the others no medal is won without braking.
func DriveTargets(ctx context.Context, course *tracks.Course, class *game.Class) (*Targets, error) {
	var targets Targets
	rules := game.NewRace(course, int(startCount))
	rules.Class = class
	for medal, spec := range [Medals]string{"scripted:easy", "scripted:medium", "scripted:hard"} {
		laps, err := driveAlone(ctx, rules, spec, nil)
		if err != nil {
			return nil, err
		}
		for start, lap := range laps {
			if lap != nil {
				lap.Name = Medal(medal).String()
				targets[start][medal] = lap
			}
		}
	}
	if class == game.Classic {
		return &targets, nil
	}
	var unbrakedMS [startCount]int // the quickest
	for _, spec := range [...]string{"scripted:medium", "scripted:hard"} {
		for _, flatOut := range [...]bool{true, false} {
			laps, err := driveAlone(ctx, rules, spec, unbraked(flatOut))
			if err != nil {
				return nil, err
			}
			for start, lap := range laps {
				if lap != nil {
					unbrakedMS[start] = min(cmp.Or(unbrakedMS[start], lap.MS()), lap.MS())
				}
			}
		}
	}
	for start, ms := range unbrakedMS {
		targets.exclude(Start(start), ms)
	}
	return &targets, nil
}

// unbraked takes the brake from a driver, except to reverse. They stay flat out, or else lift where they would have braked.
func unbraked(flatOut bool) func(*game.Car, *game.Input) {
	const movingMPS = 1
	return func(c *game.Car, in *game.Input) {
		if c.Speed() < movingMPS {
			return
		}
		in.Brake = 0
		if flatOut {
			in.Throttle = game.FullPedal
		}
	}
}

// exclude tightens bronze and silver so that a time wins neither.
func (t *Targets) exclude(start Start, ms int) {
	medals := &t[start]
	gold := medals[Gold]
	if gold == nil || float64(ms) < needsBrakesShare*float64(gold.MS()) {
		return
	}
	bronzeMS := ms - min(int(unbrakedMargin*float64(ms)), (ms-gold.MS())/4)
	for medal, mostMS := range [...]int{Bronze: bronzeMS, Silver: (bronzeMS + gold.MS()) / 2} {
		if medals[medal].MS() > mostMS {
			medals[medal] = gold.slowedTo(mostMS)
			medals[medal].Name = Medal(medal).String()
		}
	}
}

// driveAlone returns a scripted driver's laps that count. If there is a way to change its inputs, that has the last word.
func driveAlone(ctx context.Context, rules *game.Race, spec string, change func(*game.Car, *game.Input)) (laps [startCount]*Lap, err error) {
	bot, err := driver.New(spec, driver.Seat{Race: rules})
	if err != nil {
		return laps, err
	}
	state, timer := rules.Grid(1), NewTimer(rules, "")
	car := &state.Cars[0]
	loop := race.Loop{Race: rules, State: state, Drivers: []driver.Driver{bot}}
	loop.Before = func(controls []game.Control) error {
		if change != nil {
			change(car, &controls[0].Input)
		}
		return nil
	}
	loop.After = func([]game.Control) {
		if state.Tick%wire.SnapshotEveryTicks != 0 && !car.Finished() {
			return
		}
		if lap := timer.Observe(state.Tick, car); lap != nil && lap.Fault == "" {
			laps[lap.Start] = lap
		}
	}
	err = loop.Run(ctx)
	return laps, err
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
