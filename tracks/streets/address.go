package streets

import (
	"strconv"
	"strings"

	"ghostline/internal/geom"
	"ghostline/tracks/internal/random"
)

// There are enough pairs of these for every row and column of the largest city to have its own.
const (
	nameStems = `Abbey Acorn Anchor Apple Barley Beacon Birch Bridge Canal Candle Castle Cedar Chapel Cherry Chestnut
		Clover Copper Corn Dock Elm Falcon Fern Ferry Forge Foundry Fountain Garden Granary Harbour Heron Kiln Lantern
		Larch Linen Maple Market Meadow Mill Mint Oak Orchard Otter Pottery Quarry Rope Saddle Salt Station Tannery
		Thistle Tower Walnut Wharf Windmill`
	nameKinds = "Street Road Avenue Lane Row Way"
)

// Address is a place to drive to.
type Address struct {
	Name string   // such as "14 Mill Lane"; no two in a city are alike
	Cell Cell     // the Straight tile outside the door
	Pos  geom.Vec // the middle of the lane there
}

// Addresses returns one for each building that faces a straight road.
func (p *Plan) Addresses() []Address {
	var all []Address
	for c, t := range p.Tiles() {
		if t.Shape() != Straight {
			continue
		}
		way, along := East, c.X
		if t.Linked(South) {
			way, along = South, c.Y
		}
		for even, door := range [...]Side{way.Left(), way.Right()} {
			if p.At(c.Next(door)).Lot == Building {
				name := strconv.Itoa(2*along-1+even) + " " + p.Street(c, way)
				all = append(all, Address{name, c, c.Middle().Along(door.Dir(), LaneM)})
			}
		}
	}
	return all
}

// Street returns the name of the street that runs through a cell in a direction, or "" outside the plan.
func (p *Plan) Street(c Cell, way Side) string {
	switch {
	case !p.within(c, 0):
		return ""
	case way == East || way == West:
		return p.names[2*c.Y]
	}
	return p.names[2*c.X+1]
}

// drawNames names each row and column, using every stem before any comes again.
func drawNames(d random.Source, size int) []string {
	stems, kinds := strings.Fields(nameStems), strings.Fields(nameKinds)
	order := d.Perm(len(stems))
	names := make([]string, 2*size)
	for i := range names {
		stem := order[i%len(stems)]
		names[i] = stems[stem] + " " + kinds[(stem+i/len(stems))%len(kinds)]
	}
	return names
}
