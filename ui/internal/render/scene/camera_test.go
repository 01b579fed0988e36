package scene

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

func TestAFastDriverSeesTheirBrakingDistanceAndAReadableCar(t *testing.T) {
	for _, slopePct := range []float64{-15, 0, 15} {
		track := straight(600)
		track.Segments[0].SlopePct = slopePct
		w := NewWorld(compile(t, track))
		car := carAt(w, 200, 0, 0, game.Classic.TopSpeedMPS)
		cam, ahead := following(w, &car), w.Course.At(270)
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
	drive := func(cam Camera, hz int) (seen []geom.Vec) {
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
	for name, cam := range map[string]Camera{"chasing": {}, "north-up": {NorthUp: true}, "calm": {Calm: true}} {
		slow, fast := drive(cam, 30), drive(cam, 144)
		for second := range slow {
			if apart := slow[second].Dist(fast[second]); apart > 1 {
				t.Errorf("after %d s, the %s views at 30 and 144 Hz are %.1f pixels apart", second, name, apart)
			}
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

func TestEveryViewShowsTheCarAndTheRoadAheadWhicheverWayItDrives(t *testing.T) {
	w := NewWorld(compile(t, straight(600)))
	for _, viewport := range viewports() {
		for i := range 16 {
			car := carAt(w, 200, 0, float64(i/2)*math.Pi/4, game.Classic.TopSpeedMPS)
			cam := following(w, &car)
			cam.NorthUp = i%2 == 0
			for _, aheadM := range []float64{-5, 0, 55} {
				if _, _, visible := cam.Project(car.Pos.Along(car.Nose(), aheadM), 0, viewport); !visible {
					t.Errorf("%v (north up: %v) misses the point %v m ahead of a car heading %.2f", viewport, cam.NorthUp, aheadM, car.Heading)
				}
			}
		}
	}
}

func TestNorthIsUpWhicheverWayTheCarPoints(t *testing.T) {
	w := NewWorld(compile(t, straight(600)))
	for turn := range 6 {
		car := carAt(w, 200, 0, float64(turn), 20)
		cam := Camera{NorthUp: true}
		cam.Follow(w, &car.Car, 0)
		x, y, _ := cam.Project(car.Pos, 0, screen())
		if northX, northY, _ := cam.Project(car.Pos.Add(geom.Vec{Y: -10}), 0, screen()); y-northY < 10*math.Abs(x-northX) {
			t.Errorf("for a car turned by %d, north is %.0f pixels up and %.0f across", turn, y-northY, northX-x)
		}
	}
}

func TestACalmCameraNeitherZoomsNorTilts(t *testing.T) {
	track := straight(600)
	track.Segments[0].SlopePct = 15
	hill, level := NewWorld(compile(t, track)), NewWorld(compile(t, straight(600)))
	above := func(w *World, speedMPS float64) float64 {
		car, cam := carAt(w, 200, 0, 0, speedMPS), Camera{Calm: true}
		cam.Follow(w, &car.Car, 0)
		return cam.lens(screen()).Eye.Z - cam.focus.Z
	}
	if still, fast := above(level, 0), above(hill, game.Classic.TopSpeedMPS); math.Abs(still-fast) > 0.01 {
		t.Errorf("the eye is %.1f m above a parked car, and %.1f m above one that races uphill", still, fast)
	}
}
