package mesh

import (
	"image"
	"math"
	"testing"

	"ghostline/internal/geom"
)

func testLens() Lens { return NewLens(P(0, 0, 20), 0, math.Pi/4, image.Rect(100, 50, 740, 410)) }

func newMesh() *Mesh {
	m := new(Mesh)
	m.Reset(&Light{ToSun: P(-1, 0, 1).Unit(), Sun: Hex(0xffffff), Shade: Hex(0x808080)})
	return m
}

func paint(m *Mesh) *Canvas {
	c := new(Canvas)
	c.Begin(testLens(), Haze{FromM: 100, FullM: 200})
	for i := range m.Pieces {
		c.Add(m, &m.Pieces[i], m.Pieces[i].Layer)
	}
	c.Paint(1)
	return c
}

func square(m *Mesh, layer Layer, c Colour, x float64) {
	m.Begin(layer)
	r := Rect(x-1, x+1, -1, 1, 0)
	m.Flat(c, r[:]...)
}

func TestFacingEastSouthIsRightAndHeightIsUp(t *testing.T) {
	lens := testLens()
	if x, y, visible := lens.Project(P(20, 0, 0)); math.Hypot(x-420, y-230) > 1e-6 || !visible {
		t.Errorf("the point looked at is at %.1f, %.1f; want the middle of the viewport", x, y)
	}
	if x, y, _ := lens.Project(P(20, 3, 2)); x <= 420 || y >= 230 {
		t.Errorf("a point to the south and higher is at %.1f, %.1f; want right of and above the middle", x, y)
	}
	if _, _, visible := lens.Project(P(-20, 0, 40)); visible {
		t.Error("a point behind the eye is visible")
	}
}

func TestPiecesArePaintedByLayerAndThenFarthestFirst(t *testing.T) {
	m := newMesh()
	want := []Colour{Hex(0xff0000), Hex(0x00ff00), Hex(0x0000ff)}
	square(m, 1, want[2], 40)
	square(m, 0, want[1], 20)
	square(m, 0, want[0], 30)
	c := paint(m)
	for i, colour := range want {
		if got := c.Vertices[4*i].Colour; got != colour {
			t.Errorf("piece %d is %v; want %v", i, got, colour)
		}
	}
}

func TestOnlyTheFacesTowardsTheEyeArePainted(t *testing.T) {
	m := newMesh()
	m.Begin(0)
	m.Box(Hex(0xffffff), P(19, -1, 0), P(21, 1, 2))
	square(m, 0, Hex(0xffffff), -30)
	if got := len(paint(m).Indices) / 6; got != 2 {
		t.Errorf("%d faces were painted; want the box's top and near side", got)
	}
}

func TestAFaceThatReachesBehindTheEyeIsCutNotFolded(t *testing.T) {
	m := newMesh()
	m.Begin(0)
	r := Rect(-100, 20, -5, 5, 0)
	m.Flat(Hex(0xffffff), r[:]...)
	c := paint(m)
	if len(c.Indices) == 0 {
		t.Fatal("the face was dropped")
	}
	for _, v := range c.Vertices {
		if v.Y < 229.9 {
			t.Errorf("a corner is at row %.1f, above the face's far edge", v.Y)
		}
	}
}

func TestSoftEdgesFadeOutwardsWhicheverWayAFaceIsWound(t *testing.T) {
	for _, r := range [][4]V{Rect(19, 21, -1, 1, 0), Rect(19, 21, 1, -1, 0)} {
		m := newMesh()
		m.Begin(0)
		m.Soft = 1
		m.Flat(Hex(0xffffff), r[:]...)
		v := paint(m).Vertices
		if corner, fringe := v[0], v[4]; fringe.A != 0 || math.Abs(float64(fringe.X-420)) <= math.Abs(float64(corner.X-420)) {
			t.Errorf("the fringe of corner %v is %v; want it clear, and farther out", corner, fringe)
		}
	}
}

func TestAShadowLiesOnTheGroundAwayFromTheSun(t *testing.T) {
	m := newMesh()
	m.Begin(0)
	m.Box(Hex(0xffffff), P(0, 0, 0), P(1, 1, 3))
	box := Span{0, m.Mark()}
	shadow := m.Begin(0)
	m.Shadow(Hex(0), box, Plane{})
	if miss := shadow.Hi.Sub(P(4, 1, 0)); miss.Dot(miss) > 1e-9 || shadow.Lo != (V{}) || m.Mark()-box.To != 4 {
		t.Errorf("the shadow has %d corners, from %v to %v; want a rectangle 4 m long", m.Mark()-box.To, shadow.Lo, shadow.Hi)
	}
}

func TestARestingFrameLiesInItsPlane(t *testing.T) {
	plane := Plane{P(3, 4, 5), geom.Vec{X: 0.2, Y: -0.3}}
	frame := Resting(plane, geom.Dir(1))
	p := frame.Place(P(2, 1, 0))
	if math.Abs(plane.Over(p.Plan()).Z-p.Z) > 1e-9 || frame.Right.Plan().Dot(geom.Dir(1).Right()) < 0.9 {
		t.Errorf("frame %+v does not rest on the plane with its right to the right", frame)
	}
}
