package scene

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
)

func TestEveryClassSeesItsBrakingDistanceAtTopSpeed(t *testing.T) {
	const bendMPS = 20
	road := NewWorld(compile(t, straight(600)))
	for _, class := range game.Classes() {
		w := racing(road, class, 1)
		top := class.TopSpeedMPS
		car, ahead := carAt(w, 200, 0, 0, top), w.Course.At(200+(top*top-bendMPS*bendMPS)/(2*class.BrakingMPS2))
		if _, _, visible := following(w, &car).Project(ahead.Pos, 0, screen()); !visible {
			t.Errorf("%s cannot see the bend that it must brake for", class.Name)
		}
	}
}

func TestTheCameraKeepsBehindThePathOfASlide(t *testing.T) {
	w := racing(NewWorld(compile(t, straight(600))), game.Rally, 1)
	car := carAt(w, 200, 0, 0, 18)
	for _, deg := range []float64{40, 90} {
		car.Heading = deg * math.Pi / 180
		if heading := following(w, &car).heading; math.Abs(heading) > car.Heading/4 {
			t.Errorf("in a slide of %v degrees, the camera is %.0f off the path", deg, geom.Degrees(heading))
		}
	}
	if reversing := carAt(w, 200, 0, 0, -10); math.Abs(following(w, &reversing).heading) > 0.01 {
		t.Error("reversing swings the camera round")
	}
}

func TestTheFinishCameraComesRoundToTheFrontOfACarThatWentTheDistance(t *testing.T) {
	w := racing(builtin(t, tracks.DefaultName), game.Rally, 1)
	w.race.Mode = game.Elimination
	out := carAt(w, 100, 0, 0, 10)
	out.FinishMS = 60000
	home := out
	for w.race.LapsDone(&home.Car) < w.race.Laps {
		home.Gates++
	}
	for name, c := range map[string]struct {
		cam  Camera
		car  Car
		want bool
	}{"a finisher": {Camera{Lively: true}, home, true}, "one that is out": {Camera{Lively: true}, out, false}, "a field test": {Camera{}, home, false}} {
		for range 3 * game.TicksPerSecond {
			c.cam.Follow(w, &c.car.Car, game.TickSeconds)
			if _, _, visible := c.cam.Project(c.car.Pos, w.HeightOf(&c.car.Car), screen()); !visible {
				t.Fatalf("%s leaves the view", name)
			}
		}
		if ahead := c.cam.lens(screen()).Eye.Plan().Sub(c.car.Pos).Dot(c.car.Nose()) > 0; ahead != c.want {
			t.Errorf("for %s, the camera is ahead of the car: %v", name, ahead)
		}
	}
}

func TestTracksideCamerasStandStillAndKeepTheCarInSight(t *testing.T) {
	const places = 24
	for _, track := range append(tracks.Reference(), streets.Circuit(1), generate.Stage(1)) {
		w := NewWorld(compile(t, track))
		stood, hidden := 0, 0
		for i := range places {
			along := w.Course.LengthM * (float64(i) + 0.5) / places
			car, later := carAt(w, along, 0, 0, 30), carAt(w, along+1, 0, 0, 30)
			cam, next := following(w, &car), following(w, &later)
			cam.Trackside, next.Trackside = true, true
			if cam.lens(screen()).Eye.Plan() == next.lens(screen()).Eye.Plan() {
				stood++
			}
			if showing(w, cam, car) < 0.45 {
				hidden++
			}
			var p Picture
			p.Compose(w, cam, nil, 0, screen())
			if x, y, found := p.hole(screen()); found {
				t.Errorf("%s at %.0f m: nothing covers %.0f, %.0f", track.Name, along, x, y)
			}
		}
		if stood < places/2 || hidden > 1 {
			t.Errorf("%s: of %d places, %d have a post, and at %d something hides the car", track.Name, places, stood, hidden)
		}
	}
}
