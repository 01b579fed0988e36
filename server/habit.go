package server

import "ghostline/game"

// A ghost is steadier than a sloppy driver, so a lag switch that hands it the car at the right moments would gain
// about 1%. Once outages have become a habit, the ghost therefore eases off.
const (
	habitTicks  = game.TicksPerSecond
	forgetTicks = 60 // of racing, to forget one of outage
)

// habit is how much a car has lately been without inputs. What came within the rewind and its budget does not
// count, and neither does what a latency level discards.
type habit struct {
	debt   game.Tick // in ticks of racing
	seen   Gap       // the last expired gap, as far as it has been counted
	denied game.Tick // by the budget, as far as it has been counted
	set    bool
}

// update is called before each tick, and reports whether an outage in it would be one of a habit. That is settled
// before an outage begins, so a single one is never affected, however long it is.
func (h *habit) update(past *recent, car int, arrived bool) bool {
	if past != nil && past.expired[car] > 0 {
		gap := past.closed[past.expired[car]-1]
		if gap.Start != h.seen.Start {
			h.seen.Ticks = 0
		}
		h.debt += (gap.Ticks - h.seen.Ticks) * forgetTicks
		h.seen = gap
	}
	if past != nil && car < len(past.budgets) {
		h.debt += (past.budgets[car].denied - h.denied) * forgetTicks
		h.denied = past.budgets[car].denied
	}
	h.debt = min(h.debt, 3*habitTicks*forgetTicks)
	if arrived {
		h.debt = max(h.debt-1, 0)
		h.set = h.debt > habitTicks*forgetTicks
	}
	return h.set
}
