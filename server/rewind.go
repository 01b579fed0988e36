package server

import (
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
)

const (
	// reachM is the furthest apart that two cars can begin a tick and still affect each other in it, bar a rescue.
	reachM = 8
	// maxGaps bounds a report. A race of 64 players who each lose inputs twice a second reaches it in half an hour.
	maxGaps = 1 << 18
	// A car's rewinds may replace stockTicks at a stretch, and one tick in tickPrice in the long run.
	stockTicks, tickPrice = 2 * game.TicksPerSecond, 5
)

// Gap is a run of ticks for which a car's inputs did not come in time.
type Gap struct {
	Car          int
	Start, Ticks game.Tick
	Fate         Fate
}

// Fate is what became of a Gap.
type Fate uint8

// The fates of a gap. In all but Filled, the ghost's driving stands.
const (
	Expired Fate = iota // its inputs did not all come within the rewind
	Filled              // they did, and replaced the ghost's driving
	Refused             // they did, but would have moved another car, or overdrawn the budget
)

// recent is the last wire.RewindTicks of a race. A rewind changes one car only, so a car with no open gap is final
// whatever the others may still send.
type recent struct {
	race    *game.Race
	now     game.Tick
	ticks   [wire.RewindTicks + 2]pastTick
	open    [][]Gap // by car, oldest first
	closed  []Gap
	expired []int    // by car: 1 + the index in closed of its last expired gap, which goes on while inputs stay missing
	budgets []budget // by car

	// Scratch for a rewind.
	inputs   []game.Input
	path     []game.Car
	group    []int
	scene    game.State
	controls []game.Control
}

// budget is a car's use of the rewind. Without it a player could hold back every input, and drive with hindsight.
type budget struct {
	debt   game.Tick // in ticks of racing
	denied game.Tick // all the late ticks that it could not afford
}

func (b *budget) affords(gap Gap) bool { return b.debt+gap.Ticks*tickPrice <= stockTicks*tickPrice }

// pastTick is one tick: its controls, and the state that they gave.
type pastTick struct {
	controls []game.Control
	state    game.State
}

func newRecent(race *game.Race, start *game.State) *recent {
	r := &recent{race: race, open: make([][]Gap, len(start.Cars)), expired: make([]int, len(start.Cars))}
	r.budgets = make([]budget, len(start.Cars))
	r.add(nil, start)
	return r
}

func (r *recent) at(tick game.Tick) *pastTick { return &r.ticks[int(tick)%len(r.ticks)] }

// miss notes that a car's input for the coming tick is missing.
func (r *recent) miss(car int, tick game.Tick) {
	if tick <= game.StartTick-wire.RewindTicks { // the clocks are settling, and nothing moves
		return
	}
	var last *Gap
	if open := r.open[car]; len(open) > 0 {
		last = &open[len(open)-1]
	} else if r.expired[car] > 0 {
		last = &r.closed[r.expired[car]-1]
	}
	if last != nil && last.Start+last.Ticks == tick {
		last.Ticks++
	} else {
		r.open[car] = append(r.open[car], Gap{Car: car, Start: tick, Ticks: 1})
	}
}

// add keeps a new tick, and closes the gaps that it puts out of reach.
func (r *recent) add(controls []game.Control, s *game.State) {
	m := r.at(s.Tick)
	r.now, m.controls = s.Tick, append(m.controls[:0], controls...)
	m.state.CopyFrom(s)
	for car, open := range r.open {
		r.budgets[car].debt = max(r.budgets[car].debt-1, 0)
		if len(open) > 0 && open[0].Start <= r.now-wire.RewindTicks {
			r.close(car, 0, Expired)
		}
	}
}

func (r *recent) close(car, i int, fate Fate) {
	gap := r.open[car][i]
	gap.Fate, r.open[car] = fate, slices.Delete(r.open[car], i, i+1)
	if len(r.closed) == maxGaps {
		return
	}
	if r.closed = append(r.closed, gap); fate == Expired {
		r.expired[car] = len(r.closed)
	}
}

func (r *recent) lastFinalOf(car int) game.Tick {
	if open := r.open[car]; len(open) > 0 {
		return open[0].Start - 1
	}
	return r.now
}

