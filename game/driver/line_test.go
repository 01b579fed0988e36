package driver

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"ghostline/game"
	"ghostline/tracks"
)

func TestTheLineStaysOnTheRoadAndStraightensIt(t *testing.T) {
	for _, track := range tracks.Builtins() {
		course := ok(tracks.Compile(track))
		line, roadBends, lineBends := LineOf(course, game.Classic), 0.0, 0.0
		for along := -50.0; along < course.LengthM; along++ {
			road := course.At(along)
			if math.Abs(line.Offset(along)) > road.HalfWidth-game.CarWidthM/2 {
				t.Fatalf("%s: the line is off the road at %v m", track.Name, along)
			}
			if before, after := line.Speed(along), line.Speed(along+1); !(before*before-after*after < 2*1.5*game.Classic.BrakingMPS2) {
				t.Fatalf("%s: no car can brake from %v to %v m/s in the metre after %v m", track.Name, before, after, along)
			}
			roadBends += road.Curvature * road.Curvature
			lineBends += line.Curvature(along) * line.Curvature(along)
		}
		if lineBends > 0.9*roadBends {
			t.Errorf("%s: the line bends %.2f times as much as the road", track.Name, lineBends/roadBends)
		}
	}
}

func TestSpeedAllowsForTheGround(t *testing.T) {
	const approachM, apexM = 265, 360
	lineWith := func(change func(*tracks.Segment)) *Line {
		road := []tracks.Segment{tracks.StraightTile(300), tracks.TurnTile(180, 30), tracks.StraightTile(200)}
		for i := range road {
			change(&road[i])
		}
		return LineOf(openRoad(road...), game.Classic)
	}
	plain := lineWith(func(*tracks.Segment) {})
	for name, pair := range map[string][2]float64{
		"a bend":       {plain.Speed(apexM), plain.Speed(approachM)},
		"braking":      {plain.Speed(approachM + 15), plain.Speed(100)},
		"rain":         {plain.SpeedWithGrip(apexM, 0.6), plain.Speed(apexM)},
		"dirt":         {lineWith(func(s *tracks.Segment) { s.Surface = tracks.Dirt }).Speed(apexM), plain.Speed(apexM)},
		"a descent":    {lineWith(func(s *tracks.Segment) { s.SlopePct = -20 }).Speed(approachM + 15), plain.Speed(approachM + 15)},
		"bad banking":  {lineWith(func(s *tracks.Segment) { s.BankDeg = -10 }).Speed(apexM), plain.Speed(apexM)},
		"lack of bank": {plain.Speed(apexM), lineWith(func(s *tracks.Segment) { s.BankDeg = 10 }).Speed(apexM)},
	} {
		if pair[0] > 0.98*pair[1] {
			t.Errorf("%s gives %.1f m/s, against %.1f without", name, pair[0], pair[1])
		}
	}
}

func TestALineIsSharedAndGoesWithItsCourse(t *testing.T) {
	course := defaultCourse()
	line := weak.Make(LineOf(course, game.Classic))
	if runtime.GC(); line.Value() != LineOf(course, game.Classic) {
		t.Fatal("the line was computed twice")
	}
	for deadline := time.Now().Add(20 * time.Second); line.Value() != nil; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("the line outlives its course")
		}
	}
}

func BenchmarkLine(b *testing.B) {
	track := defaultCourse().Track
	for _, laps := range []int{1, 10} {
		course := openRoad(slices.Repeat(track.Segments, laps)...)
		b.Run(fmt.Sprintf("%.0fm", course.LengthM), func(b *testing.B) {
			for b.Loop() {
				newLines(course)
			}
		})
	}
}
