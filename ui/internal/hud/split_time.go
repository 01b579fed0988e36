package hud

import "ghostline/ui/internal/paint"

// Delta writes a difference in time as the display does, for a screen that makes its own comparison.
func Delta(ms, decimals int) (string, paint.Colour) { return delta(ms, decimals) }