func (r *recent) lastFinal() game.Tick {
	last := r.now
	for car := range r.open {
		last = min(last, r.lastFinalOf(car))
	}
	return last
}

// fill closes each of a car's gaps whose inputs are all there, and tells amended of each that changed the past.
func (r *recent) fill(car int, late func(game.Tick) (game.Input, bool), amended func(states []game.Car, filled, ghosted game.Tick)) {
	for i := 0; i < len(r.open[car]); {
		gap := r.open[car][i]
		switch {
		case !r.gather(gap, late):
			i++
		case !r.budgets[car].affords(gap):
			r.budgets[car].denied += gap.Ticks
			r.close(car, i, Refused)
		case r.redrive(gap):
			r.budgets[car].debt += gap.Ticks * tickPrice
			amended(r.path, gap.Ticks, r.commit(gap))
			r.close(car, i, Filled)
		default:
			r.close(car, i, Refused)
		}
	}
}

func (r *recent) gather(gap Gap, late func(game.Tick) (game.Input, bool)) bool {
	r.inputs = r.inputs[:0]
	for tick := gap.Start; tick < gap.Start+gap.Ticks; tick++ {
		input, ok := late(tick)
		if !ok {
			return false
		}
		r.inputs = append(r.inputs, input)
	}
	return true
}

// redrive finds the car's path with the gathered inputs, and reports whether every other car moves just as it did.
// It steps only the cars within reach, so that a rewind in a full field costs little more than one in an empty one.
func (r *recent) redrive(gap Gap) bool {
	r.path = r.path[:0]
	car := r.at(gap.Start - 1).state.Cars[gap.Car]
	for tick := gap.Start; tick <= r.now; tick++ {
		before, m := &r.at(tick-1).state, r.at(tick)
		control := m.controls[gap.Car]
		if tick < gap.Start+gap.Ticks {
			control = game.Control{Input: r.inputs[tick-gap.Start]}
		}
		r.findGroup(before, m.controls, gap.Car, &car, control)
		r.scene.Tick, r.scene.Grip, r.scene.Cars, r.controls = before.Tick, before.Grip, r.scene.Cars[:0], r.controls[:0]
		for _, i := range r.group {
			r.scene.Cars, r.controls = append(r.scene.Cars, before.Cars[i]), append(r.controls, m.controls[i])
		}
		own := slices.Index(r.group, gap.Car)
		r.scene.Cars[own], r.controls[own] = car, control
		r.race.Step(&r.scene, r.controls)
		for k, i := range r.group {
			if k != own && r.scene.Cars[k] != m.state.Cars[i] {
				return false
			}
		}
		car = r.scene.Cars[own]
		r.path = append(r.path, car)
	}
	return true
}

// findGroup lists, in car order, every car that is linked to one car in its recorded place or its new one.
func (r *recent) findGroup(s *game.State, controls []game.Control, own int, moved *game.Car, control game.Control) {
	rescue := control.Rescue || slices.ContainsFunc(controls, func(c game.Control) bool { return c.Rescue })
	within := func(a, b *game.Car) bool {
		apart := a.Pos.Sub(b.Pos)
		return rescue || apart.Dot(apart) < reachM*reachM // a rescue looks for a spot that is free of every car
	}
	r.group = append(r.group[:0], own)
	for next := 0; next < len(r.group); next++ {
		for i := range s.Cars {
			linked := within(&s.Cars[r.group[next]], &s.Cars[i]) || next == 0 && within(moved, &s.Cars[i])
			if linked && !slices.Contains(r.group, i) {
				r.group = append(r.group, i)
			}
		}
	}
	slices.Sort(r.group)
}

// commit makes the path the past, and returns how many of the ghost's ticks it has replaced.
func (r *recent) commit(gap Gap) (ghosted game.Tick) {
	for i := range r.path {
		m := r.at(gap.Start + game.Tick(i))
		m.state.Cars[gap.Car] = r.path[i]
		if i < len(r.inputs) {
			if m.controls[gap.Car].Ghost {
				ghosted++
			}
			m.controls[gap.Car] = game.Control{Input: r.inputs[i]}
		}
	}
	return ghosted
}
