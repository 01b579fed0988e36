// Package web is a server's HTTP side: read-only standings, Prometheus metrics and a health check. It changes
// nothing, and rations its own work so that no crowd of readers can slow the races.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/store"
)

const (
	maxConnections = 256
	maxHeaderBytes = 16 << 10
	readTimeout    = 5 * time.Second // which is also how long an idle connection is kept
	writeTimeout   = time.Minute
	closeTimeout   = time.Second
)

// Config says what to show.
type Config struct {
	Name   string // the server's, as the pages' heading
	Server Rooms
	Store  *store.Store // nil if no results are kept
	Fleet  Fleet        // nil for a lone server
	Log    *slog.Logger

	// HeadingFont is an OpenType file. Without one, the browser uses a font of its own.
	HeadingFont string
	// NoStore says why a server that should have a Store has none.
	NoStore error
}

// storeErr returns why results are not being kept, or nil.
func (c *Config) storeErr() error {
	if c.Store == nil {
		return c.NoStore
	}
	return c.Store.Err()
}

// Rooms is what is needed of a server.Server.
type Rooms interface {
	Stats() server.Stats
	Healthy() error
	Rooms() []wire.RoomInfo
}

// Fleet is what is needed of a fleet.Fleet.
type Fleet interface {
	Err() error
	Servers() int
}

// Server serves newHandler's routes, with limits on its connections.
type Server struct {
	http *http.Server
	addr net.Addr
	done chan struct{}
}

// Start listens on a TCP address. Close the server before its store.
func Start(addr string, config Config) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot serve HTTP: %w", err)
	}
	s := &Server{addr: listener.Addr(), done: make(chan struct{}), http: &http.Server{
		Handler: newHandler(config), MaxHeaderBytes: maxHeaderBytes, ReadTimeout: readTimeout, WriteTimeout: writeTimeout,
		DisableGeneralOptionsHandler: true, ErrorLog: slog.NewLogLogger(config.log().Handler(), slog.LevelWarn),
	}}
	go func() {
		defer close(s.done)
		if err := s.http.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
			config.log().Error("HTTP has stopped", "error", err)
		}
	}()
	return s, nil
}

// Addr returns where the server listens.
func (s *Server) Addr() net.Addr { return s.addr }

// Close gives running requests a second to end, and stops the server.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
	<-s.done
}

func (c *Config) log() *slog.Logger { return cmp.Or(c.Log, slog.New(slog.DiscardHandler)) }
