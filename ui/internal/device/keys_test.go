package device

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/widget"
)

func strike(b Bindings, keys ...ebiten.Key) (s State) {
	s.readKeys(&b, keys, slices.Clone(keys))
	return s
}

func TestEachSetOfKeysWorksItsOwnSeatAndBothWorkALonePlayersCar(t *testing.T) {
	s := strike(Bindings{}, ebiten.KeyArrowUp, ebiten.KeyShift, ebiten.KeyShiftRight, ebiten.KeyA, ebiten.KeyS)
	want := [Seats]Hands{{Driving: SteerLeft | Brake, Tapped: SteerLeft | Brake}, {Driving: Throttle | Rescue, Tapped: Throttle | Rescue}}
	if s.Seats != want || s.Driving != Throttle|Rescue|SteerLeft|Brake || slices.Contains(s.Struck, ebiten.KeyShift) {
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
		if got := pastes(c.held, []ebiten.Key{c.key}, func(ebiten.Key) string { return c.types }); got != c.want {
			t.Errorf("%s: pastes is %v", name, got)
		}
	}
}

func TestAHugeClipboardComesAsOneShortLine(t *testing.T) {
	c := Clipboard{Read: func() (string, error) { return strings.Repeat("\r\né\tb", 1<<16), nil }}
	c.Ask()
	var text []rune
	for deadline := time.Now().Add(10 * time.Second); text == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		text, _ = c.Take()
	}
	if !strings.HasPrefix(string(text), "é b é b") || len(text) > maxPasteBytes {
		t.Errorf("got %d characters: %.20q", len(text), string(text))
	}
}
