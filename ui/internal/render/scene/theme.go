package scene

import (
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// Colours that every theme shares.
const (
	white    = 0xf6f3ea
	charcoal = 0x2a2c34
	steel    = 0xc3cad2
	stone    = 0xcfcabf
	timber   = 0x7a5539
	sawnWood = 0xe4c490
	lampGlow = 0xffe2a0
)

// theme is one palette, and what grows under it.
type theme struct {
	light    mesh.Light
	haze     uint32
	land     [3]uint32 // the ground drifts between the first two, and is the third where it is steep
	surfaces [tracks.SurfaceCount]uint32
	leaves   [4]uint32
	rock     uint32
	rail     uint32
	accent   uint32 // of kerbs, walls and roofs
	hillsM   float64
	growth   [8]prop // each is as likely as the others
	cover    float64 // the share of places on which something grows
	night    bool
	town     bool    // shops line the road
	wooded   bool    // it is a rally stage in a forest
	rain     float64 // 0..1
}

func themeNamed(name string) theme {
	t := theme{
		light: mesh.Light{
			ToSun: mesh.P(-0.42, 0.55, 0.72).Unit(), Sun: mesh.Hex(0xfffcf2), Shade: mesh.Hex(0x8490b4),
			Shadow: mesh.Hex(0x14204a).Faded(0.3),
		},
		haze: 0xd6e8d8, land: [3]uint32{0x74b04c, 0xa6c657, 0x6f9c4a},
		surfaces: [...]uint32{
			tracks.Asphalt: 0x565b68, tracks.Concrete: 0xa5a6a6, tracks.Kerb: 0xdc6a5c, tracks.Dirt: 0xa8754c,
			tracks.Gravel: 0xbdb09a, tracks.Grass: 0x7fbc52, tracks.Sand: 0xebd49a, tracks.Snow: 0xf0f5fa,
		},
		leaves: [4]uint32{0x3f8f46, 0x62aa40, 0x2f7a4c, 0xe3a83a}, rock: 0xa5a8a6, rail: steel, accent: 0xdf4038,
		hillsM: 9, cover: 0.62,
		growth: [...]prop{broadleaf, broadleaf, broadleaf, poplar, pine, bush, flowers, flowers},
	}
	switch name {
	case "desert":
		t.light.Sun, t.light.Shade, t.light.Shadow = mesh.Hex(0xfff6e4), mesh.Hex(0x9c84a4), mesh.Hex(0x4a1c40).Faded(0.3)
		t.haze, t.land = 0xf8dcb8, [3]uint32{0xe2a866, 0xf0c688, 0xc97c4c}
		t.surfaces[tracks.Asphalt], t.surfaces[tracks.Grass] = 0x655e66, 0xb4b262
		t.leaves, t.rock, t.accent = [4]uint32{0x4f9460, 0x6aa35c, 0x3f8462, 0x98a050}, 0xcb7048, 0x1c9ca6
		t.growth, t.cover = [...]prop{cactus, cactus, boulder, boulder, butte, bush, palm, bush}, 0.42
	case "alpine":
		t.light.Sun, t.light.Shade = mesh.Hex(0xfffdf8), mesh.Hex(0x8498c4)
		t.light.Shadow = mesh.Hex(0x24428c).Faded(0.26)
		t.haze, t.land = 0xd8e6f4, [3]uint32{0xc8d8ea, 0xe4ecf4, 0x9aa8c0}
		t.surfaces[tracks.Grass], t.rail = 0x8aab84, 0x66748c
		t.leaves, t.rock, t.hillsM = [4]uint32{0x23684f, 0x2f7c5c, 0x1d5a52, 0x3f8460}, 0x8c94a2, 16
		t.growth = [...]prop{snowPine, snowPine, snowPine, snowPine, pine, pine, boulder, boulder}
	case "forest":
		t.haze, t.land = 0xc4d8c8, [3]uint32{0x44703c, 0x5c8440, 0x586c40}
		t.surfaces[tracks.Gravel], t.surfaces[tracks.Grass], t.surfaces[tracks.Dirt] = 0xc4ac88, 0x78a04c, 0x96704c
		t.leaves, t.accent, t.wooded = [4]uint32{0x2f8048, 0x5a9e40, 0x27704c, 0xdc9c34}, 0xd84830, true
		t.growth = [...]prop{broadleaf, broadleaf, broadleaf, pine, pine, poplar, bush, boulder}
	case "city":
		t.haze, t.land = 0xdae4ee, [3]uint32{0x7cae58, 0x94ba62, 0x6f9c4a}
		t.light.Shade, t.hillsM, t.cover, t.town = mesh.Hex(0x98a0c0), 2, 0.4, true
		t.growth = [...]prop{broadleaf, broadleaf, tower, bush, tower, poplar, bush, tower}
	case "night":
		t.light.Sun, t.light.Shade, t.light.Shadow = mesh.Hex(0xa4a8dc), mesh.Hex(0x50548c), mesh.Hex(0x04061c).Faded(0.34)
		t.haze, t.land = 0x141934, [3]uint32{0x484c64, 0x40606a, 0x3c4860}
		t.surfaces[tracks.Grass], t.surfaces[tracks.Asphalt] = 0x488660, 0x62646e
		t.leaves, t.accent, t.hillsM = [4]uint32{0x3f9070, 0x54a478, 0x38807c, 0xe890c0}, 0xff5078, 3
		t.growth, t.night = [...]prop{broadleaf, broadleaf, tower, bush, tower, bush, bush, tower}, true
		t.cover, t.town = 0.4, true
	}
	return t
}

// ground returns how a colour looks on ground that rises this way. Slopes are lit as if they were steeper, which
// is what makes a hill read from above.
func (t *theme) ground(c mesh.Colour, on mesh.Plane) mesh.Colour {
	const exaggeration = 1.9
	return t.light.On(c, mesh.At(on.Rise.Scale(-exaggeration/(1+2*on.Rise.Len())), 1).Unit())
}

// gleam is how much brighter than its light road paint is. At night it reflects, so that the road can be read.
func (t *theme) gleam() float64 {
	if t.night {
		return 1.3
	}
	return 1
}
