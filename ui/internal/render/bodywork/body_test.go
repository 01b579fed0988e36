package bodywork

import (
	"image"
	"math"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

func (n *node) all() []*part {
	if n.part != nil {
		return []*part{n.part}
	}
	return append(n.below.all(), n.above.all()...)
}

func TestEveryClassHasABodyOfItsOwnAndOfTheSizeThatTheStepMoves(t *testing.T) {
	const overhangM = 0.11
	seen := map[*Body]bool{nil: true}
	for _, class := range game.Classes() {
		b := Of(class)
		if seen[b] {
			t.Fatalf("%s has no body of its own", class.Name)
		}
		seen[b] = true
		for axis, halfM := range map[mesh.V]float64{{X: 1}: noseM, {X: -1}: noseM, {Y: 1}: game.CarWidthM / 2, {Y: -1}: game.CarWidthM / 2} {
			reachM := 0.0
			for _, p := range b.parts.all() {
				reachM = max(reachM, spanOf(p, axis).hiM)
			}
			if math.Abs(reachM-halfM) > overhangM {
				t.Errorf("%s reaches %.2f m towards %v; want about %.2f", class.Name, reachM, axis, halfM)
			}
		}
	}
}

// hit returns how far along a ray a face is, if the ray meets its front.
func (f *face) hit(from, dir mesh.V) (float64, bool) {
	rangeM := f.points[0].Sub(from).Dot(f.normal) / dir.Dot(f.normal)
	at := from.Along(dir, rangeM)
	var left, right bool
	for i, p := range f.points {
		turn := f.points[(i+1)%len(f.points)].Sub(p).Cross(at.Sub(p)).Dot(f.normal)
		left, right = left || turn < 0, right || turn > 0
	}
	return rangeM, f.seenFrom(from) && left != right
}

// inOrder returns the parts as a drawing takes them.
func (n *node) inOrder(eye mesh.V) []*part {
	if n.part != nil {
		return []*part{n.part}
	}
	far, near := n.sides(eye)
	return append(far.inOrder(eye), near.inOrder(eye)...)
}

func TestTheLastFacePaintedIsTheNearestFromEverySide(t *testing.T) {
	const views, rays, sunkM = 48, 150, 0.3 // wheels and wings are sunk a little into their neighbours
	for _, class := range game.Classes() {
		var met, wrong float64
		for view := range int32(views) {
			dip := geom.Dir(geom.Lerp(0.2, 1.4, art.Scatter(1, view, 0)))
			eye := mesh.At(geom.Dir(2*math.Pi*float64(view)/views).Scale(20*dip.X), 20*dip.Y)
			parts := Of(class).parts.inOrder(eye)
			for ray := range int32(rays) {
				aim := mesh.P(4*art.Scatter(2, view, ray)-2, 2*art.Scatter(3, view, ray)-1, 1.3*art.Scatter(4, view, ray))
				nearest, last := math.Inf(1), math.Inf(1)
				for _, p := range parts {
					for i := range p.faces {
						if rangeM, ok := p.faces[i].hit(eye.Sub(p.hub), aim.Sub(eye).Unit()); ok {
							nearest, last = min(nearest, rangeM), rangeM
						}
					}
				}
				if !math.IsInf(nearest, 1) {
					met++
				}
				if last-nearest > sunkM {
					wrong++
				}
			}
		}
		if met < views*rays/2 || wrong/met > 0.005 {
			t.Errorf("%s shows a face that is hidden at %.0f of %.0f points", class.Name, wrong, met)
		}
	}
}

func TestDrawingACarAllocatesNothingAndTakesFewTriangles(t *testing.T) {
	const mostTriangles = 600
	light, lens := art.ThemeNamed("").Light, mesh.NewLens(mesh.P(-17, 3, 18), 0, 0.8, image.Rect(0, 0, 1280, 720))
	car := Car{Chassis: mesh.Upright(mesh.V{}, geom.Vec{X: 1}, 1), Livery: Livery{Number: 28, Damage: 1}}
	var m mesh.Mesh
	var c mesh.Canvas
	for _, class := range game.Classes() {
		allocations := testing.AllocsPerRun(2, func() {
			m.Reset(&light)
			piece := m.Begin(0)
			Of(class).Add(&m, &car, lens.Eye)
			c.Begin(lens, mesh.Haze{FromM: 100, FullM: 200})
			c.Add(&m, piece, 0)
			c.Paint(1)
		})
		if n := len(c.Indices) / 3; allocations > 0 || n == 0 || n > mostTriangles {
			t.Errorf("%s takes %d triangles and %v allocations", class.Name, n, allocations)
		}
	}
}
