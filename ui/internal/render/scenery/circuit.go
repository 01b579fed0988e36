package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// What hangs over a street is sorted as if it were this much nearer, so that it covers the cars beyond it.
const overheadLeadM = 5

// closeStreets makes room in the city for the course and its pit lane, and dresses the pavements for a race.
func (b tracksideBuilder) closeStreets(take func(geom.Vec)) {
	const barrierM, stepM = 0.5, 1.0
	for along := 0.0; along <= b.Course.LengthM; along += stepM {
		s := b.cut(along)
		left, right := s.Wall(-1, barrierM), s.Wall(1, barrierM)
		for offset := left; offset < right+stepM; offset += stepM {
			take(s.Beside(min(offset, right)))
		}
	}
	for _, plots := range b.taken.cells {
		for _, p := range plots {
			for i := range 25 {
				take(p.pos.Along(geom.Vec{X: float64(i%5 - 2), Y: float64(i/5 - 2)}, p.radiusM/2))
			}
		}
	}
	b.signBends()
	b.hangBunting()
	b.paintName()
	for along := 0.0; along < min(b.Course.LengthM, lushM); along += 3.2 {
		if math.Abs(b.Course.Gap(along, b.Course.StartM)) < 40 || b.noise(geom.Vec{X: along}, 20) > 0.72 {
			b.crowdPavement(along, art.BothSides()[b.random.IntN(2)])
		}
	}
	for i := range b.m.Pieces {
		BringDown(&b.m.Pieces[i])
	}
}

func (b tracksideBuilder) crowdPavement(along float64, on art.Side) {
	s := b.cut(along)
	if foot, free := b.atBarrier(&s, on, 0.2); free {
		b.m.Begin(art.StandingLayer)
		b.m.Frame = mesh.Upright(foot, s.Dir, 1)
		for _, x := range [...]float64{-1, 0, 1} {
			b.buildings.person(mesh.P(x, -float64(on)*b.between(0.3, 0.7), 0), 1.25)
		}
	}
}

// BringDown sorts something that hangs over the road among what stands on the ground, since a building may hide it.
func BringDown(p *mesh.Piece) {
	if p.Layer > art.StandingLayer {
		p.Layer, p.LeadM = art.StandingLayer, overheadLeadM+float32(p.Layer-art.OverheadLayer)
	}
}
