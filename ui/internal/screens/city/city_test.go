package city

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/timedrun"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func openCity(t *testing.T, config city.Config, mode Mode, autopilot bool) *uitest.Player {
	t.Helper()
	p := uitest.New(t, uitest.Options{Autopilot: autopilot})
	s, err := Open(config, mode, autopilot)
	if err != nil {
		t.Fatal(err)
	}
	p.Show(s)
	return p
}

// inCity opens a small city straight in a mode.
func inCity[S shell.Screen](t *testing.T, mode Mode, cars int) (*uitest.Player, S) {
	t.Helper()
	p := openCity(t, city.Config{Seed: 1, Size: 15, Cars: cars}, mode, false)
	p.Wait(2 * uitest.FrameTime)
	return p, p.Screen().(S)
}

// chauffeur returns the levers of one who follows a run's route at up to a speed, heedless of traffic.
func chauffeur(d *drive, topMPS float64) device.Axes {
	const cornerMPS, brakingMPS2 = 10, 9
	car, route, advice := d.car(), d.run.Route, d.run.Advice()
	speed, grip := car.Speed(), d.State().Grip
	dir, middle := route[0].Heading.Dir(), route[0].Cell.Middle()
	if len(route) > 1 && (middle.Sub(car.Pos).Dot(dir) < 7 || route[1].Heading == route[0].Heading.Opposite()) {
		dir = route[1].Heading.Dir()
	}
	aim := middle.Along(dir, car.Pos.Sub(middle).Dot(dir)+6+speed/4).Along(dir.Right(), streets.LaneM).Sub(car.Pos).Local(car.Nose())
	steer := game.Classic.SteerFor(2*aim.Y/aim.Dot(aim), speed, grip)
	from := func(mps, inM float64) float64 { return math.Sqrt(grip * (mps*mps + 2*brakingMPS2*max(inM, 0))) }
	want := min(topMPS, from(cornerMPS, advice.InM-9))
	if advice.Turn == timedrun.Ahead {
		want = min(topMPS, from(0, advice.InM-2))
	}
	if aim.X < 0 {
		steer, want = -1, 5
	}
	if want == 0 && speed < 0.8 {
		return device.Axes{} // the brake would now reverse
	}
	return device.Axes{Steer: steer, Throttle: geom.Clamp(want-speed, 0, 1), Brake: geom.Clamp(speed-want, 0, 1)}
}

func arrive(p *uitest.Player, d *drive, topMPS float64) {
	p.T.Helper()
	for !d.run.Arrived {
		p.Frame(device.State{Axes: chauffeur(d, topMPS)})
		if d.run.Tick > game.Ticks(90) {
			p.T.Fatalf("the car is still at %v", d.car().Pos)
		}
	}
}

func previews(p *uitest.Player, text string) {
	p.T.Helper()
	p.Until(text, func() bool { return !p.Jobs.Blocked() && p.Sees(text) })
}

func dial(p *uitest.Player, name, typed string) {
	p.Form.Focus(strings.ToLower(name))
	p.Write(typed)
	p.Press(widget.Accept)
}

func TestTooManyCarsAreRefusedWithTheNumberThatFits(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	p.Show(New())
	previews(p, "City 1")
	dial(p, "Size", "9")
	previews(p, "Too many cars")
	plan, err := streets.Generate(1, 9)
	if err != nil {
		t.Fatal(err)
	}
	fits := city.Capacity(plan)
	p.CheckLayout("set-up, crowded", fmt.Sprintf("holds %d.", fits))
	p.Click("Free drive")
	if p.Jobs.Blocked() || !p.Sees("Too many cars") {
		t.Fatalf("it was not refused: %s", p.Text())
	}
	p.Press(widget.Accept, widget.Accept)
	p.Awaits("km/h")
	if cars := len(p.Scene.Cars); cars != fits+1 {
		t.Errorf("%d cars drive, with room for %d and the player", cars, fits)
	}
}

