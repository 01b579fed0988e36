package ui

import (
	"math"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/errand"
)

// inCity opens a small city straight in a mode.
func inCity[S screen](t *testing.T, mode CityMode, cars int) (*player, S) {
	t.Helper()
	p := newPlayer(t, Options{Start: City, CityMode: mode, City: city.Config{Seed: 1, Size: 15, Cars: cars}})
	p.wait(2 * frameTime)
	return p, p.screen.(S)
}

func (p *player) hold(keys device.State, d time.Duration) {
	for range d / frameTime {
		p.frame(keys)
	}
}

// chauffeur returns the levers of one who follows a run's route at up to a speed, heedless of traffic.
func chauffeur(d *cityDrive, topMPS float64) device.Levers {
	const cornerMPS, brakingMPS2 = 10, 9
	car, route, advice := d.car(), d.run.Route, d.run.Advice()
	speed, grip := car.Speed(), d.State().Grip
	dir, middle := route[0].Heading.Dir(), route[0].Cell.Middle()
	if len(route) > 1 && (middle.Sub(car.Pos).Dot(dir) < 7 || route[1].Heading == route[0].Heading.Opposite()) {
		dir = route[1].Heading.Dir()
	}
	aim := middle.Along(dir, car.Pos.Sub(middle).Dot(dir)+6+speed/4).Along(dir.Right(), streets.LaneM).Sub(car.Pos).Local(car.Nose())
	steer := game.SteerFor(2*aim.Y/aim.Dot(aim), speed, grip)
	from := func(mps, inM float64) float64 { return math.Sqrt(grip * (mps*mps + 2*brakingMPS2*max(inM, 0))) }
	want := min(topMPS, from(cornerMPS, advice.InM-9))
	if advice.Turn == errand.Ahead {
		want = min(topMPS, from(0, advice.InM-2))
	}
	if aim.X < 0 {
		steer, want = -1, 5
	}
	if want == 0 && speed < 0.8 {
		return device.Levers{} // the brake would now reverse
	}
	return device.Levers{Steer: steer, Throttle: geom.Clamp(want-speed, 0, 1), Brake: geom.Clamp(speed-want, 0, 1)}
}

func (p *player) arrive(d *cityDrive, topMPS float64) {
	p.t.Helper()
	for !d.run.Arrived {
		if p.frame(device.State{Levers: chauffeur(d, topMPS)}); d.run.Tick > game.Ticks(90) {
			p.t.Fatalf("the car is still at %v", d.car().Pos)
		}
	}
}
