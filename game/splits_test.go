package game

import (
	"encoding/json"
	"strings"
	"testing"

	"ghostline/tracks"
)

func TestASplitIsTheFirstCrossingToTheMillisecond(t *testing.T) {
	course, err := tracks.Compile(tracks.Track{Name: "road", Segments: []tracks.Segment{tracks.StraightTile(600)}})
	if err != nil {
		t.Fatal(err)
	}
	race, splitsM := NewRace(course, 1), SplitsM(course)
	s := race.Grid(2)
	timer := race.NewSplitTimer(s)
	s.Tick = StartTick
	for _, pastM := range []float64{-1, 3, -2, 5} { // over the line a quarter into the second tick, back, and over again
		s.Tick, s.Cars[0].Along = s.Tick+1, splitsM[0]+pastM
		timer.Observe(s)
	}
	result := race.Result(s, make([]Entrant, 2))
	timer.AddTo(&result)
	data, _ := json.Marshal(result)
	if text := string(data); !strings.Contains(text, `"splits_s":[0.025,0]`) || strings.Count(text, "splits_s") != 1 {
		t.Errorf("one car passed one split after 25 ms: %s", text)
	}
}

func TestALoopHasNoSplits(t *testing.T) {
	track, _ := tracks.Builtin(tracks.DefaultName)
	if course, err := tracks.Compile(track); err != nil || SplitsM(course) != nil {
		t.Errorf("splits at %v: %v", SplitsM(course), err)
	}
}