func TestABadNumberInTheCitysSetUpChangesNothing(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := New().(*setup)
	p.Show(s)
	previews(p, "City 1")
	before := s.config
	for _, bad := range [][3]string{{"Number", "-1", "from 0"}, {"Size", "8", "9 to 160"}, {"Size", "12.5", "whole"}, {"Traffic", "999999999999", "0 to 5000"}} {
		dial(p, bad[0], bad[1])
		if s.config != before || !p.Sees(bad[2]) {
			t.Errorf("%v: %+v: %s", bad, s.config, p.Text())
		}
	}
	dial(p, "Number", "999999999999")
	previews(p, "City 999999999999")
	dial(p, "Number", ",")
	p.CheckLayout("set-up", "whole number")
	for seed, key := range map[uint64]widget.Keys{0: widget.Left, math.MaxUint64: widget.Right} {
		s.config.Seed = seed
		p.Form.Focus("number")
		p.Press(key)
		if s.config.Seed != seed {
			t.Errorf("the number %d wraps round to %d", seed, s.config.Seed)
		}
	}
}

func TestTheCityKeepsItsOwnTimeAndDrawsBetweenTicks(t *testing.T) {
	p, d := inCity[*drive](t, FreeDrive, 10)
	p.Hold(device.State{Driving: device.Throttle}, time.Second)
	from := d.State().Tick
	for range 100 {
		before := p.Scene.Cars[0]
		p.Step(device.State{Input: widget.Input{Now: p.Now + 7*time.Millisecond}}, p.WindowSize)
		if movedM, dueM := p.Scene.Cars[0].Pos.Dist(before.Pos), before.Vel.Len()*0.007; dueM == 0 || math.Abs(movedM/dueM-1) > 0.1 {
			t.Fatalf("a frame moves the car %.3f m, where its speed gives %.3f", movedM, dueM)
		}
	}
	p.Step(device.State{Input: widget.Input{Now: p.Now + time.Hour}}, p.WindowSize)
	if ticks := d.State().Tick - from; ticks != game.Ticks(0.7+shell.MaxCatchUp.Seconds()) {
		t.Errorf("0.7 s and a stall made %d ticks", ticks)
	}
}

func TestAPausedCityStandsStillAndSilentEvenBehindTheSettings(t *testing.T) {
	p, d := inCity[*drive](t, FreeDrive, 30)
	s := p.Speakers()
	if uitest.Silent(p.Hear(s, 0)) {
		t.Error("no engine is heard")
	}
	p.CheckLayout("free drive", d.street)
	p.Frame(device.State{PadLost: true})
	before := d.State().Clone()
	p.CheckLayout("paused", "Start a timed run")
	p.Click("Settings")
	for range 5 {
		p.Hear(s, 0)
	}
	if !uitest.Silent(p.Hear(s, 0)) || !d.State().Equal(before) {
		t.Error("the city goes on")
	}
	p.Press(widget.Back, widget.Back)
	if d.State().Equal(before) {
		t.Errorf("it does not resume: %s", p.Text())
	}
}

func TestTheNearestCarsAreHeardHoweverManyThereAre(t *testing.T) {
	town, err := newSimulation(city.Config{Cars: 150})
	if err != nil {
		t.Fatal(err)
	}
	town.setScene(&uitest.New(t, uitest.Options{}).Window, false)
	const own, beside = 7, 140
	town.scene.Cars[beside].Pos = town.scene.Cars[own].Pos.Add(geom.Vec{X: 3})
	heard := town.heardFrom(own).Cars
	if len(heard) > game.MaxCars || heard[0] != town.scene.Cars[own].Car || !slices.Contains(heard, town.scene.Cars[beside].Car) {
		t.Errorf("%d cars are heard, and not the nearest", len(heard))
	}
	if surface := town.heardFrom(own).Place.Spot(&heard[0]).Surface; surface != tracks.Asphalt {
		t.Errorf("the street sounds like %v", surface)
	}
}

