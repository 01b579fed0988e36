package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
	"ghostline/tracks"
)

const (
	// reportBacklog is how many results may wait for OnResult before the room must.
	reportBacklog = 16
	// estateBacklog is how many of the host's messages may wait for a backup's tick: several minutes' worth.
	estateBacklog = 1024
	// spareConns lets a player come back to a full room while their old connection has yet to time out.
	spareConns = 16
	// listedPorts is how many of the ports that the LAN list asks at a backup tries.
	listedPorts = 4
)

// Server runs a Room on a UDP port, on its own goroutine. One that stands by runs a Backup until that becomes a room.
type Server struct {
	listener *transport.Listener
	log      *slog.Logger
	room     *Room // nil while it stands by
	backup   *Backup
	info     atomic.Pointer[discovery.Info] // nil while it stands by
	identity discovery.Info                 // the part of that which never changes
	blocks   atomic.Pointer[[]netip.Prefix] // new ones, for the next tick
	estates  chan []byte
	reports  chan Report
	onResult func(Report)
	stop     context.CancelFunc
	done     chan struct{}
}

// Start opens a room at addr. Unless it is a solo room, it answers players who look for games on the LAN.
func Start(addr string, config Config) (*Server, error) { return StartOffering(addr, config, nil) }

// StartOffering is Start for a room whose leader may also choose from these courses, where their names are free.
func StartOffering(addr string, config Config, courses []*tracks.Course) (*Server, error) {
	s := newServer(&config)
	var err error
	if s.room, err = NewRoom(config, nil); err != nil {
		return nil, err
	}
	s.room.menu.offer(courses)
	s.room.Block(config.Blocked)
	s.advertise()
	if err := s.listen(addr, &config); err != nil {
		return nil, err
	}
	s.room.out = s.listener
	s.start()
	return s, nil
}

// StandBy returns what a client.Config needs for its machine to be a backup. See NewBackup for the configuration.
func StandBy(config Config) func(local bool) (client.Standby, error) {
	return func(local bool) (client.Standby, error) {
		config, addrs := config, []string{"127.0.0.1:0"}
		if !local { // where the LAN list looks, if there is room
			addrs = nil
			for i := range listedPorts {
				addrs = append(addrs, fmt.Sprint(":", transport.DefaultPort+i))
			}
			addrs = append(addrs, ":0")
		}
		s := newServer(&config)
		var err error
		for _, addr := range addrs {
			if err = s.listen(addr, &config); err == nil {
				s.backup, s.estates = NewBackup(config, s.listener), make(chan []byte, estateBacklog)
				s.start()
				return standby{s}, nil
			}
		}
		s.log.Warn("cannot be the host's backup", "err", err)
		return nil, err
	}
}

// standby is a Server as its own machine's client sees it.
type standby struct{ *Server }

func (s standby) TookOver() bool { return s.info.Load() != nil }

func (s standby) Keep(estate []byte) {
	select {
	case s.estates <- estate:
	default: // the host floods; what follows would build on a message that is lost
		s.stop()
	}
}

// newServer changes the configuration, so that results leave the tick through a queue.
func newServer(config *Config) *Server {
	s := &Server{
		log: cmp.Or(config.Log, slog.New(slog.DiscardHandler)), onResult: config.OnResult, reports: make(chan Report, reportBacklog), done: make(chan struct{}),
		identity: discovery.Info{ServerID: rand.Uint64(), MaxPlayers: wire.MaxPlayers, Password: config.Password != "", Versions: wire.Versions()},
	}
	if s.onResult != nil {
		config.OnResult = func(r Report) { s.reports <- r }
	}
	return s
}

func (s *Server) listen(addr string, config *Config) (err error) {
	listen := transport.ListenConfig{Versions: wire.Versions(), Password: config.Password, MaxConns: wire.MaxPlayers + spareConns}
	if !config.Solo {
		listen.Answer = func(packet []byte) []byte {
			if info := s.info.Load(); info != nil {
				return discovery.Answer(packet, *info)
			}
			return nil
		}
	}
	s.listener, err = transport.Listen(addr, listen)
	return err
}

func (s *Server) start() {
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go func() {
		defer close(s.done)
		var reporting sync.WaitGroup
		reporting.Go(func() {
			for r := range s.reports {
				s.onResult(r)
			}
		})
		s.run(ctx)
		close(s.reports)
		reporting.Wait()
	}()
}

// Block replaces Config.Blocked, from the next tick on.
func (s *Server) Block(networks []netip.Prefix) { s.blocks.Store(&networks) }

// Addr returns where the server listens.
func (s *Server) Addr() netip.AddrPort { return s.listener.Addr() }

// Done is closed once the server has stopped, by Close or after its last race, and has reported every result.
func (s *Server) Done() <-chan struct{} { return s.done }

// Close says goodbye to the players, and waits until the server has stopped. A hosted game goes on at its backup.
func (s *Server) Close() {
	s.stop()
	<-s.done
}

func (s *Server) run(ctx context.Context) {
	defer s.shutDown()
	house.Run(ctx, func(due time.Time, _ time.Duration) time.Duration {
		if s.tick(due); s.room != nil && s.room.Done() {
			return 0
		}
		return game.TickDuration
	})
	switch {
	case s.room == nil:
	case s.room.Done():
		s.room.close(reason.LastRace)
		s.listener.Drain(ctx) // a player who lags at the finish must still get the result
	default:
		s.room.Quit()
	}
}

func (s *Server) tick(due time.Time) {
	if s.room == nil {
		s.wait(due)
		return
	}
	if networks := s.blocks.Swap(nil); networks != nil {
		s.room.Block(*networks)
	}
	house.Poll(s.listener, s.room.Receive)
	s.room.Tick(due)
	if s.room.ticks%(game.TicksPerSecond/2) == 0 {
		s.advertise()
	}
}

// wait is a tick of standing by.
func (s *Server) wait(due time.Time) {
	house.Poll(s.listener, s.backup.Receive)
	for range len(s.estates) { // after the calls, so that a host's last word is known before the vote that follows it
		if err := s.backup.Keep(<-s.estates); err != nil {
			s.log.Warn("cannot be the host's backup", "err", err)
		}
	}
	if s.room = s.backup.Tick(due); s.room != nil {
		s.advertise()
	}
}

// advertise refreshes what the server tells players who look for games.
func (s *Server) advertise() {
	info, lobby := s.identity, s.room.Lobby()
	info.Name, info.Track, info.Players, info.Racing = s.room.config.Name, lobby.Choice.Track, len(lobby.Players), lobby.Racing
	s.info.Store(&info)
}

func (s *Server) shutDown() {
	_ = s.listener.Close() // nothing is left to send or receive
	if s.room != nil {
		s.log.Info("server stopped", "malformed_packets", int(s.listener.Stats().Malformed)+s.room.Malformed())
	}
}
