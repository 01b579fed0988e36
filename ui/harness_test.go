package ui

import (
	"testing"

	"ghostline/net/discovery"
	"ghostline/ui/internal/screens/browser"
	"ghostline/ui/internal/uitest"
)

const quickRaceLabel = "Quick race"

// player is at the whole window, as Run wires it.
type player struct {
	*uitest.Player
	features *features
}

func newPlayer(t testing.TB, options Options) *player {
	t.Helper()
	f, err := open(options)
	if err != nil {
		t.Fatal(err)
	}
	f.browser.SearchLAN = func() (browser.LAN, error) { return emptyLAN{}, nil }
	return &player{uitest.At(t, f.shell, f.launcher), f}
}

// choose takes one of the menu's entries.
func (p *player) choose(entry string) {
	p.T.Helper()
	p.Wait(uitest.FrameTime)
	p.Click(entry)
}

// emptyLAN has no games, and broadcasts nothing.
type emptyLAN struct{}

func (emptyLAN) Hosts() []discovery.Host { return nil }
func (emptyLAN) Close() error            { return nil }
func (emptyLAN) Err() error              { return nil }
