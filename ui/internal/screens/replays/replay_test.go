package replays

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// keep puts a file in a data folder's replays, and returns its path.
func keep(t *testing.T, home, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(home, "replays", name+".replay")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func watch(t *testing.T) (*uitest.Player, *Viewer) {
	t.Helper()
	p := uitest.New(t, uitest.Options{})
	v := NewViewer(uitest.Recorded(3, "Car "), NewList(p.Folder))
	p.Show(v)
	p.Wait(uitest.FrameTime)
	return p, v
}

func TestKeysPauseSeekAndChangeTheSpeedOfAReplay(t *testing.T) {
	p, v := watch(t)
	moves := func(what string, seconds float64, do func()) {
		t.Helper()
		before := v.Tick
		do()
		if math.Abs((v.Tick-before)*game.TickSeconds-seconds) > 1e-6 {
			t.Errorf("%s moved it from tick %v to %v, not by %v s", what, before, v.Tick, seconds)
		}
	}
	second := func() { p.Wait(time.Second) }
	moves("playing", 1, second)
	moves("seeking", playingSkipS+2*uitest.FrameTime.Seconds(), func() { p.Press(widget.Right) })
	p.Press(widget.Accept)
	moves("a pause", 0, second)
	moves("stepping", -pausedSkipS, func() { p.Press(widget.Left) })
	p.Press(widget.Accept, widget.Previous, widget.Previous, widget.Previous)
	moves("the slowest speed", 0.25, second)
	for range 9 {
		p.Write("+")
	}
	moves("the fastest speed", 8, second)
	p.Wait(3 * time.Second)
	if v.Tick != uitest.RecordedTicks || !p.Sees("Watch again") {
		t.Errorf("it did not stop at the end, but at %v: %s", v.Tick, p.Text())
	}
	p.Press(widget.Accept)
	if v.Tick == 0 || v.Tick > game.TicksPerSecond {
		t.Errorf("watching again is at tick %v", v.Tick)
	}
}

func TestAReplayMovesOnEveryFrameOfAFastDisplay(t *testing.T) {
	p, v := watch(t)
	v.Seek(game.TicksPerSecond + float64(game.StartTick))
	p.Wait(uitest.FrameTime)
	for range 144 {
		const frame = time.Second / 144
		before := v.scene.Cars[1]
		p.Step(device.State{Input: widget.Input{Now: p.Now + frame}}, p.WindowSize)
		if share := v.scene.Cars[1].Pos.Dist(before.Pos) / (before.Vel.Len() * frame.Seconds()); !(share > 0.8 && share < 1.2) {
			t.Fatalf("at tick %v the car went %v of what its speed says", v.Tick, share)
		}
	}
}

func TestTheTimelineFollowsADragUntilTheButtonIsLetGo(t *testing.T) {
	p, v := watch(t)
	down := true
	point := func(x, y float64, click bool) {
		p.Frame(device.State{Input: widget.Input{Pointer: geom.Vec{X: x, Y: y}, Click: click, ButtonDown: down}})
	}
	point(600, 300, true)
	if v.share() > 0.01 {
		t.Errorf("a click on the race moved it to %v", v.share())
	}
	point(600, shell.DefaultHeight-page.Edge-controlsHeight+26, true)
	if math.Abs(v.share()-0.5) > 0.05 {
		t.Errorf("a click on the middle moved it to %v", v.share())
	}
	point(-50, 100, false)
	if v.Tick != 0 {
		t.Errorf("a drag past the start moved it to tick %v", v.Tick)
	}
	down = false
	point(900, 100, false)
	point(900, 100, false)
	if v.Tick == 0 || v.share() > 0.01 {
		t.Errorf("once let go, it is at tick %v", v.Tick)
	}
}

func TestTheViewerShowsWhereAGhostDroveTheChosenCar(t *testing.T) {
	p, v := watch(t)
	p.Click("Pause")
	marks := v.timeline.Marked
	if len(marks) == 0 || math.Abs(marks[0].From*uitest.RecordedTicks-uitest.GhostFrom) > 6 || math.Abs(marks[len(marks)-1].To*uitest.RecordedTicks-uitest.GhostTo) > 6 {
		t.Errorf("the marks are %v", marks)
	}
	if len(marks) != 1 || p.Sees("Ghost driving") {
		t.Errorf("before the one outage, there are %d marks and: %s", len(marks), p.Text())
	}
	v.Seek(uitest.GhostFrom + 10)
	p.Wait(uitest.FrameTime)
	if !p.Sees("Ghost driving") {
		t.Errorf("in the outage: %s", p.Text())
	}
	p.Click("Car C")
	if v.Followed != 2 || len(v.timeline.Marked) > 0 || p.Sees("Ghost driving") {
		t.Errorf("following car %d: %s", v.Followed, p.Text())
	}
	place := v.place()
	p.Press(widget.Down)
	if v.place() != place%3+1 {
		t.Errorf("down from place %d is place %d", place, v.place())
	}
}

func TestReplaysAreListedNewestFirstAndADamagedOneIsExplained(t *testing.T) {
	home := t.TempDir()
	p := uitest.New(t, uitest.Options{Home: home})
	data := uitest.Recorded(2, "Car ").Encode()
	keep(t, home, "race-20250615-120000.000", data[:len(data)/2])
	keep(t, home, "race-20240615-120000.000", data)
	p.Show(NewList(p.Folder))
	p.Awaits("3 laps")
	if text := p.Text(); strings.Index(text, "Jun 2025") > strings.Index(text, "Jun 2024") || !p.Sees("Cannot be played") {
		t.Errorf("the list reads: %s", text)
	}
	p.Press(widget.Accept)
	p.Awaits("cut short")
	p.Press(widget.Down, widget.Accept)
	p.Awaits("POSITION")
	p.Press(widget.Back)
	p.Awaits("Open a file")
	p.Close()
	if p.Failure != nil {
		t.Errorf("the window failed with: %v", p.Failure)
	}
}

func TestAReplayFromElsewhereCanBePickedOrDropped(t *testing.T) {
	home := t.TempDir()
	p := uitest.New(t, uitest.Options{Home: home})
	p.Show(NewList(p.Folder))
	p.Awaits("No replays yet")
	path := keep(t, home, "sent", uitest.Recorded(2, "Car ").Encode())
	p.Click("Open a file")
	p.Awaits("Up one folder")
	p.Write(path)
	p.Press(widget.Accept)
	p.Awaits("POSITION")
	p.Press(widget.Back)
	p.Awaits("No replays yet")
	p.Frame(device.State{Dropped: []string{path}})
	p.Awaits("POSITION")
}

func TestAReplayIsHeardOnlyAtNormalSpeed(t *testing.T) {
	p, v := watch(t)
	s := p.Speakers()
	if uitest.Silent(p.Hear(s, 0)) {
		t.Error("the replay is silent")
	}
	v.changeSpeed(1)
	p.Hear(s, 0)
	if !uitest.Silent(p.Hear(s, 0)) {
		t.Error("it is heard at double speed")
	}
}

func TestNoReplayScreenClipsOrOverlapsItsText(t *testing.T) {
	home := t.TempDir()
	p := uitest.New(t, uitest.Options{Home: home})
	p.Show(NewList(p.Folder))
	p.Awaits("No replays yet")
	p.CheckLayout("replays, empty", "No replays yet")

	r := uitest.Recorded(40, uitest.LongName) // more cars than the order has rows
	keep(t, home, strings.Repeat("W", 100), r.Encode())
	keep(t, home, "race-20260928-101500.000", []byte("junk"))
	p.Show(NewList(p.Folder))
	p.Awaits("Cannot be played")
	p.Click("Cannot be played")
	p.Awaits("not a Ghostline replay")
	p.CheckLayout("replays", "FILE'.")

	v := NewViewer(r, NewList(p.Folder))
	v.Followed, v.Tick, v.paused, v.speedPower = 1, uitest.GhostFrom+10, true, slowestPower
	p.Show(v)
	p.CheckLayout("viewer", "Ghost driving")
	v.Tick = v.last
	p.CheckLayout("viewer, at the end", "Watch again")
}

func TestTheEndOfATruncatedReplaySaysThatTheRaceWentOn(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	recorded := uitest.Recorded(3, "Car ")
	recorded.Truncated = true
	p.Show(NewViewer(recorded, NewList(p.Folder)))
	p.Wait(uitest.FrameTime)
	if p.Sees("size limit") {
		t.Errorf("at the start, the screen reads: %s", p.Text())
	}
	p.Press(widget.End)
	p.CheckLayout("the end of a truncated replay", "The recording reached its size limit")
}
