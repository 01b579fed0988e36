package race

import (
	"slices"
	"sync"

	"ghostline/game"
)

// reachM is the furthest apart that two cars can begin a tick and still touch in it, bar a rescue.
const reachM = 8

// spareTicks passes the memory of forgotten ticks from room to room, so that a gap seldom allocates.
var spareTicks = sync.Pool{New: func() any { return new(pastTick) }}

// history is the ticks of a race from the newest final one to the present. Without an open gap, that is one tick.
type history struct {
	race  *game.Race
	ticks []*pastTick // oldest first

	// Scratch for stepping a part of the field.
	group    []int
	scene    game.State
	controls []game.Control
}

// pastTick is one tick: what had come for each car, the controls, and the state that they gave.
type pastTick struct {
	inputs   []pastInput
	controls []game.Control
	state    game.State
}

// pastInput is what a car's driver has sent for a tick.
type pastInput struct {
	game.Input
	missing    bool      // it has yet to come
	late       bool      // it missed its tick
	imposed    bool      // the tick's control stands whatever the driver did, as in a latency level's outage
	overridden bool      // the ghost's control was overridden, to give way to a rival or to slow its finish
	delay      game.Tick // how long it was waited for
}

func (h *history) now() game.Tick { return h.ticks[len(h.ticks)-1].state.Tick }

func (h *history) at(tick game.Tick) *pastTick { return h.ticks[tick-h.ticks[0].state.Tick] }

func (h *history) car(car int, tick game.Tick) *game.Car { return &h.at(tick).state.Cars[car] }

func (h *history) input(car int, tick game.Tick) *pastInput { return &h.at(tick).inputs[car] }

// add keeps the tick after the newest.
func (h *history) add(inputs []pastInput, controls []game.Control, s *game.State) {
	t := spareTicks.Get().(*pastTick)
	t.inputs = append(t.inputs[:0], inputs...)
	t.controls = append(t.controls[:0], controls...)
	t.state.CopyFrom(s)
	h.ticks = append(h.ticks, t)
}

// forgetBefore drops the ticks before one.
func (h *history) forgetBefore(tick game.Tick) {
	count := int(tick - h.ticks[0].state.Tick)
	for _, t := range h.ticks[:count] {
		spareTicks.Put(t)
	}
	h.ticks = slices.Delete(h.ticks, 0, count)
}

// lastContact returns the newest tick after from in which a car touched another, or from if there is none.
func (h *history) lastContact(car int, from game.Tick) game.Tick {
	tick := h.now()
	for tick > from && h.car(car, tick).Bump != game.ContactTicks {
		tick--
	}
	return tick
}

// redo runs a past tick again with one car in another state and under another control. It returns what becomes of
// that car, and whether every other car moves just as it did. The others keep the slipstream that they had.
func (h *history) redo(tick game.Tick, own int, car *game.Car, control game.Control) (next game.Car, harmless bool) {
	before, was := &h.at(tick-1).state, h.at(tick)
	h.findGroup(before, was.controls, own, car, control)
	place := h.stage(before, was.controls, own, car, control)
	for k, i := range h.group {
		if i != own {
			h.controls[k] = h.race.Pinned(h.controls[k], &was.state.Cars[i])
		}
	}
	h.race.StepBehind(&h.scene, h.controls, before.Cars, own)
	next = h.scene.Cars[place]
	for k, i := range h.group {
		if i != own && h.scene.Cars[k] != was.state.Cars[i] {
			return next, false
		}
	}
	return next, true
}

// rewrite gives a car another state and control in a past tick. Every car's slipstream is pinned there, so that
// stepping the whole field still gives that tick.
func (h *history) rewrite(tick game.Tick, own int, car *game.Car, control game.Control) {
	t := h.at(tick)
	t.state.Cars[own] = *car
	t.controls[own] = control
	for i := range t.controls {
		t.controls[i] = h.race.Pinned(t.controls[i], &t.state.Cars[i])
	}
}

// stepAmong returns a car after the tick that follows s, had it been in another state and under another control.
// It steps only the cars within reach, so that a full field costs little more than an empty one.
func (h *history) stepAmong(s *game.State, controls []game.Control, own int, car *game.Car, control game.Control) game.Car {
	h.findGroup(s, controls, own, car, control)
	place := h.stage(s, controls, own, car, control)
	h.race.StepBehind(&h.scene, h.controls, s.Cars, own)
	return h.scene.Cars[place]
}

// stepAlone is stepAmong on an empty track.
func (h *history) stepAlone(s *game.State, controls []game.Control, own int, car *game.Car, control game.Control) game.Car {
	return h.stepBehind(s, controls, own, car, control, nil)
}

// stepBehind is stepAlone in the slipstream of some traffic, which the car does not touch.
func (h *history) stepBehind(s *game.State, controls []game.Control, own int, car *game.Car, control game.Control, traffic []game.Car) game.Car {
	h.group = append(h.group[:0], own)
	h.stage(s, controls, own, car, control)
	h.race.StepBehind(&h.scene, h.controls, traffic, own)
	return h.scene.Cars[0]
}

// stage copies the group into the scratch, with one car's state and control changed, and returns that car's place there.
func (h *history) stage(s *game.State, controls []game.Control, own int, car *game.Car, control game.Control) int {
	h.scene = game.State{Tick: s.Tick, Grip: s.Grip, Cars: h.scene.Cars[:0]}
	h.controls = h.controls[:0]
	for _, i := range h.group {
		h.scene.Cars = append(h.scene.Cars, s.Cars[i])
		h.controls = append(h.controls, controls[i])
	}
	place := slices.Index(h.group, own)
	h.scene.Cars[place] = *car
	h.controls[place] = control
	return place
}

// findGroup lists, in car order, every car that is linked to one car in its recorded place or its new one.
func (h *history) findGroup(s *game.State, controls []game.Control, own int, moved *game.Car, control game.Control) {
	rescue := control.Rescue || slices.ContainsFunc(controls, func(c game.Control) bool { return c.Rescue })
	within := func(a, b *game.Car) bool {
		apart := a.Pos.Sub(b.Pos)
		return rescue || apart.Dot(apart) < reachM*reachM // a rescue looks for a spot that is free of every car
	}
	h.group = append(h.group[:0], own)
	for next := 0; next < len(h.group); next++ {
		for i := range s.Cars {
			linked := within(&s.Cars[h.group[next]], &s.Cars[i]) || next == 0 && within(moved, &s.Cars[i])
			if linked && !slices.Contains(h.group, i) {
				h.group = append(h.group, i)
			}
		}
	}
	slices.Sort(h.group)
}
