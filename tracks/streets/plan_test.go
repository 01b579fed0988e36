package streets

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"

	"ghostline/internal/geom"
)

// eachPlan tries many seeds at the default size, every small size, and the largest.
func eachPlan(t *testing.T, check func(*Plan) error) {
	t.Helper()
	plans := []*Plan{generate(math.MaxUint64, MaxSize)}
	for seed := range uint64(100) {
		plans = append(plans, generate(seed, DefaultSize), generate(seed, MinSize+int(seed)%32))
	}
	for _, p := range plans {
		if err := check(p); err != nil {
			t.Fatalf("seed %d, size %d: %v", p.Seed, p.Size, err)
		}
	}
}

func TestRoadsKeepTheRulesThatTrafficReliesOn(t *testing.T) {
	eachPlan(t, func(p *Plan) error {
		for c, tile := range p.Tiles() {
			if tile.Road() && !p.within(c, 1) {
				return fmt.Errorf("%v is road on the edge", c)
			}
			for _, s := range Sides() {
				next := p.At(c.Next(s))
				if tile.Linked(s) != (tile.Road() && next.Road()) {
					return fmt.Errorf("%v and %v disagree with their link", c, c.Next(s))
				}
				if tile.Junction() && (next.Junction() || next.Shape() == DeadEnd) {
					return fmt.Errorf("the junction at %v has no room to queue", c)
				}
			}
		}
		return nil
	})
}

func TestEveryRoadCanBeReached(t *testing.T) {
	eachPlan(t, func(p *Plan) error {
		reached := map[Cell]bool{}
		var drive func(Cell)
		drive = func(c Cell) {
			reached[c] = true
			for _, s := range Sides() {
				if p.At(c).Linked(s) && !reached[c.Next(s)] {
					drive(c.Next(s))
				}
			}
		}
		for c, tile := range p.Tiles() {
			if tile.Road() && len(reached) == 0 {
				drive(c)
			}
			if tile.Road() && !reached[c] {
				return fmt.Errorf("%v is cut off", c)
			}
		}
		return nil
	})
}

func TestACityHasEveryShapeAndLotAndATallCentre(t *testing.T) {
	eachPlan(t, func(p *Plan) error {
		shapes, lots := map[Shape]bool{}, map[Lot]bool{}
		var tallestInside, tallestOutside uint8
		for c, tile := range p.Tiles() {
			if tile.Road() != (tile.Lot == Empty) || (tile.Lot == Building) != (tile.Storeys > 0) {
				return fmt.Errorf("%v is %+v", c, tile)
			}
			shapes[tile.Shape()], lots[tile.Lot] = true, true
			if p.within(c, p.Size/5) {
				tallestInside = max(tallestInside, tile.Storeys)
			} else {
				tallestOutside = max(tallestOutside, tile.Storeys)
			}
		}
		if p.Size >= DefaultSize && (len(shapes) != 6 || len(lots) != 4 || tallestInside < 2*tallestOutside) {
			return fmt.Errorf("shapes %v, lots %v, and %d storeys against %d", shapes, lots, tallestInside, tallestOutside)
		}
		return nil
	})
}

func TestEachAddressHasItsOwnNameAndLiesInALaneOutsideABuilding(t *testing.T) {
	eachPlan(t, func(p *Plan) error {
		names := map[string]bool{}
		for _, a := range p.Addresses() {
			across := a.Pos.Sub(a.Cell.Middle())
			door := CellAt(a.Cell.Middle().Along(across, TileM/LaneM))
			if names[a.Name] || math.Abs(across.Len()-LaneM) > 1e-9 || p.At(a.Cell).Shape() != Straight || p.At(door).Lot != Building {
				return fmt.Errorf("the address %+v", a)
			}
			names[a.Name] = true
		}
		if len(names) < p.Size {
			return fmt.Errorf("only %d addresses", len(names))
		}
		return nil
	})
}

func TestCellsMeetHalfwayBetweenTheirMiddles(t *testing.T) {
	for _, c := range []Cell{{}, {3, -2}} {
		for _, s := range Sides() {
			inside, outside := c.Middle().Along(s.Dir(), TileM/2-0.01), c.Middle().Along(s.Dir(), TileM/2+0.01)
			if CellAt(inside) != c || CellAt(outside) != c.Next(s) || c.Next(s).Next(s.Opposite()) != c {
				t.Errorf("side %d of %v", s, c)
			}
			if s.Right().Dir() != s.Dir().Right() || s.Right().Left() != s || geom.Dir(s.Heading()).Dist(s.Dir()) > 1e-9 {
				t.Errorf("side %d points the wrong way", s)
			}
		}
	}
}

func TestASizeOutOfRangeIsRefused(t *testing.T) {
	for _, size := range []int{-1, MinSize - 1, MaxSize + 1, math.MaxInt} {
		if _, err := Generate(1, size); err == nil || !strings.Contains(err.Error(), "from 9 to 160") {
			t.Errorf("size %d gave %v", size, err)
		}
	}
}

func checkHash(t *testing.T, text, want string) {
	t.Helper()
	if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))); got != want {
		t.Errorf("the hash has changed, to %s", got)
	}
}

// Saved tracks and replays hold only a city's seed and size.
func TestASeedAlwaysGivesTheSameCity(t *testing.T) {
	checkHash(t, fmt.Sprint(generate(0, MinSize), generate(1, DefaultSize), generate(math.MaxUint64, 60)), "d105fb7a256bfc1b")
}

func BenchmarkGenerate(b *testing.B) {
	for _, size := range []int{DefaultSize, MaxSize} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				generate(seed, size)
			}
		})
	}
}
