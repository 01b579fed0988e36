package ui

// newChampionship returns the way into a solo championship.
func newChampionship(a *app) screen { return newMenu(a) }
