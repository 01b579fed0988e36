package ui

import (
	"errors"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/game"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/widget"
)

func inSettings(t *testing.T, options Options) *player {
	t.Helper()
	p := newPlayer(t, options)
	p.wait(frameTime)
	p.click("Settings")
	return p
}

func (p *player) strike(key ebiten.Key, also widget.Keys) {
	p.frame(device.State{Struck: []ebiten.Key{key}, Input: widget.Input{Pressed: also}})
	p.wait(frameTime)
}

func TestArrowsReachEveryControlOfTheMenuAndTheSettings(t *testing.T) {
	p := newPlayer(t, Options{})
	for _, s := range []screen{newMenu(p.app), newSettings(p.app, newMenu(p.app))} {
		p.show(s)
		p.wait(frameTime)
		reach := func(keys ...widget.Keys) []string {
			found := []string{p.form.Focused()}
			for i := 0; i < len(found); i++ {
				for _, key := range keys {
					p.form.Focus(found[i])
					if p.press(key); !slices.Contains(found, p.form.Focused()) {
						found = append(found, p.form.Focused())
					}
				}
			}
			return slices.Sorted(slices.Values(found))
		}
		if all, got := reach(widget.Next), reach(widget.Up, widget.Down, widget.Left, widget.Right); len(all) < 10 || !slices.Equal(all, got) {
			t.Errorf("of %q, the arrows reach %q", all, got)
		}
	}
}

func TestTheMenuDescribesTheFocusedItem(t *testing.T) {
	p := newPlayer(t, Options{})
	p.wait(frameTime)
	for range 12 {
		if p.press(widget.Next); p.sees("One race against bots") != (p.form.Focused() == quickRaceLabel) {
			t.Errorf("on %q, the menu reads: %s", p.form.Focused(), p.text())
		}
		checkMarks(p, "menu")
	}
}

func TestSettingsAreThereInTheNextRun(t *testing.T) {
	options := Options{Home: t.TempDir()}
	p := inSettings(t, options)
	p.press(widget.Left, widget.Left, widget.Left, widget.Right)
	p.click("North-up camera")
	p.click("Reduced motion")
	p.click("F3")
	p.strike(ebiten.KeyG, 0)
	p.frame(device.State{ToggleMute: true, ToggleFullScreen: true})
	p.close()

	want := home.Settings{Muted: true, FullScreen: true, NorthUp: true, ReducedMotion: true}
	want.SetVolume(90)
	want.Keys, _ = device.ParseBindings(map[string]string{"network_graph": "G"})
	next := newPlayer(t, options)
	if next.wait(frameTime); next.settings != want || !next.sees("G Network graph") || !next.sees("Unmute") {
		t.Errorf("the settings are %+v, and the menu reads: %s", next.settings, next.text())
	}
}

func TestRebindingRefusesCancelsSwapsAndRestores(t *testing.T) {
	p := inSettings(t, Options{})
	p.click("W")
	p.strike(ebiten.KeyEnter, widget.Accept)
	p.checkLayout("settings, refusing", "Enter is kept for the menus. Press another key.")
	if p.strike(ebiten.KeyEscape, widget.Back); p.sees("Press a") || !p.sees("Volume") || p.settings.Keys != (device.Bindings{}) {
		t.Errorf("after Esc: %s", p.text())
	}
	p.press(widget.Accept)
	focus := p.form.Focused()
	p.strike(ebiten.KeyArrowDown, widget.Down)
	p.checkLayout("settings, swapped", "“Brake, reverse” of player 2 had that key")
	if got := p.seatControls(0) + ", " + p.seatControls(1); got != "↓ A S D, ↑ ← W →" || p.form.Focused() != focus {
		t.Errorf("the players have %s, and the focus is on %s", got, p.form.Focused())
	}
	if p.click("Restore the default keys"); p.seatControls(1) != "Arrow keys" || p.settings.Keys != (device.Bindings{}) {
		t.Errorf("restored %v", p.settings.Keys.Stored())
	}
}

func TestTheLongestKeyNamesFit(t *testing.T) {
	p := newPlayer(t, Options{})
	var err error
	p.settings.Keys, err = device.ParseBindings(map[string]string{
		"player_1_brake": "Backspace", "player_2_brake": "PageDown", "network_graph": "ScrollLock",
	})
	if err != nil {
		t.Fatal(err)
	}
	p.checkLayout("menu", "Backspace / PageDown")
	p.click("Settings")
	p.checkLayout("settings", "ScrollLock")
}

func TestTheVolumeFollowsADragAndIsHeard(t *testing.T) {
	p := inSettings(t, Options{})
	p.settings.Muted = true
	s := openSpeakers(p.app, noDevice)
	if !silent(p.hear(s, widget.Down)) {
		t.Error("a muted game is heard")
	}
	at := p.find("Volume")
	at.X += 130
	p.frame(device.State{Input: widget.Input{Pointer: at, Click: true}})
	if v := p.settings.Volume(); v < 20 || v > 80 || silent(p.hear(s, 0)) {
		t.Errorf("a click in the middle gives %d%%, or no sound", v)
	}
	p.frame(device.State{Input: widget.Input{Pointer: at, Click: true}, ButtonDown: true})
	if p.frame(device.State{ButtonDown: true}); p.settings.Volume() != 0 {
		t.Errorf("a drag past the end gives %d%%", p.settings.Volume())
	}
}

// watched is a screen that counts what happens to it.
type watched struct{ frames, presses, closes int }

func (w *watched) close(*app) { w.closes++ }

func (w *watched) update(a *app) {
	if w.frames++; a.form.Take(widget.Back) || a.keys.Pressed != 0 {
		w.presses++
	}
}

func TestTheScreenBehindTheSettingsRunsOnAndIsClosedOnce(t *testing.T) {
	p, behind := newPlayer(t, Options{}), &watched{}
	p.show(behind)
	p.wait(frameTime)
	p.show(newSettings(p.app, behind))
	p.wait(frameTime)
	if p.press(widget.Back); p.screen != behind || *behind != (watched{frames: 4}) {
		t.Errorf("back from the settings: %+v", behind)
	}
	p.show(newSettings(p.app, behind))
	p.wait(frameTime)
	p.interrupt(&message{})
	if p.wait(frameTime); behind.closes != 1 {
		t.Errorf("it was closed %d times", behind.closes)
	}
}

func TestTwoPlayersDriveACarEachAndOneHasBothSetsOfKeys(t *testing.T) {
	p := newPlayer(t, Options{})
	p.keys = device.State{Driving: device.Throttle | device.Brake, Seats: [2]device.Hands{{Driving: device.Throttle}, {Driving: device.Brake}}}
	for seats, want := range map[int][2]game.Input{1: {game.NewInput(0, 1, 1)}, 2: {game.NewInput(0, 1, 0), game.NewInput(0, 0, 1)}} {
		p.drive(seats, true)
		for seat := range want {
			if got, _ := p.drivers[seat].Drive(nil); got != want[seat] {
				t.Errorf("seat %d of %d has %+v", seat, seats, got)
			}
		}
	}
}

func TestPastingFillsTheFocusedFieldOrSaysWhyNot(t *testing.T) {
	p := newPlayer(t, Options{})
	p.clipboard.Read = func() (string, error) { return " Zoë\x1b Ång\n", nil }
	p.wait(frameTime)
	p.click(defaultName)
	p.frame(device.State{Paste: true})
	p.until("the name", func() bool { return p.name == "Zoë Ång" })
	p.clipboard.Read = func() (string, error) { return "", errors.New("it is empty") }
	p.frame(device.State{Paste: true})
	p.awaits("It is empty.")
}
