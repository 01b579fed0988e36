package shell

import (
	"time"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/render/art"
)

// What moves only for show slows to a stop between these times after the player last did anything. A still picture is
// not drawn again, so a window that is left alone costs almost nothing.
const slowsAfter, restsAfter = 8 * time.Second, 10 * time.Second

// idleness follows how long a window has been left alone.
type idleness struct {
	// Ambient is the clock of what moves only for show. It stands still for reduced motion.
	Ambient time.Duration

	ambientElapsed time.Duration // in this frame
	touchedAt      time.Duration // when the player last did anything, or the screen changed
}

// noteIdleness takes a frame's input, before it replaces the last frame's.
func (w *Window) noteIdleness(keys *device.State) {
	pointed := keys.Pointer != w.Keys.Pointer || keys.ButtonDown || keys.Click || keys.Wheel != 0
	if pointed || keys.Pressed|keys.Held != 0 || len(keys.PressedKeys)+len(keys.Typed) > 0 || keys.Driving != 0 {
		w.touchedAt = w.Now
	}
	pace := art.Smoothstep(restsAfter.Seconds(), slowsAfter.Seconds(), (w.Now - w.touchedAt).Seconds())
	if w.Settings.ReducedMotion {
		pace = 0 // nothing moves behind what is being read
	}
	w.ambientElapsed = time.Duration(pace * float64(w.Elapsed))
	w.Ambient += w.ambientElapsed
}
