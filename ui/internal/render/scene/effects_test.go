package scene

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

// cruiser is a car that holds 25 m/s along the road, whatever else it is doing.
type cruiser struct {
	world  *World
	fromM  float64
	change func(car *Car, tick float64)
}

func braking(car *Car, _ float64) { car.Input.Brake = game.FullPedal }
func sliding(car *Car, _ float64) { car.Heading += 0.3 }
func rolling(*Car, float64)       {}

func wrecking(car *Car, tick float64) {
	sliding(car, tick)
	car.Scrape = game.ContactTicks
}

func (r cruiser) at(tick float64) []Car {
	car := carAt(r.world, r.fromM+tick/2, 0, 0, 25)
	r.change(&car, tick)
	return []Car{car}
}

// lasting returns the effects after a whole number of seconds.
func (r cruiser) lasting(seconds, framesPerSecond int) *effects {
	e := new(effects)
	for frame := range seconds*framesPerSecond + 1 {
		tick := float64(frame*game.TicksPerSecond) / float64(framesPerSecond)
		e.advance(r.world, r.at(tick), tick)
	}
	return e
}

func (e *effects) counts() [3]int {
	return [3]int{len(e.marks.items), len(e.puffs.items), len(e.sparks.items)}
}

// drawn returns the triangles of the effects alone, from behind a car.
func (e *effects) drawn(car *Car) *mesh.Canvas {
	var m mesh.Mesh
	c, lens := new(mesh.Canvas), following(e.world, car).lens(screen())
	c.Begin(lens, mesh.Haze{Centre: car.Pos, FromM: 55, FullM: art.SightM})
	e.add(&m, &lens)
	for i := range m.Pieces {
		c.Add(&m, &m.Pieces[i], m.Pieces[i].Layer)
	}
	c.Paint(1)
	return c
}

func roadOf(t *testing.T, surface tracks.Surface) *World {
	t.Helper()
	track := straight(400)
	track.Segments[0].Surface = surface
	return NewWorld(compile(t, track))
}

func TestEachCauseLeavesItsOwnEffects(t *testing.T) {
	asphalt, dirt := roadOf(t, tracks.Asphalt), roadOf(t, tracks.Dirt)
	for name, c := range map[string]struct {
		world  *World
		change func(*Car, float64)
		want   [3]bool // marks, puffs and sparks
	}{
		"rolling":        {asphalt, rolling, [3]bool{}},
		"gentle braking": {asphalt, func(c *Car, _ float64) { c.Input.Brake = game.FullPedal / 2 }, [3]bool{}},
		"reversing":      {asphalt, func(c *Car, _ float64) { c.Input.Brake, c.Vel = game.FullPedal, c.Vel.Scale(-0.4) }, [3]bool{}},
		"hard braking":   {asphalt, braking, [3]bool{true, true}},
		"sliding":        {asphalt, sliding, [3]bool{true, true}},
		"dirt":           {dirt, rolling, [3]bool{true, true}},
		"snow":           {roadOf(t, tracks.Snow), rolling, [3]bool{true, true}},
		"standing":       {dirt, func(c *Car, _ float64) { c.Vel, c.Scrape = geom.Vec{}, game.ContactTicks }, [3]bool{}},
		"a wall":         {asphalt, func(c *Car, _ float64) { c.Scrape = game.ContactTicks }, [3]bool{2: true}},
		"an old scrape":  {asphalt, func(c *Car, _ float64) { c.Scrape = game.ContactTicks - 5 }, [3]bool{}},
		"a stutter":      {asphalt, func(c *Car, _ float64) { c.Stutter = 50 }, [3]bool{1: true}},
		"a ghost":        {dirt, func(c *Car, tick float64) { wrecking(c, tick); c.Ghost = true }, [3]bool{}},
	} {
		n := cruiser{c.world, 100, c.change}.lasting(1, 60).counts()
		if got := [3]bool{n[0] > 0, n[1] > 0, n[2] > 0}; got != c.want {
			t.Errorf("%s leaves %v marks, puffs and sparks; want %v", name, n, c.want)
		}
	}
}

