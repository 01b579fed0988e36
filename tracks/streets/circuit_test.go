package streets

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// open reports whether a point is on the road or pavement, with a margin to the nearest wall.
func open(p *Plan, pos geom.Vec, marginM float64) bool {
	c := CellAt(pos)
	for _, s := range Sides() {
		local := pos.Sub(c.Middle()).Local(s.Dir())
		if p.At(c).Linked(s) && local.X > marginM-WallM && math.Abs(local.Y) < WallM-marginM {
			return true
		}
	}
	return false
}

func TestACircuitKeepsToItsCitysStreetsAndNeverMeetsItself(t *testing.T) {
	for i := range uint64(60) {
		seed := [...]uint64{i, math.MaxUint64 - i}[i%2]
		course, err := tracks.Compile(Circuit(seed))
		if err != nil || len(course.Overlaps()) > 0 {
			t.Fatalf("seed %d meets itself (%v)", seed, err)
		}
		city := course.Track.City
		p := generate(city.Seed, city.Size)
		for _, point := range course.Points {
			if point.RightWall-point.LeftWall != 2*RoadM {
				t.Fatalf("seed %d is pinched at %v", seed, point.Pos)
			}
			for _, wall := range []geom.Vec{point.Beside(point.LeftWall), point.Beside(point.RightWall)} {
				if pos := city.FromTrack(wall); !open(p, pos, 0.5) || city.ToTrack(pos).Dist(wall) > 1e-9 {
					t.Fatalf("seed %d has a barrier in a building, at %v", seed, pos)
				}
			}
		}
	}
}

func TestACircuitHasAGridAndNamedTurnsBothWays(t *testing.T) {
	for seed := range uint64(200) {
		track := Circuit(seed)
		turns := map[float64]int{}
		for _, s := range track.Segments {
			if turns[s.TurnDeg]++; s.Shape == tracks.Arc && s.Name == "" {
				t.Errorf("seed %d has a corner with no name", seed)
			}
		}
		first, last := track.Segments[0], track.Segments[len(track.Segments)-1]
		if m := track.Length(); m < 1000 || m > 2500 || min(turns[90], turns[-90]) < 2 || first.LengthM < 70 || last.LengthM < 100 {
			t.Errorf("seed %d: %.0f m, turns %v, %g m before the line and %g after", seed, m, turns, last.LengthM, first.LengthM)
		}
	}
}

// A lobby and a championship name a circuit by its number alone.
func TestASeedAlwaysGivesTheSameCircuit(t *testing.T) {
	var text strings.Builder
	for _, seed := range []uint64{0, 1, 2, math.MaxUint64} {
		track := Circuit(seed)
		fmt.Fprint(&text, track.Name, track.Segments, *track.City)
	}
	checkHash(t, text.String(), "83766581a5d8cd96")
}

func BenchmarkCircuit(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Circuit(seed)
	}
}
