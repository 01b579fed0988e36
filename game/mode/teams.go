package mode

import (
	"cmp"
	"slices"

	"ghostline/game"
)

// teams is a plain race in which each car's place earns points for its team.
type teams struct{ plain }

// DealTeams gives every entrant a team's paint. A person with an odd number on their car is red, and one with an even
// number blue, until that team has half of the field. The bots make up the numbers. The grid's order plays no part, so
// a lobby can tell the teams, and they last through a championship.
func DealTeams(entrants []game.Entrant) {
	var order []*game.Entrant
	for i := range entrants {
		order = append(order, &entrants[i])
	}
	slices.SortStableFunc(order, func(a, b *game.Entrant) int { return cmp.Compare(a.Colour, b.Colour) })
	sizes, most := map[game.Team]int{}, (len(entrants)+1)/2
	for _, bots := range []bool{false, true} {
		for _, e := range order {
			if e.Bot != bots {
				continue
			}
			team := game.BothTeams()[e.Colour%2]
			if sizes[team] == most {
				team = team.Other()
			}
			sizes[team]++
			e.Colour = team.Livery(e.Colour)
		}
	}
}

func (t teams) Score(result *game.Result, s *game.State, entrants []game.Entrant) {
	var order []int
	for i := range result.Cars {
		car := &result.Cars[i]
		car.Team = entrants[car.Car].Team()
		car.Points = points(&s.Cars[car.Car], car.Position)
		order = append(order, car.Car)
	}
	score := TeamScore(s, entrants, order)
	result.Teams = score[:]
}

// points returns what a place earns. A car that stands without a driver earns nothing.
func points(c *game.Car, place int) int {
	if c.Mode == game.Parked && !c.Finished() {
		return 0
	}
	return game.PointsFor(place)
}

// TeamScore returns the teams as they stand with the cars in this order, the leading team first. A team that has a car
// more has its points scaled down to the other's size. Level teams go by their best car.
func TeamScore(s *game.State, entrants []game.Entrant, order []int) [2]game.TeamResult {
	first := cmp.Or(entrants[order[0]].Team(), game.RedTeam)
	score := [2]game.TeamResult{{Team: first}, {Team: first.Other()}}
	for place, car := range order {
		team := &score[0]
		if entrants[car].Team() != first {
			team = &score[1]
		}
		team.Cars++
		team.Points += points(&s.Cars[car], place+1)
	}
	smaller := min(score[0].Cars, score[1].Cars)
	for i := range score {
		if team := &score[i]; smaller > 0 {
			team.Points = (team.Points*smaller + team.Cars/2) / team.Cars
		}
	}
	if score[1].Points > score[0].Points {
		slices.Reverse(score[:])
	}
	return score
}
