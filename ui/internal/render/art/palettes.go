package art

import (
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// ThemeNamed returns a track's theme. One that is not known is parkland.
func ThemeNamed(name string) Theme {
	t := Theme{
		Light: mesh.Light{
			ToSun: mesh.P(-0.42, 0.55, 0.72).Unit(), Sun: mesh.Hex(0xfffcf2), Shade: mesh.Hex(0x8490b4),
			Shadow: mesh.Hex(0x14204a).Faded(0.3),
		},
		haze: 0xd6e8d8, Land: [3]uint32{0x74b04c, 0xa6c657, 0x6f9c4a},
		Surfaces: [...]uint32{
			tracks.Asphalt: 0x565b68, tracks.Concrete: 0xa5a6a6, tracks.Kerb: 0xdc6a5c, tracks.Dirt: 0xa8754c,
			tracks.Gravel: 0xbdb09a, tracks.Grass: 0x7fbc52, tracks.Sand: 0xebd49a, tracks.Snow: 0xf0f5fa,
		},
		Leaves: [4]uint32{0x3f8f46, 0x62aa40, 0x2f7a4c, 0xe3a83a}, Rock: 0xa5a8a6, Rail: Steel, Accent: 0xdf4038,
		HillsM: 9, Cover: 0.62,
		Growth: [...]Prop{Broadleaf, Broadleaf, Broadleaf, Poplar, Pine, Bush, Flowers, Flowers},
	}
	switch name {
	case "desert":
		t.Light.Sun, t.Light.Shade, t.Light.Shadow = mesh.Hex(0xfff6e4), mesh.Hex(0x9c84a4), mesh.Hex(0x4a1c40).Faded(0.3)
		t.haze, t.Land = 0xf8dcb8, [3]uint32{0xe2a866, 0xf0c688, 0xc97c4c}
		t.Surfaces[tracks.Asphalt], t.Surfaces[tracks.Grass] = 0x655e66, 0xb4b262
		t.Leaves, t.Rock, t.Accent = [4]uint32{0x4f9460, 0x6aa35c, 0x3f8462, 0x98a050}, 0xcb7048, 0x1c9ca6
		t.Growth, t.Cover = [...]Prop{Cactus, Cactus, Boulder, Boulder, Butte, Bush, Palm, Bush}, 0.42
	case "alpine":
		t.Light.Sun, t.Light.Shade = mesh.Hex(0xfffdf8), mesh.Hex(0x8498c4)
		t.Light.Shadow = mesh.Hex(0x24428c).Faded(0.26)
		t.haze, t.Land = 0xd8e6f4, [3]uint32{0xc8d8ea, 0xe4ecf4, 0x9aa8c0}
		t.Surfaces[tracks.Grass], t.Rail = 0x8aab84, 0x66748c
		t.Leaves, t.Rock, t.HillsM = [4]uint32{0x23684f, 0x2f7c5c, 0x1d5a52, 0x3f8460}, 0x8c94a2, 16
		t.Growth = [...]Prop{SnowPine, SnowPine, SnowPine, SnowPine, Pine, Pine, Boulder, Boulder}
	case "forest":
		t.haze, t.Land = 0xc4d8c8, [3]uint32{0x44703c, 0x5c8440, 0x586c40}
		t.Surfaces[tracks.Gravel], t.Surfaces[tracks.Grass], t.Surfaces[tracks.Dirt] = 0xc4ac88, 0x78a04c, 0x96704c
		t.Leaves, t.Accent, t.Wooded = [4]uint32{0x2f8048, 0x5a9e40, 0x27704c, 0xdc9c34}, 0xd84830, true
		t.Growth = [...]Prop{Broadleaf, Broadleaf, Broadleaf, Pine, Pine, Poplar, Bush, Boulder}
	case "city":
		t.haze, t.Land = 0xdae4ee, [3]uint32{0x7cae58, 0x94ba62, 0x6f9c4a}
		t.Light.Shade, t.HillsM, t.Cover, t.Town = mesh.Hex(0x98a0c0), 2, 0.4, true
		t.Growth = [...]Prop{Broadleaf, Broadleaf, Tower, Bush, Tower, Poplar, Bush, Tower}
	case "night":
		t.Light.Sun, t.Light.Shade, t.Light.Shadow = mesh.Hex(0xa4a8dc), mesh.Hex(0x50548c), mesh.Hex(0x04061c).Faded(0.34)
		t.haze, t.Land = 0x141934, [3]uint32{0x484c64, 0x40606a, 0x3c4860}
		t.Surfaces[tracks.Grass], t.Surfaces[tracks.Asphalt] = 0x488660, 0x62646e
		t.Leaves, t.Accent, t.HillsM = [4]uint32{0x3f9070, 0x54a478, 0x38807c, 0xe890c0}, 0xff5078, 3
		t.Growth, t.Night = [...]Prop{Broadleaf, Broadleaf, Tower, Bush, Tower, Bush, Bush, Tower}, true
		t.Cover, t.Town = 0.4, true
	}
	return t
}
