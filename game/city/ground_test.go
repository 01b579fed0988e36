package city

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

// scattered returns a small city's ground, and cars that stand in the middles of its first road tiles, a few to each.
func scattered(t *testing.T, cars int) (*ground, *game.State) {
	t.Helper()
	plan, err := streets.Generate(3, streets.DefaultSize)
	if err != nil {
		t.Fatal(err)
	}
	s := &game.State{Grip: 1}
	var seen [streets.DeadEnd + 1]int
	for cell, tile := range plan.Tiles() {
		if shape := tile.Shape(); shape != streets.None && seen[shape] < cars/5 {
			for _, x := range [...]float64{-3, 3} {
				s.Cars = append(s.Cars, game.Car{Pos: cell.Middle().Add(geom.Vec{X: x})})
				seen[shape]++
			}
		}
	}
	return newGround(plan), s
}

func flail(random *rand.Rand, s *game.State, controls []game.Control) {
	for i := range controls {
		if (int(s.Tick)+i)%40 == 0 {
			controls[i].Input = game.NewInput(2*random.Float64()-1, 1, 0)
			if random.IntN(5) == 0 {
				controls[i].Input = game.NewInput(2*random.Float64()-1, 0, 1)
			}
		}
	}
}

func TestNoPartOfAWildlyDrivenCarGetsIntoALot(t *testing.T) {
	const allowedM = 0.35 // Box2D cuts a car's corners
	g, s := scattered(t, 20)
	random, controls := rand.New(rand.NewPCG(1, 1)), make([]game.Control, len(s.Cars))
	for range 1000 {
		flail(random, s, controls)
		game.Roam(g, game.Classic, s, controls)
		for i := range s.Cars {
			c := &s.Cars[i]
			for _, corner := range [...]geom.Vec{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
				at := c.Pos.Add(geom.Vec{X: corner.X * game.CarLengthM / 2, Y: corner.Y * game.CarWidthM / 2}.World(c.Nose()))
				if depth := -g.Spot(at, 0).WallM; depth > allowedM {
					t.Fatalf("tick %d: car %d is %.2f m inside a lot at %v", s.Tick, i, depth, at)
				}
			}
		}
	}
	if !slices.ContainsFunc(s.Cars, func(c game.Car) bool { return c.WallHits > 0 && c.CarHits > 0 }) {
		t.Error("no car hit both a wall and a car")
	}
}

func TestTheNearestWallLiesOnTheChainThatStopsACar(t *testing.T) {
	g, s := scattered(t, 40)
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		pos := s.Cars[random.IntN(len(s.Cars))].Pos.Along(geom.Dir(7*random.Float64()), 16*random.Float64())
		spot := g.Spot(pos, 0)
		if spot.WallM <= 0 {
			continue
		}
		nearest, chain := math.Inf(1), g.Walls(pos, 0)[0]
		for k := 1; k < len(chain); k++ {
			edge := chain[k].Sub(chain[k-1])
			nearest = min(nearest, pos.Dist(chain[k-1].Along(edge, geom.Clamp(pos.Sub(chain[k-1]).Dot(edge)/edge.Dot(edge), 0, 1))))
		}
		if there := g.Spot(pos.Along(spot.ToWall, spot.WallM), 0).WallM; math.Abs(nearest-spot.WallM) > 1e-9 || math.Abs(there) > 1e-9 {
			t.Fatalf("at %v the spot has a wall at %.3f m, the chain at %.3f m, and going there leaves %.3f m", pos, spot.WallM, nearest, there)
		}
	}
}

func TestTheKeptNeighboursMissNoTouch(t *testing.T) {
	g, s := scattered(t, 40)
	random, touches := rand.New(rand.NewPCG(3, 3)), 0
	for range 2000 {
		var want []game.Pair
		for b := range s.Cars {
			s.Cars[b].Pos = s.Cars[b].Pos.Along(geom.Dir(7*random.Float64()), 0.8)
			for a := range b {
				if game.Overlap(&s.Cars[a], &s.Cars[b]) {
					want = append(want, game.Pair{A: a, B: b})
				}
			}
		}
		got := g.Touching(s.Cars)
		slices.SortFunc(got, func(p, q game.Pair) int { return cmp.Or(p.B-q.B, p.A-q.A) })
		if touches += len(want); !slices.Equal(got, want) {
			t.Fatalf("touching: %v, want %v", got, want)
		}
	}
	if touches == 0 {
		t.Error("no cars touched")
	}
}
