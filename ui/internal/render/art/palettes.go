package art

import (
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// ThemeNames lists the themes, the default first.
const ThemeNames = "Meadow,Desert,Alpine,Night,Forest,City,Coast,Prairie,Chalk,Autumn,Arctic,Volcano"

// ThemeNamed returns a track's theme. One that is not known is the meadow.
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
		HillsM: 9, Cover: 0.62, Shore: Shore{Deep: 0x3890c8, Shallow: 0x5cb4d8, Bank: 0xd8cc94, Crest: 0xa8dcf0},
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
		t.Shore = Shore{Deep: 0x78bce0, Shallow: 0xa4d8f0, Bank: White, Crest: White}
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
		t.Shore = Shore{Deep: 0x204878, Shallow: 0x2c6094, Bank: 0x8888a0, Crest: LampGlow}
	case "coast":
		t.haze, t.Land = 0xc4ecf4, [3]uint32{0xf0e0ac, 0xa8cc74, 0xc8b888}
		t.Surfaces[tracks.Dirt], t.Surfaces[tracks.Sand], t.Surfaces[tracks.Concrete] = 0xc4a070, 0xf4e4b4, 0x989ca4
		t.Leaves, t.Rock, t.Accent = [4]uint32{0x3ca058, 0x68b448, 0x2c9068, 0x98b850}, 0x8c8480, 0x1c68c8
		t.Shore, t.SeaM = Shore{Deep: 0x1ca4cc, Shallow: 0x58d4d8, Bank: 0xfcf8e8, Crest: 0xd8f8fc}, 30
		t.Growth, t.Cover, t.HillsM = [...]Prop{Palm, Palm, Palm, Palm, Bush, Bush, Bush, Boulder}, 0.6, 4
	case "prairie":
		t.haze, t.Land = 0xf0ecd0, [3]uint32{0xd8bc58, 0xb4bc5c, 0xc0a050}
		t.Surfaces[tracks.Grass], t.Surfaces[tracks.Concrete] = 0x9cb454, 0x8c9094
		t.Leaves, t.Accent = [4]uint32{0x5c8c3c, 0x789c40, 0x48803c, 0x98a040}, 0xf07018
		t.Growth, t.Cover, t.HillsM = [...]Prop{Bale, Bale, Bale, Bale, Bale, Poplar, Bush, Flowers}, 0.25, 1.5
	case "chalk":
		t.haze, t.Land, t.Wild = 0xece8e0, [3]uint32{0xe8e2d4, 0xd0c8b8, 0xb0a898}, true
		t.Surfaces[tracks.Gravel], t.Surfaces[tracks.Sand], t.Surfaces[tracks.Dirt] = 0x989088, 0xd8c08c, 0xa07858
		t.Leaves, t.Rock, t.Accent = [4]uint32{0x7c9c58, 0x90a860, 0x688c58, 0xa8a858}, 0xc4bcb0, 0xf0a010
		t.Shore = Shore{Deep: 0x18b0b0, Shallow: 0x68dcc8, Bank: White, Crest: 0xb0f4e4}
		t.Growth, t.Cover, t.HillsM = [...]Prop{Butte, Butte, Butte, Boulder, Boulder, Boulder, Boulder, Bush}, 0.5, 18
	case "autumn":
		t.Light.Sun, t.Light.Shade = mesh.Hex(0xfff0d8), mesh.Hex(0x9484a4)
		t.haze, t.Land = 0xf0d8b4, [3]uint32{0x98983c, 0xc08838, 0x88703c}
		t.Surfaces[tracks.Grass], t.Surfaces[tracks.Dirt] = 0x98a448, 0x845838
		t.Leaves, t.Accent = [4]uint32{0xe87820, 0xd04428, 0xf0b428, 0x8c2c34}, 0x207858
		t.Growth, t.Cover = [...]Prop{Broadleaf, Broadleaf, Broadleaf, Broadleaf, Broadleaf, Poplar, Poplar, Bush}, 0.8
	case "arctic":
		t.Light.Sun, t.Light.Shade, t.Light.Shadow = mesh.Hex(0xffecec), mesh.Hex(0x8890d0), mesh.Hex(0x3838a0).Faded(0.26)
		t.haze, t.Land, t.Wild = 0xecc8dc, [3]uint32{0xf0f0fc, 0xdce4f8, 0xb8c8ec}, true
		t.Surfaces[tracks.Concrete], t.Surfaces[tracks.Snow] = 0x7c88a0, 0xe8f8ff
		t.Rock, t.Accent = 0x98dcf4, 0xf05028
		t.Shore, t.SeaM = Shore{Deep: 0x1c4880, Shallow: 0x78c4e8, Bank: 0xffffff, Crest: 0xe8f4ff}, 24
		t.Growth, t.Cover, t.HillsM = [...]Prop{Shard, Shard, Shard, Shard, Shard, Boulder, Boulder, Boulder}, 0.4, 3
	case "volcano":
		t.Light.Sun, t.Light.Shade, t.Light.Shadow = mesh.Hex(0xffe8dc), mesh.Hex(0xa87078), mesh.Hex(0x100408).Faded(0.34)
		t.haze, t.Land, t.Wild = 0x703838, [3]uint32{0x383038, 0x503c40, 0x64403c}, true
		t.Surfaces[tracks.Asphalt], t.Surfaces[tracks.Gravel], t.Surfaces[tracks.Sand] = 0x70707c, 0x8c6c64, 0xa85c44
		t.Rock, t.Accent = 0x605868, 0xf8a818
		t.Shore, t.SeaM = Shore{Deep: 0xffa420, Shallow: 0xf05414, Bank: 0x701c14, Crest: 0x883018, Glows: true}, 48
		t.Growth, t.Cover, t.HillsM = [...]Prop{Shard, Shard, Shard, Boulder, Boulder, Boulder, Boulder, Boulder}, 0.45, 12
	}
	return t
}
