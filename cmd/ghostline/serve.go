package main

import (
	"cmp"
	"context"
	"os"

	"ghostline/server"
)

type serveCommand struct {
	Listen     string    `default:"${listen}" placeholder:"ADDR" help:"The UDP address to listen on."`
	Flags      raceFlags `embed:"" set:"bots=0"`
	Name       string    `help:"The name in the LAN list (default: this machine's)."`
	MinPlayers int       `default:"1" help:"Start when so many players are ready."`
	Races      int       `placeholder:"N" help:"Exit after so many races (default: never)."`
	Password   string    `help:"Players need this to join."`
	NoLending  bool      `help:"Run every bot here, even if players offer their machines."`
	BanFile    string    `placeholder:"FILE" help:"Addresses or networks to keep out, one on each line. Changes apply at once."`
}

func (c *serveCommand) Run(ctx context.Context, out *output) error {
	if err := cmp.Or(atLeast("min-players", c.MinPlayers, 1), atLeast("races", c.Races, 0)); err != nil {
		return err
	}
	settings, err := c.Flags.settings()
	if err != nil {
		return err
	}
	machine, _ := os.Hostname() // without one, the last choice below serves
	log := out.log()
	var printing error
	config := server.Config{
		Settings: settings, Name: cmp.Or(c.Name, machine, "Ghostline"), Password: c.Password,
		MinPlayers: c.MinPlayers, Races: c.Races, NoLending: c.NoLending, Log: log,
		OnResult: func(r server.Report) {
			printing = cmp.Or(printing, out.result(r.Result))
			if len(r.Flags) > 0 {
				logEvidence(r.Replay, log)
			}
		},
	}
	if err := config.Check(); err != nil {
		return usageError{err}
	}
	if config.Blocked, err = readBans(c.BanFile); err != nil {
		return err
	}
	s, err := server.Start(c.Listen, config)
	if err != nil {
		return err
	}
	shedStartUp()
	log.Info("listening", "addr", s.Addr().String())
	followBans(ctx, s, c.BanFile, config.Blocked, log)
	s.Close()
	return printing
}
