package ui

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/server"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/widget"
)

// In a recorded race, a ghost drives car 1 for these ticks.
const ghostFrom, ghostTo, recordedTicks = 500, 550, 1000

// recorded returns a race of other physics, in which only car 1 is no bot's.
func recorded(cars int, name string) *replay.Replay {
	race := game.NewRace(server.DefaultSettings().Course, 3)
	state, controls, entrants := race.Grid(cars), make([]game.Control, cars), make([]game.Entrant, cars)
	for i := range entrants {
		entrants[i], controls[i].Throttle = game.Entrant{Name: name + string(rune('A'+i)), Colour: i, Bot: i != 1}, 60
	}
	r := replay.New(race, entrants, state)
	r.Physics++
	for tick := range recordedTicks {
		controls[1].Ghost = tick >= ghostFrom && tick < ghostTo
		race.Step(state, controls)
		r.Record(controls, state)
	}
	return r
}

func watch(t *testing.T) (*player, *viewer) {
	t.Helper()
	p := newPlayer(t, Options{Start: Watch, Replay: recorded(3, "Car ")})
	p.wait(frameTime)
	v, ok := p.screen.(*viewer)
	if !ok {
		t.Fatalf("the screen reads: %s", p.text())
	}
	return p, v
}

// keep puts a file in the replays folder, and returns its path.
func (p *player) keep(name string, data []byte) string {
	p.t.Helper()
	path := filepath.Join(p.options.Home, "replays", name+".replay")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		p.t.Fatal(err)
	}
	return path
}

func TestKeysPauseSeekAndChangeTheSpeedOfAReplay(t *testing.T) {
	p, v := watch(t)
	moves := func(what string, seconds float64, do func()) {
		t.Helper()
		before := v.tick
		if do(); math.Abs((v.tick-before)*game.TickSeconds-seconds) > 1e-6 {
			t.Errorf("%s moved it from tick %v to %v, not by %v s", what, before, v.tick, seconds)
		}
	}
	second := func() { p.wait(time.Second) }
	moves("playing", 1, second)
	moves("seeking", playingSkipS+2*frameTime.Seconds(), func() { p.press(widget.Right) })
	p.press(widget.Accept)
	moves("a pause", 0, second)
	moves("stepping", -pausedSkipS, func() { p.press(widget.Left) })
	p.press(widget.Accept, widget.Previous, widget.Previous, widget.Previous)
	moves("the slowest speed", 0.25, second)
	for range 9 {
		p.write("+")
	}
	moves("the fastest speed", 8, second)
	p.wait(3 * time.Second)
	if v.tick != recordedTicks || !p.sees("Watch again") {
		t.Errorf("it did not stop at the end, but at %v: %s", v.tick, p.text())
	}
	if p.press(widget.Accept); v.tick == 0 || v.tick > game.TicksPerSecond {
		t.Errorf("watching again is at tick %v", v.tick)
	}
}

func TestAReplayMovesOnEveryFrameOfAFastDisplay(t *testing.T) {
	p, v := watch(t)
	v.seek(game.TicksPerSecond + float64(game.StartTick))
	p.wait(frameTime)
	for range 144 {
		const frame = time.Second / 144
		before := v.stage.cars[1]
		p.step(device.State{Input: widget.Input{Now: p.now + frame}}, p.windowSize)
		if share := v.stage.cars[1].Pos.Dist(before.Pos) / (before.Vel.Len() * frame.Seconds()); !(share > 0.8 && share < 1.2) {
			t.Fatalf("at tick %v the car went %v of what its speed says", v.tick, share)
		}
	}
}

func TestTheTimelineFollowsADragUntilTheButtonIsLetGo(t *testing.T) {
	p, v := watch(t)
	down := true
	point := func(x, y float64, click bool) {
		p.frame(device.State{Input: widget.Input{Pointer: geom.Vec{X: x, Y: y}, Click: click}, ButtonDown: down})
	}
	if point(600, 300, true); v.share() > 0.01 {
		t.Errorf("a click on the race moved it to %v", v.share())
	}
	if point(600, defaultHeight-viewerMargin-controlsHeight+26, true); math.Abs(v.share()-0.5) > 0.05 {
		t.Errorf("a click on the middle moved it to %v", v.share())
	}
	if point(-50, 100, false); v.tick != 0 {
		t.Errorf("a drag past the start moved it to tick %v", v.tick)
	}
	down = false
	point(900, 100, false)
	if point(900, 100, false); v.tick == 0 || v.share() > 0.01 {
		t.Errorf("once let go, it is at tick %v", v.tick)
	}
}

func TestTheViewerShowsWhereAGhostDroveTheChosenCar(t *testing.T) {
	p, v := watch(t)
	p.click("Pause")
	marks := v.timeline.Marked
	if len(marks) == 0 || math.Abs(marks[0].From*recordedTicks-ghostFrom) > 6 || math.Abs(marks[len(marks)-1].To*recordedTicks-ghostTo) > 6 {
		t.Errorf("the marks are %v", marks)
	}
	if len(marks) != 1 || p.sees("Ghost driving") {
		t.Errorf("before the one outage, there are %d marks and: %s", len(marks), p.text())
	}
	v.seek(ghostFrom + 10)
	if p.wait(frameTime); !p.sees("Ghost driving") {
		t.Errorf("in the outage: %s", p.text())
	}
	if p.click("Car C"); v.followed != 2 || len(v.timeline.Marked) > 0 || p.sees("Ghost driving") {
		t.Errorf("following car %d: %s", v.followed, p.text())
	}
	place := v.place()
	if p.press(widget.Down); v.place() != place%3+1 {
		t.Errorf("down from place %d is place %d", place, v.place())
	}
}

func TestTheMenuListsReplaysNewestFirstAndExplainsADamagedOne(t *testing.T) {
	p := newPlayer(t, Options{Home: t.TempDir()})
	data := recorded(2, "Car ").Encode()
	p.keep("race-20250615-120000.000", data[:len(data)/2])
	p.keep("race-20240615-120000.000", data)
	p.wait(frameTime)
	p.click("Replays")
	p.awaits("3 laps")
	if text := p.text(); strings.Index(text, "Jun 2025") > strings.Index(text, "Jun 2024") || !p.sees("Cannot be played") {
		t.Errorf("the list reads: %s", text)
	}
	p.press(widget.Accept)
	p.awaits("cut short")
	p.press(widget.Down, widget.Accept)
	p.awaits("POSITION")
	p.press(widget.Back)
	p.awaits("Open a file")
	if p.close(); p.failure != nil {
		t.Errorf("the window failed with: %v", p.failure)
	}
}

func TestAReplayFromElsewhereCanBePickedOrDropped(t *testing.T) {
	p := newPlayer(t, Options{Home: t.TempDir()})
	p.show(&replays{})
	p.awaits("No replays yet")
	path := p.keep("sent", recorded(2, "Car ").Encode())
	p.click("Open a file")
	p.awaits("Up one folder")
	p.write(path)
	p.press(widget.Accept)
	p.awaits("POSITION")
	p.press(widget.Back)
	p.awaits("No replays yet")
	p.frame(device.State{Dropped: []string{path}})
	p.awaits("POSITION")
}
