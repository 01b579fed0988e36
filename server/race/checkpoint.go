package race

import (
	"cmp"
	"math"

	"ghostline/game"
)

const (
	// maxBridgeTicks is how much of the time without a server the ghosts make up.
	maxBridgeTicks = 3 * game.TicksPerSecond
	// freeGhostTicks is how long the players of a resumed race have to come back before their ghosts' time counts.
	freeGhostTicks = 3 * game.TicksPerSecond / 2
)

// Checkpoint is what another server needs, beside the settings and the grid, to carry a race on.
type Checkpoint struct {
	State   *game.State
	Budgets []int // of each car's ghost
	Splits  []game.Splits
}

// Checkpoint returns the race as it stands, with the ghosts' driving in any open gap: a gap may hold the final tick back by many
// seconds, which all the other players would lose. It is valid until the next Step.
func (o *Online) Checkpoint() Checkpoint {
	c := Checkpoint{State: o.Sim.State, Budgets: o.budgets, Splits: o.Sim.Splits.Cars}
	if c.Budgets == nil {
		for car := range o.buffers {
			c.Budgets = append(c.Budgets, o.Sim.ghosts.Budget(car))
		}
	}
	return c
}

// Resume carries on a race that was made From a checkpoint's state, so many ticks ago. Every player has gone on
// driving since, so ghosts bring the cars up to about where their drivers see them. Its error is Simulation.Step's.
func (o *Online) Resume(from Checkpoint, age game.Tick) (failed error) {
	copy(o.Sim.Splits.Cars, from.Splits)
	for car, entrant := range o.Sim.Entrants {
		o.Sim.Feeds[car].Gone = !entrant.Bot
	}
	o.budgets = from.Budgets
	o.freeTicks = freeGhostTicks
	if !o.Start.Covered {
		return nil
	}
	for range min(age, maxBridgeTicks) {
		o.waiveBudgets()
		failed = cmp.Or(failed, o.Sim.Step())
	}
	return failed
}

// waiveBudgets keeps a change of server from costing anyone their ghost's time.
func (o *Online) waiveBudgets() {
	for car, budget := range o.budgets {
		if o.freeTicks > 0 && !o.Sim.Entrants[car].Spare {
			budget = math.MaxInt
		}
		o.Sim.ghosts.SetBudget(car, budget)
	}
	if o.freeTicks == 0 {
		o.budgets = nil
	}
}
