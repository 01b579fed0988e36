package scenery

import (
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
)

const pavementM = 3.5

// lineStreets gives a town's road pavements, and rows of shops with a gap here and there.
func (b tracksideBuilder) lineStreets() {
	for _, on := range art.BothSides() {
		for i := range len(b.Slices) - 1 {
			if s := &b.Slices[i]; !s.Deck {
				b.m.Begin(art.PavementLayer)
				b.m.Soft = 1 << 2 // the outer edge
				slab := b.roads.surface(tracks.Concrete, i).Times(0.72 - 0.04*float64(i%2))
				b.strip(slab, s, &b.Slices[i+1], wallOn(on, 0), wallOn(on, pavementM))
			}
		}
		for along := 0.0; along < min(b.Course.LengthM, lushM); along += bayM {
			if storeys := b.random.IntN(9); storeys > 0 {
				storeys = 1 + storeys%3
				b.beside(along, on, shopPlotM, float64(storeys)*art.StoreyM, func() { b.buildings.shop(storeys) })
			}
		}
	}
}

// A shop is narrower than its bay, so that two may stand side by side on a bend, and at different depths.
const shopHalfM, shopPlotM = 3.3, 3.9
