package race

import (
	"context"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
)

// Loop races drivers as fast as the CPU allows. Only Race and State are needed.
type Loop struct {
	Race    *game.Race
	State   *game.State
	Drivers []driver.Driver // by car; the loop does not close them
	Replay  *replay.Replay  // records every tick

	// Before may change the controls of the coming tick, and After is called once it has run.
	Before func(controls []game.Control) error
	After  func(controls []game.Control)
	// Done ends the loop, in place of the race's own rules.
	Done func() bool
}

// Run steps the race to its end. It stops at the first error of a driver, of Before or of the context.
func (l Loop) Run(ctx context.Context) error {
	if l.Done == nil {
		l.Done = func() bool { return l.Race.Over(l.State) }
	}
	controls := make([]game.Control, len(l.State.Cars))
	for ctx.Err() == nil && !l.Done() {
		for car, d := range l.Drivers {
			input, err := d.Drive(l.State)
			if err != nil {
				return err
			}
			controls[car] = game.Control{Input: input}
		}
		if l.Before != nil {
			if err := l.Before(controls); err != nil {
				return err
			}
		}
		l.Race.Step(l.State, controls)
		if l.Replay != nil {
			l.Replay.Record(controls, l.State)
		}
		if l.After != nil {
			l.After(controls)
		}
	}
	return ctx.Err()
}

// RunBots races the settings' bots, with their outages and ghosts, until the race ends or, if limit is above 0, for
// that long after the start.
func RunBots(ctx context.Context, settings Settings, limit game.Tick, record bool) (Report, error) {
	s, err := New(settings, Options{Record: record, Cancel: ctx.Done()})
	if err != nil {
		return Report{}, err
	}
	defer s.Close()
	done := func() bool { return s.Over() || limit > 0 && s.State.Tick >= game.StartTick+limit }
	loop := Loop{Race: s.Race, State: s.State, Before: s.decide, After: s.observe, Done: done}
	if err := loop.Run(ctx); err != nil {
		return Report{}, err
	}
	return s.Report(), nil
}
