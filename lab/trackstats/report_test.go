package trackstats

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

const hostileName = `</script><img src=x onerror=alert(1)>"'&`

var downtownReport = sync.OnceValues(func() (*Report, error) {
	track, _ := tracks.Builtin("downtown")
	track.Name, track.Segments[1].Name = hostileName, hostileName
	course, err := tracks.Compile(track)
	if err != nil {
		return nil, err
	}
	return Analyse(context.Background(), course, Options{Replays: true})
})

func downtown(t *testing.T) *Report {
	t.Helper()
	r, err := downtownReport()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheSameTrackGivesTheSameFiguresWithOrWithoutReplays(t *testing.T) {
	r := downtown(t)
	if f, err := Measure(t.Context(), r.Course); err != nil || !reflect.DeepEqual(f, r.Figures) {
		t.Errorf("got %+v, %v; want %+v", f, err, r.Figures)
	}
}

func TestEveryDriverTypeStartsOnceFromEverySlot(t *testing.T) {
	for slot := range Cars {
		seen := map[driverType]bool{}
		for grid := range Grids {
			seen[gridOrder(grid)[slot]] = true
		}
		if len(seen) != Grids {
			t.Errorf("slot %d has only %v", slot, seen)
		}
	}
}

func TestSegmentsAndSectionsAddUpToTheWhole(t *testing.T) {
	r := downtown(t)
	for _, list := range [][]Stretch{r.Sections, r.Segments} {
		var sum Stretch
		for _, s := range list {
			if math.Abs(s.FromM-sum.ToM) > 0.002 || s.MeanSpeedMPS < 5 || s.GapS <= 0 {
				t.Errorf("after %.3f m comes %+v", sum.ToM, s)
			}
			sum.ToM, sum.Overtakes = s.ToM, sum.Overtakes+s.Overtakes
			sum.CarCollisions, sum.WallCollisions = sum.CarCollisions+s.CarCollisions, sum.WallCollisions+s.WallCollisions
		}
		if sum.ToM != r.LengthM || sum.Overtakes != r.Overtakes || sum.CarCollisions != r.CarCollisions || sum.WallCollisions != r.WallCollisions {
			t.Errorf("the parts give %+v, and the whole %+v", sum, r.Figures)
		}
	}
}

func TestTheReplayShowsEachEventWhereTheReportPutsIt(t *testing.T) {
	r := downtown(t)
	if r.Overtakes == 0 || r.WallCollisions == 0 || r.CarCollisions == 0 {
		t.Fatalf("too quiet to tell: %+v", r.Figures)
	}
	var s game.State
	for _, e := range r.Events {
		r.Replays[e.Race].StateAt(float64(e.Tick), &s)
		if math.Abs(r.Course.Gap(s.Cars[e.Car].Along, e.AlongM)) > 1 {
			t.Errorf("%+v: the car is at %.1f m", e, s.Cars[e.Car].Along)
		}
		if e.Other >= 0 && math.Abs(r.Course.Gap(s.Cars[e.Car].Along, s.Cars[e.Other].Along)) > 2*game.CarLengthM {
			t.Errorf("%+v: the cars are far apart", e)
		}
	}
}

func TestHeatIsWhereTheFiguresAre(t *testing.T) {
	r := downtown(t)
	straightM, hairpinM := 60.0, (r.Sections[1].FromM+r.Sections[1].ToM)/2
	speed, curvature := &r.HeatMaps[0], &r.HeatMaps[len(r.HeatMaps)-1]
	if speed.At(straightM) < 0.7 || speed.At(hairpinM) > 0.2 || curvature.At(straightM) > 0.01 || curvature.At(hairpinM) < 0.9 {
		t.Errorf("speed %v and %v, curvature %v and %v", speed.At(straightM), speed.At(hairpinM), curvature.At(straightM), curvature.At(hairpinM))
	}
	for _, e := range r.Events {
		if e.Kind == Overtake && r.HeatMaps[1].At(e.AlongM) == 0 {
			t.Errorf("%+v leaves no heat", e)
		}
	}
}

func TestHundredsOfNoisyArcsMakeAFewCornersAndStraights(t *testing.T) {
	track := tracks.Track{Name: "survey"}
	for i := range 400 {
		segment := tracks.TurnTile(0.2*float64(i%2*2-1), 1400) // 5 m of what a survey makes of a straight
		switch {
		case i == 50: // a blip
			segment = tracks.TurnTile(2, 100)
		case i >= 100 && i < 120 && i != 110:
			segment = tracks.TurnTile(4, 70)
		case i >= 120 && i < 130:
			segment = tracks.TurnTile(-6, 50)
		}
		track.Segments = append(track.Segments, segment)
	}
	track.Segments[102].Name = "Copse"
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range sectionsOf(course) {
		got = append(got, s.Name+", "+s.segmentNumbers())
	}
	want := []string{"Straight 1, segments 1–100", "Turn 1 (Copse), segments 101–120", "Turn 2, segments 121–130", "Straight 2, segments 131–400"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func saved(t *testing.T, r *Report) string {
	t.Helper()
	page, err := r.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestThePageNeedsNoOtherFileAndKeepsNamesAsText(t *testing.T) {
	r := downtown(t)
	page := saved(t, r)
	if strings.Contains(page, "<img src=x") || strings.Count(page, "</script>") != 2 || !strings.Contains(page, "&lt;img src=x") {
		t.Error("a name is not kept as text")
	}
	if strings.Contains(page, "ZgotmplZ") {
		t.Error("the template refused one of the page's own values")
	}
	if strings.Contains(page, "href=") || strings.Contains(page, "url(") || strings.Count(page, ` src="`) != strings.Count(page, ` src="data:`) {
		t.Error("the page refers to another file")
	}
	if got := strings.Count(page, "<button data-event="); got != 2*len(r.Events) {
		t.Errorf("%d events have %d buttons", len(r.Events), got)
	}
}

func TestAnOpenRoadThatNobodyFinishesSaysWhere(t *testing.T) {
	r := analyse(t, wrongWayHairpin(tracks.Snow), Options{Replays: true})
	if r.Laps != 1 || r.Finished >= leastFinished || r.Overtaking != "" || r.Gaps != "" || !strings.Contains(r.Notice, "Turn 1 (The Wall)") {
		t.Errorf("got %+v, classes %q and %q, and the notice %q", r.Figures, r.Overtaking, r.Gaps, r.Notice)
	}
	if len(r.Suggestions) == 0 || r.Suggestions[0].Change != "pave" {
		t.Errorf("it suggests %v", r.Suggestions)
	}
	if _, err := json.Marshal(r); err != nil { // which refuses NaN
		t.Error(err)
	}
	if !strings.Contains(saved(t, r), "did not finish") {
		t.Error("the page lacks the notice")
	}
}

func TestACancelledReportStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	race := game.NewRace(downtown(t).Course, laps)
	if _, err := Analyse(ctx, race.Course, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := raceGrid(ctx, race, 0, false); !errors.Is(err, context.Canceled) {
		t.Errorf("a race under way: got %v", err)
	}
}

// BenchmarkReport3km makes the whole report, replays included, on Parkland enlarged to 3 km.
func BenchmarkReport3km(b *testing.B) {
	track, _ := tracks.Builtin("parkland")
	scale := 3000 / track.Length()
	for i := range track.Segments {
		track.Segments[i].LengthM *= scale
		track.Segments[i].RadiusM *= scale
	}
	for b.Loop() {
		analyse(b, track, Options{Replays: true})
	}
}
