package roster

import (
	"cmp"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
)

const (
	// SilentTicks is how long a connection may say nothing before it gives way to another with its key.
	SilentTicks = 30
	// InFlightTicks is how long the last words of a game that was just restarted may still arrive.
	InFlightTicks = 8
)

// Recognise returns the player whom a waiting connection stands for, or nil for a newcomer. Games that share a data
// folder share a key, so one that is connected keeps its place for as long as it speaks; until that shows, sure is
// false. With oneEach, a key is one player whatever happens. The banned are never recognised.
func (r *Roster) Recognise(p *Player, oneEach bool, banned func(wire.PlayerID) bool) (old *Player, sure bool) {
	join := p.Waiting
	verifier := wire.Verifier(join.Key)
	// The likeliest is one with a car, then one of that name, and then the last to have been heard.
	likelier := func(a, b *Player) bool {
		switch named := a.Asked == join.Name; {
		case len(a.Cars) != len(b.Cars):
			return len(a.Cars) > len(b.Cars)
		case named != (b.Asked == join.Name):
			return named
		}
		return a.HeardAt > b.HeardAt
	}
	sure = true
	for other := range r.Known {
		switch {
		case verifier == "" || other.Verifier != verifier || banned(other.ID):
		case other.ID == join.Was, oneEach:
			return other, true
		case other.Here() && other.HeardAt > p.AskedAt+InFlightTicks, (other.Seats == 0) != (join.Seats == 0):
		case other.Here() && r.Now-other.HeardAt <= SilentTicks:
			sure = false
		case old == nil || likelier(other, old):
			old = other
		}
	}
	return old, sure
}

// Knows reports whether a request to join is that of a player who is here or has been.
func (r *Roster) Knows(join *wire.Join) bool {
	verifier := wire.Verifier(join.Key)
	for p := range r.Known {
		if verifier != "" && p.Verifier == verifier {
			return true
		}
	}
	return false
}

// Admit lets a waiting connection in, in an old player's place or, if that is nil, as a newcomer.
func (r *Roster) Admit(p, old *Player) {
	join, rating := p.Waiting, p.Rating
	p.Waiting = nil
	if old == nil {
		r.LastID++
		p.Member = Member{Verifier: wire.Verifier(join.Key), Seats: join.Seats}
		p.ID = r.LastID
		p.Colour = join.Colour
	} else {
		r.replace(old, p)
	}
	p.Rating = rating
	r.seat(p, join, old != nil)
}

// replace gives a new connection all that an old one had, with its place in the order of arrival.
func (r *Roster) replace(old, p *Player) {
	if i := slices.Index(r.Conns, old); i >= 0 {
		r.out.Disconnect(old.Conn, reason.Replaced)
		r.Conns[slices.Index(r.Conns, p)], r.Conns[i] = old, p
		r.disconnect(old, true)
	}
	r.Away = slices.DeleteFunc(r.Away, func(other *Player) bool { return other == old })
	p.Member = old.Member
	p.Dropped, p.LeftAt = false, 0
	p.Lender = Lender{TrustedAt: old.Lender.TrustedAt, Announced: old.Lender.Announced} // its offer comes anew
}

// seat gives a player a name and colour: their old ones, unless they have restarted under a new name between races.
func (r *Roster) seat(p *Player, join *wire.Join, back bool) {
	want, seating := p.Profile, wire.Seating{Seats: p.Seats, Others: p.Others}
	if carriesOn := back && (p.Racing || p.ID == join.Was); !carriesOn {
		if !back || join.Name != p.Asked && join.Name != p.Name {
			want, p.Asked = join.Profile, join.Name
		}
		p.Ready, p.OnResults = false, false
		seating.Seats = join.Seats
	}
	r.SetProfile(&p.Profile, want)
	for i, other := range seating.Others {
		if other.Name == "" {
			seating.Others[i].Colour = p.Colour
		}
	}
	r.SetSeating(p, seating)
}

// SetSeating adds, changes or removes the other players at a computer. Someone who only watches has no seat to share.
func (r *Roster) SetSeating(p *Player, want wire.Seating) {
	if p.Seats == 0 || p.Racing {
		return
	}
	p.Seats = want.Seats
	r.Changed = true
	clear(p.Others[p.Seats-1:])
	clear(p.Memories[p.Seats:]) // the next to take a seat may be someone else
	for i, other := range want.Others[:p.Seats-1] {
		if p.Others[i].Name == "" {
			p.Others[i].Colour = other.Colour // a newcomer is not stepping through the colours
		}
		other.Name = cmp.Or(other.Name, wire.SeatName(i+1))
		r.SetProfile(&p.Others[i], other)
	}
}

// SetProfile gives someone the name and colour that they ask for, or the nearest that is free. Those of a player who
// has left are taken for as long as a car waits for them.
func (r *Roster) SetProfile(who *wire.Profile, want wire.Profile) {
	var names []string
	var colours []int
	for p := range r.Known {
		note := func(other *wire.Profile) {
			if (p.Here() || p.Racing) && other != who && other.Name != "" {
				names = append(names, other.Name)
				colours = append(colours, other.Colour)
			}
		}
		note(&p.Profile)
		for i := range p.Others {
			note(&p.Others[i])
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
	who.Colour = FreeColour(want.Colour, step, append(r.hooks.BotColours(), colours...))
	who.Colour = FreeColour(who.Colour, step, colours)
	r.Changed = true
}

// FreeColour steps from a colour to the first that is not taken. If all are, it comes back to where it began.
func FreeColour(colour, step int, taken []int) int {
	for range game.Colours {
		if slices.Contains(taken, colour) {
			colour = (colour + step) % game.Colours
		}
	}
	return colour
}

// Rate shows a player's rating in the lobby.
func (r *Roster) Rate(key wire.PlayerKey, rating int) {
	for _, p := range r.Conns {
		if p.Key == key && p.Rating != rating {
			p.Rating = rating
			r.Changed = true
		}
	}
}
