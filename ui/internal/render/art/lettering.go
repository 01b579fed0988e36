package art

import (
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

// glyph returns the lines that write a letter. A point is a column (0 to 4) and a row (0 to 8, from the top), and
// a slash lifts the pen. All but digits and capitals are blank.
func glyph(letter byte) string {
	return [256]string{
		'0': "10 30 41 47 38 18 07 01 10",
		'1': "11 30 38",
		'2': "01 10 30 41 43 07 08 48",
		'3': "00 40 23 33 45 47 38 18 07",
		'4': "38 30 05 06 46",
		'5': "40 00 03 33 44 47 38 08",
		'6': "30 20 03 07 18 38 47 45 34 04",
		'7': "00 40 41 18",
		'8': "14 03 01 10 30 41 43 34 14 05 07 18 38 47 45 34",
		'9': "18 28 45 41 30 10 01 03 14 44",
		'A': "08 02 20 42 48/05 45",
		'B': "08 00 30 41 43 34 45 47 38 08/04 34",
		'C': "40 10 01 07 18 48",
		'D': "08 00 30 42 46 38 08",
		'E': "40 00 08 48/04 34",
		'F': "40 00 08/04 34",
		'G': "40 10 01 07 18 48 44 24",
		'H': "00 08/40 48/04 44",
		'I': "10 30/20 28/18 38",
		'J': "40 47 38 18 07",
		'K': "00 08/40 04 48",
		'L': "00 08 48",
		'M': "08 00 24 40 48",
		'N': "08 00 48 40",
		'O': "10 30 41 47 38 18 07 01 10",
		'P': "08 00 30 41 43 34 04",
		'Q': "10 30 41 46 28 18 07 01 10/26 48",
		'R': "08 00 30 41 43 34 04/24 48",
		'S': "40 10 01 03 14 34 45 47 38 08",
		'T': "00 40/20 28",
		'U': "00 07 18 38 47 40",
		'V': "00 28 40",
		'W': "00 18 24 38 40",
		'X': "00 48/40 08",
		'Y': "00 24 40/24 28",
		'Z': "00 40 08 48",
	}[letter]
}

// Lettering is a size of writing.
type Lettering struct{ TallM, WideM, GapM, StrokeM float64 }

// Write centres a word on a point of the frame's level, with the tops of its letters ahead. It shows only from above.
func (l Lettering) Write(m *mesh.Mesh, ink mesh.Colour, word []byte, centre mesh.V) {
	for k, letter := range word {
		line := glyph(letter)
		middle := centre.Plan().Add(geom.Vec{Y: (float64(k) - float64(len(word)-1)/2) * (l.WideM + l.GapM)})
		point := func(i int) geom.Vec {
			return middle.Add(geom.Vec{X: (0.5 - float64(line[i+1]-'0')/8) * l.TallM, Y: (float64(line[i]-'0')/4 - 0.5) * l.WideM})
		}
		for i := 3; i < len(line); i += 3 {
			if line[i-1] == '/' {
				continue
			}
			from, to := point(i-3), point(i)
			half := to.Sub(from).Scale(l.StrokeM / 2 / to.Dist(from))
			from, to = from.Along(half, -0.7), to.Along(half, 0.7) // to fill the joints
			across, z := half.Right(), centre.Z
			m.Lamp(ink, centre.Up(-1),
				mesh.At(from.Sub(across), z), mesh.At(to.Sub(across), z), mesh.At(to.Add(across), z), mesh.At(from.Add(across), z))
		}
	}
}
