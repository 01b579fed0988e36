package tracks

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// idealLap drives the centre line at the limits of a car on asphalt. It returns the time, and how many times the
// car must shed 15 m/s or more.
func idealLap(c *Course) (seconds float64, hardStops int) {
	const topMPS, cornering, braking, accelerating, hardMPS = 40, 16, 14, 7, 15
	n := len(c.Points) - 1
	speeds := make([]float64, n)
	for i := range speeds {
		speeds[i] = min(topMPS, math.Sqrt(cornering/math.Abs(c.Points[i].Curvature)))
	}
	limit := func(i, from int, rate float64) {
		speeds[i%n] = min(speeds[i%n], math.Sqrt(speeds[from%n]*speeds[from%n]+2*rate*c.SpacingM))
	}
	for i := range 2 * n {
		limit(i+1, i, accelerating)
		limit(2*n-i-1, 2*n-i, braking)
	}
	peak := speeds[0]
	for i, speed := range speeds {
		seconds += c.SpacingM / speed
		if speeds[(i+1)%n] > speed+1e-3 {
			if peak-speed >= hardMPS {
				hardStops++
			}
			peak = speeds[(i+1)%n]
		}
	}
	return seconds, hardStops
}

func mustCompile(t testing.TB, track Track) *Course {
	t.Helper()
	c, err := Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func builtinCourse(t testing.TB, name string) *Course {
	t.Helper()
	track, _ := Builtin(name)
	return mustCompile(t, track)
}

func TestBuiltinsAreRaceableLoops(t *testing.T) {
	for _, track := range Builtins() {
		t.Run(track.Name, func(t *testing.T) {
			c := mustCompile(t, track)
			seconds, stops := idealLap(c)
			t.Logf("%d tiles, %.0f m, %.1f s, %d hard stops", len(track.Segments), c.LengthM, seconds, stops)
			if seconds < 25 || seconds > 70 {
				t.Errorf("an ideal lap takes %.1f s", seconds)
			}
			if end := track.End(); !track.Closed || end.Pos.Len() > 0.005 || math.Abs(end.HeightM) > 0.005 {
				t.Errorf("it ends at %+v", end)
			}
			if overlaps := c.Overlaps(); len(overlaps) > 0 {
				t.Errorf("it overlaps itself: %+v", overlaps)
			}
			after, before := track.Segments[0], track.Segments[len(track.Segments)-1]
			if before.LengthM < 80 || after.LengthM < 100 {
				t.Errorf("the grid, either way round, has %.0f m before the line and %.0f m after it", before.LengthM, after.LengthM)
			}
		})
	}
}

func TestBuiltinsAreMadeOfTiles(t *testing.T) {
	radii := []float64{hairpin, tight, slow, medium, open, fast, sweeping}
	for _, track := range Builtins() {
		for i, s := range track.Segments {
			turn := math.Abs(s.TurnDeg)
			if s.Shape != Straight && (s.Shape != Arc || turn != 15 && turn != 30 || !slices.Contains(radii, s.RadiusM)) {
				t.Errorf("%s: segment %d is no tile: %+v", track.Name, i+1, s)
			}
		}
	}
}

func TestBuiltinsCanBeListedAndFound(t *testing.T) {
	for _, track := range Builtins() {
		found, ok := Builtin(strings.ToLower(track.Name))
		if !ok || found.Description != track.Description || track.Description == "" {
			t.Errorf("%s is found as %q", track.Name, found.Description)
		}
	}
	if _, ok := Builtin("atlantis"); ok {
		t.Error("an unknown name was found")
	}
}

func TestDefaultHas33TilesAndThreeHardStops(t *testing.T) {
	c := mustCompile(t, Builtins()[0])
	seconds, stops := idealLap(c)
	if c.Track.Name != DefaultName || len(c.Track.Segments) != 33 || seconds < 40 || seconds > 55 || stops < 3 {
		t.Errorf("%s has %d tiles, a lap of %.1f s and %d hard stops", c.Track.Name, len(c.Track.Segments), seconds, stops)
	}
}
