package citymap

import (
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/paint"
)

func TestTheStrokesCoverEveryStreetOnce(t *testing.T) {
	plan, err := streets.Generate(7, streets.DefaultSize)
	if err != nil {
		t.Fatal(err)
	}
	runs := New(plan).runs
	for cell, tile := range plan.Tiles() {
		for _, side := range streets.Sides() {
			edge, strokes := cell.Middle().Along(side.Dir(), streets.TileM/2), 0
			for _, run := range runs {
				if run[0].Dist(edge)+edge.Dist(run[1]) < run[0].Dist(run[1])+1e-6 {
					strokes++
				}
			}
			if strokes > 1 || (strokes == 1) != tile.Linked(side) {
				t.Fatalf("side %d of %v, linked %v, has %d strokes", side, cell, tile.Linked(side), strokes)
			}
		}
	}
}

func TestATurnedViewKeepsAheadUpAndRightRight(t *testing.T) {
	v := View{Area: paint.Rect{W: 200, H: 100}, Centre: geom.Vec{X: 30, Y: 40}, Zoom: 2, Up: geom.Dir(0.7)}
	pos := v.Centre.Along(v.Up, 10).Along(v.Up.Right(), 5)
	if at := v.Place(pos); at.Dist(geom.Vec{X: 110, Y: 30}) > 1e-6 || v.World(at).Dist(pos) > 1e-6 {
		t.Errorf("%v is drawn at %v, which is taken for %v", pos, at, v.World(at))
	}
	if far := v.Pinned(v.Centre.Along(v.Up, 999), 9); far.Dist(geom.Vec{X: 100, Y: 9}) > 1e-6 {
		t.Errorf("a point far ahead is pinned at %v", far)
	}
}
