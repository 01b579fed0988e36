package device

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/widget"
)

func strike(b Bindings, keys ...ebiten.Key) (s State) {
	s.readKeys(&b, keys, slices.Clone(keys))
	return s
}

func TestEachSetOfKeysWorksItsOwnSeatAndBothWorkALonePlayersCar(t *testing.T) {
	s := strike(Bindings{}, ebiten.KeyArrowUp, ebiten.KeyShift, ebiten.KeyShiftRight, ebiten.KeyL, ebiten.KeyA, ebiten.KeyS)
	want := [Seats]SeatInput{{Driving: SteerLeft | Brake, Tapped: SteerLeft | Brake}, {Driving: Throttle | Rescue, Tapped: Throttle | Rescue}}
	if s.Seats != want || s.Driving != Throttle|Rescue|SteerLeft|Brake || slices.Contains(s.PressedKeys, ebiten.KeyShift) {
		t.Errorf("got %+v", s)
	}
}

func TestAReboundKeyLeavesTheMenusAlone(t *testing.T) {
	var b Bindings
	if err := b.Bind(Camera, ebiten.KeyArrowUp); err != nil {
		t.Fatal(err)
	}
	if s := strike(b, ebiten.KeyArrowUp); !s.ToggleCamera || s.Driving != 0 || s.Pressed != widget.Up {
		t.Errorf("the new key gives %+v", s)
	}
	if s := strike(b, ebiten.KeyC, ebiten.KeyF3); s.ToggleCamera || !s.ToggleGraph || s.Seats[1].Driving != Throttle {
		t.Errorf("the swapped key gives %+v", s)
	}
}

func TestAnyBindingsGiveEachActionItsOwnKeyAndSurviveTheFile(t *testing.T) {
	var b Bindings
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		if key := ebiten.Key(random.IntN(int(ebiten.KeyMax) + 1)); !eitherSide(key) {
			_ = b.Bind(Action(random.IntN(int(Actions))), key) // some are reserved
		}
		for a := range Actions {
			if first, _ := b.Action(b.Key(a)); first != a || reservedFor(b.Key(a)) != "" || b.Name(a) == "" {
				t.Fatalf("%v is wrong in %v", a, b.Stored())
			}
		}
		if read, err := ParseBindings(b.Stored()); read != b || err != nil {
			t.Fatalf("%v is read as %v, with %v", b.Stored(), read.Stored(), err)
		}
	}
}

func TestPastingFollowsTheLayout(t *testing.T) {
	ctrl := []ebiten.Key{ebiten.KeyControl}
	for name, c := range map[string]struct {
		held  []ebiten.Key
		key   ebiten.Key
		types string
		want  bool
	}{
		"US":             {ctrl, ebiten.KeyV, "v", true},
		"Mac":            {[]ebiten.Key{ebiten.KeyMeta}, ebiten.KeyV, "v", true},
		"Dvorak":         {ctrl, ebiten.KeyPeriod, "v", true},
		"Russian":        {ctrl, ebiten.KeyV, "м", true},
		"Dvorak's K":     {ctrl, ebiten.KeyV, "k", false},
		"AltGr":          {[]ebiten.Key{ebiten.KeyControl, ebiten.KeyAlt}, ebiten.KeyV, "v", false},
		"a plain letter": {nil, ebiten.KeyV, "v", false},
	} {
		s := State{PressedKeys: []ebiten.Key{c.key}}
		if s.readChord(c.held, func(ebiten.Key) string { return c.types }); s.Paste != c.want {
			t.Errorf("%s: Paste is %v", name, s.Paste)
		}
	}
}

func TestAHugeClipboardComesAsOneShortLine(t *testing.T) {
	c := Clipboard{Read: func() (string, error) { return strings.Repeat("\r\né\tb", 1<<16), nil }}
	text, _ := c.Line()
	if !strings.HasPrefix(string(text), "é b é b") || len(text) > maxPasteBytes {
		t.Errorf("got %d characters: %.20q", len(text), string(text))
	}
}