func TestABumpBetweenTwoFramesSparksBetweenTheCars(t *testing.T) {
	w := roadOf(t, tracks.Asphalt)
	cars := []Car{carAt(w, 100, -1, 0, 20), carAt(w, 100, 1, 0, 20)}
	var e effects
	e.advance(w, cars, 0)
	cars[0].Bump = game.ContactTicks - 3
	e.advance(w, cars, 5)
	if len(e.sparks.items) != sparksEach || e.sparks.items[0].from.Plan().Dist(w.Course.At(100).Pos) > 0.01 {
		t.Errorf("sparks: %v", e.sparks.items)
	}
}

func TestEffectsAreTheSameAtAnyFrameRate(t *testing.T) {
	r := cruiser{roadOf(t, tracks.Asphalt), 100, wrecking}
	car := &r.at(100)[0]
	want := r.lasting(2, 60).drawn(car).Vertices
	near := func(a, b mesh.Vertex) bool { return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) < 0.5 }
	for _, rate := range []int{12, 30, 144} {
		if got := r.lasting(2, rate).drawn(car).Vertices; len(got) == 0 || !slices.EqualFunc(got, want, near) {
			t.Errorf("%d frames a second give %d vertices, unlike the %d at 60", rate, len(got), len(want))
		}
	}
}

func TestEffectsDoNotShowWhoDrives(t *testing.T) {
	w := roadOf(t, tracks.Dirt)
	own := cruiser{w, 100, wrecking}
	ghosted := cruiser{w, 100, func(c *Car, tick float64) { wrecking(c, tick); c.Ghosted, c.Mode = true, game.Overridden }}
	if car := &own.at(50)[0]; !slices.Equal(own.lasting(1, 60).drawn(car).Vertices, ghosted.lasting(1, 60).drawn(car).Vertices) {
		t.Error("a car that a ghost drives leaves different effects")
	}
}

func TestEffectsHoldInAPauseAndGoWhenTimeJumps(t *testing.T) {
	r := cruiser{roadOf(t, tracks.Asphalt), 100, wrecking}
	for name, c := range map[string]struct {
		world *World
		tick  float64
		kept  bool
	}{
		"a pause": {r.world, 50, true}, "a waver": {r.world, 49.5, true}, "a rewind": {r.world, 45, false},
		"a leap": {r.world, 150, false}, "a new world": {roadOf(t, tracks.Asphalt), 51, false},
	} {
		e, car := r.lasting(1, 60), &r.at(50)[0]
		var want []mesh.Vertex
		if c.kept {
			want = e.drawn(car).Vertices
		}
		if e.advance(c.world, r.at(c.tick), c.tick); !slices.Equal(e.drawn(car).Vertices, want) {
			t.Errorf("after %s: %v marks, puffs and sparks", name, e.counts())
		}
	}
}

func TestEffectsFadeAway(t *testing.T) {
	r := cruiser{roadOf(t, tracks.Asphalt), 100, wrecking}
	e := r.lasting(1, 60)
	for range int(markLifeS) {
		e.advance(r.world, nil, e.tick+game.TicksPerSecond)
	}
	if n := len(e.drawn(&r.at(50)[0]).Indices); n != 0 {
		t.Errorf("%d triangles are left", n/3)
	}
}

func TestNoMarkFollowsACarThatIsMoved(t *testing.T) {
	e := cruiser{roadOf(t, tracks.Dirt), 100, func(c *Car, tick float64) { c.Pos.Y += 5 * math.Floor(tick/30) }}.lasting(1, 60)
	for _, m := range e.marks.items {
		if length := m.corners[0].Plan().Dist(m.corners[3].Plan()); length > 1.1 {
			t.Fatalf("a mark is %.1f m long", length)
		}
	}
}

func TestMarksLieOnHillsAndBanking(t *testing.T) {
	all := everyTrack()
	w := NewWorld(compile(t, all[len(all)-1]))
	marks := cruiser{w, 100, sliding}.lasting(20, 30).marks.items
	if len(marks) < 900 {
		t.Fatalf("only %d marks", len(marks))
	}
	for _, m := range marks {
		for _, p := range m.corners {
			if off := p.Z - w.HeightOf(&game.Car{Pos: p.Plan(), Along: m.along}); math.Abs(off) > 0.02 {
				t.Fatalf("at %.0f m, a mark is %.2f m off the road", m.along, off)
			}
		}
	}
}

