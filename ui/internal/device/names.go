package device

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// Name returns what a US keyboard has on an action's key.
func (b *Bindings) Name(a Action) string { return plainName(b.Key(a)) }

func plainName(key ebiten.Key) string {
	name := key.String()
	if short, ok := map[string]string{
		"ArrowUp": "↑", "ArrowDown": "↓", "ArrowLeft": "←", "ArrowRight": "→", "Escape": "Esc",
		"ShiftLeft": "L Shift", "ShiftRight": "R Shift", "ControlLeft": "L Ctrl", "ControlRight": "R Ctrl",
		"AltLeft": "L Alt", "AltRight": "R Alt", "MetaLeft": "L Meta", "MetaRight": "R Meta", "ContextMenu": "Menu",
		"NumpadAdd": "Num +", "NumpadSubtract": "Num -", "NumpadMultiply": "Num *", "NumpadDivide": "Num /",
		"NumpadDecimal": "Num .", "NumpadEqual": "Num =", "BracketLeft": "[", "BracketRight": "]", "IntlBackslash": "<",
		"Period": ".",
	}[name]; ok {
		return short
	}
	return strings.Replace(strings.TrimPrefix(name, "Digit"), "Numpad", "Num ", 1)
}

// layoutNames returns what the player's own layout has on each bound key, where the system tells.
func layoutNames(b *Bindings) (names [Actions]string) {
	for a := range Actions {
		if key := b.Key(a); !strings.HasPrefix(key.String(), "Numpad") { // or it would pass for the main row's
			names[a] = strings.ToUpper(strings.TrimSpace(ebiten.KeyName(key)))
		}
	}
	return names
}
