package client

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
)

// hostBots is what a race needs to run the host's bots.
type hostBots struct {
	seed        uint64
	modelLoaded bool // any model is in memory
	unpredicted bool
	view        game.State // scratch for what a bot is shown
}

// runHostBots starts and stops drivers, so that this client runs just the bots that the host has named.
func (c *Client) runHostBots(lent *wire.LentBots) error {
	if c.status.Phase != InRace {
		return nil
	}
	r := c.race
	invalid := func(b wire.LentBot) bool {
		return max(b.Car, b.Persona) >= len(r.entrants) || !r.entrants[b.Car].Bot || slices.Contains(r.mine, b.Car)
	}
	if len(lent.Bots) > c.config.RunBots || slices.ContainsFunc(lent.Bots, invalid) {
		return wire.ErrMalformed
	}
	if err := r.seatBots(lent); err != nil {
		c.Request(wire.Request{Offer: &wire.Offer{}}) // the player's own race goes on
		return fmt.Errorf("cannot run the host's bots: %w", err)
	}
	return nil
}

func (r *race) seatBots(lent *wire.LentBots) error {
	r.seats = slices.DeleteFunc(r.seats, func(s *seat) bool {
		takenBack := s.bot != nil && !slices.Contains(lent.Bots, *s.bot)
		if takenBack {
			r.closer.Close(s.driver)
		}
		return takenBack
	})
	build := func(persona int) (driver.Driver, error) {
		return driver.New(lent.Driver, driver.Seat{Race: r.Race, Car: persona, Seed: r.bots.seed, Live: true})
	}
	// The first driver may have a model to load. The host first names it on the grid, where that holds up no input.
	if !r.bots.modelLoaded {
		d, err := build(0)
		if err != nil {
			return err
		}
		r.closer.Close(d)
		r.bots.modelLoaded = true
	}
	for _, bot := range lent.Bots {
		if r.seatOf(bot.Car) != nil {
			continue
		}
		d, err := build(bot.Persona)
		if err != nil {
			return err
		}
		r.seats = append(r.seats, &seat{car: bot.Car, driver: d, bot: &bot})
	}
	return nil
}

// driveBots asks each bot that has not yet been asked for the next tick's input.
func (r *race) driveBots() {
	tick := r.cars.now.Tick + 1
	for _, s := range r.seats {
		if s.bot == nil || s.at(tick) != nil {
			continue
		}
		// Without an input the server takes the bot back, so a failure need not end the player's own race.
		if input, err := s.driver.Drive(r.shownTo(s.bot)); err == nil {
			s.past[tick%seatTicks] = tickRecord{tick: tick, input: input}
		}
	}
}

// shownTo returns the race as a bot sees it: as predicted for the tick at which its input will act. A driver's
// character is drawn from the number of its car, so it finds its car under its persona's number.
func (r *race) shownTo(bot *wire.LentBot) *game.State {
	view := &r.bots.view
	if r.bots.unpredicted {
		view.CopyFrom(&r.confirmed)
		for i := range r.snapshot.Updates {
			view.Cars[r.snapshot.Updates[i].Of] = r.snapshot.Updates[i].Car
		}
	} else {
		view.CopyFrom(&r.cars.now)
	}
	view.Cars[bot.Persona], view.Cars[bot.Car] = view.Cars[bot.Car], view.Cars[bot.Persona]
	return view
}

// ShowBotsSnapshots makes the bots that this client runs see the newest snapshot in place of the prediction, for the
// rest of the running race, so that an experiment can show what the prediction is worth.
func (c *Client) ShowBotsSnapshots() {
	if c.race != nil {
		c.race.bots.unpredicted = true
	}
}
