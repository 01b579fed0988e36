package results_test

import (
	"testing"

	"ghostline/game"
	"ghostline/ui/internal/uitest"
)

func TestEachModeHasItsOwnTable(t *testing.T) {
	for want, change := range map[string]func(r *game.Result, last *game.CarResult){
		"Out at 81:40": func(r *game.Result, last *game.CarResult) { r.Mode, last.OutS = game.Elimination, 4900 },
		"No time":      func(r *game.Result, _ *game.CarResult) { r.Mode = game.HotLap },
		"Blue team wins": func(r *game.Result, last *game.CarResult) {
			r.Mode, last.Team = game.Teams, game.BlueTeam
			r.Teams = []game.TeamResult{{Team: game.BlueTeam, Cars: 32, Points: 100}, {Team: game.RedTeam, Cars: 31, Points: 40}}
		},
	} {
		p := uitest.New(t, uitest.Options{})
		s := p.InRace()
		s.EndRace()
		result := s.Says.Last.Result
		change(result, &result.Cars[len(result.Cars)-1])
		p.CheckLayout(result.Mode.String(), want)
	}
}
