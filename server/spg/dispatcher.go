package spg

import "ghostline/game"

// HistoryTicks is how far back a predictor can look.
const HistoryTicks = 512

// History is one car's latest states, each with the input that led to it.
type History struct {
	cars  [HistoryTicks]game.Car
	count int
}

// Add appends the car's newest state.
func (h *History) Add(c *game.Car) {
	h.cars[h.count%HistoryTicks] = *c
	h.count++
}

// Ago returns the car so many ticks before its newest state, or its oldest if the history is shorter.
func (h *History) Ago(ticks int) *game.Car {
	return &h.cars[(h.count-1-min(ticks, h.count-1, HistoryTicks-1))%HistoryTicks]
}

// Dispatcher keeps the history of every real car.
type Dispatcher struct{ cars []History }

// NewDispatcher returns a dispatcher whose histories begin with this state.
func NewDispatcher(start *game.State) *Dispatcher {
	d := &Dispatcher{make([]History, len(start.Cars))}
	d.Add(start)
	return d
}

// Add appends a state to every history.
func (d *Dispatcher) Add(s *game.State) {
	for i := range d.cars {
		d.cars[i].Add(&s.Cars[i])
	}
}

// History returns a car's history.
func (d *Dispatcher) History(car int) *History { return &d.cars[car] }
