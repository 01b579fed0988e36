package server

import (
	"ghostline/game"
	"ghostline/server/spg"
)

// Victims says whose inputs a latency level discards.
type Victims string

// The choices of victims. The zero value means Bots.
const (
	Bots     Victims = "bots"
	Players  Victims = "players"
	Everyone Victims = "both"
)

func (v Victims) include(e game.Entrant) bool { return v == Everyone || e.Bot != (v == Players) }

// cutOff is a car whose inputs a latency level discards. During an outage it does what a real client does: it goes
// on driving a copy of its car, and learns only afterwards where the ghost took the real one. The distance between
// the two is the ghost's error.
type cutOff struct {
	schedule outages
	own      spg.Ghost  // the copy, moved by the discarded inputs
	view     game.State // the race with the copy in it
	episode  spg.Episode
	active   bool
}

// begin is called before a tick, and reports whether its input is lost.
func (c *cutOff) begin(race *game.Race, s *game.State, car int) bool {
	lost := c.schedule.lost(s.Tick+1) && !s.Cars[car].Finished()
	if lost && !c.active {
		c.own.Begin(race, s, car, new(spg.History))
		c.episode = spg.Episode{Car: car, Start: s.Tick + 1}
	}
	return lost
}

// seen returns the race as the car's driver sees it during an outage.
func (c *cutOff) seen(s *game.State) *game.State {
	c.view.CopyFrom(s)
	c.view.Cars[c.own.Of] = *c.own.Car()
	return &c.view
}

// measure is called after a tick whose input was lost.
func (c *cutOff) measure(s *game.State, discarded game.Input) {
	c.own.Control = game.Control{Input: discarded}
	c.own.Step()
	c.episode.Add(spg.Compare(c.own.Car(), &s.Cars[c.own.Of]))
}
