package bodywork

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// The colours of a car's lamps, and of a burnt engine.
const (
	BrakeLit = 0xff2a20
	BrakeOff = 0x701818
	Soot     = 0x34302e
)

// Livery is what tells one car of a class from another.
type Livery struct {
	Colour     int // for art.PaintOf
	Number     int // 0 is none
	Damage     float64
	Pale       bool // it is an apparition
	SeeThrough bool
}

// paint names the colour of a face. Those from headLamp on shine by themselves.
type paint uint8

const (
	body paint = iota
	shaded
	stripe
	glass
	dark
	steel
	headLamp
	tailLamp
	paintCount
)

// Opacity returns how much of what is behind it the car hides.
func (l *Livery) Opacity() float64 {
	if l.SeeThrough {
		return 0.42
	}
	return 1
}

func (c *Car) colours() [paintCount]mesh.Colour {
	const sootMost, paleTint = 0.4, 0xc8f4ff
	paint := art.PaintOf(c.Colour)
	colours := [paintCount]mesh.Colour{
		body:     paint.Body().Mix(mesh.Hex(Soot), sootMost*c.Damage),
		stripe:   mesh.Hex(paint.Stripe),
		glass:    mesh.Hex(art.Glass),
		dark:     mesh.Hex(art.Charcoal).Times(0.7),
		steel:    mesh.Hex(art.Steel),
		headLamp: mesh.Hex(0xfff6d8),
		tailLamp: mesh.Hex(BrakeOff),
	}
	if c.Braking {
		colours[tailLamp] = mesh.Hex(BrakeLit)
	}
	for i := range colours {
		if c.Pale && i < int(headLamp) {
			colours[i] = colours[i].Mix(mesh.Hex(paleTint), 0.75).Times(1.15)
		}
		colours[i] = colours[i].Faded(c.Opacity())
	}
	colours[shaded] = colours[body].Times(0.8)
	return colours
}

// addDents scars the top of a hull, in more places as the damage grows.
func (d *drawing) addDents(p *part) {
	for i, at := range p.dents {
		sizeM := p.dentM * art.Smoothstep(0, 0.25, d.car.Damage-0.16*float64(i))
		if sizeM == 0 {
			return
		}
		corner := func(x, y float64) mesh.V { return p.top(at.X+x*sizeM, at.Y+y*sizeM) }
		scar := d.colours[dark].Mix(d.colours[steel], 0.25*float64(i%2))
		d.mesh.Face(scar, mesh.V{}, corner(-1, -0.3), corner(0.2, -0.8), corner(0.8, 0.4), corner(-0.3, 0.8))
	}
}

// roundel is a level white disc for a car's number.
type roundel struct {
	centre  mesh.V
	radiusM float64
}

// add paints the last two digits of a number, to be read from behind.
func (r *roundel) add(m *mesh.Mesh, number int, opacity float64) {
	const sides, ink, letteredM = 12, 0x101218, 0.63 // the lettering's sizes are for this radius
	var rim [sides]mesh.V
	for i := range rim {
		rim[i] = r.centre.Along(mesh.At(geom.Dir((float64(i)+0.5)*2*math.Pi/sides), 0), r.radiusM)
	}
	m.Flat(mesh.Hex(art.White).Faded(opacity), rim[:]...)
	k := r.radiusM / letteredM
	digits := []byte{byte('0' + number/10%10), byte('0' + number%10)}
	size := art.Lettering{TallM: 0.72 * k, WideM: 0.3 * k, GapM: 0.22 * k, StrokeM: 0.115 * k}
	if number < 10 {
		digits, size.WideM = digits[1:], 0.42*k
	}
	m.Soft &= mesh.LongEdges
	size.Write(m, mesh.Hex(ink).Faded(opacity), digits, r.centre)
}
