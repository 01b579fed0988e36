package race

import "ghostline/game"

// A ghost is steadier than a sloppy driver, so a lag switch that hands it the car at the right moments would gain
// about 1%. Once outages are frequent, the ghost therefore eases off.
const (
	toleratedTicks = game.TicksPerSecond
	forgetTicks    = 60 // of racing, to forget one of outage
)

// outageDebt is how much a car has lately been without inputs. What came within the rewind and its budget does not
// count, and neither does what a latency level discards.
type outageDebt struct {
	debt   game.Tick // in ticks of racing
	seen   Gap       // the last expired gap, as far as it has been counted
	denied game.Tick // by the budget, as far as it has been counted
	easing bool
}

// update is called before each tick, and reports whether an outage in it would be one too many. That is settled
// before an outage begins, so a single one is never affected, however long it is.
func (d *outageDebt) update(past *history, car int, arrived bool) bool {
	if past != nil && past.expired[car] > 0 {
		gap := past.closed[past.expired[car]-1]
		if gap.Start != d.seen.Start {
			d.seen.Ticks = 0
		}
		d.debt += (gap.Ticks - d.seen.Ticks) * forgetTicks
		d.seen = gap
	}
	if past != nil {
		d.debt += (past.budgets[car].denied - d.denied) * forgetTicks
		d.denied = past.budgets[car].denied
	}
	d.debt = min(d.debt, 3*toleratedTicks*forgetTicks)
	if arrived {
		d.debt = max(d.debt-1, 0)
		d.easing = d.debt > toleratedTicks*forgetTicks
	}
	return d.easing
}
