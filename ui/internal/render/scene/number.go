package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// addNumber paints the last two digits of a number on a roundel on the roof, to be read from behind.
func addNumber(m *mesh.Mesh, number int, opacity float64) {
	const sides, radiusM = 12, 0.63
	centre := mesh.P((roofBackX+roofFrontX)/2, 0, roofM)
	var rim [sides]mesh.V
	for i := range rim {
		rim[i] = centre.Along(mesh.At(geom.Dir((float64(i)+0.5)*2*math.Pi/sides), 0), radiusM)
	}
	m.Flat(mesh.Hex(art.White).Faded(opacity), rim[:]...)
	digits := []byte{byte('0' + number/10%10), byte('0' + number%10)}
	size := art.Lettering{TallM: 0.72, WideM: 0.3, GapM: 0.22, StrokeM: 0.115}
	if number < 10 {
		digits, size.WideM = digits[1:], 0.42
	}
	size.Write(m, mesh.Hex(rubber).Faded(opacity), digits, centre)
}
