package widget

// ScrollTo puts a row at the top of the list, or as near to it as the list's ends allow.
func (l *List) ScrollTo(row int) { l.top = row }
