package scene

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/geom"
)

func TestAFastDriverSeesTheirBrakingDistanceAndAReadableCar(t *testing.T) {
	for _, slopePct := range []float64{-15, 0, 15} {
		track := straight(600)
		track.Segments[0].SlopePct = slopePct
		w := NewWorld(compile(t, track))
		car := carAt(w, 200, 0, 0, game.TopSpeedMPS)
		cam, ahead := following(w, &car), w.course.At(270)
		if _, y, visible := cam.Project(ahead.Pos, ahead.HeightM, screen()); !visible || y < 30 {
			t.Errorf("on a slope of %v%%, the road 70 m ahead is at row %.0f", slopePct, y)
		}
		x, y, _ := cam.Project(car.Pos.Add(geom.Vec{Y: game.CarWidthM}), w.HeightOf(&car.Car), screen())
		if x-640 < 40 || y > 600 {
			t.Errorf("on a slope of %v%%, the car is %.0f pixels wide, at row %.0f", slopePct, x-640, y)
		}
	}
}

func TestTheCameraIsTheSameAtEveryFrameRate(t *testing.T) {
	w := builtin(t, tracks.DefaultName)
	drive := func(hz int) (seen []geom.Vec) {
		var cam Camera
		for frame := range 30*hz + 1 {
			seconds := float64(frame) / float64(hz)
			car := carAt(w, seconds*(10+seconds/2), 0, 0, 10+seconds)
			cam.Follow(w, &car.Car, 1/float64(hz))
			if frame%hz == 0 {
				x, y, _ := cam.Project(car.Pos.Along(car.Nose(), 30), w.HeightOf(&car.Car), screen())
				seen = append(seen, geom.Vec{X: x, Y: y})
			}
		}
		return seen
	}
	slow, fast := drive(30), drive(144)
	for second := range slow {
		if apart := slow[second].Dist(fast[second]); apart > 1 {
			t.Errorf("after %d s, the views at 30 and 144 Hz are %.1f pixels apart", second, apart)
		}
	}
}

func TestTheCameraSnapsAfterARescueAndOtherwiseEases(t *testing.T) {
	w := NewWorld(compile(t, straight(600)))
	spun, turned, moved := carAt(w, 200, 0, 3, 0), carAt(w, 200, 0, 0, 0), carAt(w, 100, 0, 0, 0)
	rescued := turned
	rescued.Shield = 2 * game.TicksPerSecond
	for name, c := range map[string]struct {
		car  Car
		want float64
	}{"turned": {turned, 3}, "moved": {moved, 0}, "rescued": {rescued, 0}} {
		cam := following(w, &spun)
		cam.Follow(w, &c.car.Car, 1.0/60)
		if math.Abs(geom.WrapAngle(cam.heading-c.want)) > 0.1 {
			t.Errorf("a frame after the car was %s, the camera heads %.2f; want about %v", name, cam.heading, c.want)
		}
	}
}

func TestReversingDoesNotSwingTheCameraRound(t *testing.T) {
	w := NewWorld(compile(t, straight(600)))
	car := carAt(w, 200, 0, 0, -12)
	if heading := following(w, &car).heading; math.Abs(heading) > 0.01 {
		t.Errorf("the camera heads %.2f; want the way that the nose points", heading)
	}
}
