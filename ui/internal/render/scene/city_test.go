package scene

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

func cityOf(t testing.TB, size int) *World {
	t.Helper()
	plan, err := streets.Generate(1, size)
	if err != nil {
		t.Fatal(err)
	}
	return NewCity(plan)
}

// cellsOf returns the tiles of one shape.
func cellsOf(w *World, shape streets.Shape) (cells []streets.Cell) {
	for cell, tile := range w.city.plan.Tiles() {
		if tile.Shape() == shape {
			cells = append(cells, cell)
		}
	}
	return cells
}

func roaming(pos geom.Vec, heading float64) (car Car) {
	car.Pos, car.Heading = pos, heading
	return car
}

// rushHour returns a car on every arm of every junction, with their lights, and the middle of one junction.
func rushHour(w *World) (cars []Car, o Overlay, middle geom.Vec) {
	crossings := cellsOf(w, streets.Crossing)
	for _, cell := range crossings {
		for _, s := range streets.Sides() {
			car := roaming(cell.Middle().Add(geom.Vec{X: 13, Y: -streets.LaneM}.World(s.Dir())), s.Opposite().Heading())
			car.Traffic, car.Colour = len(cars) > 0, len(cars)
			cars, o.Lights = append(cars, car), append(o.Lights, Light{cell, s, Aspect(s % 3)})
			o.Stripes = append(o.Stripes, Stripe{car.Pos, cell.Middle(), 0.2, color.NRGBA{G: 255, A: 128}})
		}
	}
	middle = crossings[len(crossings)/2].Middle()
	o.Beacons, o.Rain = []Beacon{{middle, 5, color.NRGBA{B: 255, A: 255}}}, 1
	return cars, o, middle
}

func TestNoBuildingHidesACarThatRoams(t *testing.T) {
	w := cityOf(t, streets.DefaultSize)
	for shape := streets.Straight; shape <= streets.DeadEnd; shape++ {
		cells := cellsOf(w, shape)
		for i := range 24 {
			// It is near a wall, or the corner of one, and faces every way in turn.
			pos := cells[i*7%len(cells)].Middle().Along(geom.Dir(float64(i/3)*math.Pi/4), streets.WallM-2.3)
			car := roaming(pos, float64(i))
			cam := following(w, &car)
			cam.NorthUp = i%5 == 0
			if share := showing(w, cam, car); share < 0.45 {
				t.Errorf("at %v, heading %d rad, only %.0f%% of the car shows", pos, i, 100*share)
			}
		}
	}
}

// behindTerrace traces a ray from the roof of a car to the eye.
func behindTerrace(w *World, line *sightline, pos geom.Vec) (covered, doubtful bool) {
	roof := mesh.At(pos, roofM)
	for share := 0.0; share < 1; share += 0.004 {
		p := roof.Lerp(line.eye, share)
		at := parcelAt(p.Plan())
		if kind, lot := w.city.useOf(at); kind == terrace {
			random := w.city.randomAt(at)
			room, _ := w.city.terraceBox(at, lot, &random)
			off := p.Plan().Sub(room.middle)
			within := math.Abs(off.X) < room.half.X-0.6 && math.Abs(off.Y) < room.half.Y-0.6 && p.Z < room.heightM-0.6
			covered, doubtful = covered || within && line.sheer(&room) == 0, doubtful || p.Z < room.heightM+3
		} else if off := p.Plan().Sub(streets.CellAt(pos).Middle()); kind != street || p.Z < 7 && min(math.Abs(off.X), math.Abs(off.Y)) > streets.RoadM {
			doubtful = true // a tower, a tree, an awning or a lamp may be in the way
		}
	}
	return covered, doubtful
}

