package server

import (
	"cmp"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
)

// setSeating adds, changes or removes the second player at a computer. Someone who only watches has no seat to share.
func (r *Room) setSeating(p *player, want wire.Seating) {
	if p.seats == 0 || p.Racing {
		return
	}
	p.seats, r.changed = want.Seats, true
	if p.seats == 1 {
		p.Second = wire.Profile{}
		return
	}
	if p.Second.Name == "" {
		p.Second.Colour = want.Second.Colour // a newcomer is not stepping through the colours
	}
	want.Second.Name = cmp.Or(want.Second.Name, wire.SecondName)
	r.setProfile(&p.Second, want.Second)
}

// setProfile gives someone the name and colour that they ask for, or the nearest that nobody else has.
func (r *Room) setProfile(who *wire.Profile, want wire.Profile) {
	var names []string
	var colours []int
	for p := range r.seated {
		for _, other := range []*wire.Profile{&p.Profile, &p.Second} {
			if other != who && other.Name != "" {
				names, colours = append(names, other.Name), append(colours, other.Colour)
			}
		}
	}
	base := cmp.Or(want.Name, "Player")
	who.Name = base
	for n := 2; slices.Contains(names, who.Name); n++ {
		who.Name = fmt.Sprintf("%s %d", wire.Clean(base, wire.MaxNameRunes-3), n)
	}
	// Someone who steps backwards through the colours skips a taken one backwards too.
	step := 1
	if (want.Colour+1)%game.Colours == who.Colour {
		step = game.Colours - 1
	}
	// A championship's bots keep their colours too, unless the players need them.
	who.Colour = freeColour(want.Colour, step, append(r.championship.botColours(), colours...))
	who.Colour, r.changed = freeColour(who.Colour, step, colours), true
}

// freeColour steps from a colour to the first that is not taken. If all are, it comes back to where it began.
func freeColour(colour, step int, taken []int) int {
	for range game.Colours {
		if slices.Contains(taken, colour) {
			colour = (colour + step) % game.Colours
		}
	}
	return colour
}
