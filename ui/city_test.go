package ui

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/city"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/errand"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

func TestTheCitysSetUpLeadsInEveryWayAndBack(t *testing.T) {
	p := newPlayer(t, Options{Start: City, City: city.Config{Seed: 3, Size: 13, Cars: 10}})
	p.previews("City 3 has room")
	for way, shows := range map[string]string{"Free drive": "km/h", "Timed run": "GET READY", "Watch": "LONGEST WAIT"} {
		p.click(way)
		p.awaits(shows)
		if p.press(widget.Back); way != "Watch" {
			p.click("Change the city")
		}
		p.previews("City 3 has room")
	}
	if p.press(widget.Back); !p.sees(quickRaceLabel) {
		t.Errorf("not the menu: %s", p.text())
	}
}

func (p *player) previews(text string) {
	p.t.Helper()
	p.until(text, func() bool { return p.task == nil && p.sees(text) })
}

func (p *player) dial(name, typed string) {
	p.form.Focus(name)
	p.write(typed)
	p.press(widget.Accept)
}

func TestTooManyCarsAreRefusedWithTheNumberThatFits(t *testing.T) {
	p := newPlayer(t, Options{})
	p.show(newCity(p.app))
	p.previews("City 1")
	p.dial("Size", "9")
	p.previews("Too many cars")
	plan, err := streets.Generate(1, 9)
	if err != nil {
		t.Fatal(err)
	}
	fits := city.Capacity(plan)
	p.checkLayout("set-up, crowded", fmt.Sprintf("holds %d.", fits))
	if p.click("Free drive"); p.task != nil || !p.sees("Too many cars") {
		t.Fatalf("it was not refused: %s", p.text())
	}
	p.press(widget.Accept, widget.Accept)
	p.awaits("km/h")
	if cars := len(p.stage.cars); cars != fits+1 {
		t.Errorf("%d cars drive, with room for %d and the player", cars, fits)
	}
}

func TestABadNumberInTheCitysSetUpChangesNothing(t *testing.T) {
	p := newPlayer(t, Options{})
	s := newCity(p.app).(*citySetup)
	p.show(s)
	p.previews("City 1")
	before := s.config
	for _, bad := range [][3]string{{"Number", "-1", "from 0"}, {"Size", "8", "9 to 160"}, {"Size", "12.5", "whole"}, {"Traffic", "999999999999", "0 to 5000"}} {
		if p.dial(bad[0], bad[1]); s.config != before || !p.sees(bad[2]) {
			t.Errorf("%v: %+v: %s", bad, s.config, p.text())
		}
	}
	p.dial("Number", "999999999999")
	p.previews("City 999999999999")
	p.dial("Number", ",")
	p.checkLayout("set-up", "whole number")
	for seed, key := range map[uint64]widget.Keys{0: widget.Left, math.MaxUint64: widget.Right} {
		s.config.Seed = seed
		p.form.Focus("Number")
		if p.press(key); s.config.Seed != seed {
			t.Errorf("the number %d wraps round to %d", seed, s.config.Seed)
		}
	}
}

func TestTheCityKeepsItsOwnTimeAndDrawsBetweenTicks(t *testing.T) {
	p, d := inCity[*cityDrive](t, FreeDrive, 10)
	p.hold(device.State{Driving: device.Throttle}, time.Second)
	from := d.State().Tick
	for range 100 {
		before := p.stage.cars[0]
		p.step(device.State{Input: widget.Input{Now: p.now + 7*time.Millisecond}}, p.windowSize)
		if movedM, dueM := p.stage.cars[0].Pos.Dist(before.Pos), before.Vel.Len()*0.007; dueM == 0 || math.Abs(movedM/dueM-1) > 0.1 {
			t.Fatalf("a frame moves the car %.3f m, where its speed gives %.3f", movedM, dueM)
		}
	}
	p.step(device.State{Input: widget.Input{Now: p.now + time.Hour}}, p.windowSize)
	if ticks := d.State().Tick - from; ticks != game.Ticks(0.7+demoCatchUp.Seconds()) {
		t.Errorf("0.7 s and a stall made %d ticks", ticks)
	}
}

func TestAPausedCityStandsStillAndSilentEvenBehindTheSettings(t *testing.T) {
	p, d := inCity[*cityDrive](t, FreeDrive, 30)
	s := openSpeakers(p.app, noDevice)
	if silent(p.hear(s, 0)) {
		t.Error("no engine is heard")
	}
	p.checkLayout("free drive", d.street)
	p.frame(device.State{PadLost: true})
	before := d.State().Clone()
	p.checkLayout("paused", "Start a timed run")
	p.click("Settings")
	for range 5 {
		p.hear(s, 0)
	}
	if !silent(p.hear(s, 0)) || !d.State().Equal(before) {
		t.Error("the city goes on")
	}
	if p.press(widget.Back, widget.Back); d.State().Equal(before) {
		t.Errorf("it does not resume: %s", p.text())
	}
}

