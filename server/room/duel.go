package room

import (
	"errors"
	"math"

	"ghostline/server/race"
)

// StartDuel starts an experiment's race of two bots with one character, which all who have joined watch. The bot in
// the remote grid slot, 0 or 1, is lent like any other. Its rival stays on the server.
func (r *Room) StartDuel(remote int) error {
	if r.race != nil || remote != 0 && remote != 1 {
		return errors.New("a duel needs a room with no race, and a grid slot of 0 or 1")
	}
	grid := race.NameBots(2, nil)
	grid[1].Persona = grid[0].Persona
	if err := r.begin(r.started+1, r.lobby.settings, race.Options{Grid: grid}); err != nil {
		return err
	}
	if r.race.lending == nil {
		r.end(nil)
		return errors.New("a duel needs bots that can be lent")
	}
	r.race.lending.loans[1-remote].stays = math.MaxInt32
	r.players.Changed = true
	r.race.seat(nil)
	return nil
}
