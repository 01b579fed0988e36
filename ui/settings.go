package ui

// newSettings returns the settings screen, which leads back to another.
func newSettings(_ *app, back screen) screen { return back }
