package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	// Terraces stay below the chasing camera. Towers do not, and stand well back from the street.
	maxTerraceStoreys, maxTowerStoreys = 4, 14
	parapetM                           = 0.6
	maxTerraceM                        = maxTerraceStoreys*art.StoreyM + parapetM

	// Within these distances from the eye, a building has windows, or a band of glass for each storey.
	panesWithinM, bandsWithinM = 95.0, 240.0
)

// building is a box and how it looks.
type building struct {
	box
	storeys          int
	wall, roof, pane mesh.Colour
	shop             mesh.Colour // of its awning; clear if people live there
	banded, pitched  bool
	// For each side: whether it fronts a street, and the height up to which a neighbour hides it.
	fronts  [4]bool
	hiddenM [4]float64
}

// terraceBox returns the room of the building on a parcel. It takes the first of the parcel's placeRandom.
func (c *city) terraceBox(p parcel, lot streets.Tile, random *placeRandom) (room box, storeys int) {
	room, storeys = p.bounds(), 1+random.below(2)+min(int(lot.Storeys)/3, 1)+random.below(min(int(lot.Storeys), 6))/3
	if c.plan.At(p.cell()).Shape() != streets.Straight {
		storeys = (storeys + 1) / 2 // so that a driver sees something of what is round the corner
	}
	room.heightM = float64(storeys)*art.StoreyM + parapetM
	return room, storeys
}

func (t *cityView) terrace(p parcel, lot streets.Tile) {
	random := t.randomAt(p)
	var b building
	b.box, b.storeys = t.terraceBox(p, lot, &random)
	if !t.sees(b.middle, b.half.Len(), b.heightM) {
		return
	}
	b.wall = random.pick(0xc8705a, 0xe8d4ac, 0xf0e8dc, 0xb0604c, 0xe4b468, 0x9cbcc4, 0xe0a898, 0xa8bc98, 0xd8c0a0)
	b.pane, b.pitched = mesh.Hex(0x3c5470), random.below(int(lot.Storeys)+1) < 3 && b.storeys < maxTerraceStoreys
	if b.pitched {
		b.roof = random.pick(0xb85c44, 0x8c6c5c, 0x667084, 0xc87850, 0x5c7c78)
	} else {
		b.roof = random.pick(0x8c9098, 0x7c828c, 0xa4a09a, 0x94887e)
	}
	b.roof = b.roof.Times(random.between(0.88, 1.14))
	if random.below(3) > 0 && !b.pitched || random.below(4) == 0 {
		b.shop = random.pick(0xd84040, 0x2c8c60, 0x2c6cc0, 0xf0a820, 0x8c4ca8, 0x20a0a8)
	}
	for _, s := range streets.Sides() {
		beyond, itsLot := t.useOf(p.next(s))
		b.fronts[s] = beyond == street
		if beyond == terrace {
			its := t.randomAt(p.next(s))
			if room, _ := t.terraceBox(p.next(s), itsLot, &its); t.sheer(&room) == 0 {
				b.hiddenM[s] = room.heightM
			}
		}
	}
	t.raise(&b, &random)
}

// tower adds the building in the middle of a lot.
func (t *cityView) tower(cell streets.Cell, lot streets.Tile) {
	first := parcel{cell.X*parcelsEach + 1, cell.Y*parcelsEach + 1}
	random := t.randomAt(first)
	b := building{storeys: min(1+int(lot.Storeys)*2/3, maxTowerStoreys)}
	b.box = box{cell.Middle(), geom.Vec{X: random.between(8, 12), Y: random.between(8, 12)}, float64(b.storeys)*art.StoreyM + parapetM}
	if !t.sees(b.middle, b.half.Len(), b.heightM) {
		return
	}
	for i := range parcelsEach * parcelsEach {
		if t.razed[parcel{first.x - 1 + i%parcelsEach, first.y - 1 + i/parcelsEach}] {
			return
		}
	}
	b.wall, b.roof = random.pick(0xe8e4dc, 0xb8c8d8, 0xd8c4a4, 0x8ca4bc, 0xc48870), random.pick(0x8c9098, 0xa8a8a4, 0x78808c)
	b.pane, b.banded = random.pick(0x3c5470, 0x4880a8, 0x40747c), random.below(2) == 0 || b.storeys > 8
	t.raise(&b, &random)
}

// raise adds a building and its shadow. Only the walls that face the eye are modelled.
func (t *cityView) raise(b *building, random *placeRandom) {
	rangeM, sheer := t.rangeTo(b.middle), t.sheer(&b.box)
	if sheer > 0 { // its floor shows where its walls are
		t.floor(&b.box, b.wall.Times(0.6))
	}
	for _, s := range streets.Sides() {
		if outM, halfM := b.towards(s); s.Dir().Dot(t.shade) > 0 && b.hiddenM[s] == 0 {
			t.begin(art.ShadowLayer, b.middle, s)
			cast := t.shade.Local(s.Dir()).Scale(b.heightM * 0.6) // shortened, to leave some of the street in the sun
			t.m.Flat(t.theme.Light.Shadow, mesh.P(outM, -halfM, 0), mesh.P(outM, halfM, 0),
				mesh.P(outM+cast.X, halfM+cast.Y, 0), mesh.P(outM+cast.X, cast.Y-halfM, 0))
		}
	}
	piece := t.begin(art.StandingLayer, b.middle, streets.East)
	piece.Sheer = sheer
	frame := t.m.Frame
	for _, s := range streets.Sides() {
		if outM, halfM := b.towards(s); t.eye.Plan().Sub(b.middle).Dot(s.Dir()) > outM && b.hiddenM[s] < b.heightM {
			t.m.Frame = frame.Turned(mesh.At(s.Dir().Scale(outM), 0), s.Heading())
			t.facade(b, s, halfM, rangeM)
		}
	}
	t.m.Frame = frame
	t.roof(b, rangeM, random)
	// It is sorted by the middle of its parcel, whichever of its walls and awnings were added.
	reach := b.half.Len()
	piece.Lo, piece.Hi = frame.Origin.Along(mesh.P(1, 1, 0), -reach), frame.Origin.Along(mesh.P(1, 1, 0), reach).Up(b.heightM)
}

