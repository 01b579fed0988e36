package centreline

import (
	"math"
	"math/rand/v2"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// scribble returns a short random walk, with steps of any size, reversals, repeats and missing heights.
func scribble(random *rand.Rand) Line {
	line := Line{Traced: random.IntN(2) == 0, HasWidths: random.IntN(3) == 0, Ends: Ends(random.IntN(3))}
	count := 1 + random.IntN(1+random.IntN(60))
	stepM, wildness := math.Pow(1000/float64(count), random.Float64()*1.2), random.Float64()*3
	var pos geom.Vec
	heading := 0.0
	for range count {
		heading += wildness * random.NormFloat64()
		pos = pos.Along(geom.Dir(heading), stepM*random.ExpFloat64())
		if len(line.Points) > 0 && random.IntN(10) == 0 {
			pos = line.Points[random.IntN(len(line.Points))].Pos
		}
		p := Point{Pos: pos, HeightM: 20 * random.Float64(), WidthM: 20 * random.Float64()}
		if line.Traced && random.IntN(4) == 0 {
			p.HeightM = math.NaN()
		}
		line.Points = append(line.Points, p)
	}
	return line
}

func TestAnyScribbleIsRaceableOrRefused(t *testing.T) {
	built := 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 3))
		road, err := Build(scribble(random), "test", Options{Reverse: seed%2 == 0, Scale: 0.5 + random.Float64()})
		if err != nil {
			continue
		}
		built++
		if _, err := tracks.Compile(road.Track); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	if built < 15 {
		t.Errorf("only %d were built", built)
	}
}

func TestTheChoicesAboutALoopAreFollowed(t *testing.T) {
	line := Line{Traced: true}
	for _, corner := range []geom.Vec{{X: 100}, {X: 400}, {X: 400, Y: 200}, {Y: 200}, {}, {X: 100}} {
		line.Points = append(line.Points, Point{Pos: corner})
	}
	start := geom.Vec{X: 250, Y: 200}
	road, err := Build(line, "test", Options{Scale: 2, WidthM: 9, TightestM: 12, Reverse: true, Start: &start})
	if err != nil {
		t.Fatal(err)
	}
	got := &road.Track
	if math.Abs(got.Length()/2400-1) > 0.02 || got.Segments[0].WidthM != 9 || got.End().Heading > 0 || road.Place(geom.Vec{}).Dist(start) > 2 {
		t.Errorf("%.0f m by %g m, turning %.1f, from %v", got.Length(), got.Segments[0].WidthM, got.End().Heading, road.Place(geom.Vec{}))
	}
	for _, s := range got.Segments {
		if s.Shape != tracks.Straight && s.RadiusM < 10 {
			t.Errorf("a radius of %.1f m", s.RadiusM)
		}
	}
}
