package race

import "ghostline/game"

// remainingM returns how far a car has to go.
func (k *gapKeeper) remainingM(car *game.Car) float64 {
	course := k.race.Course
	return max(float64(k.race.Laps)*(course.FinishM-course.StartM)-k.race.ProgressM(car), 0)
}

// slowFinish is for a gap that is about to expire, up to a tick. If its ghost has crossed the line, no toll or parking
// can repay that. So the car's past is driven again along the ghost's path, slower by the share that is owed.
func (k *gapKeeper) slowFinish(car int, upTo game.Tick) {
	c, rules := &k.cars[car], &k.rules.debt
	before, after := k.car(car, c.settled), k.car(car, upTo)
	if c.free || !k.rules.converge || before.Finished() || !after.Finished() || k.race.Mode == game.HotLap {
		return
	}
	if rules.ghostShare*k.remainingM(before) <= rules.ghostFromM {
		return
	}
	r := restoration{gapKeeper: k, own: car}
	r.followGhostSlowly(1 - rules.ghostShare)
	if !r.redrive(unrestrained) {
		return
	}
	k.amended(car, r.commit(), 0, 0)
	for tick := r.redriven.from + 1; tick <= upTo; tick++ {
		k.input(car, tick).overridden = true
	}
}

// followGhostSlowly makes the driver's path the ghost's, at a share of its pace.
func (r *restoration) followGhostSlowly(share float64) {
	from := r.cars[r.own].settled
	r.driven.begin(from, r.car(r.own, from))
	for tick := from + 1; tick <= r.now(); tick++ {
		reached := float64(tick-from) * share
		passed := from + game.Tick(reached)
		goal := r.race.Between(r.car(r.own, passed), r.car(r.own, passed+1), reached-float64(passed-from))
		car := r.driven.end()
		control := override(goal.Pos.Sub(car.Pos).Scale(game.TicksPerSecond), goal.Heading, goal.Input)
		r.driven.add(control, r.stepAlone(&r.at(tick-1).state, r.at(tick).controls, r.own, car, control))
	}
}
