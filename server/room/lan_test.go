package room

import (
	"net/netip"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	secrets "ghostline/net/identity"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/race"
)

// lan runs machines, each with a reconnecting client and perhaps a room or a backup, on a manual clock.
type lan struct {
	t          testing.TB
	conditions linksim.Conditions
	clock      *linksim.Network
	elapsed    time.Duration
	machines   []*machine
	ports      []*port
	lines      []*lanLine
	reports    []race.Report
}

type machine struct {
	*session.Reconnector
	lan        *lan
	name       string
	ip         netip.Addr
	side       int  // machines on different sides cannot hear each other
	dead       bool // its game has been killed
	still      bool // its game is stopped
	bots       int  // how many it offers to run
	remote     bool // it reaches the first host alone
	firewalled bool // it lets in only the flows that it has opened
	own        *port
	frame      client.Frame
}

// port is a room or a backup, and the network that leads to it.
type port struct {
	on     *machine
	addr   netip.AddrPort
	net    *linksim.Network
	room   *Room
	backup *migration.Backup
	closed bool
}

func (p *port) Addr() netip.AddrPort { return p.addr }
func (p *port) TookOver() bool       { return p.room != nil }

func (p *port) Keep(update []byte) {
	if err := p.backup.Keep(update); err != nil {
		p.on.lan.t.Error(err)
	}
}

func (p *port) Close() {
	if p.closed = true; p.room != nil {
		p.room.Quit()
		p.room.Close()
	}
}

// lanLine takes two round trips to open, as a handshake does. No machine says that a port is closed.
type lanLine struct {
	*linksim.Link
	from     *machine
	addr     netip.AddrPort
	to       *port
	giveUpAt time.Duration
	opensAt  time.Duration
}

func (l *lanLine) Close() {
	if l.Link != nil {
		l.Disconnect(l.ID(), reason.Reason{})
	}
}

func (l *lanLine) Poll() (transport.Event, bool) {
	n := l.from.lan
	if l.Link == nil {
		conditions, reached := n.conditions, l.to != nil && l.to.on.side == l.from.side
		if reached && l.to.on == l.from {
			conditions = linksim.Conditions{}
		} else if reached && (l.to.on.firewalled || l.from.remote && l.to != n.ports[0]) {
			reached = false
		}
		if !reached || l.to.closed || l.to.on.dead || l.to.on.still || l.opensAt == 0 {
			l.opensAt = n.elapsed + 4*conditions.Delay + pump
		}
		switch {
		case n.elapsed >= l.opensAt:
			l.Link = l.to.net.DialFrom(l.from.ip, conditions)
		case n.elapsed < l.giveUpAt:
			return transport.Event{}, false
		default:
			return transport.Event{Kind: transport.Closed, Err: transport.ErrNoReply}, true
		}
	}
	e, ok := l.Link.Poll()
	e.From = l.addr
	return e, ok
}

// newLAN returns a hosted game of two laps with a bot, whose host is the first of these players.
func newLAN(t testing.TB, change func(*Config), names ...string) *lan {
	n := &lan{t: t, clock: linksim.New(0), conditions: lag(40 * time.Millisecond)}
	config := Config{Settings: race.DefaultSettings(), Policy: Hosted(), HostKey: "host", MinPlayers: len(names), OnResult: n.report}
	config.Laps, config.Bots, config.Driver = 2, 1, "scripted"
	if change != nil {
		change(&config)
	}
	host := n.machine(names[0])
	host.own = host.listen()
	var err error
	if host.own.room, err = New(config, host.own.net.Server()); err != nil {
		t.Fatal(err)
	}
	host.join(host.own.addr, config.HostKey)
	for _, name := range names[1:] {
		n.machine(name).join(host.own.addr, "")
	}
	n.run(time.Second)
	return n
}

func (n *lan) report(r race.Report) { n.reports = append(n.reports, r) }

// machine adds a computer at a new address. Its key depends on its name alone.
func (n *lan) machine(name string) *machine {
	m := &machine{lan: n, name: name, ip: netip.AddrFrom4([4]byte{198, 19, 0, byte(len(n.machines) + 1)})}
	n.machines = append(n.machines, m)
	return m
}

func (m *machine) listen() *port {
	n := m.lan
	p := &port{on: m, addr: netip.AddrPortFrom(m.ip, uint16(1+len(n.ports))), net: linksim.New(uint64(len(n.ports)))}
	p.net.Advance(n.elapsed)
	n.ports = append(n.ports, p)
	return p
}

func (m *machine) dial(addr netip.AddrPort, timeout time.Duration, _ bool) session.Conn {
	n := m.lan
	l := &lanLine{from: m, addr: addr, giveUpAt: n.elapsed + timeout}
	for _, p := range n.ports {
		if p.addr == addr {
			l.to = p
		}
	}
	n.lines = append(n.lines, l)
	return l
}

