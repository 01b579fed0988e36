package server

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"ghostline/game"
	"ghostline/net/discovery"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// maxCatchUp is how much lost time the server makes up. After a longer stall the race simply resumes.
	maxCatchUp = 250 * time.Millisecond
	// maxEventsPerTick keeps a flood of messages from holding up the race.
	maxEventsPerTick = 4096
	// reportBacklog is how many results may wait for OnResult before the room must.
	reportBacklog = 16
)

// Server runs a Room on a UDP port, on its own goroutine.
type Server struct {
	listener *transport.Listener
	room     *Room
	info     atomic.Pointer[discovery.Info]
	stop     context.CancelFunc
	done     chan struct{}
}

// Start opens a room at addr. Unless it is a solo room, it answers players who look for games on the LAN.
func Start(addr string, config Config) (*Server, error) {
	s := &Server{done: make(chan struct{})}
	onResult, reports := config.OnResult, make(chan Report, reportBacklog)
	if onResult != nil {
		config.OnResult = func(r Report) { reports <- r }
	}
	var err error
	if s.room, err = NewRoom(config, nil); err != nil {
		return nil, err
	}
	s.info.Store(&discovery.Info{
		ServerID: rand.Uint64(), Name: config.Name, MaxPlayers: wire.MaxPlayers,
		Password: config.Password != "", Versions: wire.Versions(),
	})
	s.advertise()
	listen := transport.ListenConfig{Versions: wire.Versions(), Password: config.Password, MaxConns: wire.MaxPlayers}
	if !config.Solo {
		listen.Answer = func(packet []byte) []byte { return discovery.Answer(packet, *s.info.Load()) }
	}
	if s.listener, err = transport.Listen(addr, listen); err != nil {
		return nil, err
	}
	s.room.out = s.listener

	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go func() {
		defer close(s.done)
		var reporting sync.WaitGroup
		reporting.Go(func() {
			for r := range reports {
				onResult(r)
			}
		})
		s.run(ctx)
		close(reports)
		reporting.Wait()
	}()
	return s, nil
}

// Addr returns where the server listens.
func (s *Server) Addr() netip.AddrPort { return s.listener.Addr() }

// Done is closed once the server has stopped, by Close or after its last race, and has reported every result.
func (s *Server) Done() <-chan struct{} { return s.done }

// Close says goodbye to the players, and waits until the server has stopped.
func (s *Server) Close() {
	s.stop()
	<-s.done
}

func (s *Server) run(ctx context.Context) {
	due := time.Now()
	timer := time.NewTimer(0)
	defer timer.Stop()
	defer s.shutDown()
	for !s.room.Done() {
		select {
		case <-ctx.Done():
			s.room.Close("the host closed the game")
			return
		case <-timer.C:
		}
		if now := time.Now(); now.Sub(due) > maxCatchUp {
			due = now
		}
		s.tick(due)
		due = due.Add(game.TickDuration)
		timer.Reset(time.Until(due))
	}
	s.room.Close("the server has run its last race")
	s.listener.Drain(ctx) // a player who lags at the finish must still get the result
}

func (s *Server) tick(due time.Time) {
	for range maxEventsPerTick {
		e, ok := s.listener.Poll()
		if !ok {
			break
		}
		s.room.Receive(e)
	}
	s.room.Tick(due)
	if s.room.ticks%(game.TicksPerSecond/2) == 0 {
		s.advertise()
	}
}

// advertise refreshes what the server tells players who look for games.
func (s *Server) advertise() {
	info, lobby := *s.info.Load(), s.room.Lobby()
	info.Track, info.Players, info.Racing = lobby.Choice.Track, len(lobby.Players), lobby.Racing
	s.info.Store(&info)
}

func (s *Server) shutDown() {
	_ = s.listener.Close() // nothing is left to send or receive
	s.room.config.Log.Info("server stopped", "malformed_packets", int(s.listener.Stats().Malformed)+s.room.Malformed())
}
