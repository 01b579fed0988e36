package widget

// ScrollTo puts a row at the top of the list, or as near to it as the list's ends allow.
func (l *List) ScrollTo(row int) { l.top = row }

// Select moves the selection to a row, and scrolls as far, so that a row that has moved in a live list stays where it
// was on the screen.
func (l *List) Select(row int) { l.selected, l.top = row, l.top+row-l.selected }
