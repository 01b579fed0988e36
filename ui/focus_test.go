package ui

import (
	"image"
	"testing"
	"time"

	"ghostline/game/city"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// turnAway gives the window the focus, and takes it away again.
func (p *player) turnAway() {
	for _, focused := range []bool{true, false} {
		p.SetFocused(focused)
		p.Wait(2 * uitest.FrameTime)
	}
}

func TestWhateverIsDrivenAlonePausesWhenTheWindowLosesTheFocus(t *testing.T) {
	throughMenu := func(entry, shown string) func(*player) {
		return func(p *player) {
			p.choose(entry)
			p.Awaits(shown)
			p.Press(widget.Accept)
		}
	}
	for name, c := range map[string]struct {
		options Options
		enter   func(*player)
	}{
		"a quick race": {Options{Start: Play}, func(*player) {}},
		"split screen": {Options{}, throughMenu("Split screen", "2 players")},
		"a time trial": {Options{}, throughMenu("Time trial", "Parkland")},
		"a city":       {Options{Start: City, CityMode: FreeDrive, City: city.Config{Size: 13, Cars: 5}}, func(*player) {}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlayer(t, c.options)
			c.enter(p)
			p.Awaits("km/h")
			p.turnAway()
			p.Until("the pause", func() bool { return p.Sees("Paused") && (p.Game() == nil || p.Game().Frame.Paused) })
			tick := p.Scene.Tick
			p.SetFocused(true)
			time.Sleep(3 * uitest.FrameTime)
			p.Wait(time.Second)
			if !p.Sees("Paused") || p.Scene.Tick != tick || p.KeepAwake {
				t.Fatalf("from tick %v to %v, keeping the display awake: %t: %s", tick, p.Scene.Tick, p.KeepAwake, p.Text())
			}
			p.Press(widget.Back)
			p.Until("the drive to go on", func() bool { return p.Scene.Tick > tick && p.KeepAwake })
		})
	}
}

func TestASoloRaceThatStartsWhileThePlayerIsAwayWaitsForThem(t *testing.T) {
	p := newPlayer(t, Options{Start: Play})
	p.SetFocused(true)
	p.SetFocused(false)
	p.Until("the pause", func() bool { return p.Sees("Paused") && p.Game().Frame.Paused })
	p.Press(widget.Back) // a gamepad works without the focus
	p.Awaits("km/h")
}

func TestLosingTheFocusStopsNoRaceThatNeedNotOrCannotWait(t *testing.T) {
	neverFocused := newPlayer(t, Options{Start: Play})
	neverFocused.SetFocused(false)
	neverFocused.Awaits("km/h")

	autopilot := newPlayer(t, Options{Start: Play, Autopilot: true})
	autopilot.Awaits("km/h")
	autopilot.turnAway()

	withOthers := newPlayer(t, Options{})
	withOthers.InRace()
	withOthers.turnAway()

	for name, p := range map[string]*player{"no window manager": neverFocused, "the autopilot": autopilot, "with others": withOthers} {
		p.Wait(2 * uitest.FrameTime)
		if p.Sees("Resume") || !p.Sees("km/h") {
			t.Errorf("%s: %s", name, p.Text())
		}
	}
}

func TestTheDisplayStaysAwakeOnlyWhileRacingOrHosting(t *testing.T) {
	expect := func(p *player, where string, awake bool) {
		t.Helper()
		p.Wait(2 * uitest.FrameTime)
		if p.KeepAwake != awake {
			t.Errorf("%s, the display is kept awake: %t", where, p.KeepAwake)
		}
	}
	p := newPlayer(t, Options{})
	expect(p, "on the menu", false)
	p.choose(quickRaceLabel)
	p.Awaits("Start the race")
	expect(p, "in a solo lobby", false)

	guest := newPlayer(t, Options{})
	s := guest.Crowd()
	expect(guest, "in another's lobby", false)
	s.StartRace(guest.Launcher.Race.Course)
	expect(guest, "in a race", true)
	guest.Press(widget.Back)
	expect(guest, "in the menu of a race that goes on", true)
	s.EndRace()
	expect(guest, "at the results", false)

	host := newPlayer(t, Options{Start: Host, Addr: "127.0.0.1:0"})
	host.Awaits("FRIENDS JOIN AT")
	expect(host, "in a hosted lobby", true)
	host.Click("Leave")
	expect(host, "after hosting", false)
}

func TestClicksLandAndTextFitsAtOddWindowSizes(t *testing.T) {
	for _, size := range []image.Point{{1601, 899}, {1707, 960}, {853, 533}, {1093, 615}} {
		p := newPlayer(t, Options{})
		p.WindowSize = size
		p.choose("Settings")
		p.CheckMarks("settings")
		p.Click("North-up camera")
		if !p.Settings.NorthUp {
			t.Errorf("at %v a click missed its control", size)
		}
	}
}
