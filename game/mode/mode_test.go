package mode

import (
	"math"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// road is straight, with 2,000 m from its start to its finish.
func road() *tracks.Course {
	return must(tracks.Compile(tracks.Track{Name: "road", Segments: []tracks.Segment{tracks.StraightTile(2140)}}))
}

func loop() *tracks.Course {
	track, _ := tracks.Builtin(tracks.DefaultName)
	return must(tracks.Compile(track))
}

// field returns a moment of the first lap, with each car moving at so many metres from the start line.
func field(r *game.Race, progressM ...float64) *game.State {
	s := r.Grid(len(progressM))
	s.Tick = game.StartTick + 1
	for i, m := range progressM {
		c := &s.Cars[i]
		r.Place(c, r.Course.StartM+m, 0)
		c.Vel = c.Nose().Scale(20)
		for c.Gates = 0; r.GateAlong(c.Gates) <= c.Along; {
			c.Gates++
		}
	}
	return s
}

func people(count int) []game.Entrant {
	entrants := make([]game.Entrant, count)
	for i := range entrants {
		entrants[i].Colour = i
	}
	return entrants
}

func order(result game.Result) (cars []int) {
	for _, car := range result.Cars {
		cars = append(cars, car.Car)
	}
	return cars
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]game.Options{
		"race, elimination, hotlap or teams": {Mode: "derby"},
		"no car called":                      {Car: "tank"},
		"1 to 60 minutes":                    {Minutes: 61},
		"the rain is NaN":                    {Rain: math.NaN()},
		"the rain is -0.1":                   {Rain: -0.1},
		"dawn, day, dusk or night":           {TimeOfDay: "noon"},
	} {
		if _, err := NewRace(road(), 1, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestOnlyPlainConditionsSetRecords(t *testing.T) {
	for options, want := range map[game.Options]bool{
		{}: true, {Car: "rally", Damage: true, Minutes: 3}: true, {Mode: game.Teams}: true,
		{Mode: game.HotLap}: false, {Mode: game.Elimination}: false,
		{Reverse: true}: false, {Rain: 0.1}: false, {TimeOfDay: game.Night}: false, {Handicap: true}: false,
	} {
		if options.SetsRecords() != want {
			t.Errorf("%+v sets records: %t", options, !want)
		}
	}
}

func TestRainTakesGripAndTheClassIsRaced(t *testing.T) {
	r := must(NewRace(road(), 1, game.Options{Car: "rally", Rain: 0.5}))
	if grip := r.Grid(1).Grip; math.Abs(grip-0.8) > 1e-9 || r.Class != game.Rally {
		t.Errorf("the grip is %v, and the car %s", grip, r.Class.Name)
	}
}

// The two courses have other origins, so they are compared by what does not depend on that.
func TestAReversedTrackIsTheSameRoadWithItsPitLaneInPlace(t *testing.T) {
	for _, track := range tracks.Builtins() {
		plain := must(tracks.Compile(track))
		options := game.Options{Damage: true}
		forwards, err := Course(plain, options)
		if err != nil {
			forwards, options.Damage = plain, false
		}
		options.Reverse = true
		backwards, err := Course(plain, options)
		if err != nil {
			t.Errorf("%s: %v", track.Name, err)
			continue
		}
		first, last := forwards.At(0), backwards.At(backwards.LengthM)
		for along := 0.0; along < forwards.LengthM; along += 7 {
			a, b := forwards.At(along), backwards.At(backwards.LengthM-along)
			apartM := math.Abs(a.Pos.Dist(first.Pos)-b.Pos.Dist(last.Pos)) + math.Abs(a.HeightM-first.HeightM-b.HeightM+last.HeightM)
			if apartM > 0.5 || math.Abs(a.ApronM+b.ApronM) > 0.5 || math.Abs(a.LeftWall+b.RightWall) > 1 {
				t.Fatalf("%s at %.0f m: %+v became %+v", track.Name, along, a, b)
			}
		}
	}
}