func TestControlOrCommandSelectsCopiesAndCuts(t *testing.T) {
	for key, want := range map[ebiten.Key]widget.Keys{ebiten.KeyA: widget.SelectAll, ebiten.KeyC: widget.Copy, ebiten.KeyX: widget.Cut} {
		for modifier, want := range map[ebiten.Key]widget.Keys{ebiten.KeyControl: want, ebiten.KeyMeta: want, ebiten.KeyShift: 0} {
			s := State{PressedKeys: []ebiten.Key{key}}
			if s.readChord([]ebiten.Key{modifier}, ebiten.Key.String); s.Pressed != want {
				t.Errorf("%v with %v presses %b", key, modifier, s.Pressed)
			}
		}
	}
}

func TestNoDefaultKeySetsOffStickyKeys(t *testing.T) {
	if s := strike(Bindings{}, ebiten.KeyShiftLeft, ebiten.KeyShiftRight); s.Tapped != 0 || s.ToggleCamera || s.ToggleGraph {
		t.Errorf("Shift gives %+v", s)
	}
}

// The script does as pbpaste and pbcopy do: without a UTF-8 locale, they spoil whatever is not ASCII.
func TestTheMacsClipboardKeepsAccentsWithNoLocale(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell")
	}
	const script = "#!/bin/sh\ncase ${LC_ALL:-$LC_CTYPE} in *UTF-8) cat ;; *) tr -cd ' -~' ;; esac\n"
	tool := filepath.Join(t.TempDir(), "pbpaste")
	if err := os.WriteFile(tool, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LC_ALL", "")
	t.Setenv("LC_CTYPE", "")
	if got, err := pasteboard(tool, "Zoë 山田"); got != "Zoë 山田" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestKeysDuringACompositionBelongToTheInputMethod(t *testing.T) {
	composing := widget.Composition{Text: []rune("やま")}
	for name, c := range map[string]struct {
		method       inputMethod
		wasComposing bool
		want         widget.Keys
	}{
		"choosing":     {inputMethod{composing: composing}, true, 0},
		"beginning":    {inputMethod{composing: composing}, false, 0},
		"committing":   {inputMethod{committed: []rune("山")}, true, 0},
		"cancelling":   {inputMethod{}, true, 0},
		"plain typing": {inputMethod{committed: []rune("a")}, false, widget.Accept | widget.Back},
	} {
		s := strike(Bindings{}, ebiten.KeyEnter, ebiten.KeyEscape)
		s.Typed = []rune("twice")
		if c.method.merge(&s, c.wasComposing); s.Pressed != c.want || !slices.Equal(s.Typed, c.method.committed) {
			t.Errorf("%s: pressed %b and typed %q", name, s.Pressed, string(s.Typed))
		}
	}
}

func TestAClickThatEndsACompositionFollowsItsText(t *testing.T) {
	m := inputMethod{committed: []rune("山")}
	first, second := State{Input: widget.Input{Click: true}}, State{}
	m.merge(&first, true)
	m.merge(&second, false)
	if first.Click || string(first.Typed) != "山" || !second.Click {
		t.Errorf("the frames were %+v and %+v", first.Input, second.Input)
	}
}

func TestThePlayersBeyondTheSecondDoNotWorkALonePlayersCar(t *testing.T) {
	s := strike(Bindings{}, ebiten.KeyU, ebiten.KeyNumpad0, ebiten.KeySpace)
	if s.Seat(0, 1).Driving != Handbrake || s.Seat(2, Seats).Driving != Rescue || s.Seat(3, Seats).Driving != Handbrake {
		t.Errorf("got %+v", s.Seats)
	}
}

func TestKeysStoredWithFewerActionsAreKeptAndNewActionsGetOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		stored := map[string]string{}
		keys := random.Perm(int(Actions)) // only default keys, so that they collide
		for a := range Actions {
			if seat, control := a.Control(); seat < mainSeats && control != Handbrake && a != Horn {
				stored[a.String()] = defaultKeys[keys[a]].String()
			}
		}
		b, err := ParseBindings(stored)
		for a := range Actions {
			first, _ := b.Action(b.Key(a))
			if want, old := stored[a.String()]; err != nil || first != a || old && b.Key(a).String() != want {
				t.Fatalf("%v is read as %v, with %v", stored, b.Stored(), err)
			}
		}
	}
}
