package main

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/net/link"
	"ghostline/net/session"
)

// guestFlags are taken by the commands that join somebody else's game.
type guestFlags struct {
	Link    string `placeholder:"SPEC" help:"Make the network worse: wifi, mobile, party, awful, or such as 150ms,jitter=30ms,loss=5%."`
	RunBots int    `placeholder:"N" help:"Offer to run up to so many of the host's bots on this machine."`
}

func (f *guestFlags) config() (session.Config, error) {
	if f.RunBots < 0 || f.RunBots > game.MaxCars {
		return session.Config{}, cli.Usage(fmt.Errorf("--run-bots is %d; it must be from 0 to %d", f.RunBots, game.MaxCars))
	}
	config := session.Config{RunBots: f.RunBots}
	if f.Link != "" {
		conditions, err := link.Parse(f.Link)
		if err != nil {
			return config, cli.Usage(err)
		}
		config.Link = link.Impair(conditions, rand.Uint64())
	}
	return config, nil
}

// Validate refuses the one race flag that needs a lobby.
func (c *raceCommand) Validate() error {
	if c.Flags.Rounds > 1 {
		return errors.New("it runs one race; for a championship, give --rounds to play, host or serve")
	}
	return nil
}
