package scene

import (
	"image"
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

func screen() image.Rectangle { return image.Rect(0, 0, 1280, 720) }

// viewports returns a whole screen, the halves of split ones, and a letterbox.
func viewports() []image.Rectangle {
	return []image.Rectangle{
		screen(), image.Rect(0, 360, 1280, 720), image.Rect(640, 0, 1280, 720), image.Rect(400, 0, 800, 600), image.Rect(0, 0, 3440, 500),
	}
}

func compile(t testing.TB, track tracks.Track) *tracks.Course {
	t.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	return course
}

func builtin(t testing.TB, name string) *World {
	t.Helper()
	track, _ := tracks.Builtin(name)
	return NewWorld(compile(t, track))
}

func straight(lengthM float64) tracks.Track {
	return tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(lengthM)}}
}

// everyTrack returns the built-in tracks, and an open road that is as steep, wide and banked as a road may be.
func everyTrack() []tracks.Track {
	up, turn, down := tracks.StraightTile(200), tracks.TurnTile(180, 90), tracks.StraightTile(300)
	up.SlopePct, down.SlopePct, turn.BankDeg = 35, -35, 35
	down.EndWidthM, down.Left.RunOffM = tracks.MaxWidthM, 30
	return append(tracks.Builtins(), tracks.Track{Name: "extreme", Theme: "unknown", Segments: []tracks.Segment{up, turn, down}})
}

// carAt returns a car that is turned from the road's direction, and travels where it points.
func carAt(w *World, along, offset, turn, speedMPS float64) Car {
	var car Car
	game.NewRace(w.Course, 1).Place(&car.Car, along, offset)
	car.Heading += turn
	car.Vel = car.Nose().Scale(speedMPS)
	return car
}

func following(w *World, car *Car) *Camera {
	cam := new(Camera)
	cam.Follow(w, &car.Car, 0)
	return cam
}

// pixel blends the triangles that cover a point as a graphics card would, but with each one's mean colour.
func (p *Picture) pixel(x, y float64) mesh.Colour {
	var out mesh.Colour
	for i := 0; i < len(p.Indices); i += 3 {
		a, b, c := &p.Vertices[p.Indices[i]], &p.Vertices[p.Indices[i+1]], &p.Vertices[p.Indices[i+2]]
		turn := func(u, v *mesh.Vertex) float64 {
			return (float64(u.X)-x)*(float64(v.Y)-y) - (float64(u.Y)-y)*(float64(v.X)-x)
		}
		if ab, bc := turn(a, b), turn(b, c); ab*bc > 0 && ab*turn(c, a) > 0 {
			over := a.Mix(b.Colour, 0.5).Mix(c.Colour, 1.0/3)
			out = out.Mix(mesh.Colour{R: over.R, G: over.G, B: over.B, A: 1}, float64(over.A))
		}
	}
	return out
}

// showing returns the share of a car's paint that reaches the screen, by repainting it.
func showing(w *World, cam *Camera, car Car) float64 {
	const white, black = 5, 12
	chassis := mesh.Resting(w.GroundUnder(&car.Car), car.Nose())
	roof := chassis.Place(mesh.P(-0.25, 0.36, roofM))
	fine := image.Rect(0, 0, 7680, 4320) // so that no fringe reaches the point
	x, y, _ := cam.Project(roof.Plan(), roof.Z, fine)
	var p Picture
	green := func(colour int) float64 {
		car.Colour = colour
		p.Compose(w, cam, []Car{car}, 0, fine)
		return float64(p.pixel(x, y).G)
	}
	return (green(white) - green(black)) / float64(art.PaintOf(white).Body().G-art.PaintOf(black).Body().G)
}

func TestThePictureHasNoHoles(t *testing.T) {
	for _, track := range append(everyTrack(), streets.Circuit(1), generate.Stage(1)) {
		w := NewWorld(compile(t, track))
		var p Picture
		for i := range 15 {
			viewport := viewports()[i%5]
			car := carAt(w, w.Course.LengthM*float64(i)/14, 0, float64(i%4)*1.5, 40)
			cam := following(w, &car)
			cam.NorthUp = i%3 == 0
			p.Compose(w, cam, nil, 0, viewport)
			if x, y, found := p.hole(viewport); found {
				t.Fatalf("%s at %.0f m: nothing covers %.0f, %.0f of %v", track.Name, car.Along, x, y, viewport)
			}
		}
	}
}

// hole looks for a pixel that nothing covers.
func (p *Picture) hole(viewport image.Rectangle) (x, y float64, found bool) {
	for k := range 64 {
		x = float64(viewport.Min.X) + 0.5 + float64(k%8*(viewport.Dx()-1))/7
		y = float64(viewport.Min.Y) + 0.5 + float64(k/8*(k/8)*(viewport.Dy()-1))/49
		if p.pixel(x, y).A < 0.999 {
			return x, y, true
		}
	}
	return 0, 0, false
}

func TestNothingHidesTheFollowedCar(t *testing.T) {
	for _, track := range append(everyTrack(), streets.Circuit(1), generate.Stage(1)) {
		w := NewWorld(compile(t, track))
		for i := range 48 {
			along := w.Course.LengthM * (float64(i) + 0.5) / 48
			// With its tail to a barrier, the camera looks at it through the scenery.
			on := art.BothSides()[i%2]
			car := carAt(w, along, w.SliceAt(along).Wall(on, -2.3), -float64(on)*float64(i%3)*math.Pi/4, 0)
			cam := following(w, &car)
			cam.NorthUp = i%5 == 0
			if share := showing(w, cam, car); share < 0.45 {
				t.Errorf("%s at %.0f m: only %.0f%% of the car shows", track.Name, along, 100*share)
			}
		}
	}
}

