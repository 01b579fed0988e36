package room

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/linksim"
	"ghostline/server/race"
)

// wreck damages every car while the race is on its grid.
func wreck(h *race.Simulation) {
	for car := range h.State.Cars {
		h.State.Cars[car].Damage = 1
	}
}

func TestAPitStopIsPredictedExactlyAndSurvivesAnOutage(t *testing.T) {
	t.Parallel()
	s := newStepper(t, func(c *Config) { c.Laps, c.Damage = 4, true })
	g := s.join("p", "scripted:hard", lag(100*time.Millisecond))
	g.ready()
	s.until("the grid", func() bool { return s.room.race != nil })
	sim := s.room.race.sim
	wreck(sim)
	s.until("the start", func() bool { return s.state().Tick > game.StartTick+50 })
	stage := func(want game.PitPhase) func() bool {
		return func() bool { return sim.Race.PitPhase(s.car(g)) == want }
	}
	jump := s.watchJumps(g, 0)
	s.until("the repair", stage(game.PitRepair))
	if s.run(time.Second); *jump > 0.1 || g.frame.Cars[0].Damage >= s.car(g).Damage {
		t.Errorf("the car jumped by %.2f m, or the client did not predict the repair: %+v", *jump, g.frame.Cars[0])
	}
	g.stalled = true
	s.run(2500 * time.Millisecond)
	g.stalled = false
	s.until("the exit", stage(game.PitExit))
	if c := s.car(g); c.Damage > 0 || c.WallHits > 0 || c.GhostTicks == 0 {
		t.Errorf("%+v", c)
	}
}

func TestDamageAndPitStopsOutliveTheHost(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Laps, c.Damage, c.Driver = 5, true, "scripted:hard" }, "a", "b", "c")
	n.conditions = linksim.Conditions{Delay: 20 * time.Millisecond}
	n.race(0)
	sim := n.room().race.sim
	wreck(sim)
	n.until("a repair", func() bool { return sim.Race.PitPhase(&sim.State.Cars[0]) == game.PitRepair })
	n.machines[0].dead = true
	n.until("racing again", func() bool { return n.driving(n.machines[1:]...) })
	n.run(10 * time.Second)
	after := n.room().race.sim
	bot := &after.State.Cars[slices.IndexFunc(after.Entrants, func(e game.Entrant) bool { return e.Bot })]
	if after == sim || !after.Race.Damage || *after.Race.Course.Lane != *sim.Race.Course.Lane || bot.Damage > 0.2 || after.Race.PitPhase(bot) != game.OnRoad {
		t.Errorf("the new host has %+v, and the bot is %+v", after.Race, bot)
	}
}

func TestALentBotMakesItsStop(t *testing.T) {
	t.Parallel()
	s := newStepper(t, func(c *Config) { c.Laps, c.Bots, c.Damage, c.Driver = 4, 1, true, "scripted:hard" })
	s.joinLender("a", 1, 1, lag(100*time.Millisecond))
	s.race(0, "", linksim.Conditions{})
	sim := s.room.race.sim
	wreck(sim)
	bot := &sim.State.Cars[0]
	s.until("the pit exit", func() bool { return sim.Race.PitPhase(bot) == game.PitExit })
	if !sim.HandedOver(0) || bot.Damage > 0 || bot.WallHits > 0 || bot.GhostTicks > game.TicksPerSecond {
		t.Errorf("lent %v: %+v", sim.HandedOver(0), bot)
	}
}