func TestATimedRunCanBeWonRetriedAndFollowedByAnother(t *testing.T) {
	p, d := inCity[*drive](t, TimedRun, 0)
	clear(d.lightOf) // the chauffeur sees no lights
	start, first := d.car().Pos, d.run.To
	p.CheckLayout("countdown", first.Name)
	p.Hold(device.State{Driving: device.Throttle}, 3*time.Second)
	if d.car().Pos.Dist(start) > 0.01 || len(p.Scene.Overlay.Beacons) != 1 {
		t.Error("the car jumps the start, or there is no beacon")
	}
	arrive(p, d, 25)
	best := tenths(d.run.Time())
	p.Press(widget.Accept)
	if !d.run.Arrived {
		t.Fatal("a key meant for the car answered the card")
	}
	p.Wait(shell.IgnoreAfterRace)
	p.CheckLayout("result", "1 in a row")
	if !p.Sees(best) || !p.Sees("A clean run") {
		t.Errorf("the card reads: %s", p.Text())
	}

	p.Click("Retry")
	if d.car().Pos.Dist(start) > 0.01 || d.run.To != first || d.run.Time() != 0 {
		t.Fatalf("a retry starts at %v for %s", d.car().Pos, d.run.To.Name)
	}
	p.Wait(game.TickDuration * time.Duration(game.StartTick))
	d.car().Damage = 0.5
	p.Frame(device.State{Tapped: device.Rescue})
	if d.car().Damage != 0 {
		t.Error("a rescue does not mend the car")
	}
	p.CheckLayout("penalty", "Rescue +3 s")
	d.run.Driven += d.run.Par
	arrive(p, d, 25)
	p.Wait(shell.IgnoreAfterRace)
	p.CheckLayout("result, over par", "against your best")
	p.Click("Next run")
	if d.run.To == first || d.car().Pos.Dist(first.Pos) > timedrun.ArriveM || !p.Sees("RUN 2") {
		t.Errorf("the next run starts at %v: %s", d.car().Pos, p.Text())
	}
	p.Press(widget.Back)
	p.CheckLayout("paused run", "Another address")
	p.Click("Free drive")
	if p.Sees("RUN") || len(p.Scene.Overlay.Beacons) > 0 {
		t.Errorf("the run lingers: %s", p.Text())
	}
}

func TestTheLightThatIsDrawnRedIsTheOneThatCosts(t *testing.T) {
	p, d := inCity[*drive](t, TimedRun, 0)
	p.Wait(game.TickDuration * time.Duration(game.StartTick))
	for aspect, costs := range map[scene.Aspect]int{scene.Red: 1, scene.Green: 0} {
		lights, before := p.Scene.Overlay.Lights, d.run.Count(timedrun.RanRed)
		light := lights[slices.IndexFunc(lights, func(l scene.Light) bool { return l.Aspect == aspect })]
		way := light.From.Opposite()
		*d.car() = game.Car{Pos: light.Junction.Middle().Along(way.Dir(), -14), Heading: way.Heading(), Vel: way.Dir().Scale(12)}
		p.Wait(time.Second)
		if got := d.run.Count(timedrun.RanRed) - before; got != costs {
			t.Errorf("aspect %d is charged %d times", aspect, got)
		}
		*d.car() = d.run.Start
		p.Wait(time.Second)
	}
}

func TestTheAutopilotRidesThroughTheCityByItself(t *testing.T) {
	for mode := range WatchTraffic + 1 {
		p := openCity(t, city.Config{Size: 13, Cars: 5}, mode, true)
		p.Wait(uitest.FrameTime)
		followed, viewport := 0, p.Scene.Viewport(p.WindowSize)
		if w, watching := p.Screen().(*watch); watching {
			followed = w.followed
		}
		from := p.Scene.Cars[followed].Pos
		p.Wait(6 * time.Second)
		to := p.Scene.Cars[followed].Pos
		if _, _, visible := p.Scene.Camera.Project(to, 0, viewport); !visible || to.Dist(from) < 10 {
			t.Errorf("mode %d: the car went from %v to %v, in view: %v", mode, from, to, visible)
		}
	}
}