// facade adds one wall, which lies across the frame's origin and faces along its X.
func (t *cityView) facade(b *building, s streets.Side, halfM, rangeM float64) {
	m, light := t.m, t.theme.Light.On(mesh.Hex(0xffffff), t.m.Frame.Ahead)
	panel := func(c mesh.Colour, y0, y1, z0, z1 float64) {
		m.Flat(mesh.Colour{R: c.R * light.R, G: c.G * light.G, B: c.B * light.B, A: 1}, art.Upright(0, y0, y1, z0, z1)...)
	}
	m.Soft = mesh.NoEdges
	if rangeM < softPaintM {
		m.Soft = 0b1011 // the roof softens its top
	}
	panel(b.wall, -halfM, halfM, b.hiddenM[s], b.heightM)
	if b.hiddenM[s] > 0 || rangeM > bandsWithinM && b.storeys <= maxTerraceStoreys {
		return
	}
	bays, near := math.Round(halfM/1.6), rangeM < panesWithinM
	m.Soft = mesh.NoEdges
	if rangeM < 0.6*panesWithinM {
		m.Soft = mesh.AllEdges
	}
	shop := b.fronts[s] && b.shop.A > 0
	for storey := range b.storeys {
		z := float64(storey) * art.StoreyM
		switch {
		case storey == 0 && shop:
			panel(mesh.Hex(0x5c88a4), 0.6-halfM, halfM-2.4, 0.4, 2.5)
			panel(b.shop.Times(0.6), halfM-1.9, halfM-0.7, 0, 2.4)
		case b.banded:
			panel(b.pane, 0.5-halfM, halfM-0.5, z+1, z+2.5)
		case !near: // as dark, from afar, as the windows and the wall between them
			panel(b.pane.Mix(b.wall, 0.4), 0.9-halfM, halfM-0.9, z+1, z+2.5)
		default:
			for bay := range int(bays) {
				y := halfM * ((2*float64(bay)+1)/bays - 1)
				if storey == 0 && bay == 1 && b.fronts[s] {
					panel(b.roof.Times(0.6), y-0.6, y+0.6, 0, 2.4)
				} else {
					panel(b.pane, y-0.75, y+0.75, z+1, z+2.5)
				}
			}
		}
	}
	if shop {
		t.awning(b.shop, halfM-0.4, near)
	}
}

func (t *cityView) awning(cloth mesh.Colour, halfM float64, striped bool) {
	panels := 1.0
	if striped {
		panels = 9
	}
	t.m.Soft &= mesh.LongEdges
	for i := range int(panels) {
		y0, y1 := halfM*(2*float64(i)/panels-1), halfM*(2*float64(i+1)/panels-1)
		t.m.Face(cloth.Mix(mesh.Hex(art.White), 0.85*float64(i%2)), mesh.V{}, mesh.P(0, y0, 3.3), mesh.P(0, y1, 3.3), mesh.P(1.3, y1, 2.7), mesh.P(1.3, y0, 2.7))
	}
}

func (t *cityView) roof(b *building, rangeM float64, random *placeRandom) {
	const rimM, ridgeM = 0.45, 2.2
	m, x, y, z := t.m, b.half.X, b.half.Y, b.heightM
	m.Soft = mesh.NoEdges
	if rangeM < softPaintM {
		m.Soft = mesh.AllEdges
	}
	outer, inner := mesh.Rect(-x, x, -y, y, z), mesh.Rect(rimM-x, x-rimM, rimM-y, y-rimM, z)
	if b.pitched {
		hip := min(x, y)
		m.Block(b.roof, b.roof, outer, mesh.Rect(hip-x, x-hip, hip-y, y-hip, z+ridgeM))
		return
	}
	if t.eye.Z < z {
		return
	}
	if rangeM > softPaintM {
		m.Face(b.roof, mesh.V{}, outer[:]...)
		return
	}
	soft := m.Soft
	m.Soft = mesh.NoEdges
	m.Face(b.roof, mesh.V{}, inner[:]...)
	m.Soft = soft & mesh.LongEdges
	for i := range outer {
		j := (i + 1) % len(outer)
		m.Face(b.wall.Mix(mesh.Hex(art.White), 0.35), mesh.V{}, outer[i], outer[j], inner[j], inner[i])
	}
	m.Soft = soft
	if rangeM < panesWithinM || b.storeys > maxTerraceStoreys {
		at := mesh.P(random.between(1-x, x/3), random.between(1-y, y/3), z)
		m.Box(mesh.Hex(art.Steel), at, at.Along(mesh.P(x/2.5, y/3, 1.1), 1))
	}
}
