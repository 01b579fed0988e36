package server

import (
	"fmt"

	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/race"
	"ghostline/server/room"
)

const (
	// spareConns lets a player come back to a full room while their old connection has yet to time out.
	spareConns = 16
	// updateBacklog is how many of the host's messages may wait for a backup's tick: several minutes' worth.
	updateBacklog = 1024
	// listedPorts is how many of the ports that the LAN list asks at a backup tries.
	listedPorts = 4
)

// hosted is the one room of a game that a player's own program runs. Every connection goes straight into it.
type hosted struct {
	core *core
	slot *slot
	// Until it takes the game over, a server that stands by has these in place of the room.
	backup  *migration.Backup
	updates chan []byte
}

// Host opens one room at addr, for a player's own game. Unless it is for one driver, it answers players who look for
// games on the LAN. It calls the configuration's OnResult away from the tick.
func Host(addr, password string, config room.Config) (*Server, error) {
	return host(addr, password, config, func(h *hosted) error {
		r, err := room.New(h.core.attach(h.slot), h.core.out)
		if err == nil {
			h.open(r)
		}
		return err
	})
}

func host(addr, password string, config room.Config, begin func(*hosted) error) (*Server, error) {
	own := Config{Password: password, MaxRooms: 1, Log: config.Log}
	if config.OnResult != nil {
		own.OnResult = func(_ string, report race.Report) { config.OnResult(report) }
	}
	listen := transport.ListenConfig{MaxConns: wire.MaxPlayers + spareConns}
	return start(addr, own, listen, !config.Policy.OneDriver, func(c *core) error {
		c.hosted = &hosted{core: c, slot: newSlot(config.Name, &config, configured)}
		return begin(c.hosted)
	})
}

func (h *hosted) open(r *room.Room) {
	h.backup = nil
	h.slot.room = r
	h.core.addConfigured(h.slot)
	h.core.wake(h.slot)
}

// receive takes one event from the network.
func (h *hosted) receive(e transport.Event) {
	switch {
	case h.backup != nil:
		h.backup.Receive(e)
	case h.slot.room != nil:
		h.core.wake(h.slot)
		h.slot.room.Receive(e)
	}
}

// standBy is a tick of a server whose game is still another's.
func (h *hosted) standBy() {
	c := h.core
	for range len(h.updates) { // after the calls, so that a host's last word is known before the vote that follows it
		if err := h.backup.Keep(<-h.updates); err != nil {
			c.config.Log.Warn("cannot be the host's backup", "err", err)
		}
	}
	if c.stopping() || !h.backup.Tick() {
		return
	}
	r, err := room.TakeOver(c.attach(h.slot), h.backup.TakeOver(), c.out, c.now)
	if err != nil {
		c.config.Log.Error("cannot take the game over", "err", err)
		return
	}
	h.open(r)
}

// StandBy returns what a session.Config needs for its machine to be a backup. Of the configuration it uses OnResult
// and Log; the rest comes from the host.
func StandBy(password string, config room.Config) func(local bool) (session.Standby, error) {
	return func(local bool) (session.Standby, error) {
		addrs := []string{"127.0.0.1:0"}
		if !local { // where the LAN list looks, if there is room
			addrs = nil
			for i := range listedPorts {
				addrs = append(addrs, fmt.Sprint(":", transport.DefaultPort+i))
			}
			addrs = append(addrs, ":0")
		}
		updates := make(chan []byte, updateBacklog)
		wait := func(h *hosted) error {
			h.backup, h.updates = migration.NewBackup(h.core.out), updates
			return nil
		}
		var err error
		for _, addr := range addrs {
			var s *Server
			if s, err = host(addr, password, config, wait); err == nil {
				return standby{s, updates}, nil
			}
		}
		if config.Log != nil {
			config.Log.Warn("cannot be the host's backup", "err", err)
		}
		return nil, err
	}
}

// standby is a Server as its own machine's client sees it.
type standby struct {
	*Server
	updates chan<- []byte
}

func (s standby) TookOver() bool { return s.view.Load().info != nil }

func (s standby) Keep(update []byte) {
	select {
	case s.updates <- update:
	default: // the host floods; what follows would build on a message that is lost
		s.close()
	}
}
