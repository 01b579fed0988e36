package driving

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver/policy"
	"ghostline/game/neural"
)

func unseen(t *testing.T, o Options) map[string]Row {
	t.Helper()
	rows, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	byDriver := map[string]Row{}
	for _, row := range rows {
		if row.Tracks == "unseen" {
			byDriver[row.Driver] = row
		}
	}
	return byDriver
}

func TestTheShippedDriversMeetTheirTargetsOnUnseenTracks(t *testing.T) {
	rows := unseen(t, Options{Drivers: []string{"learned:fast", "learned:smooth", "learned:inside"}, Unseen: 20, Laps: 3})
	for spec, row := range rows {
		if row.Races != 20 || row.Finished != 20 || row.Crashes > 0 || row.Helped > 0 {
			t.Errorf("%s: %+v", spec, row)
		}
	}
	fast, smooth, inside := rows["learned:fast"], rows["learned:smooth"], rows["learned:inside"]
	if fast.LapRatio > 1.03 || rows[Reference].LapRatio < 1 {
		t.Errorf("the fast driver's laps are %.3f of the best scripted ones, and the reference's %.3f", fast.LapRatio, rows[Reference].LapRatio)
	}
	if smooth.OffCentreM > fast.OffCentreM/3 || smooth.CorneringMPS2 > 0.9*fast.CorneringMPS2 || inside.EntryM < fast.EntryM+1.5 {
		t.Errorf("the styles are too alike: fast %+v, smooth %+v, inside %+v", fast.Style, smooth.Style, inside.Style)
	}
}

func TestABadDriverIsShownAsBad(t *testing.T) {
	// It holds the throttle down, and never steers.
	blind := neural.Dense{In: policy.Sensors, Out: 2, Weights: make([]float32, 2*policy.Sensors), Bias: []float32{0, 1}}
	path := filepath.Join(t.TempDir(), "blind.onnx")
	if err := os.WriteFile(path, neural.Encode(neural.Network{Dense: []neural.Dense{blind}}), 0o600); err != nil {
		t.Fatal(err)
	}
	row := unseen(t, Options{Drivers: []string{"onnx:" + path}, Unseen: 2, Laps: 1})["onnx:"+path]
	if row.Crashes < 2 || row.OffRoad == 0 || row.Finished > 0 && row.LapRatio < 1.1 {
		t.Errorf("it scored %+v", row)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, o := range map[string]Options{
		"unseen tracks": {Laps: 1},
		"laps":          {Unseen: 1, Laps: 100},
		"nobody":        {Unseen: 1, Laps: 1, Drivers: []string{"nobody"}},
	} {
		if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTheShippedDriversOfEveryClassMeetTheirTargets(t *testing.T) {
	for _, class := range game.Classes()[1:] {
		o := Options{Drivers: []string{"learned:fast", "learned:smooth", "learned:inside"}, Unseen: 4, Laps: 1, Class: class}
		rows := unseen(t, o)
		for spec, row := range rows {
			if row.Finished != o.Unseen || row.Crashes > 0 || row.Helped > 0 {
				t.Errorf("%s, %s: %+v", class.Name, spec, row)
			}
		}
		if fast, smooth := rows["learned:fast"], rows["learned:smooth"]; fast.LapRatio > 1.03 || smooth.OffCentreM > 0.8*fast.OffCentreM {
			t.Errorf("%s: fast %+v, smooth %+v", class.Name, fast, smooth)
		}
	}
}

func TestTheRallyDriverSlidesOnlyWhereThatPays(t *testing.T) {
	for _, class := range []*game.Class{game.Rally, game.Formula} {
		rows, err := RunStages(t.Context(), Options{Drivers: []string{"learned:rally"}, Unseen: 3, Class: class})
		if err != nil {
			t.Fatal(err)
		}
		if row := rows[1]; row.Finished < row.Stages || row.TimeRatio.Mean > 1.03 || row.Sliding > 0.05 != class.SlidesPay() {
			t.Errorf("%s: %+v, in %.3f of the time", class.Name, row, row.TimeRatio.Mean)
		}
	}
}
