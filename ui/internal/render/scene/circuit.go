package scene

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/mesh"
)

const (
	// A city is flat, so a road that climbs or sinks by more than this has left it behind.
	cityLevelM = 2.5
	// What hangs over a street is sorted as if it were this much nearer, so that it covers the cars beyond it.
	overheadLeadM = 5
)

// cityRound returns the city that stands round a course, or nil.
func cityRound(course *tracks.Course) *city {
	site := course.Track.City
	if site == nil || slices.ContainsFunc(course.Points, func(p tracks.Point) bool { return math.Abs(p.HeightM) > cityLevelM }) {
		return nil
	}
	plan, err := streets.Generate(site.Seed, site.Size)
	if err != nil {
		return nil // a track that compiles has a size that is allowed
	}
	return &city{
		plan: plan, origin: site.ToTrack(geom.Vec{}), east: geom.Dir(-geom.Radians(site.HeadingDeg)),
		razed: map[parcel]bool{}, swept: map[[2]int32]bool{},
	}
}

// closeStreets makes room in the city for the course and its pit lane, and dresses the pavements for a race.
func (b *builder) closeStreets() {
	const barrierM, stepM = 0.5, 1.0
	take := func(pos geom.Vec) {
		pos = b.city.local(pos)
		b.city.razed[parcelAt(pos)], b.city.swept[cellOf(pos, sweptM)] = true, true
	}
	for along := 0.0; along <= b.course.LengthM; along += stepM {
		s := b.cut(along)
		left, right := s.wall(-1, barrierM), s.wall(1, barrierM)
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
	for along := 0.0; along < min(b.course.LengthM, lushM); along += 3.2 {
		if math.Abs(b.course.Gap(along, b.course.StartM)) < 40 || b.noise(geom.Vec{X: along}, 20) > 0.72 {
			b.crowdPavement(along, bothSides()[b.random.IntN(2)])
		}
	}
	for i := range b.m.Pieces {
		bringDown(&b.m.Pieces[i])
	}
}

func (b *builder) crowdPavement(along float64, on side) {
	s := b.cut(along)
	if foot, free := b.atBarrier(&s, on, 0.2); free {
		b.m.Begin(standingLayer)
		b.m.Frame = mesh.Upright(foot, s.Dir, 1)
		for _, x := range [...]float64{-1, 0, 1} {
			b.person(mesh.P(x, -float64(on)*b.between(0.3, 0.7), 0), 1.25)
		}
	}
}

// bringDown sorts something that hangs over the road among what stands on the ground, since a building may hide it.
func bringDown(p *mesh.Piece) {
	if p.Layer > standingLayer {
		p.Layer, p.LeadM = standingLayer, overheadLeadM+float32(p.Layer-overheadLayer)
	}
}
