package scene

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// racing returns a world as it is for a race in a class.
func racing(w *World, class *game.Class, cars int) *World {
	race := game.NewRace(w.Course, 1)
	race.Class = class
	return w.For(race, cars)
}

// drive returns a car's states through a second of one input.
func drive(w *World, speedMPS float64, in game.Input) (states []game.Car) {
	s := game.State{Tick: game.StartTick, Grip: 1, Cars: []game.Car{carAt(w, 100, 0, 0, speedMPS).Car}}
	for range game.TicksPerSecond * 3 / 4 {
		w.race.Step(&s, []game.Control{{Input: in}})
		states = append(states, s.Cars[0])
	}
	return states
}

// film returns the last picture of a car's states.
func film(w *World, cam Camera, states []game.Car) *Picture {
	p := new(Picture)
	for tick, car := range states {
		cam.Follow(w, &car, game.TickSeconds)
		p.effects.advance(w, []Car{{Car: car}}, float64(tick))
	}
	p.Compose(w, &cam, []Car{{Car: states[len(states)-1]}}, float64(len(states)-1), screen())
	return p
}

func handbrakeTurn() game.Input { return game.Input{Steer: game.FullSteer, Handbrake: true} }

func TestACarThatSlidesLooksTheSameWhateverItsControlsSay(t *testing.T) {
	road := roadOf(t, tracks.Dirt)
	for _, class := range slices.DeleteFunc(game.Classes(), func(k *game.Class) bool { return k == game.Classic }) {
		w := racing(road, class, 1)
		for _, in := range []game.Input{handbrakeTurn(), game.NewInput(0, 0, 1), game.NewInput(-1, 1, 0)} {
			driven := drive(w, 20, in)
			predicted := slices.Clone(driven)
			for i := range predicted {
				c := &predicted[i]
				c.Input, c.Wheel, c.Mode, c.Ghosted = game.Input{}, 0, game.Overridden, true
			}
			if cam := (Camera{Lively: true}); !slices.Equal(film(w, cam, driven).Vertices, film(w, cam, predicted).Vertices) {
				t.Errorf("%s shows the input %+v", class.Name, in)
			}
		}
	}
}

func TestABodyLeansDivesAndCountersteersByItsMotion(t *testing.T) {
	w := racing(roadOf(t, tracks.Asphalt), game.Rally, 1)
	poseAfter := func(in game.Input) (roll, dive, steer float64, braking bool) {
		states := drive(w, 25, in)
		pose := film(w, Camera{}, states).effects.traces[0].motion.pose(game.Rally, &states[len(states)-1])
		return pose.Roll, pose.Dive, pose.SteerRad, pose.Braking
	}
	if _, dive, _, braking := poseAfter(game.NewInput(0, 0, 1)); dive < 0.7 || !braking {
		t.Errorf("braking dives by %.2f, and lights the lamps: %v", dive, braking)
	}
	if _, dive, _, braking := poseAfter(game.NewInput(0, 1, 0)); dive > -0.2 || braking {
		t.Errorf("accelerating dives by %.2f, and lights the lamps: %v", dive, braking)
	}
	if roll, _, steer, braking := poseAfter(game.NewInput(0.5, 0, 0)); roll < 0.3 || steer <= 0 || braking {
		t.Errorf("a right-hand bend rolls by %.2f, steers by %.2f, and lights the lamps: %v", roll, steer, braking)
	}
	if roll, _, steer, _ := poseAfter(handbrakeTurn()); roll < 0.3 || steer > -0.2 {
		t.Errorf("a slide to the right rolls by %.2f, and steers by %.2f", roll, steer)
	}
}

func TestOnlyASlideOnLooseGroundThrowsGrit(t *testing.T) {
	asphalt, gravel := roadOf(t, tracks.Asphalt), roadOf(t, tracks.Gravel)
	for name, c := range map[string]struct {
		world  *World
		change func(*Car, float64)
		want   bool
	}{
		"a slide on gravel":  {racing(gravel, game.Rally, 1), sliding, true},
		"rolling on gravel":  {racing(gravel, game.Rally, 1), rolling, false},
		"a slide on asphalt": {racing(asphalt, game.Rally, 1), sliding, false},
		"the classic car":    {racing(gravel, game.Classic, 1), sliding, false},
	} {
		if n := len(cruiser{c.world, 100, c.change}.lasting(1, 60).grit.items); (n > 0) != c.want {
			t.Errorf("%s throws %d stones", name, n)
		}
	}
}

func TestASlipstreamShows(t *testing.T) {
	w := racing(roadOf(t, tracks.Asphalt), game.Muscle, 1)
	car := carAt(w, 100, 0, 0, 50).Car
	alone := len(film(w, Camera{}, []game.Car{car}).Indices)
	car.Slipstream = 1
	if sheltered := len(film(w, Camera{}, []game.Car{car}).Indices); sheltered <= alone {
		t.Errorf("%d indices in a slipstream, and %d out of it", sheltered, alone)
	}
}

