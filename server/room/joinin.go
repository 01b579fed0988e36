package room

import (
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/room/roster"
)

// spareCars is how many people may join a hot-lap round after its start. Each spare car costs a little of every tick.
const spareCars = 8

// spares returns how many cars the next race keeps for latecomers. A championship's table takes them between rounds.
func (r *Room) spares() int {
	if r.config.Policy.OneDriver || r.championship.running() {
		return 0
	}
	return spareCars
}

// joinIn gives a player who is watching a hot-lap round its spare cars, and reports whether it had enough. Everyone is
// told who drives them, but the player has yet to be admitted to them.
func (a *activeRace) joinIn(p *roster.Player) bool {
	if !a.open() || p.Racing || p.Seats == 0 || a.online.Spares() < p.Seats {
		return false
	}
	for _, who := range p.Profiles() {
		p.Cars = append(p.Cars, a.online.Enter(game.Entrant{Name: who.Name, Colour: a.freeColour(who.Colour)}))
	}
	if car := p.Cars[0]; car < len(a.keys) && !slices.Contains(a.keys, p.Key) {
		a.keys[car] = p.Key
	}
	p.Racing = true
	p.Ready = false
	a.players.Changed = true
	a.players.Broadcast(wire.Notice{Entrants: a.sim.Entrants})
	a.players.Announce(reason.JoinedRound(p.Name))
	return true
}

// freeColour returns the nearest colour that no car of the race has. The lobby does not know those of the bots.
func (a *activeRace) freeColour(want int) int {
	var taken []int
	for _, e := range a.sim.Entrants[:game.Taken(a.sim.Entrants)] {
		taken = append(taken, e.Colour)
	}
	return roster.FreeColour(want, 1, taken)
}

// setReady makes a player ready for the next race or, during a hot-lap round that they are watching, puts them in it.
func (r *Room) setReady(p *roster.Player, ready bool) {
	if ready && r.race.joinIn(p) {
		if r.race.lending != nil {
			r.race.lending.takeBackFrom(p)
		}
		r.race.admit(p)
		return
	}
	r.lobby.setReady(p, ready)
}
