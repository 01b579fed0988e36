package mesh

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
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

// cover returns the opacity that a canvas's triangles add up to at a point, as the shader has it.
func (c *Canvas) cover(p geom.Vec) (sum float64) {
	for i := 0; i < len(c.Indices); i += 3 {
		corner := func(k int) *Vertex { return &c.Vertices[c.Indices[i+k%3]] }
		from := func(k int) geom.Vec { return geom.Vec{X: float64(corner(k).X), Y: float64(corner(k).Y)}.Sub(p) }
		weights := [3]float64{from(1).Cross(from(2)), from(2).Cross(from(0)), from(0).Cross(from(1))}
		if weights[0]*weights[1] <= 0 || weights[0]*weights[2] <= 0 {
			continue
		}
		var most float64
		for edge := range corner(0).Beyond {
			var beyond float64
			for k, weight := range weights {
				beyond += float64(corner(k).Beyond[edge]) * weight / (weights[0] + weights[1] + weights[2])
			}
			most = max(most, beyond)
		}
		sum += 1 - min(most, 1)
	}
	return sum
}

func TestSoftEdgesFadeOverOnePixelWhateverTheShapeAndWinding(t *testing.T) {
	random, lens := rand.New(rand.NewPCG(1, 2)), testLens()
	for trial := range 200 {
		sides, winding, turn := 3+trial%10, float64(trial/10%2*2-1), random.Float64()*2*math.Pi
		ring, pixels := make([]V, sides), make([]geom.Vec, sides)
		for i := range ring {
			ring[i] = P(20, 0, 0).Along(At(geom.Dir(turn+winding*float64(i)*2*math.Pi/float64(sides)), 0), 4)
			pixels[i].X, pixels[i].Y, _ = lens.Project(ring[i])
		}
		m := newMesh()
		m.Begin(0)
		m.Soft = Edges(random.Uint32())
		m.Flat(Hex(0xffffff), ring...)
		c := paint(m)
		for i, from := range pixels {
			to := pixels[(i+1)%sides]
			out := to.Sub(from).Right().Scale(1 / to.Dist(from))
			if out.Dot(from.Sub(geom.Vec{X: 420, Y: 230})) < 0 {
				out = out.Scale(-1)
			}
			soft := float64(m.Soft >> i & 1)
			for px, want := range map[float64]float64{-0.5: 1, 0.25: 0.75 * soft, 0.5: 0.5 * soft, 1.1: 0} {
				if got := c.cover(from.Lerp(to, 0.47).Along(out, px)); math.Abs(got-want) > 0.01 {
					t.Fatalf("%d sides, soft %b: %v px outside edge %d the cover is %.2f; want %.2f", sides, m.Soft, px, i, got, want)
				}
			}
		}
	}
}

func TestAFaceWithNoAreaOrATwistKeepsItsCorners(t *testing.T) {
	for name, ring := range map[string][]V{
		"a point": {P(20, 0, 0), P(20, 0, 0), P(20, 0, 0)},
		"a line":  {P(18, 0, 0), P(20, 0, 0), P(22, 0, 0)},
		"a twist": {P(18, -1, 0), P(22, 3, 0), P(22, -3, 0), P(18, 1, 0)},
	} {
		m := newMesh()
		m.Begin(0)
		m.Flat(Hex(0xffffff), ring...)
		hard := paint(m).Vertices
		m.faces[0].soft = AllEdges
		if got := paint(m).Vertices; !slices.Equal(got, hard) {
			t.Errorf("%s became %v", name, got)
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
