package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/alecthomas/kong"

	"ghostline/cmd/ghostline/internal/hosting"
	"ghostline/game"
	"ghostline/net/transport"
	"ghostline/server"
	"ghostline/server/fleet/jobs"
	"ghostline/server/hall"
)

func (c *serveCommand) Run(ctx context.Context, line *kong.Context, out *output) error {
	file, config, err := c.configure(line)
	if err != nil {
		return err
	}
	log := out.log()
	conn, err := connectFleet(file, log)
	if err != nil {
		return err
	} else if conn != nil {
		defer conn.Close()
	}
	if c.Check {
		return printRooms(out, &config)
	}
	if err := checkPort(ctx, file.Server.Listen); err != nil {
		return err
	}
	var printing error
	config.Log, config.OnResult = log, func(room string, r server.Report) {
		if len(file.Rooms) == 0 && room == hosting.DefaultRoom {
			room = ""
		}
		printing = cmp.Or(printing, printResult(out, room, r.Result))
		if len(r.Flags) > 0 {
			logEvidence(r.Replay, log)
		}
	}
	standings, closeStandings, err := openStandings(file, log)
	if err != nil {
		return err
	}
	defer closeStandings()
	if standings != nil {
		config.Store = standings
	}
	h, err := hall.Start(file.Server.Listen, config)
	if err != nil {
		return err
	}
	if conn != nil && file.Fleet.Jobs > 0 {
		defer takeJobs(ctx, jobs.New(conn, buildName(), log), file.Fleet.Jobs)()
	}
	shedStartUp()
	log.Info("listening", "addr", h.Addr().String())
	context.AfterFunc(ctx, func() { drain(h, &config, log) })
	followBans(h, file.Server.BanFile, config.Blocked, log)
	h.Close()
	return printing
}

// checkPort lets a server that cannot listen say so before it has made a database.
func checkPort(ctx context.Context, listen string) error {
	if socket, err := new(net.ListenConfig).ListenPacket(ctx, "udp", listen); err == nil {
		return socket.Close()
	}
	listener, err := transport.Listen(listen, transport.ListenConfig{}) // it takes more forms, and words the faults
	if err != nil {
		return err
	}
	return listener.Close()
}

// drain answers the first signal. The second ends the program.
func drain(h *hall.Hall, config *hall.Config, log *slog.Logger) {
	if racing := h.Stats().Racing; racing > 0 {
		log.Info("stopping once the running races have ended; press Ctrl-C again to stop now, without their results", "races", racing, "at_most", config.DrainFor)
	}
	h.Drain()
}

// printResult names the room, if it has a name worth telling.
func printResult(out *output, room string, r game.Result) error {
	if out.json {
		return report(out, struct {
			game.Result
			Room string `json:"room,omitempty"`
		}{r, room})
	}
	if room != "" {
		r.Track = fmt.Sprintf("%s: %s", room, r.Track)
	}
	return out.result(r)
}
