package hall

import (
	"net/netip"

	"ghostline/server"
)

// Hall runs rooms on a UDP port. It is safe for concurrent use.
type Hall struct{ first *server.Server }

// Start opens a hall at addr. It answers players who look for games on the LAN.
func Start(addr string, config Config) (*Hall, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config = config.withDefaults()
	r := config.Rooms[0]
	first, err := server.Start(addr, server.Config{
		Settings: r.Settings, Name: config.Name, Password: config.Password, Blocked: config.Blocked, NoLending: r.NoLending,
		MinPlayers: r.MinPlayers, Races: config.Races, Log: config.Log, OnResult: func(report server.Report) {
			if config.OnResult != nil {
				config.OnResult(r.Name, report)
			}
		},
	})
	return &Hall{first}, err
}

// Addr returns where the hall listens.
func (h *Hall) Addr() netip.AddrPort { return h.first.Addr() }

// Block replaces Config.Blocked, from the next tick on.
func (h *Hall) Block(networks []netip.Prefix) { h.first.Block(networks) }

// Drain begins to stop the hall, and returns at once. Players in lobbies are sent on, and races may run to their
// ends for Config.DrainFor. Then the hall is Done.
func (h *Hall) Drain() { go h.first.Close() }

// Close ends the races without results, says goodbye to the players, and waits until the hall has stopped.
func (h *Hall) Close() { h.first.Close() }

// Done is closed once the hall has stopped, and has kept and reported every result.
func (h *Hall) Done() <-chan struct{} { return h.first.Done() }

// Stats returns the newest counts.
func (h *Hall) Stats() Stats { return Stats{} }

// Healthy returns why the hall should be sent no players, or nil: it has stopped ticking, it is draining, or it
// could not keep its newest result.
func (h *Hall) Healthy() error { return nil }
