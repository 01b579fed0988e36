package scene

import (
	"math"

	"ghostline/tracks/geom"
	"ghostline/ui/internal/render/mesh"
)

const (
	roundelM               = 0.63 // its radius
	digitTallM, digitWideM = 0.72, 0.3
	digitGapM, strokeM     = 0.22, 0.12
)

// strokesOf returns the line that writes a digit, as pairs of a column (0 to 4) and a row (0 to 8, from the top).
func strokesOf(digit int) string {
	return [...]string{
		"10 30 41 47 38 18 07 01 10",
		"11 30 38",
		"01 10 30 41 43 07 08 48",
		"00 40 23 33 45 47 38 18 07",
		"38 30 05 06 46",
		"40 00 03 33 44 47 38 08",
		"30 20 03 07 18 38 47 45 34 04",
		"00 40 41 18",
		"14 03 01 10 30 41 43 34 14 05 07 18 38 47 45 34",
		"18 28 45 41 30 10 01 03 14 44",
	}[digit]
}

// addNumber paints the last two digits of a number on a roundel on the roof, to be read from behind.
func addNumber(m *mesh.Mesh, number int, opacity float64) {
	const sides = 12
	centre := geom.Vec{X: (roofBackX + roofFrontX) / 2}
	var rim [sides]mesh.V
	for i := range rim {
		rim[i] = mesh.At(centre.Along(geom.Dir((float64(i)+0.5)*2*math.Pi/sides), roundelM), roofM)
	}
	m.Flat(mesh.Hex(white).Faded(opacity), rim[:]...)
	ink := mesh.Hex(rubber).Faded(opacity)
	if number < 10 {
		addDigit(m, ink, number, centre, 1.4*digitWideM)
		return
	}
	aside := geom.Vec{Y: (digitWideM + digitGapM) / 2}
	addDigit(m, ink, number/10%10, centre.Sub(aside), digitWideM)
	addDigit(m, ink, number%10, centre.Add(aside), digitWideM)
}

func addDigit(m *mesh.Mesh, ink mesh.Colour, digit int, centre geom.Vec, wideM float64) {
	line := strokesOf(digit)
	point := func(i int) geom.Vec {
		return centre.Add(geom.Vec{X: (0.5 - float64(line[i+1]-'0')/8) * digitTallM, Y: (float64(line[i]-'0')/4 - 0.5) * wideM})
	}
	for i := 3; i < len(line); i += 3 {
		from, to := point(i-3), point(i)
		half := to.Sub(from).Scale(strokeM / 2 / to.Dist(from))
		from, to = from.Along(half, -0.6), to.Along(half, 0.6) // to fill the joints
		across := half.Right()
		m.Flat(ink, mesh.At(from.Sub(across), roofM), mesh.At(to.Sub(across), roofM), mesh.At(to.Add(across), roofM), mesh.At(from.Add(across), roofM))
	}
}
