package game

// Ring keeps the most recent states.
type Ring struct{ slots []State }

// NewRing returns a ring that reaches so many ticks back.
func NewRing(ticks int) *Ring { return &Ring{make([]State, ticks)} }

// Put keeps a copy of s.
func (r *Ring) Put(s *State) { r.slots[int(s.Tick)%len(r.slots)].CopyFrom(s) }

// At returns the state of a tick, or nil if the ring does not hold it. It is valid until the next Put.
func (r *Ring) At(tick Tick) *State {
	if tick < 0 {
		return nil
	}
	if s := &r.slots[int(tick)%len(r.slots)]; s.Tick == tick && s.Cars != nil {
		return s
	}
	return nil
}
