package ui

// newTrials returns the screen that chooses a time trial.
func newTrials(a *app) screen { return newMenu(a) }
