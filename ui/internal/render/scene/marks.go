package scene

import (
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

const (
	maxMarks   = 3072
	markLifeS  = 24.0
	markHalfM  = 0.17
	rubber     = 0x101218
	snowShadow = 0x5c6f94

	// The opacity of rubber at full strain, and of a track in loose ground when rolling and when sliding.
	rubberOpacity, rollOpacity, ploughOpacity = 0.6, 0.3, 0.65
	faintest                                  = 0.02 // anything fainter is not worth its triangles
)

// mark is the ground that one tyre covered in one beat.
type mark struct {
	corners  [4]mesh.V // two where it begins, and two where it ends
	from, to float64   // its opacity at each end
	surface  tracks.Surface
	along    float64
	beat     float64
}

func (t *tread) opacity() float64 {
	if art.Loose(t.surface) {
		return rollOpacity + (ploughOpacity-rollOpacity)*t.strain
	}
	return rubberOpacity * t.strain
}

func (t *tread) edge(on art.Side) mesh.V {
	return t.ground.Over(t.ground.Origin.Plan().Along(t.across, float64(on)*markHalfM))
}

// markBetween returns the mark from one tread to the next, and whether there is any to see.
func markBetween(from, to *tread, beat float64) (mark, bool) {
	m := mark{
		corners: [4]mesh.V{from.edge(-1), from.edge(1), to.edge(1), to.edge(-1)},
		from:    from.opacity(), to: to.opacity(), surface: to.surface, along: to.along, beat: beat,
	}
	return m, from.moving && to.moving && max(m.from, m.to) > faintest
}

func (e *effects) addMarks(m *mesh.Mesh, lens *mesh.Lens) {
	for i := range e.marks.items {
		// A busy race fills the ring before its marks are old, so they also fade as their turn comes.
		k := &e.marks.items[i]
		e.addMark(m, lens, k, min(art.Smoothstep(markLifeS, markLifeS/3, e.secondsSince(k.beat)), art.Smoothstep(0, 0.3, e.marks.left(i))))
	}
	// Between beats, a mark still reaches its tyre.
	for i := range e.traces {
		if !e.traces[i].treads[0].moving {
			continue
		}
		for k, on := range art.BothSides() {
			now := e.world.treadOf(&e.traces[i].car, &e.traces[i].motion, on)
			if head, ok := markBetween(&e.traces[i].treads[k], &now, e.tick); ok {
				e.addMark(m, lens, &head, 1)
			}
		}
	}
}

func (e *effects) addMark(m *mesh.Mesh, lens *mesh.Lens, k *mark, share float64) {
	if share *= clarity(lens, k.corners[0]); share*max(k.from, k.to) < faintest {
		return
	}
	e.world.beginOnRoad(m, k.along, scenery.WantSliceM)
	m.Streak(markOn(&e.world.Theme, k.surface), k.corners, share*k.from, share*k.to)
}

// markOn returns the colour of a tyre's mark on a surface.
func markOn(t *art.Theme, s tracks.Surface) mesh.Colour {
	c := mesh.Hex(rubber)
	if s == tracks.Snow {
		c = mesh.Hex(snowShadow).Times(0.8)
	} else if art.Loose(s) {
		c = mesh.Hex(t.Surfaces[s]).Mix(mesh.Hex(art.Timber), 0.45).Times(0.6)
	}
	return t.Ground(c, mesh.Plane{})
}
