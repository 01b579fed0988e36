package device

import (
	"github.com/ebitengine/purego/objc"
	"github.com/hajimehoshi/ebiten/v2"
)

// releaseKeyboard gives the keyboard back to the game's view, for the composer leaves its own view with it, and that
// would swallow all that is typed outside a field. It fails while another application is in front.
func releaseKeyboard() (released bool) {
	ebiten.RunOnMainThread(func() {
		application := objc.ID(objc.GetClass("NSApplication")).Send(objc.RegisterName("sharedApplication"))
		window := application.Send(objc.RegisterName("mainWindow"))
		window.Send(objc.RegisterName("makeFirstResponder:"), window.Send(objc.RegisterName("contentView")))
		released = window != 0
	})
	return released
}
