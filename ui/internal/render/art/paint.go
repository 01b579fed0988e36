package art

import (
	"image/color"
	"strconv"

	"ghostline/game"
	"ghostline/ui/internal/render/mesh"
)

// Paint is the livery of a car.
type Paint struct {
	Name         string
	body, Stripe uint32
}

// paintCount is about as many paints as an eye can tell apart at speed.
const paintCount = 16

// CarColour returns the colour of a car's body.
func CarColour(i int) color.RGBA { return PaintOf(i).RGBA() }

// PaintName returns what players call a livery. Where a paint comes round again, the car's number tells it apart.
func PaintName(i int) string {
	if i < paintCount {
		return PaintOf(i).Name
	}
	return PaintOf(i).Name + " " + strconv.Itoa(i+1)
}

// PaintOf returns a livery. They repeat after the sixteenth, but for the teams'. The first eight follow the colour-blind-safe palette
// of Masataka Okabe and Kei Ito, with white in place of black, which would vanish on asphalt.
func PaintOf(i int) Paint {
	const light, dark = 0xf7f5ee, 0x23252d
	paints := [paintCount]Paint{
		{"Vermilion", 0xe04e0b, light}, {"Sky", 0x56b4e9, light}, {"Yellow", 0xf5e642, dark}, {"Blue", 0x0068c0, light},
		{"Green", 0x009e73, light}, {"White", 0xf4f4f0, 0xd42a34}, {"Pink", 0xd679ad, light}, {"Amber", 0xf0a000, dark},
		{"Purple", 0x8445d8, light}, {"Lime", 0x93dc2c, dark}, {"Crimson", 0xa8122f, 0xf0c860}, {"Mint", 0x8cf0d2, dark},
		{"Black", 0x25272e, 0xf0c860}, {"Magenta", 0xf0209c, dark}, {"Brown", 0x8a5632, light}, {"Silver", 0x9ea7b4, dark},
	}
	switch game.TeamOf(i) {
	case game.RedTeam:
		return Paint{"Red", 0xe0330b, light}
	case game.BlueTeam:
		return Paint{"Blue", 0x2f8fe8, light}
	}
	return paints[(i%len(paints)+len(paints))%len(paints)]
}

// RGBA returns the colour of the body.
func (p Paint) RGBA() color.RGBA {
	return color.RGBA{R: uint8(p.body >> 16), G: uint8(p.body >> 8), B: uint8(p.body), A: 255}
}

// Body is RGBA for a mesh.
func (p Paint) Body() mesh.Colour { return mesh.Hex(p.body) }
