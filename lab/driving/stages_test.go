package driving

import (
	"math"
	"testing"

	"ghostline/game"
)

func TestTheRallyDriverFinishesUnseenStages(t *testing.T) {
	rows, err := RunStages(t.Context(), Options{Drivers: []string{"learned:rally"}, Unseen: 20})
	if err != nil {
		t.Fatal(err)
	}
	if scripted := rows[0]; scripted.Driver != Reference || scripted.Clean != 20 {
		t.Errorf("%+v", scripted)
	}
	if rally := rows[1]; rally.Finished < 19 || rally.Helped > 1 || rally.FenceHits.Mean > 0.2 || rally.TimeRatio.Mean > 1.05 {
		t.Errorf("%+v, with a time of %+v", rally, rally.TimeRatio)
	}
}

func TestARescuedCarHasNotFinishedItsStage(t *testing.T) {
	reference := []result{{car: game.Car{FinishMS: 100}}, {car: game.Car{FinishMS: 100}}, {car: game.Car{FinishMS: 100}}}
	row := summariseStages("", []result{
		{car: game.Car{FinishMS: 110, WallHits: 1}}, {car: game.Car{FinishMS: 300, WallHits: 5}, rescues: 1, helped: true}, {},
	}, reference)
	if row.Finished != 1 || row.Rescued != 1 || row.Clean != 0 || row.TimeRatio.Mean != 1.1 || row.FenceHits.Mean != 2 {
		t.Errorf("%+v, with a time of %+v", row, row.TimeRatio)
	}
	if row := summariseStages("", make([]result, 3), reference); row.Finished != 0 || row.TimeRatio != nil {
		t.Errorf("a driver that never finishes has %+v", row)
	}
}

func TestIntervalsAgreeWithTheTextbooks(t *testing.T) {
	for want, got := range map[[2]float64]Estimate{
		{0.8882, 0.9785}: shareOf(95, 100),
		{0.9630, 1}:      shareOf(100, 100),
		{1.0368, 4.9632}: meanOf([]float64{1, 2, 3, 4, 5}),
	} {
		if math.Abs(got.Interval[0]-want[0]) > 1e-4 || math.Abs(got.Interval[1]-want[1]) > 1e-4 {
			t.Errorf("the interval is %v, want %v", *got.Interval, want)
		}
	}
	if one := meanOf([]float64{3}); one.Mean != 3 || one.Interval != nil {
		t.Errorf("one value gives %+v", one)
	}
}
