package widget

import "ghostline/ui/internal/paint"

// Confirm is a button for what cannot be undone. It takes two presses, and asks its question between them.
type Confirm struct{ asked bool }

// Confirm draws such a button, and reports whether it has had its second press.
func (f *Form) Confirm(c *Confirm, id string, r paint.Rect, label, question string) bool {
	c.asked = c.asked && f.Focused() == id
	if c.asked {
		label = question
	}
	if !f.Button(id, r, label) {
		return false
	}
	c.asked = !c.asked
	return !c.asked
}
