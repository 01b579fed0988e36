package game

// Referee is what a mode changes about the rules of a race. Like the step, it depends on its arguments alone, so the
// server, its clients and a replay all agree. Package mode has one for each mode.
type Referee interface {
	// Start has the last word on a car that has been put on the grid.
	Start(c Car) Car
	// Review has the last word on a car that has just moved on from a distance along the road. It is shown no other
	// car, since rewinds and predictions step only a part of the field.
	Review(c Car, fromM float64, tick Tick) Car
	// Compare is negative if car a ranks ahead of car b.
	Compare(a, b *Car) int
	// Deadline is Race.Deadline.
	Deadline(s *State) (tick Tick, won bool)
	// Score adds what the mode has to say to a result.
	Score(result *Result, s *State, entrants []Entrant)
}