func TestACrashShakesAndScattersOnlyForALivelyCamera(t *testing.T) {
	w := racing(roadOf(t, tracks.Asphalt), game.Classic, 1)
	s := game.State{Tick: game.StartTick, Grip: 1, Cars: []game.Car{carAt(w, 100, 0, 1.2, 30).Car}}
	var states []game.Car
	for after := 0; after < 4; after += int(min(s.Cars[0].WallHits, 1)) {
		w.race.Step(&s, make([]game.Control, 1))
		states = append(states, s.Cars[0])
	}
	same := func(states []game.Car) bool {
		return slices.Equal(film(w, Camera{}, states).Vertices, film(w, Camera{Lively: true}, states).Vertices)
	}
	if !same(states[:len(states)-5]) || same(states) {
		t.Error("want a lively camera to show the same as another before a crash, and not after it")
	}
	cam := Camera{Lively: true}
	for i := range states {
		cam.Follow(w, &states[i], game.TickSeconds)
	}
	hard := cam.shaking.strength
	for range game.TicksPerSecond {
		cam.Follow(w, &s.Cars[0], game.TickSeconds)
	}
	if pieces := len(film(w, cam, states).effects.debris.items); hard < 0.5 || cam.shaking.strength > 0.01 || pieces < leastDebris {
		t.Errorf("it shakes by %.2f, and by %.2f a second later, and throws %d pieces", hard, cam.shaking.strength, pieces)
	}
}

func TestOnlyTheGridBoxesInUseArePainted(t *testing.T) {
	w := racing(builtin(t, tracks.DefaultName), game.Classic, 2)
	grid := w.race.Grid(3).Cars
	cam := following(w, &Car{Car: grid[2]})
	fine := screen()
	fine.Max = fine.Max.Mul(6)
	var p Picture
	p.Compose(w, cam, nil, 0, fine)
	for slot, car := range grid {
		line := car.Pos.Along(car.Nose(), 2.62).Add(geom.Vec{X: 0.01, Y: 0.01})
		x, y, _ := cam.Project(line, w.HeightOf(&car), fine)
		if painted := p.pixel(x, y).R > 0.7; painted != (slot < 2) {
			t.Errorf("in a race of two, slot %d is painted: %v", slot, painted)
		}
	}
}

func TestTheBrakingLineTurnsFromCarryOnToBrakeAsACarGoesFaster(t *testing.T) {
	track := tracks.Track{Name: "hairpin", Segments: []tracks.Segment{tracks.StraightTile(300), tracks.TurnTile(150, 20), tracks.StraightTile(100)}}
	road := NewWorld(compile(t, track))
	for _, class := range game.Classes() {
		w := racing(road, class, 1)
		shown := func(along, speedMPS, grip float64) (signs [3]int) {
			cam := following(w, new(carAt(w, along, 0, 0, speedMPS)))
			cam.LineGrip = grip
			var p Picture
			p.Compose(w, cam, nil, 0, screen())
			for a := range advice(len(signs)) {
				for _, v := range p.Vertices {
					if want := mesh.Hex(a.sign().colour); math.Abs(float64(v.R-want.R))+math.Abs(float64(v.G-want.G))+math.Abs(float64(v.B-want.B)) < 0.01 {
						signs[a]++
					}
				}
			}
			return signs
		}
		if off := shown(270, 35, 0); off != [3]int{} {
			t.Errorf("%s: with the line off, there are signs: %v", class.Name, off)
		}
		if flatOut := shown(20, class.TopSpeedMPS, 1); flatOut[carryOn] == 0 || flatOut[brake] > 0 {
			t.Errorf("%s: at the start of a straight: %v", class.Name, flatOut)
		}
		slow, fast, wet := shown(270, 8, 1), shown(270, 26, 1), shown(270, 26, 0.6)
		if slow[carryOn] == 0 || slow[brake] > 0 || fast[brake] == 0 || wet[brake] <= fast[brake] {
			t.Errorf("%s: before a hairpin, slowly %v, fast %v, and in the wet %v", class.Name, slow, fast, wet)
		}
	}
}

func TestInAHotLapEachPlayerSeesTheirOwnCarAmongThoseOnOneSpot(t *testing.T) {
	const white, black = 5, 12
	w := racing(roadOf(t, tracks.Asphalt), game.Classic, 2)
	w.race.Mode = game.HotLap
	cars := []Car{carAt(w, 100, 0, 0, 0), carAt(w, 100, 0, 0, 0)}
	cars[0].Colour, cars[1].Colour = white, black
	for own := range cars {
		cam := following(w, &cars[own])
		cam.Followed = own
		var p Picture
		p.Compose(w, cam, cars, 0, screen())
		x, y, _ := cam.Project(cars[own].Pos.Add(geom.Vec{X: -0.25, Y: 0.4}), roofM, screen())
		if green := p.pixel(x, y).G; own == 0 && green < 0.85 || own == 1 && green > 0.25 {
			t.Errorf("the roof of car %d is %.2f green", own, green)
		}
	}
}
