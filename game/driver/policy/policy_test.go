package policy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

func raceOn(t testing.TB, track tracks.Track) *game.Race {
	t.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	return game.NewRace(course, 1)
}

func straight(t *testing.T) *game.Race {
	return raceOn(t, tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(600)}})
}

func read(race *game.Race, s *game.State) []float32 {
	out := make([]float32, Sensors)
	Read(out, race, s, 0, NoLimitMPS)
	return out
}

func TestTheDocumentedLayoutHolds(t *testing.T) {
	if got := []int{roadAt, wallsAt, gatesAt, carsAt, Sensors}; !slices.Equal(got, []int{16, 61, 70, 73, 91}) {
		t.Errorf("the groups begin at %v: raise Version, and change the manual", got)
	}
}

func TestWallRaysEndAtTheBarriers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(10) {
		race := raceOn(t, generate.Track(seed))
		s, hits, wrong := race.Grid(1), 0, 0
		for range 100 {
			c := &s.Cars[0]
			race.Place(c, rng.Float64()*race.Course.LengthM, 6*rng.Float64()-3)
			c.Heading += 0.6*rng.Float64() - 0.3
			for i, value := range read(race, s)[wallsAt:gatesAt] {
				// The truth comes from creeping along the ray until the step's own ground says that it has left the track.
				probe, wantM := *c, 0.0
				for spot := race.Spot(&probe); spot.WallM > 0 && wantM < 40; spot = race.Spot(&probe) {
					wantM += 0.1
					probe.Pos, probe.Along = c.Pos.Along(wallRays[i].World(c.Nose()), wantM), spot.Along
				}
				if wantM < 40 {
					if hits++; math.Abs(float64(value-2*near(wantM, wallHalfM))) > 0.1 {
						wrong++
					}
				}
			}
		}
		// Where run-off begins or a ray grazes the inside of a bend, the walk's long steps may cut a corner.
		if hits < 200 || wrong > hits/25 {
			t.Errorf("track %d: %d of %d rays are wrong", seed, wrong, hits)
		}
	}
}

func TestGateRaysMeasureToTheNextGate(t *testing.T) {
	race := straight(t)
	s := race.Grid(1)
	race.Place(&s.Cars[0], race.GateAlong(0)-gateHalfM, 2)
	if got := read(race, s)[gatesAt:carsAt]; math.Abs(float64(got[1])-0.5) > 0.01 || got[0] != got[2] || got[0] >= got[1] {
		t.Errorf("10 m from a gate, the rays read %v", got)
	}
}

func TestCarsAreSeenWhereTheyAreAndOnlyWhenTangible(t *testing.T) {
	race := straight(t)
	for _, c := range []struct {
		gap, offset float64
		want        []int
	}{
		{20, 0, []int{2, 3, 4, 5, 6, 7}},
		{20, 6, []int{8, 9}},
		{0, -3, []int{11}},
		{0, 3, []int{15}},
		{-8, 0, nil},
		{200, 0, nil},
	} {
		s := race.Grid(2)
		race.Place(&s.Cars[0], 200, 0)
		race.Place(&s.Cars[1], 200+c.gap, c.offset)
		s.Cars[0].Vel = s.Cars[0].Nose().Scale(20)
		lit := func() (sensors []int) {
			for i, value := range read(race, s)[carsAt:] {
				if value > 0.01 {
					sensors = append(sensors, i)
				}
			}
			return sensors
		}
		if got := lit(); !slices.Equal(got, c.want) {
			t.Errorf("a car %v m ahead and %v m right lights %v, want %v", c.gap, c.offset, got, c.want)
		}
		if s.Cars[1].Shield = 10; lit() != nil {
			t.Errorf("an intangible car lights %v", lit())
		}
	}
}

func TestReadingsAreBoundedWhateverTheCarDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, race := range []*game.Race{straight(t), raceOn(t, generate.Track(1))} {
		s := race.Grid(16)
		for range 2000 {
			along := rng.Float64() * race.Course.LengthM
			for i := range s.Cars {
				c := &s.Cars[i]
				race.Place(c, along+float64(rng.IntN(20)), float64(rng.IntN(17)-8))
				c.Heading, c.Vel = 7*rng.Float64(), geom.Dir(7*rng.Float64()).Scale(float64(rng.IntN(41)))
			}
			s.Grip = float64(rng.IntN(11)) / 10
			for i, value := range read(race, s) {
				if !(math.Abs(float64(value)) <= 7) {
					t.Fatalf("sensor %d reads %v", i, value)
				}
			}
		}
	}
}

func TestSteeringMovesEvenlyToItsGoal(t *testing.T) {
	var c Controls
	c.Set(7, -0.5)
	for tick := 1; tick <= DecisionTicks+1; tick++ {
		want := game.NewInput(float64(tick)/DecisionTicks, 0, 0.5)
		if got := c.Next(20, NoLimitMPS); got != want {
			t.Errorf("tick %d gives %+v, want %+v", tick, got, want)
		}
	}
}

func TestALimitOnlyEverSlowsTheCar(t *testing.T) {
	flatOut, braking := game.NewInput(0.3, 1, 0), game.NewInput(0, 0, 1)
	if Limit(flatOut, 40, NoLimitMPS) != flatOut || Limit(braking, 10, 20) != braking {
		t.Error("an input below the limit was changed")
	}
	if got := Limit(flatOut, 25, 20); got != game.NewInput(0.3, 0, 1) {
		t.Errorf("over the limit, the input is %+v", got)
	}
	if got := Limit(braking, 0, 20); got.Brake != 0 {
		t.Error("the brake reverses a standing car")
	}
}

func BenchmarkRead(b *testing.B) {
	race := raceOn(b, generate.Track(1))
	s, out := race.Grid(12), make([]float32, Sensors)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		Read(out, race, s, i%len(s.Cars), NoLimitMPS)
	}
}
