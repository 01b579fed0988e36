package flat

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

// at returns how many of a batch's triangles cover a point, and the red and the first distance of the last one there.
func (b *Batch) at(x, y float64) (count int, red, beyond float64) {
	for i := 0; i < len(b.indices); i += 3 {
		corner := func(k int) *ebiten.Vertex { return &b.Vertices[b.indices[i+k%3]] }
		var weights [3]float64
		for k := range weights {
			p, q := corner(k+1), corner(k+2)
			weights[k] = (float64(p.DstX)-x)*(float64(q.DstY)-y) - (float64(p.DstY)-y)*(float64(q.DstX)-x)
		}
		if weights[0]*weights[1] <= 0 || weights[0]*weights[2] <= 0 {
			continue
		}
		count++
		red, beyond = 0, 0
		for k, weight := range weights {
			share := weight / (weights[0] + weights[1] + weights[2])
			red += share * float64(corner(k).ColorR)
			beyond += share * float64(corner(k).Custom0)
		}
	}
	return count, red, beyond
}

func TestACutTriangleLooksTheSameInItsAreaAndIsNowhereElse(t *testing.T) {
	random, area := rand.New(rand.NewPCG(1, 2)), image.Rect(100, 50, 300, 200)
	everywhere := image.Rect(-1000, -1000, 1000, 1000)
	for range 500 {
		// The first vertex belongs to an earlier shape.
		whole, cut := Batch{Vertices: make([]ebiten.Vertex, 1)}, Batch{Vertices: make([]ebiten.Vertex, 1)}
		for range 3 {
			v := ebiten.Vertex{DstX: 600*random.Float32() - 100, DstY: 450*random.Float32() - 100, ColorR: random.Float32(), Custom0: random.Float32()}
			whole.Vertices = append(whole.Vertices, v)
			cut.Vertices = append(cut.Vertices, v)
		}
		whole.Join(1, []uint32{0, 1, 2}, everywhere)
		cut.Join(1, []uint32{0, 1, 2}, area)
		for range 100 {
			x, y := 400*random.Float64(), 250*random.Float64()
			want, wantRed, wantBeyond := whole.at(x, y)
			if !image.Pt(int(x), int(y)).In(area) {
				want, wantRed, wantBeyond = 0, 0, 0
			}
			if got, red, beyond := cut.at(x, y); got != want || math.Abs(red-wantRed)+math.Abs(beyond-wantBeyond) > 1e-3 {
				t.Fatalf("%v at %.1f, %.1f: covered %d times by %.3f, %.3f; want %d by %.3f, %.3f",
					whole.Vertices[1:], x, y, got, red, beyond, want, wantRed, wantBeyond)
			}
		}
	}
}

func TestTrianglesThatShareAnEdgeAreCutAtOnePoint(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		b := Batch{Vertices: []ebiten.Vertex{
			{DstX: 90 * random.Float32(), DstY: 40 + 20*random.Float32()}, {DstX: 110 + 900*random.Float32(), DstY: 40 + 20*random.Float32()},
			{DstX: 50, DstY: 0}, {DstX: 50, DstY: 100},
		}}
		b.Join(0, []uint32{0, 1, 2, 1, 0, 3}, image.Rect(0, 0, 100, 100))
		points := map[float32]bool{}
		for _, v := range b.Vertices[4:] {
			points[v.DstY] = true
		}
		if len(points) != 3 {
			t.Fatalf("three edges cross the side at %v", b.Vertices[4:])
		}
	}
}