func TestABridgeCarriesItsOwnMarksAndCoversThoseBeneath(t *testing.T) {
	w := builtin(t, "flyover")
	var crossing *scenery.Slice
	for crossing = range w.Bridges.Near(w.Slices[slices.IndexFunc(w.Slices, func(s scenery.Slice) bool { return s.Deck })].Pos, art.SightM) {
		if !crossing.Deck {
			t.Fatal("a crossing is no bridge")
		}
	}
	watcher := carAt(w, crossing.Along, 0, 0, 0)
	cam := following(w, &watcher)
	shown := func(fromM float64) (count int) {
		var marked, bare Picture
		marked.effects = *cruiser{w, fromM, sliding}.lasting(4, 30)
		marked.effects.puffs.reset(maxPuffs)
		marked.Compose(w, cam, nil, 200, screen())
		bare.Compose(w, cam, nil, 200, screen())
		for _, m := range marked.effects.marks.items {
			p := m.corners[0].Lerp(m.corners[2], 0.3).Lerp(m.corners[1], 0.2)
			x, y, _ := cam.Project(p.Plan(), p.Z, screen())
			if math.Abs(crossing.Dir.Cross(p.Plan().Sub(crossing.Pos))) < 2 && p.Plan().Dist(crossing.Pos) < 20 && marked.pixel(x, y) != bare.pixel(x, y) {
				count++
			}
		}
		return count
	}
	under := w.Slices[slices.IndexFunc(w.Slices, func(s scenery.Slice) bool { return s.Beneath })].Along
	if over, beneath := shown(crossing.Along-50), shown(under); over < 20 || beneath > 0 {
		t.Errorf("%d marks show on the bridge, and %d through it", over, beneath)
	}
}

func TestAPileUpIsBoundedAndAllocatesNothing(t *testing.T) {
	w := roadOf(t, tracks.Dirt)
	cars, tick := make([]Car, game.MaxCars), 0.0
	for i := range cars {
		cars[i] = carAt(w, 100+float64(i/4)*5, float64(i%4)*3-4.5, 0, 25)
		wrecking(&cars[i], 0)
	}
	var p Picture
	cam := following(w, &cars[0])
	frame := func() { tick += 20; p.Compose(w, cam, cars, tick, screen()) }
	for range 30 {
		frame()
	}
	if n := testing.AllocsPerRun(5, frame); n != 0 || p.effects.counts() != [3]int{maxMarks, maxPuffs, maxSparks} {
		t.Errorf("%v allocations a frame, with %v marks, puffs and sparks", n, p.effects.counts())
	}
	c, pixels := p.effects.drawn(&cars[0]), 0.0
	for i := 0; i < len(c.Indices); i += 3 {
		a, b, d := c.Vertices[c.Indices[i]], c.Vertices[c.Indices[i+1]], c.Vertices[c.Indices[i+2]]
		pixels += math.Abs(float64((b.X-a.X)*(d.Y-a.Y)-(b.Y-a.Y)*(d.X-a.X))) / 2
	}
	if screens := pixels / float64(screen().Dx()*screen().Dy()); screens == 0 || screens > 0.5 {
		t.Errorf("the effects fill %.2f screens", screens)
	}
}

func TestAFinishedCarIsSolidUnlessItOverlapsAnother(t *testing.T) {
	w := roadOf(t, tracks.Asphalt)
	finished, ghost := carAt(w, 200, 0, 0, 0), carAt(w, 201, 0, 0, 0)
	finished.Shield, finished.FinishMS, ghost.Ghost = 2, 60000, true
	if share := showing(w, following(w, &finished), finished); share < 0.95 {
		t.Errorf("alone, only %.0f%% of it shows", 100*share)
	}
	if !w.solid([]Car{finished, carAt(w, 200, 3, 0, 0), ghost}, 0) || w.solid([]Car{finished, carAt(w, 202, 0, 0, 0)}, 0) {
		t.Error("want it solid beside a car or under a ghost, and see-through inside a car")
	}
}
