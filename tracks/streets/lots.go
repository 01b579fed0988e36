package streets

import "ghostline/tracks/internal/random"

// fillLots gives every tile that is not road its lot. A few whole blocks are parks.
func (p *Plan) fillLots(d random.Source) {
	const parkEvery, largestPark = 8, 24
	blocks := d.IntN(parkEvery)
	for c, t := range p.Tiles() {
		p.tiles[p.index(c)].Variety = uint8(d.IntN(256))
		if t.Road() || t.Lot != Empty {
			continue
		}
		block := p.claimBlock(c)
		park := false
		if len(block) <= largestPark {
			blocks++
			park = blocks%parkEvery == 0
		}
		for _, lot := range block {
			t := &p.tiles[p.index(lot)]
			if park {
				t.Lot = random.Pick(d, Park, Park, Park, Trees)
			} else {
				t.Lot, t.Storeys = p.drawLot(d, lot)
			}
		}
	}
}

// claimBlock returns the lots that can be reached from one without crossing a road, and marks them as not Empty.
func (p *Plan) claimBlock(first Cell) []Cell {
	block := []Cell{first}
	p.tiles[p.index(first)].Lot = Park
	for i := 0; i < len(block); i++ {
		for _, s := range Sides() {
			if c := block[i].Next(s); p.within(c, 0) && !p.At(c).Road() && p.At(c).Lot == Empty {
				p.tiles[p.index(c)].Lot = Park
				block = append(block, c)
			}
		}
	}
	return block
}

// drawLot builds higher and closer towards the middle of the city.
func (p *Plan) drawLot(d random.Source, c Cell) (lot Lot, storeys uint8) {
	const tallest = 22
	dx, dy := 2*c.X+1-p.Size, 2*c.Y+1-p.Size
	central := max(100-100*(dx*dx+dy*dy)/(p.Size*p.Size), 0) // 100 in the middle, 0 at the edge
	fronted := false
	for _, s := range Sides() {
		fronted = fronted || p.At(c.Next(s)).Road()
	}
	if !fronted && !d.Chance(central/2) || d.Chance((100-central)/4) {
		return random.Pick(d, Trees, Trees, Park), 0
	}
	height := tallest * central * central / 100 * central / 100 * central / 10000
	return Building, uint8(2 + height/3 + d.IntN(2+height*2/3))
}
