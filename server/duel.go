package server

import (
	"errors"
	"math"

	"ghostline/game"
)

// StartDuel starts an experiment's race of two bots with one character, which all who have joined watch. The bot in
// the remote grid slot, 0 or 1, is lent like any other. Its rival stays on the server.
func (r *Room) StartDuel(remote int) error {
	settings := r.config.Settings
	switch {
	case r.contest != nil || remote != 0 && remote != 1:
		return errors.New("a duel needs a room with no race, and a grid slot of 0 or 1")
	case r.config.Solo || !lendable(&settings):
		return errors.New("a duel needs bots that can be lent")
	}
	grid := botStarters(2, nil)
	grid[1].Persona = grid[0].Persona
	heat, err := NewHeat(settings, HeatOptions{Grid: grid, Live: true, Rewind: !settings.NoRewind})
	if err != nil {
		return err
	}
	r.started++
	r.contest, r.changed = newContest(heat, uint8(r.started), &settings), true
	r.contest.loans[1-remote].stays = game.Tick(math.MaxInt32)
	for p := range r.joined {
		r.send(p, r.contest.admit(&p.stream, nil))
	}
	return nil
}
