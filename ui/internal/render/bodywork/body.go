// Package bodywork models each class's car, and adds one to a mesh so that it looks right from any side. It knows
// nothing of races, roads or cameras.
package bodywork

import (
	"sync"

	"ghostline/game"
	"ghostline/ui/internal/render/mesh"
)

// What all bodies share.
const (
	AxleM     = 1.3                    // from the middle to each axle
	WheelOutM = game.CarWidthM/2 - 0.1 // from the middle to each wheel

	noseM, tailM = game.CarLengthM / 2, -game.CarLengthM / 2
)

// Body is the model of one class's car. It never changes.
type Body struct {
	// RollRad and DiveRad are how far it leans at the limit of its tyres.
	RollRad, DiveRad float64

	parts   *node
	outline []mesh.V // its outermost corners, which cast its shadow
}

var bodies = sync.OnceValue(func() map[string]*Body {
	return map[string]*Body{
		game.Classic.Name: classic(),
		game.Rally.Name:   rally(),
		game.Muscle.Name:  muscle(),
		game.Formula.Name: formula(),
	}
})

// Of returns a class's body.
func Of(class *game.Class) *Body { return bodies()[class.Name] }

// Pose is how a car stands on its springs, and what its wheels and lamps are doing.
type Pose struct {
	Roll, Dive float64 // -1..1: out of a right-hand bend, and onto its nose
	SteerRad   float64 // of the front wheels, to the right
	Braking    bool
}

// Car is one car, as it is to be drawn.
type Car struct {
	Chassis mesh.Frame
	Pose
	Livery
	CloseUp bool // it is drawn so large that its short edges are worth anti-aliasing too
}

// Add adds a car to the mesh's open piece, leaving out what an eye cannot see.
func (b *Body) Add(m *mesh.Mesh, car *Car, eye mesh.V) {
	d := drawing{mesh: m, car: car, colours: car.colours(), eye: eye, sprung: b.sprung(car)}
	d.add(b.parts, within(&car.Chassis, eye))
}

// AddShadow adds a car's shadow to the mesh's open piece.
func (b *Body) AddShadow(m *mesh.Mesh, car *Car, c mesh.Colour, on mesh.Plane) {
	sprung := b.sprung(car)
	m.Soft = mesh.AllEdges
	m.ShadowOf(c.Faded(car.Opacity()), &sprung, b.outline, on)
}

// sprung returns the frame of all but the wheels.
func (b *Body) sprung(car *Car) mesh.Frame {
	f, roll, dive := &car.Chassis, b.RollRad*car.Roll, b.DiveRad*car.Dive
	return mesh.Frame{
		Origin: f.Origin, Ahead: f.Ahead.Along(f.Up, -dive), Right: f.Right.Along(f.Up, roll),
		Up: f.Up.Along(f.Right, -roll).Along(f.Ahead, dive),
	}
}

// within returns a point as a frame has it.
func within(f *mesh.Frame, p mesh.V) mesh.V {
	p = p.Sub(f.Origin)
	return mesh.P(p.Dot(f.Ahead), p.Dot(f.Right), p.Dot(f.Up))
}

// drawing is one car on its way into a mesh.
type drawing struct {
	mesh    *mesh.Mesh
	car     *Car
	colours [paintCount]mesh.Colour
	eye     mesh.V
	sprung  mesh.Frame
}

// add adds what is beyond each dividing plane before what is on the eye's side of it.
func (d *drawing) add(n *node, eye mesh.V) {
	if n.part != nil {
		d.addPart(n.part)
		return
	}
	far, near := n.sides(eye)
	d.add(far, eye)
	d.add(near, eye)
}

func (d *drawing) addPart(p *part) {
	m := d.mesh
	m.Frame = d.frameOf(p)
	eye, soft := within(&m.Frame, d.eye), mesh.AllEdges
	if d.car.SeeThrough {
		soft = mesh.NoEdges // or the fringes would show as seams
	}
	for i := range p.faces {
		f := &p.faces[i]
		if !f.seenFrom(eye) {
			continue
		}
		m.Soft = soft & f.softEdges(eye)
		if !d.car.CloseUp {
			m.Soft &= f.long
		}
		behind := f.points[0].Lerp(eye, -1)
		if f.paint >= headLamp {
			m.Lamp(d.colours[f.paint], behind, f.points...)
		} else {
			m.Face(d.colours[f.paint], behind, f.points...)
		}
	}
	m.Soft = soft
	d.addDents(p)
	if p.roundel.radiusM > 0 && d.car.Number > 0 {
		p.roundel.add(m, d.car.Number, d.car.Opacity())
	}
}

func (d *drawing) frameOf(p *part) mesh.Frame {
	const droopM = 0.4 // at full damage
	switch p.mount {
	case frontHub:
		return d.car.Chassis.Turned(p.hub, d.car.SteerRad)
	case rearHub:
		return d.car.Chassis.Turned(p.hub, 0)
	case wingMount: // damage lets one end down
		f := d.sprung
		f.Right = f.Right.Along(f.Up, -droopM*d.car.Damage)
		return f
	}
	return d.sprung
}