func (m *machine) join(addr netip.AddrPort, key string) *machine {
	n, line := m.lan, m.dial(addr, time.Minute, false)
	var opened transport.Event
	n.until("a connection", func() (ok bool) { opened, ok = line.Poll(); return ok })
	m.Reconnector = session.NewReconnector(line, opened, m.dial, session.Config{
		Join:      wire.Join{Profile: wire.Profile{Name: m.name}, Key: key, Seats: 1},
		RunBots:   m.bots,
		KeyFor:    secrets.Secret{}.Keys(m.name),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
		StandBy: func(bool) (session.Standby, error) {
			p := m.listen()
			p.backup = migration.NewBackup(p.net.Server())
			return p, nil
		},
	}, n.clock.Now())
	n.until("the lobby", func() bool { return m.Status().Phase != client.Joining })
	return m
}

func (p *port) tick() {
	n, out := p.on.lan, p.net.Server()
	if p.room != nil {
		drain(out, p.room.Receive)
		p.room.Tick(n.clock.Now())
		return
	}
	drain(out, p.backup.Receive)
	if p.backup.Tick() {
		var err error
		if p.room, err = TakeOver(Config{OnResult: n.report}, p.backup.TakeOver(), out, n.clock.Now()); err != nil {
			n.t.Error(err)
		}
	}
}

func (n *lan) pump() {
	for _, l := range n.lines {
		if l.Link != nil && (l.from.side != l.to.on.side || l.from.dead || l.to.on.dead) {
			l.Blackout(2 * pump)
		}
	}
	n.clock.Advance(pump)
	n.elapsed += pump
	for _, p := range n.ports {
		p.net.Advance(pump)
		if !p.closed && !p.on.dead && !p.on.still && n.elapsed%game.TickDuration == 0 {
			p.tick()
		}
	}
	for _, m := range n.machines {
		if m.Reconnector == nil || m.dead || m.still {
			continue
		}
		if m.Advance(n.clock.Now()); m.own != nil && !m.own.closed && m.Status().Moves > 0 {
			m.own.Close() // as the window does
		}
		if n.elapsed%frame == 0 {
			m.Frame(&m.frame)
		}
	}
}

func (n *lan) run(d time.Duration) {
	for end := n.elapsed + d; n.elapsed < end; {
		n.pump()
	}
}

func (n *lan) until(what string, done func() bool) (took time.Duration) {
	n.t.Helper()
	start := n.elapsed
	for ; !done(); n.pump() {
		if n.elapsed > start+5*time.Minute {
			n.t.Fatalf("waited in vain for %s", what)
		}
	}
	return n.elapsed - start
}

// race gets everyone ready, and runs until so long after the green light.
func (n *lan) race(d time.Duration) {
	for _, m := range n.machines {
		if !m.dead && m.Status().Phase == client.InLobby {
			m.Request(wire.Request{Ready: new(true)})
		}
	}
	n.until("the start", func() bool { c := n.room().race; return c != nil && c.sim.State.Tick >= game.StartTick })
	n.run(d)
}

// room returns the one room that is open, and fails the test if the game has split.
func (n *lan) room() *Room {
	n.t.Helper()
	var open []*Room
	for _, p := range n.ports {
		if p.room != nil && !p.closed && !p.on.dead {
			open = append(open, p.room)
		}
	}
	if len(open) != 1 {
		n.t.Fatalf("%d rooms are open", len(open))
	}
	return open[0]
}

// driving reports whether these players' own inputs move their cars, all in one room.
func (n *lan) driving(players ...*machine) bool {
	for _, m := range players {
		status := m.Status()
		if status.Phase != client.InRace || status.Server != players[0].Status().Server || m.frame.Reconnecting || len(m.frame.Mine) == 0 {
			return false
		}
		for _, p := range n.ports {
			if p.addr != status.Server {
				continue
			}
			if p.on.dead || p.closed || p.room.race == nil {
				return false
			}
			if !p.room.race.online.HasInput(m.frame.Mine[0], p.room.race.sim.State.Tick) {
				return false
			}
		}
	}
	return true
}

// finish waits for the result, and checks that these players finished and were told the same.
func (n *lan) finish(players ...*machine) race.Report {
	n.t.Helper()
	before := len(n.reports)
	n.until("the result", func() bool { return len(n.reports) > before })
	n.run(time.Second)
	report := n.reports[before]
	for _, m := range players {
		last := m.Status().Last
		if own := last.Own(); !own.Finished || own.Name != m.name || last.Result.StateHash != report.Result.StateHash {
			n.t.Errorf("%s ended with %+v, and the room with %+v", m.name, m.Status(), report.Result)
		}
	}
	return report
}