func TestBuildingsHideJustTheCarsBehindThem(t *testing.T) {
	w := cityOf(t, streets.DefaultSize)
	var hidden, seen int
	for i, cell := range cellsOf(w, streets.Straight)[:120] {
		car := roaming(cell.Middle().Add(geom.Vec{X: float64(i%5-2) * 3, Y: float64(i%7-3) * 2}), 0)
		var cam Camera
		cam.Hover(w, car.Pos.Along(geom.Dir(float64(i)), -25), float64(i), 50)
		line := sightline{cam.lens(screen()).Eye, cam.focus}
		covered, doubtful := behindTerrace(w, &line, car.Pos)
		if !covered && doubtful {
			continue
		}
		if share := showing(w, &cam, car); covered && share > 0.01 || !covered && share < 0.9 {
			t.Errorf("at %v, behind a building: %v, but %.0f%% of the car shows", car.Pos, covered, 100*share)
		}
		if covered {
			hidden++
		} else {
			seen++
		}
	}
	if hidden < 5 || seen < 5 {
		t.Errorf("only %d cars were behind buildings, and %d in the open", hidden, seen)
	}
}

func TestEveryWallOfAStreetCanBeSeen(t *testing.T) {
	w := cityOf(t, streets.DefaultSize)
	open := func(pos geom.Vec) bool {
		cell := streets.CellAt(pos)
		kind, _ := w.city.useOf(parcelAt(pos))
		off := pos.Sub(cell.Middle())
		return kind == street || kind == turning && max(math.Abs(off.X), math.Abs(off.Y)) < streets.TurningWallM
	}
	var p Picture
	for shape := streets.Straight; shape <= streets.DeadEnd; shape++ {
		cells := cellsOf(w, shape)
		for _, cell := range [...]streets.Cell{cells[0], cells[len(cells)/2]} {
			var cam Camera
			cam.Hover(w, cell.Middle(), 0, 100)
			p.Compose(w, &cam, nil, 0, screen())
			for i := range 36 {
				dir, pos := geom.Dir((float64(i)+0.3)*math.Pi/18), cell.Middle()
				for open(pos) && streets.CellAt(pos) == cell {
					pos = pos.Along(dir, 0.1)
				}
				if !open(pos) && !slices.ContainsFunc(p.moving.Pieces, func(k mesh.Piece) bool {
					return k.Layer == art.StandingLayer && k.Lo.Z == 0 && pos.X > k.Lo.X && pos.X < k.Hi.X && pos.Y > k.Lo.Y && pos.Y < k.Hi.Y
				}) {
					t.Errorf("nothing stands at %v, where shape %d has a wall", pos, shape)
				}
			}
		}
	}
}

func TestACityCoversTheWholeView(t *testing.T) {
	w := cityOf(t, streets.MinSize)
	var p Picture
	for i := range 15 {
		viewport, car := viewports()[i%5], roaming(geom.Vec{X: float64(30 * i), Y: 40}, float64(i))
		cam := following(w, &car)
		if i%3 > 0 {
			cam.Hover(w, car.Pos, car.Heading, float64(i%3-1)*MaxRangeM)
		}
		p.Compose(w, cam, nil, 0, viewport)
		if x, y, found := p.hole(viewport); found {
			t.Errorf("view %d: nothing covers %.0f, %.0f of %v", i, x, y, viewport)
		}
	}
}

func TestACityFrameAllocatesNothingAndCostsTheSameAtAnySize(t *testing.T) {
	triangles := func(size int) int {
		w := cityOf(t, size)
		var p Picture
		var cam Camera
		cars, overlay, middle := rushHour(w)
		p.Overlay = overlay
		cam.Hover(w, middle, 1, 100)
		if n := testing.AllocsPerRun(2, func() { p.Compose(w, &cam, cars, 0, screen()) }); n != 0 {
			t.Errorf("size %d: %v allocations a frame", size, n)
		}
		return len(p.Indices) / 3
	}
	if usual, largest := triangles(streets.DefaultSize), triangles(streets.MaxSize); largest > 2*usual {
		t.Errorf("a view has %d triangles in the usual city, and %d in the largest", usual, largest)
	}
}

