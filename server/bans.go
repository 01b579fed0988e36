package server

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"ghostline/internal/textfile"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
)

// MaxBlocked is how many addresses or networks an operator may ban.
const MaxBlocked = 10_000

// ban is a leader's. It lasts until a leader lifts it, or the room is empty.
type ban struct {
	wire.Ban
	Verifier string     `json:"verifier,omitempty"`
	Addr     netip.Addr `json:"addr,omitzero"` // unless it is the host's machine

	until int64 // the tick at which a stranger's lapses
}

// expel kicks or bans a player at the leader's request.
func (r *Room) expel(leader *player, q wire.Removal) {
	p := r.find(q.Player)
	switch {
	case p == nil:
		r.tell(leader, reason.AlreadyLeft)
		return
	case p == leader || r.hosts(p):
		return
	case q.Ban && len(r.bans) >= wire.MaxBans:
		r.tell(leader, reason.TooManyBans(wire.MaxBans))
		return
	}
	why, event, logged := reason.Kicked, reason.PlayerKicked, "player removed"
	if q.Ban {
		b := ban{Ban: wire.Ban{Player: p.ID, Name: p.Name}, Verifier: p.verifier}
		if !r.besideHost(p) && p.addr.Addr() != leader.addr.Addr() {
			b.Addr = p.addr.Addr().WithZone("")
		}
		if r.terms.Limited {
			b.until = r.ticks + strangersBanTicks
		}
		r.bans = append(r.bans, b)
		why, event, logged = reason.Banned, reason.PlayerBanned, "player banned"
	}
	r.throwOut(p, why)
	r.announce(event(leader.Name, p.Name))
	r.config.Log.Info(logged, "name", p.Name, "addr", p.addr.Addr().String(), "by", leader.Name)
}

// throwOut sends a player away, and takes their cars from them.
func (r *Room) throwOut(p *player, why reason.Reason) {
	r.out.Disconnect(p.conn, why)
	r.disconnect(p, false)
	p.cars, p.Racing, p.Ready = nil, false, false
}

func (r *Room) unban(id wire.PlayerID) {
	if i := slices.IndexFunc(r.bans, func(b ban) bool { return b.Player == id }); i >= 0 {
		r.announce(reason.PlayerUnbanned(r.bans[i].Name))
		r.bans, r.changed = slices.Delete(r.bans, i, i+1), true
	}
}

func (r *Room) banned(id wire.PlayerID) bool {
	return slices.ContainsFunc(r.bans, func(b ban) bool { return b.Player == id })
}

// bars reports whether a ban keeps a connection out. Someone whom the room knows as another player may share the
// banned one's address.
func (r *Room) bars(p *player, join *wire.Join, old *player) bool {
	verifier := wire.Verifier(join.Key)
	return old == nil && slices.ContainsFunc(r.bans, func(b ban) bool {
		return verifier != "" && b.Verifier == verifier || b.Addr.IsValid() && b.Addr == p.addr.Addr().WithZone("")
	})
}

// find returns a player who is here, or nil.
func (r *Room) find(id wire.PlayerID) *player {
	for p := range r.joined {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// besideHost reports whether a player is on the machine that runs the room.
func (r *Room) besideHost(p *player) bool {
	host := r.find(r.host)
	return p.addr.Addr().IsLoopback() || host != nil && host.addr.Addr() == p.addr.Addr()
}

// Block sets the networks that the operator has banned, and sends away whoever is here from one.
func (r *Room) Block(networks []netip.Prefix) {
	r.blocks = networks
	for _, p := range slices.Collect(r.joined) {
		if r.blocked(p.addr.Addr()) {
			r.throwOut(p, reason.Blocked)
			r.announce(reason.PlayerBlocked(p.Name))
			r.config.Log.Info("player banned", "name", p.Name, "addr", p.addr.Addr().String())
		}
	}
}

func (r *Room) blocked(addr netip.Addr) bool { return house.Blocked(r.blocks, addr) }

// ParseBlocks reads an operator's bans: an address or a network on each line, and comments after #.
func ParseBlocks(text string) ([]netip.Prefix, error) {
	var networks []netip.Prefix
	lines, _ := textfile.Decode([]byte(text)) // a comment may be in any encoding
	for i, line := range strings.Split(string(lines), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		network, err := netip.ParsePrefix(line)
		if addr, addrErr := netip.ParseAddr(line); addrErr == nil {
			network, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("line %d, %.60q, is neither an address like 192.168.1.20 nor a network like 192.168.1.0/24", i+1, line)
		}
		if networks = append(networks, network); len(networks) > MaxBlocked {
			return nil, fmt.Errorf("it holds more than %d bans", MaxBlocked)
		}
	}
	return networks, nil
}
