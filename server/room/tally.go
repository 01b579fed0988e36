package room

import (
	"cmp"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/room/roster"
)

// tallyLapse is how long an empty room keeps its tally: through a meal, but not until the next evening.
const tallyLapse = 2 * time.Hour

// tally keeps the score of all a room's races, and the last result.
type tally struct {
	wire.Tally
	players   *roster.Roster
	visitedAt time.Time // when anyone was last here
}

// lists reports whether a player has a line.
func (t *tally) lists(id wire.PlayerID) bool {
	return slices.ContainsFunc(t.Scores, func(s wire.Score) bool { return s.Player == id })
}

// add scores a race whose players still have their cars.
func (t *tally) add(result *game.Result, entrants []game.Entrant, left func(car int) bool) {
	last := &wire.LastRace{Result: *result, Entrants: entrants, People: make([]wire.Person, len(entrants))}
	profiles := map[wire.Person]wire.Profile{}
	for p := range t.players.Known {
		for seat, car := range p.Cars {
			last.People[car] = wire.Person{Player: p.ID, Seat: seat}
			profiles[last.People[car]] = p.Profiles()[seat]
		}
	}
	for _, car := range result.Cars {
		who := last.People[car.Car]
		if who.Player == 0 {
			continue
		}
		score := t.Of(who)
		score.Person, score.Profile = who, profiles[who]
		score.Races++
		if scores(car, left) {
			score.Points += game.PointsFor(car.Position)
			if won(result, car) {
				score.Wins++
			}
		}
		t.Scores = append(slices.DeleteFunc(t.Scores, func(s wire.Score) bool { return s.Person == who }), score)
	}
	slices.SortStableFunc(t.Scores, func(a, b wire.Score) int { return cmp.Or(b.Points-a.Points, b.Wins-a.Wins) })
	for i := len(t.Scores) - 1; i >= 0 && len(t.Scores) > wire.MaxScores; i-- {
		if t.players.Find(t.Scores[i].Player) == nil {
			t.Scores = slices.Delete(t.Scores, i, i+1)
		}
	}
	t.Races++
	t.Last = last
	t.broadcast()
}

// scores reports whether a car earns the points of its place. One that was still on its way at the end does, unless
// its driver had left.
func scores(car game.CarResult, left func(car int) bool) bool {
	return car.Finished || car.OutS > 0 || !left(car.Car)
}

// won reports whether a car came first, or drove for the team that did.
func won(result *game.Result, car game.CarResult) bool {
	if len(result.Teams) > 0 {
		return car.Team == result.Teams[0].Team
	}
	return car.Position == 1 && car.Finished
}

func (t *tally) broadcast() { t.players.Broadcast(wire.Notice{Tally: &t.Tally}) }

// clear starts the score again, and keeps the last result.
func (t *tally) clear() {
	t.Tally = wire.Tally{Last: t.Last}
	t.broadcast()
}

// visit notes that someone is here. If nobody has been for long, they begin a new tally.
func (t *tally) visit(now time.Time) {
	if !t.visitedAt.IsZero() && now.Sub(t.visitedAt) > tallyLapse && t.players.Leader() == nil {
		t.Tally = wire.Tally{}
	}
	t.visitedAt = now
}

// qualify puts a grid in the order of the last result, if that sets it. Those who were not in it start at the back.
func (t *tally) qualify(grid []entry) {
	last := t.Last
	if !last.SetsGrid() {
		return
	}
	place := func(e entry) int {
		i := slices.IndexFunc(last.Result.Cars, func(car game.CarResult) bool {
			if e.owner == nil {
				return last.Entrants[car.Car].Bot && car.Name == e.Name
			}
			return last.People[car.Car] == wire.Person{Player: e.owner.ID, Seat: e.seat}
		})
		if i < 0 {
			return len(last.Result.Cars)
		}
		return i
	}
	slices.SortStableFunc(grid, func(a, b entry) int { return place(a) - place(b) })
}