func TestRainFallsUnlessTheCameraIsCalm(t *testing.T) {
	w, car := cityOf(t, streets.MinSize), roaming(geom.Vec{X: 40, Y: 40}, 0)
	cam := following(w, &car)
	view := func(rain, tick float64) []mesh.Vertex {
		p := Picture{Overlay: Overlay{Rain: rain}}
		p.Compose(w, cam, nil, tick, screen())
		return p.Vertices
	}
	if slices.Equal(view(1, 0), view(1, 5)) {
		t.Error("the rain stands still")
	}
	if cam.Calm = true; !slices.Equal(view(1, 0), view(1, 5)) || slices.Equal(view(1, 0), view(0, 0)) {
		t.Error("with reduced motion, rain should darken the view and move nothing")
	}
}

func TestARoamingCarLeavesMarksAndSparksAndTrafficNone(t *testing.T) {
	w := cityOf(t, streets.MinSize)
	for _, traffic := range []bool{false, true} {
		cars := []Car{roaming(geom.Vec{X: 60, Y: 40}, 0.5), roaming(geom.Vec{X: 62, Y: 42}, 0)}
		cars[0].Vel, cars[0].Scrape, cars[0].Bump, cars[0].Shield = geom.Vec{X: 20}, 200, 200, 1
		cars[0].Traffic, cars[1].Traffic = traffic, true
		var p Picture
		for tick := range 8 {
			cars[0].Pos.X += 0.3
			p.Compose(w, following(w, &cars[0]), cars, float64(tick), screen())
		}
		if marks, sparks := len(p.effects.marks.items), len(p.effects.sparks.items); (marks == 0) != traffic || (sparks == 0) != traffic {
			t.Errorf("traffic: %v, but %d marks and %d sparks", traffic, marks, sparks)
		}
	}
}

func TestACircuitKeepsItsCityAndAMovedRoadClearsIt(t *testing.T) {
	razed := func(track tracks.Track) (buildings int) {
		w := NewWorld(compile(t, track))
		whole := city{plan: w.city.plan}
		for p := range w.city.razed {
			if kind, _ := whole.useOf(p); kind != street {
				buildings++
			}
		}
		var p Picture
		for i := range 12 {
			car := carAt(w, w.Course.LengthM*(float64(i)+0.5)/12, 0, 0, 0)
			p.Compose(w, following(w, &car), nil, 0, screen())
			for _, k := range p.moving.Pieces {
				if pos := k.Centre().Plan(); k.Layer == art.StandingLayer && k.Lo.Z == 0 && pos.Dist(car.Pos) < 60 &&
					slices.ContainsFunc(w.Slices, func(s scenery.Slice) bool { return s.Pos.Dist(pos) < s.HalfWidth }) {
					t.Fatalf("something stands on the road at %v", pos)
				}
			}
		}
		return buildings
	}
	track := streets.Circuit(1)
	if n := razed(track); n != 0 {
		t.Errorf("a generated circuit takes %d parcels that are not street", n)
	}
	track.City = &tracks.City{Seed: 1, Size: streets.DefaultSize, Origin: geom.Vec{X: 333, Y: 444}, HeadingDeg: 31}
	if razed(track) == 0 {
		t.Error("a road across the blocks takes no parcel")
	}
}

func BenchmarkComposeGenerated(b *testing.B) {
	run := func(name string, w *World, cam *Camera, cars []Car, overlay Overlay) {
		b.Run(name, func(b *testing.B) {
			p := Picture{Overlay: overlay}
			for b.Loop() {
				p.Compose(w, cam, cars, 0, screen())
			}
			b.ReportMetric(float64(len(p.Indices)/3), "triangles")
		})
	}
	w := cityOf(b, streets.DefaultSize)
	cars, overlay, middle := rushHour(w)
	cars[0].Pos = middle
	run("roam", w, following(w, &cars[0]), cars, overlay)
	var cam Camera
	cam.Hover(w, middle, 1, MaxRangeM/2)
	run("hover", w, &cam, cars, overlay)
	for _, track := range []tracks.Track{streets.Circuit(1), generate.Stage(1)} {
		w := NewWorld(compile(b, track))
		cars, cam := fullGrid(w)
		run(track.Name, w, cam, cars, Overlay{})
	}
}
