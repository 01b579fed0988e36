package device

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	// Seats is how many people can drive at one computer.
	Seats = 4
	// mainSeats have the handiest keys, which also serve a player who is alone.
	mainSeats = 2
)

// Action is something that the player can bind a key to: each seat's controls in their order, and then the rest.
type Action int

// The actions that belong to no seat, and the number of all actions.
const (
	Camera Action = Seats*controlCount + iota
	Graph
	Horn
	Actions
)

// ActionOf returns the action that works one control of a seat.
func ActionOf(seat int, control Controls) Action {
	return Action(seat*controlCount + control.index())
}

// Control is the reverse of ActionOf. It returns no control for an action that belongs to no seat.
func (a Action) Control() (seat int, control Controls) {
	if a >= Camera {
		return 0, 0
	}
	return int(a / controlCount), 1 << (a % controlCount)
}

// Function returns what does the action on a pad.
func (a Action) Function() Function {
	if a >= Camera {
		return padCamera + Function(a-Camera)
	}
	return Function(a % controlCount)
}

// String returns the action's name in the settings file.
func (a Action) String() string {
	if a >= Camera {
		return a.Function().String()
	}
	return fmt.Sprintf("player_%d_%s", a/controlCount+1, a.Function())
}

// Bindings gives each action a key of its own. Its zero value is the default keys.
type Bindings struct {
	offset [Actions]ebiten.Key // from the default key, so that equal bindings compare equal
}

var defaultKeys = [Actions]ebiten.Key{
	ebiten.KeyW, ebiten.KeyS, ebiten.KeyA, ebiten.KeyD, ebiten.KeyR, ebiten.KeySpace, // the left of the keyboard has the left of the screen
	ebiten.KeyArrowUp, ebiten.KeyArrowDown, ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyL, ebiten.KeyPeriod,
	ebiten.KeyY, ebiten.KeyH, ebiten.KeyG, ebiten.KeyJ, ebiten.KeyU, ebiten.KeyB,
	ebiten.KeyNumpad8, ebiten.KeyNumpad5, ebiten.KeyNumpad4, ebiten.KeyNumpad6, ebiten.KeyNumpad9, ebiten.KeyNumpad0,
	ebiten.KeyC, ebiten.KeyF3, ebiten.KeyQ,
}

func (a Action) defaultKey() ebiten.Key { return defaultKeys[a] }

// Key returns the key of an action.
func (b *Bindings) Key(a Action) ebiten.Key { return a.defaultKey() + b.offset[a] }

func (b *Bindings) set(a Action, key ebiten.Key) { b.offset[a] = key - a.defaultKey() }

// Action returns what a key is bound to.
func (b *Bindings) Action(key ebiten.Key) (a Action, bound bool) {
	for a := range Actions {
		if b.Key(a) == key {
			return a, true
		}
	}
	return 0, false
}

// LeaveRightShift moves player 2's rescue from Right Shift to its default key, if that is free. Five presses of Shift
// set off Windows' Sticky Keys.
func (b *Bindings) LeaveRightShift() {
	rescue := ActionOf(1, Rescue)
	if _, taken := b.Action(rescue.defaultKey()); !taken && b.Key(rescue) == ebiten.KeyShiftRight {
		b.set(rescue, rescue.defaultKey())
	}
}

// StudyBindings are the keys of a field test, in which Space marks a moment and so cannot be the handbrake.
func StudyBindings() (b Bindings) {
	b.set(ActionOf(0, Handbrake), ebiten.KeyX)
	return b
}

// UsesBackspace reports whether the player has bound the key that would otherwise restart a time trial.
func (b *Bindings) UsesBackspace() bool {
	_, bound := b.Action(ebiten.KeyBackspace)
	return bound
}

// Bind gives a key to an action. An action that had the key takes this one's old key, so that none is left without.
func (b *Bindings) Bind(a Action, key ebiten.Key) error {
	if use := reservedFor(key); use != "" {
		return fmt.Errorf("%s is kept for %s", plainName(key), use)
	}
	if other, bound := b.Action(key); bound {
		b.set(other, b.Key(a))
	}
	b.set(a, key)
	return nil
}

func reservedFor(key ebiten.Key) string {
	switch key {
	case ebiten.KeyEscape, ebiten.KeyEnter, ebiten.KeyNumpadEnter, ebiten.KeyTab:
		return "the menus"
	case muteKey:
		return "muting"
	case fullScreenKey:
		return "full screen"
	case ebiten.KeyMetaLeft, ebiten.KeyMetaRight, ebiten.KeyPrintScreen:
		return "the desktop"
	}
	return ""
}

// Stored returns the bindings as the settings file has them. Keys go by their places on a US keyboard.
func (b *Bindings) Stored() map[string]string {
	names := map[string]string{}
	for a := range Actions {
		names[a.String()] = b.Key(a).String()
	}
	return names
}

// ParseBindings is the reverse of Stored. It skips each entry that it cannot use, and its error names the first.
// An action that is not named has its default key, or if that is taken, one that the named actions have left.
func ParseBindings(names map[string]string) (b Bindings, problem error) {
	actions, taken := map[string]Action{}, map[ebiten.Key]bool{}
	for a := range Actions {
		actions[a.String()] = a
	}
	bind := func(action, name string) error {
		a, known := actions[strings.ToLower(strings.TrimSpace(action))]
		var key ebiten.Key
		switch err := key.UnmarshalText([]byte(strings.TrimSpace(name))); {
		case !known:
			return errors.New("there is no such action")
		case err != nil:
			return errors.New("there is no such key")
		case eitherSide(key):
			return fmt.Errorf("write %sLeft or %[1]sRight", key)
		case taken[key]:
			return errors.New("another action has that key")
		}
		taken[key] = reservedFor(key) == ""
		return b.Bind(a, key)
	}
	for _, action := range slices.Sorted(maps.Keys(names)) {
		if err := bind(action, names[action]); err != nil {
			problem = cmp.Or(problem, fmt.Errorf("%.30q: %.30q is skipped: %w", action, names[action], err))
		}
	}
	return b, problem
}

// eitherSide reports whether a key only stands for a pair of real ones.
func eitherSide(key ebiten.Key) bool {
	return key == ebiten.KeyShift || key == ebiten.KeyControl || key == ebiten.KeyAlt || key == ebiten.KeyMeta
}
