package widget

// Selected returns the row that Enter would pick.
func (l *List) Selected() int { return l.selected }
