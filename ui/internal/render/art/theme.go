package art

import (
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// Colours that every theme shares.
const (
	White    = 0xf6f3ea
	Charcoal = 0x2a2c34
	Steel    = 0xc3cad2
	Stone    = 0xcfcabf
	Timber   = 0x7a5539
	SawnWood = 0xe4c490
	Glass    = 0x1e2a3c
	LampGlow = 0xffe2a0
)

// Shore is the colours of what fills a lake, which may be ice or lava, and of its bank.
type Shore struct {
	Deep, Shallow, Bank, Crest uint32
	Glows                      bool // it takes no light
}

// Theme is one palette, and what grows under it.
type Theme struct {
	Light    mesh.Light
	haze     uint32
	Land     [3]uint32 // the ground drifts between the first two, and is the third where it is steep
	Surfaces [tracks.SurfaceCount]uint32
	Leaves   [4]uint32
	Rock     uint32
	Rail     uint32
	Accent   uint32 // of kerbs, walls and roofs
	HillsM   float64
	Growth   [8]Prop // each is as likely as the others
	Cover    float64 // the share of places on which something grows
	Shore    Shore
	SeaM     float64 // about how far from the road the land ends, or 0 if it does not
	Wild     bool    // nobody lives there, or hangs out bunting
	Night    bool
	Town     bool    // shops line the road
	Wooded   bool    // it is a rally stage in a forest
	Rain     float64 // 0..1
	mist     float64 // the share by which the haze comes nearer
	floodlit bool    // it is a theme for the day, at night
}

// Ground returns how a colour looks on ground that rises this way. Slopes are lit as if they were steeper, which
// is what makes a hill read from above.
func (t *Theme) Ground(c mesh.Colour, on mesh.Plane) mesh.Colour {
	const exaggeration = 1.9
	return t.Light.On(c, mesh.At(on.Rise.Scale(-exaggeration/(1+2*on.Rise.Len())), 1).Unit())
}

// Gleam is how much brighter than its light road paint is. At night it reflects, so that the road can be read.
func (t *Theme) Gleam() float64 {
	switch {
	case t.floodlit:
		return 2.1
	case t.Night:
		return 1.3
	}
	return 1
}
