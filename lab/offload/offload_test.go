package offload

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/server/race"
)

func TestPredictionKeepsARemoteBotUpWhereSnapshotsLose(t *testing.T) {
	courses, err := compileTracks()
	if err != nil {
		t.Fatal(err)
	}
	measure := func(cell Cell) Row {
		pairs := make([]pair, 2)
		for i := range 2 * len(pairs) {
			if pairs[i/2][i%2], err = runDuel(t.Context(), "scripted", courses[i/2], uint64(i/2), cell, i%2); err != nil {
				t.Fatal(err)
			}
		}
		return summarise(cell, pairs)
	}
	cell := target()
	with := measure(cell)
	cell.Predicted = false
	without := measure(cell)
	if with.LapRatio.Value > 1.02 || with.OnTime < 0.85 || with.OnTime == 1 || with.Wins.Value == 0 {
		t.Errorf("with prediction: %+v", with)
	}
	if without.LapRatio.Value < 1.1 || without.OnTime < 0.85 || without.Wins.Value > 0 {
		t.Errorf("without: %+v", without)
	}
}

func TestASeedGivesOneReportAndAPage(t *testing.T) {
	options := Options{Driver: "human-like", TargetDuels: minDuels, Seed: 3}
	first, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := Run(t.Context(), options); len(first.Results) != 1 || !reflect.DeepEqual(first, again) {
		t.Errorf("%+v, and then %+v", first, again)
	}
	if page, _ := first.HTML(); !strings.Contains(string(page), "400 ms, 10% loss") {
		t.Error("the page has no table")
	}
}

func TestIntervalsAreOverPairsAndNeverEmpty(t *testing.T) {
	// Pole always wins, by 10%: the duels differ as much as they can, and the pairs not at all.
	winner, loser := game.CarResult{Position: 1, Finished: true, RaceTimeS: 50}, game.CarResult{Position: 2, Finished: true, RaceTimeS: 55}
	pairs := make([]pair, 50)
	for i := range pairs {
		pairs[i] = pair{{loser, winner, race.Link{Due: 4, OnTime: 4}}, {winner, loser, race.Link{Due: 4, OnTime: 2}}}
	}
	row := summarise(Cell{}, pairs)
	if row.Duels != 100 || row.PoleWins != 1 || row.OnTime != 0.75 || row.Wins.Value != 0.5 || math.Abs(row.LapRatio.High-1) > 1e-9 {
		t.Errorf("%+v", row)
	}
	if reach := row.Wins.High - 0.5; reach < 0.02 || reach > 0.04 { // 100 independent duels would give 0.1
		t.Errorf("wins: %+v", row.Wins)
	}
	if got := mean([]float64{1, 2, 3}); math.Abs(got.High-4.484) > 0.001 || math.Abs(got.Low+0.484) > 0.001 {
		t.Errorf("Student's interval of 1, 2 and 3: %+v", got)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []Options{
		{Driver: "exec:true", TargetDuels: 4}, {Driver: "scripted"}, {Driver: "scripted", TargetDuels: 5},
		{Driver: "scripted", TargetDuels: 4, Duels: -2}, {Driver: "scripted", TargetDuels: maxDuels + 2},
	} {
		if _, err := Run(t.Context(), o); err == nil {
			t.Errorf("%+v was taken", o)
		}
	}
}

func BenchmarkDuel(b *testing.B) {
	courses, err := compileTracks()
	if err != nil {
		b.Fatal(err)
	}
	for i := 0; b.Loop(); i++ {
		if _, err := runDuel(b.Context(), "scripted", courses[i%trackCount], uint64(i), target(), i%2); err != nil {
			b.Fatal(err)
		}
	}
}