func TestABridgeCoversCarsBeneathItUnlessTheyAreFollowed(t *testing.T) {
	w := builtin(t, "flyover")
	middle := func(is func(scenery.Slice) bool) float64 {
		first := slices.IndexFunc(w.Slices, is)
		count := slices.IndexFunc(w.Slices[first:], func(s scenery.Slice) bool { return !is(s) })
		return w.Slices[first+count/2].Along
	}
	over, under := middle(func(s scenery.Slice) bool { return s.Deck }), middle(func(s scenery.Slice) bool { return s.Beneath })
	upper, lower, coming := carAt(w, over, 0, 0, 20), carAt(w, under, 0, 0, 20), carAt(w, under-45, 0, 0, 40)
	if share := showing(w, following(w, &upper), lower); share > 0.01 {
		t.Errorf("from the bridge, %.0f%% of a car beneath it shows", 100*share)
	}
	if share := showing(w, following(w, &coming), upper); share < 0.9 {
		t.Errorf("from the lower road, only %.0f%% of a car on the bridge shows", 100*share)
	}
	for d := -30.0; d < 40; d += 2 {
		car := carAt(w, under+d, 0, 0, 20)
		cam := following(w, &car)
		for _, cam.NorthUp = range []bool{false, true} {
			if share := showing(w, cam, car); share < 0.45 {
				t.Errorf("%.0f m past the bridge (north up: %v), only %.0f%% of the followed car shows", d, cam.NorthUp, 100*share)
			}
		}
	}
}

func TestGhostsAndIntangibleCarsAreSeeThrough(t *testing.T) {
	w := NewWorld(compile(t, straight(400)))
	solid := carAt(w, 200, 0, 0, 0)
	shielded, ghost, cam := solid, solid, following(w, &solid)
	shielded.Shield, ghost.Ghost = 1, true
	s, i, g := showing(w, cam, solid), showing(w, cam, shielded), showing(w, cam, ghost)
	if s < 0.95 || i > 0.8 || g > i/2 || g <= 0 {
		t.Errorf("paint showing: solid %.2f, intangible %.2f, ghost %.2f; want each fainter than the last", s, i, g)
	}
}

func TestAGhostStaysOverTheCarThatItPredicts(t *testing.T) {
	w := NewWorld(compile(t, straight(400)))
	car := carAt(w, 200, 0, 0, 0)
	cam := following(w, &car)
	x, y, _ := cam.Project(car.Pos, roofM, screen())
	var p Picture
	p.Compose(w, cam, []Car{car}, 0, screen())
	bare := p.pixel(x+0.3, y)
	for _, aheadM := range []float64{-0.1, 0.1} {
		ghost := carAt(w, 200+aheadM, 0, 0, 0)
		ghost.Ghost = true
		if p.Compose(w, cam, []Car{ghost, car}, 0, screen()); p.pixel(x+0.3, y) == bare {
			t.Errorf("a ghost %v m ahead is hidden by its car", aheadM)
		}
	}
}

func fullGrid(w *World) (cars []Car, cam *Camera) {
	const count = 8
	for i, car := range game.NewRace(w.Course, 1).Grid(count).Cars {
		car.Input.Brake = game.FullPedal
		cars = append(cars, Car{Car: car, Colour: i, Number: 9 * i, Ghost: i == 1})
	}
	cars[1].Path = pathFrom(w, cars[1].Along, 60)
	return cars, following(w, &cars[count-1])
}

func TestAFrameAllocatesNothing(t *testing.T) {
	for _, name := range []string{"flyover", "downtown"} {
		w := builtin(t, name)
		cars, cam := fullGrid(w)
		var p Picture
		if n := testing.AllocsPerRun(3, func() {
			cam.Follow(w, &cars[7].Car, 0.016)
			p.Compose(w, cam, cars, 100, screen())
		}); n != 0 {
			t.Errorf("%s: %v allocations a frame", name, n)
		}
	}
}

func TestWorkDoesNotGrowWithTheTrack(t *testing.T) {
	considered := func(lengthM float64) (count int) {
		w := NewWorld(compile(t, straight(lengthM)))
		for range w.Pieces.Near(w.Course.At(400).Pos, art.SightM) {
			count++
		}
		return count
	}
	if short, long := considered(1000), considered(5000); long > short*11/10 {
		t.Errorf("a frame considers %d pieces of a short road, but %d of a long one", short, long)
	}
}

func BenchmarkCompose(b *testing.B) {
	for _, track := range tracks.Builtins() {
		b.Run(track.Name, func(b *testing.B) {
			w := NewWorld(compile(b, track))
			cars, cam := fullGrid(w) // the stands make the grid the busiest view
			var p Picture
			p.Compose(w, cam, cars, 0, screen())
			b.ReportAllocs()
			for b.Loop() {
				p.Compose(w, cam, cars, 0, screen())
			}
			b.ReportMetric(float64(len(p.Indices)/3), "triangles")
		})
	}
}

func TestOnlyOpaqueTrianglesGoUnblended(t *testing.T) {
	w := builtin(t, "downtown")
	cars, cam := fullGrid(w)
	var p Picture
	p.Compose(w, cam, cars, 0, screen())
	indices, vertices := p.Opaque()
	if indices < 300 || indices%3 != 0 {
		t.Fatalf("%d indices are opaque; want the land's whole triangles", indices)
	}
	for _, i := range p.Indices[:indices] {
		if int(i) >= vertices || p.Vertices[i].A != 1 {
			t.Fatalf("vertex %d, of %d that are drawn unblended, has the opacity %v", i, vertices, p.Vertices[i].A)
		}
	}
}
