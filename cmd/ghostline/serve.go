package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"ghostline/cmd/ghostline/internal/hosting"
	"ghostline/cmd/internal/cli"
	"ghostline/internal/bus"
	"ghostline/internal/timeout"
	"ghostline/net/transport"
	"ghostline/server"
	"ghostline/server/hall"
	"ghostline/server/store"
	"ghostline/server/web"
)

// closeWait is how long the database and the fleet may take to close.
const closeWait = 20 * time.Second

// service is the parts of a dedicated server. Only the hall is always there.
type service struct {
	file *hosting.File
	log  *slog.Logger

	conn      *bus.Conn
	standings *store.Store
	hall      *hall.Hall
	pages     web.Config
	closers   []func() // in the order of opening
}

func (c *serveCommand) Run(ctx context.Context, line *kong.Context, out *cli.Output) (err error) {
	file, config, err := c.configure(line)
	if err != nil {
		return err
	}
	queue := newLogQueue(out.Stderr)
	defer queue.close()
	s := &service{file: file, log: queue.log()}
	defer func() { err = cmp.Or(err, s.close()) }()
	if err := s.connectFleet(); err != nil {
		return err
	}
	if c.Check {
		if err := s.checkFleet(ctx); err != nil {
			return err
		}
		return printRooms(out, &config)
	}
	results := printer{out: out, log: s.log}
	config.Log, config.OnResult = s.log, func(room string, r server.Report) {
		if len(file.Rooms) == 0 && room == hosting.DefaultRoom {
			room = ""
		}
		results.print(room, &r)
		if len(r.Flags) > 0 {
			logEvidence(r.Replay, s.log)
		}
	}
	if err := s.open(ctx, config); err != nil {
		return err
	}
	shedStartUp()
	collectSooner()
	s.log.Info("listening", "addr", s.hall.Addr().String())
	defer context.AfterFunc(ctx, s.drain)()
	go followBans(s.hall, file.Server.BanFile, config.Blocked, s.log) // not waited for, since its disk may hang
	<-s.hall.Done()
	return results.err()
}

func (s *service) open(ctx context.Context, config hall.Config) (err error) {
	if err := checkPort(ctx, s.file.Server.Listen); err != nil {
		return err
	}
	var release func()
	if s.standings, release, err = openStandings(s.file, s.log); err != nil {
		return err
	} else if s.standings != nil {
		config.Store, s.closers = s.standings, append(s.closers, release)
	}
	s.pages = web.Config{Name: config.Name, Store: s.standings, Log: s.log}
	if s.conn != nil {
		err = s.openInFleet(ctx, config)
	} else {
		err = s.openHall(config)
	}
	if err != nil {
		return err
	}
	addr, err := hosting.HTTPAddress(s.file.HTTP.Listen)
	if addr == "" {
		return err
	}
	pages, err := web.Start(addr, s.pages)
	if err != nil {
		return fmt.Errorf("%w; give --http another port", err)
	}
	s.closers = append(s.closers, pages.Close)
	s.log.Info("serving standings", "url", "http://"+pages.Addr().String())
	return nil
}

func (s *service) openHall(config hall.Config) (err error) {
	if s.hall, err = hall.Start(s.file.Server.Listen, config); err == nil {
		s.pages.Hall, s.closers = s.hall, append(s.closers, s.hall.Close)
	}
	return err
}

func (s *service) close() error {
	closed := timeout.Run(closeWait, func() {
		for _, closer := range slices.Backward(s.closers) {
			closer()
		}
	})
	if !closed {
		return fmt.Errorf("the server had not closed after %v, and was cut short; check its disk", closeWait)
	}
	return nil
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
func (s *service) drain() {
	if racing := s.hall.Drain(); racing > 0 {
		s.log.Info("waiting for the running races to end; press Ctrl-C again to stop now, without their results", "races", racing)
	}
}
