package race

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/mode"
	"ghostline/net/wire"
)

// entrantsOf returns a grid's entrants as they race.
func entrantsOf(race *game.Race, grid []Starter) (entrants []game.Entrant) {
	for _, starter := range grid {
		entrants = append(entrants, starter.Entrant)
	}
	if race.Mode == game.Teams {
		mode.DealTeams(entrants)
	}
	return entrants
}

// startMode sets up what the race's mode needs of the authority.
func (s *Simulation) startMode() {
	s.limits = make([]toldLimits, len(s.Entrants))
	if s.Race.Mode == game.Elimination {
		s.judge = mode.NewJudge(s.Race, s.State)
	}
	for car, entrant := range s.Entrants {
		if entrant.Spare { // with no driver and no ghost, it parks
			s.Feeds[car].Gone = true
			s.ghosts.SetBudget(car, 0)
		}
	}
}

// nextOut returns the car that drops out in the coming tick, or noCar. It waits for no more of that car's late inputs.
func (s *Simulation) nextOut() int {
	if s.judge == nil {
		return noCar
	}
	car, ok := s.judge.Next()
	if !ok {
		return noCar
	}
	if s.gaps != nil {
		s.gaps.abandon(car)
	}
	return car
}

// retire puts a car out, with a control that no late input replaces.
func (s *Simulation) retire(controls []game.Control, car int) {
	controls[car] = game.Control{Input: s.State.Cars[car].Input, Mode: game.Retired}
	if s.gaps != nil {
		s.gaps.coming[car] = pastInput{imposed: true}
	}
}

// limitMPS returns the speed to which a car's driver must keep, or 0. A player's own game applies it to their inputs,
// and so predicts it exactly.
func (s *Simulation) limitMPS(car int) int {
	if s.convoy != nil {
		return s.convoy.cars[car].limitMPS
	}
	handicap := mode.Handicap(s.Race, s.State, s.Entrants, car)
	if handicap == 0 {
		return 0
	}
	// The limit is a share of what the road allows, since a lower top speed alone would cost nothing among hairpins. It
	// reaches a player late, so it already allows for the way out of a bend.
	const aheadS, leastMPS = 0.3, 8
	c, line := &s.State.Cars[car], driver.LineOf(s.Race.Course, s.Race.Class)
	allowedMPS := max(line.SpeedWithGrip(c.Along, s.State.Grip), line.SpeedWithGrip(c.Along+float64(aheadS*c.Speed()), s.State.Grip))
	return min(max(int(math.Round(allowedMPS*(1-handicap))), leastMPS), wire.MaxLimitMPS)
}

const (
	// A player's game may take so long to hear of a lower limit, and be so far out in its car's speed.
	handicapHeardTicks, handicapSlackMPS = game.TicksPerSecond, 2
)

// toldLimits is the speed limits that a player's game may still be obeying: the laxest of this stretch of
// handicapHeardTicks, and of the one before. As ever, 0 is no limit.
type toldLimits struct{ newer, older int }

// note takes each tick's limit, and returns the laxest.
func (t *toldLimits) note(tick game.Tick, limitMPS int) int {
	if tick%handicapHeardTicks == 0 {
		t.older = t.newer
		t.newer = limitMPS
	}
	t.newer = laxer(t.newer, limitMPS)
	return laxer(t.newer, t.older)
}

func laxer(a, b int) int {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)
}

// enforceHandicap holds a player's coming input to their limit, with so much slack that it changes nothing for a game
// that has applied the limit itself. In an open gap only the player knows the car's speed.
func (s *Simulation) enforceHandicap(car int) {
	if !mode.Handicapped(s.Race.Options) || s.Entrants[car].Bot {
		return
	}
	limitMPS := s.limits[car].note(s.State.Tick, s.limitMPS(car))
	believed, tick := s.FinalCar(car)
	if s.gaps != nil {
		believed = s.gaps.believed(car)
	}
	if feed := &s.Feeds[car]; limitMPS > 0 && feed.Arrived && tick == s.State.Tick {
		feed.Input = wire.Limited(feed.Input, believed.Speed(), limitMPS+handicapSlackMPS)
	}
}

// withSpares returns a hot-lap round's grid with up to so many cars more, for those who may join it.
func withSpares(race *game.Race, grid []Starter, spares int) []Starter {
	if race.Mode != game.HotLap || spares == 0 {
		return grid
	}
	spare := Starter{Entrant: game.Entrant{Spare: true}}
	return slices.Concat(grid, slices.Repeat([]Starter{spare}, max(min(spares, race.Capacity()-len(grid)), 0)))
}

// Spares returns how many people can still join the race.
func (o *Online) Spares() int {
	if o.Sim.State.Tick >= mode.Flag(o.Sim.Race) {
		return 0
	}
	return len(o.Sim.Entrants) - game.Taken(o.Sim.Entrants)
}

// Enter gives a newcomer the first of the Spares, and returns its number. Admit then lets them drive it, and every
// other client must be told the new Start.Entrants.
func (o *Online) Enter(who game.Entrant) int {
	s := o.Sim
	car := game.Taken(s.Entrants)
	s.Grid[car].Entrant = who
	s.Entrants[car] = who
	if s.replay != nil {
		s.replay.Entrants[car] = who
	}
	s.ghosts.SetBudget(car, math.MaxInt)
	if o.budgets != nil {
		o.budgets[car] = math.MaxInt
	}
	return car
}