func TestTheNearestCarsAreHeardHoweverManyThereAre(t *testing.T) {
	town, err := newTown(city.Config{Cars: 150})
	if err != nil {
		t.Fatal(err)
	}
	town.dress(newPlayer(t, Options{}).app, false)
	const own, beside = 7, 140
	town.stage.cars[beside].Pos = town.stage.cars[own].Pos.Add(geom.Vec{X: 3})
	heard := town.heardFrom(own).Cars
	if len(heard) > game.MaxCars || heard[0] != town.stage.cars[own].Car || !slices.Contains(heard, town.stage.cars[beside].Car) {
		t.Errorf("%d cars are heard, and not the nearest", len(heard))
	}
	if surface := town.heardFrom(own).Place.Spot(&heard[0]).Surface; surface != tracks.Asphalt {
		t.Errorf("the street sounds like %v", surface)
	}
}

func TestATimedRunCanBeWonRetriedAndFollowedByAnother(t *testing.T) {
	p, d := inCity[*cityDrive](t, TimedRun, 0)
	clear(d.lightOf) // the chauffeur sees no lights
	start, first := d.car().Pos, d.run.To
	p.checkLayout("countdown", first.Name)
	if p.hold(device.State{Driving: device.Throttle}, 3*time.Second); d.car().Pos.Dist(start) > 0.01 || len(p.stage.overlay.Beacons) != 1 {
		t.Error("the car jumps the start, or there is no beacon")
	}
	p.arrive(d, 25)
	best := tenths(d.run.Time())
	if p.press(widget.Accept); !d.run.Arrived {
		t.Fatal("a key meant for the car answered the card")
	}
	p.wait(afterRaceDeaf)
	p.checkLayout("result", "1 in a row")
	if !p.sees(best) || !p.sees("A clean run") {
		t.Errorf("the card reads: %s", p.text())
	}

	if p.click("Retry"); d.car().Pos.Dist(start) > 0.01 || d.run.To != first || d.run.Time() != 0 {
		t.Fatalf("a retry starts at %v for %s", d.car().Pos, d.run.To.Name)
	}
	p.wait(game.TickDuration * time.Duration(game.StartTick))
	d.car().Damage = 0.5
	if p.frame(device.State{Tapped: device.Rescue}); d.car().Damage != 0 {
		t.Error("a rescue does not mend the car")
	}
	p.checkLayout("penalty", "Rescue +3 s")
	d.run.Driven += d.run.Par
	p.arrive(d, 25)
	p.wait(afterRaceDeaf)
	p.checkLayout("result, over par", "against your best")
	if p.click("Next run"); d.run.To == first || d.car().Pos.Dist(first.Pos) > errand.ArriveM || !p.sees("RUN 2") {
		t.Errorf("the next run starts at %v: %s", d.car().Pos, p.text())
	}
	p.press(widget.Back)
	p.checkLayout("paused run", "Another address")
	if p.click("Free drive"); p.sees("RUN") || len(p.stage.overlay.Beacons) > 0 {
		t.Errorf("the run lingers: %s", p.text())
	}
}

func TestTheLightThatIsDrawnRedIsTheOneThatCosts(t *testing.T) {
	p, d := inCity[*cityDrive](t, TimedRun, 0)
	p.wait(game.TickDuration * time.Duration(game.StartTick))
	for aspect, costs := range map[render.Aspect]int{render.Red: 1, render.Green: 0} {
		lights, before := p.stage.overlay.Lights, d.run.Count(errand.RanRed)
		light := lights[slices.IndexFunc(lights, func(l render.Light) bool { return l.Aspect == aspect })]
		way := light.From.Opposite()
		*d.car() = game.Car{Pos: light.Junction.Middle().Along(way.Dir(), -14), Heading: way.Heading(), Vel: way.Dir().Scale(12)}
		p.wait(time.Second)
		if got := d.run.Count(errand.RanRed) - before; got != costs {
			t.Errorf("aspect %d is charged %d times", aspect, got)
		}
		*d.car() = d.run.Start
		p.wait(time.Second)
	}
}

func TestTheAutopilotRidesThroughTheCityByItself(t *testing.T) {
	for mode := range WatchTraffic + 1 {
		p := newPlayer(t, Options{Start: City, CityMode: mode, Autopilot: true, City: city.Config{Size: 13, Cars: 5}})
		p.wait(frameTime)
		followed, viewport := 0, p.stage.viewport(p.windowSize)
		if w, watching := p.screen.(*cityWatch); watching {
			followed = w.followed
		}
		from := p.stage.cars[followed].Pos
		p.wait(6 * time.Second)
		to := p.stage.cars[followed].Pos
		if _, _, visible := p.stage.camera.Project(to, 0, viewport); !visible || to.Dist(from) < 10 {
			t.Errorf("mode %d: the car went from %v to %v, in view: %v", mode, from, to, visible)
		}
	}
}
