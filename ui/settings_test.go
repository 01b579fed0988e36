package ui

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/net/wire"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/screens/settings"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func inSettings(t *testing.T, options Options) *player {
	t.Helper()
	p := newPlayer(t, options)
	p.Wait(uitest.FrameTime)
	p.Click("Settings")
	return p
}

func (p *player) open(subpage string) {
	p.Click(subpage)
	p.Wait(uitest.FrameTime)
}

func (p *player) strike(key ebiten.Key, also widget.Keys) {
	p.Frame(device.State{PressedKeys: []ebiten.Key{key}, Input: widget.Input{Pressed: also}})
	p.Wait(uitest.FrameTime)
}

func TestArrowsReachEveryControlOfTheMenuAndTheSettings(t *testing.T) {
	p := newPlayer(t, Options{})
	for _, s := range []shell.Screen{p.Menu(), settings.New(p.Menu())} {
		p.Show(s)
		p.Wait(uitest.FrameTime)
		reach := func(keys ...widget.Keys) []string {
			found := []string{p.Form.Focused()}
			for i := 0; i < len(found); i++ {
				for _, key := range keys {
					p.Form.Focus(found[i])
					p.Press(key)
					if !slices.Contains(found, p.Form.Focused()) {
						found = append(found, p.Form.Focused())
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
	p.Wait(uitest.FrameTime)
	for range 12 {
		p.Press(widget.Next)
		if p.Sees("One race against bots") != (p.Form.Focused() == "quick race") {
			t.Errorf("on %q, the menu reads: %s", p.Form.Focused(), p.Text())
		}
		p.CheckMarks("menu")
	}
}

func TestSettingsAreThereInTheNextRun(t *testing.T) {
	options := Options{Home: t.TempDir()}
	p := inSettings(t, options)
	p.Press(widget.Left, widget.Left, widget.Left, widget.Right)
	p.Click("North-up camera")
	p.Click("Reduced motion")
	p.Click("Automatic")
	p.Click("Normal")
	p.Form.Focus("Braking aid of player 2")
	p.Press(widget.Accept)
	p.open("Keys")
	p.Click("F3")
	p.strike(ebiten.KeyG, 0)
	p.Frame(device.State{ToggleMute: true, ToggleFullScreen: true})
	p.Close()

	want := datafolder.Settings{Muted: true, FullScreen: true, NorthUp: true, ReducedMotion: true}
	want.SetVolume(90)
	want.Quality, want.CameraDistance = datafolder.Low, datafolder.Far
	for seat := range want.Aids {
		want.Aids[seat] = datafolder.Aids{BrakingLine: true, Steering: true, Braking: seat != 1}
	}
	want.Keys, _ = device.ParseBindings(map[string]string{"network_graph": "G"})
	next := newPlayer(t, options)
	next.Wait(uitest.FrameTime)
	if next.Settings != want || !next.Sees("G Network graph") || !next.Sees("Unmute") {
		t.Errorf("the settings are %+v, and the menu reads: %s", next.Settings, next.Text())
	}
}

func TestRebindingRefusesCancelsSwapsAndRestores(t *testing.T) {
	p := inSettings(t, Options{})
	p.open("Keys")
	p.Click("W")
	p.strike(ebiten.KeyEnter, widget.Accept)
	p.CheckLayout("settings, refusing", "Enter is kept for the menus. Press another key.")
	p.strike(ebiten.KeyEscape, widget.Back)
	if p.Sees("Press a") || !p.Sees("Handbrake") || p.Settings.Keys != (device.Bindings{}) {
		t.Errorf("after Esc: %s", p.Text())
	}
	p.Press(widget.Accept)
	focus := p.Form.Focused()
	p.strike(ebiten.KeyArrowDown, widget.Down)
	p.CheckLayout("settings, swapped", "“Brake, reverse” of player 2 had that key")
	if got := p.SeatControls(0) + ", " + p.SeatControls(1); got != "↓ A S D, ↑ ← W →" || p.Form.Focused() != focus {
		t.Errorf("the players have %s, and the focus is on %s", got, p.Form.Focused())
	}
	p.Click("Restore the default keys")
	if p.SeatControls(1) != "Arrow keys" || p.Settings.Keys != (device.Bindings{}) {
		t.Errorf("restored %v", p.Settings.Keys.Stored())
	}
}

func TestTheLongestKeyNamesFit(t *testing.T) {
	p := newPlayer(t, Options{})
	var err error
	p.Settings.Keys, err = device.ParseBindings(map[string]string{
		"player_1_brake": "Backspace", "player_2_brake": "PageDown", "network_graph": "ScrollLock",
	})
	if err != nil {
		t.Fatal(err)
	}
	p.CheckLayout("menu", "Backspace / PageDown")
	p.Click("Settings")
	p.CheckLayout("settings", "Braking aid")
	p.open("Keys")
	p.CheckLayout("keys", "ScrollLock")
}

func TestTheVolumeFollowsADragAndIsHeard(t *testing.T) {
	p := inSettings(t, Options{})
	p.Settings.Muted = true
	s := p.Speakers()
	if !uitest.Silent(p.Hear(s, widget.Down)) {
		t.Error("a muted game is heard")
	}
	at := p.Find("Volume")
	at.X += 130
	p.Frame(device.State{Input: widget.Input{Pointer: at, Click: true}})
	if v := p.Settings.Volume(); v < 20 || v > 80 || uitest.Silent(p.Hear(s, 0)) {
		t.Errorf("a click in the middle gives %d%%, or no sound", v)
	}
	p.Frame(device.State{Input: widget.Input{Pointer: at, Click: true, ButtonDown: true}})
	p.Frame(device.State{Input: widget.Input{ButtonDown: true}})
	if p.Settings.Volume() != 0 {
		t.Errorf("a drag past the end gives %d%%", p.Settings.Volume())
	}
}

// watched is a screen that counts what happens to it.
type watched struct{ frames, presses, closes int }

func (w *watched) Close(*shell.Window) { w.closes++ }

func (w *watched) Update(a *shell.Window) {
	w.frames++
	if a.Form.Take(widget.Back) || a.Keys.Pressed != 0 {
		w.presses++
	}
}

func TestTheScreenBehindTheSettingsRunsOnAndIsClosedOnce(t *testing.T) {
	p, behind := newPlayer(t, Options{}), &watched{}
	p.Show(behind)
	p.Wait(uitest.FrameTime)
	p.Show(settings.New(behind))
	p.Wait(uitest.FrameTime)
	p.Press(widget.Back)
	if p.Screen() != behind || *behind != (watched{frames: 4}) {
		t.Errorf("back from the settings: %+v", behind)
	}
	p.Show(settings.New(behind))
	p.Wait(uitest.FrameTime)
	p.Interrupt(uitest.Label("A message"))
	p.Wait(uitest.FrameTime)
	if behind.closes != 1 {
		t.Errorf("it was closed %d times", behind.closes)
	}
}

func TestPastingFillsTheFocusedFieldOrSaysWhyNot(t *testing.T) {
	p := newPlayer(t, Options{})
	p.Clipboard.Read = func() (string, error) { return " Zoë\x1b Ång\n", nil }
	p.Wait(uitest.FrameTime)
	p.Click(shell.DefaultName)
	p.Frame(device.State{Paste: true})
	p.Until("the name", func() bool { return p.Name == "Zoë Ång" })
	p.Clipboard.Read = func() (string, error) { return "", errors.New("it is empty") }
	p.Frame(device.State{Paste: true})
	p.Awaits("It is empty.")
}

func TestAPasteWaitsForTheCutBeforeIt(t *testing.T) {
	p := newPlayer(t, Options{Name: "Zoë"})
	var held atomic.Pointer[string]
	held.Store(new("older"))
	written := make(chan struct{})
	p.Clipboard.Read = func() (string, error) { return *held.Load(), nil }
	p.Clipboard.Write = func(text string) error {
		<-written
		held.Store(&text)
		return nil
	}
	p.Wait(uitest.FrameTime)
	p.Click("Zoë")
	p.Press(widget.SelectAll, widget.Cut)
	p.Frame(device.State{Paste: true})
	time.AfterFunc(50*time.Millisecond, func() { close(written) })
	p.Until("the paste", func() bool { return p.Name != "" })
	if p.Name != "Zoë" {
		t.Errorf("%q was pasted", p.Name)
	}
}

func TestTheNameIsRememberedAndDamageIsShown(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "settings.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Run("first evening", func(t *testing.T) {
		p := newPlayer(t, Options{Home: folder})
		p.Awaits("was damaged")
		p.Click(shell.DefaultName)
		p.Write("Zoë 山田")
	})
	t.Run("a name for one run", func(t *testing.T) {
		p := newPlayer(t, Options{Home: folder, Name: "Visitor"})
		p.Awaits("Visitor")
		p.Settings.Colour++
	})
	p := newPlayer(t, Options{Home: folder})
	p.Wait(uitest.FrameTime)
	if !p.Sees("Zoë 山田") || p.Sees("damaged") {
		t.Errorf("the next evening's menu reads: %s", p.Text())
	}
}

func TestTheCameraSettingsReachEveryView(t *testing.T) {
	p := newPlayer(t, Options{})
	p.Settings.ReducedMotion = true
	p.SplitRace()
	p.Frame(device.State{ToggleCamera: true})
	replay := watch(t)
	replay.Settings.ReducedMotion = true
	replay.Hold(device.State{ToggleCamera: true}, 2*uitest.FrameTime) // the first press is for the trackside cameras
	for i, s := range []*shell.Scene{p.Scene, p.Beside[0], replay.Scene} {
		if !s.Camera.NorthUp || !s.Camera.Calm {
			t.Errorf("view %d: north up %t, calm %t", i, s.Camera.NorthUp, s.Camera.Calm)
		}
	}
	p.Backdrop.Demo = shell.NewDemo(p.Launcher.Race.Course)
	p.Connector.Leave(&p.Window)
	p.ShowMenu()
	p.Wait(uitest.FrameTime)
	before := p.Scene.Cars[0].Pos
	p.Wait(time.Second)
	if p.Scene.Cars[0].Pos != before {
		t.Error("with reduced motion, the race behind the menu moves")
	}
}

func TestEveryCarBearsTheNumberOfItsColour(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.InRace()
	s.Shows.Entrants[0].Colour = 7
	s.Shows.Ghosts = []wire.Ghost{{Of: 0, Car: s.Shows.Cars[0]}}
	p.Wait(uitest.FrameTime)
	onMenu := newPlayer(t, Options{})
	onMenu.Backdrop.Demo = shell.NewDemo(p.Launcher.Race.Course)
	onMenu.Wait(uitest.FrameTime)
	for _, car := range slices.Concat(p.Scene.Cars, onMenu.Scene.Cars, watch(t).Scene.Cars) {
		if car.Number != car.Colour+1 {
			t.Errorf("colour %d bears number %d", car.Colour, car.Number)
		}
	}
}

func watch(t *testing.T) *player {
	t.Helper()
	p := newPlayer(t, Options{Start: Watch, Replay: uitest.Recorded(3, "Car ")})
	p.Wait(uitest.FrameTime)
	return p
}

func TestNoAudioOpensNoDevice(t *testing.T) {
	if newPlayer(t, Options{NoAudio: true}).Speakers() != nil {
		t.Error("there are speakers")
	}
}

func TestTheMenuIsSilentButForItsControls(t *testing.T) {
	p := newPlayer(t, Options{})
	p.Backdrop.Demo = shell.NewDemo(p.Launcher.Race.Course)
	s := p.Speakers()
	if !uitest.Silent(p.Hear(s, 0)) || p.Scene == nil {
		t.Error("the backdrop is heard, or missing")
	}
	if uitest.Silent(p.Hear(s, widget.Down)) || !uitest.Silent(p.Hear(s, 0)) || uitest.Silent(p.Hear(s, widget.Accept)) {
		t.Error("a move and a press should each sound once")
	}
}

func TestAWheelIsSetUpOnTheScreenAndRemembered(t *testing.T) {
	options := Options{Home: t.TempDir()}
	p := inSettings(t, options)
	p.open("Pads and wheels")
	p.CheckLayout("no pad", "No pad or wheel is plugged in")
	wheel := device.Pad{Model: "0300", Name: "Racing Wheel", Levers: map[device.Lever]float64{"axis 0": 0, "axis 1": 1, "axis 2": 1}}
	press := func(key ebiten.Key, keys widget.Keys) {
		p.Frame(device.State{Pads: []device.Pad{wheel}, PressedKeys: []ebiten.Key{key}, Input: widget.Input{Pressed: keys}})
	}
	move := func(lever device.Lever, path ...float64) {
		for _, value := range path {
			wheel.Levers[lever] = value
			p.Hold(device.State{Pads: []device.Pad{wheel}}, 400*time.Millisecond)
		}
	}
	move("axis 0", 0)
	p.Form.Focus("set up")
	press(ebiten.KeyEnter, widget.Accept)
	move("axis 1", 1, -1, 1)
	press(ebiten.KeyEnter, widget.Accept) // the brake is left as it is
	move("axis 0", 0, -0.5, 0, 0.5, 0)
	p.CheckMarks("setting up")
	if !p.Sees("For “Rescue”") || !p.Sees("Axis 1 −") {
		t.Errorf("it reads: %s", p.Text())
	}
	press(ebiten.KeyEscape, widget.Back)
	p.Form.Focus("Steering")
	press(ebiten.KeyArrowRight, widget.Right)
	p.Close()

	got := newPlayer(t, options).Settings.Pads.Of(&wheel)
	want := [device.Functions]device.Source{{Lever: "axis 1", Rest: 1, Full: -1}, {}, {Lever: "axis 0", Full: -0.5}, {Lever: "axis 0", Full: 0.5}}
	if got.Sources != want || got.SteerDeadZone != 0.03 {
		t.Errorf("the next run has %+v", got)
	}
}
