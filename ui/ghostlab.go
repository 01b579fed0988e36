package ui

// newGhostLab returns the ghost lab.
func newGhostLab(a *app) screen { return newMenu(a) }
