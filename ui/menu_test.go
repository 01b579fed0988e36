package ui

import (
	"testing"

	"ghostline/ui/internal/widget"
)

func TestResearchIsBehindOneEntry(t *testing.T) {
	p := newPlayer(t, Options{})
	p.CheckLayout("the menu", "Host a game")
	for _, entry := range []string{"Ghost lab", "Field test"} {
		p.ShowMenu()
		p.Press(widget.Down)
		if p.Sees(entry) {
			t.Errorf("the menu itself offers %s", entry)
		}
		p.choose("Research")
		p.CheckLayout("research", entry)
		p.Click(entry)
		p.Until(entry, func() bool { return p.Sees(entry) && !p.Sees("Research") })
	}
}
