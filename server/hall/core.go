package hall

import (
	"context"
	"hash/maphash"
	"net/netip"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
)

const (
	// The rooms' ticks are spread over the phases of a tick, so that none waits behind all the others.
	phases        = 10
	phaseDuration = game.TickDuration / phases

	// How often the hall sees to its foyer and its counts, and how often to its fleet.
	choreTicks, reportTicks = 5, 25
)

// core is a hall without its socket, clock and goroutines: events go in, step is called when it asks to be, and
// messages come out through the Sender. What is slow leaves it as errands.
type core struct {
	config Config
	out    transport.Sender
	clock  func() time.Time // only to measure with
	fleet  Fleet
	errands

	guests map[transport.ConnID]*guest
	foyer  map[transport.ConnID]*guest // those of them who are in no room
	seeks  seeks

	rooms      map[string]*room // by folded name
	configured []string
	awake      [phases][]*room
	openedBy   map[opener]int
	courses    courses
	listing    []wire.RoomInfo // nil once it may be out of date
	records    records
	downloaded house.Allowance
	results    []*result // not yet announced
	peers      []netip.AddrPort

	storeSilent bool // it has had a result for too long, and has not even failed

	now   time.Time
	ticks int64
	phase int
	lost  [phases]time.Duration // in a stall, for each phase's next tick to own up to

	drainEnd time.Time     // zero unless it is draining
	farewell reason.Reason // once set, every room closes with it
	counts   Stats
}

// newCore takes a configuration that has been checked.
func newCore(config Config, out transport.Sender, clock func() time.Time) (*core, error) {
	c := &core{
		config: config.withDefaults(), out: out, clock: clock, fleet: config.Fleet, now: clock(),
		guests: map[transport.ConnID]*guest{}, foyer: map[transport.ConnID]*guest{}, rooms: map[string]*room{}, openedBy: map[opener]int{},
		seeks: seeks{byID: map[uint64]*guest{}, byKey: map[wire.PlayerKey]*guest{}},
	}
	if c.errands = newErrands(&c.config); c.fleet == nil {
		c.fleet = newAlone(c.now)
	}
	c.records.seed = maphash.MakeSeed()
	c.config.Opened.warm()
	c.config.Matched.warm()
	for i := range c.config.Rooms {
		plan := &c.config.Rooms[i]
		plan.warm()
		r := &room{name: plan.Name, plan: plan, configured: true}
		if err := c.furnish(r); err != nil {
			return nil, err
		}
		c.rooms[fold(r.name)], c.configured = r, append(c.configured, r.name)
	}
	c.report()
	return c, nil
}

// receive takes one event from the network.
func (c *core) receive(e transport.Event) {
	if e.Kind == transport.Opened {
		g := &guest{opened: e, activeAt: c.ticks}
		c.guests[e.Conn], c.foyer[e.Conn] = g, g
		return
	}
	g := c.guests[e.Conn]
	if g == nil {
		return
	}
	if r := g.room; r != nil {
		c.guard(r, func() { r.tenant.Receive(e) })
	} else if e.Kind == transport.Received && e.Channel == transport.Reliable {
		c.request(g, e.Data)
	}
	if e.Kind == transport.Closed {
		c.forget(g)
	}
}

// step runs the phase that was due, and returns the time from then until the next that has work. See house.Run.
func (c *core) step(due time.Time, lost time.Duration) time.Duration {
	c.now = due
	for i := range c.lost {
		c.lost[i] += lost
	}
	c.collect()
	for i := 0; i < len(c.awake[c.phase]); {
		r := c.awake[c.phase][i]
		c.guard(r, func() { r.tenant.Tick(due) })
		c.counts.Ticks.add(c.clock().Sub(due) + c.lost[c.phase])
		if r.awake { // or else a fault has taken it from the list
			i++
		}
	}
	if c.phase == 0 {
		c.chores()
	}
	from := c.phase
	c.lost[from] = 0
	for c.phase++; c.phase < phases && len(c.awake[c.phase]) == 0; c.phase++ {
		c.lost[c.phase] = 0
	}
	wait := time.Duration(c.phase-from) * phaseDuration
	c.phase %= phases
	return wait
}

// chores is the hall's own tick.
func (c *core) chores() {
	c.ticks++
	c.tellPeers()
	c.pursueResults()
	if c.stopping() {
		c.windDown()
	}
	if c.ticks%choreTicks != 0 {
		return
	}
	c.sweepFoyer()
	c.sweepRooms()
	c.match()
	if c.ticks%reportTicks == 0 {
		c.report()
	}
}

// block sets the networks that the operator has banned, and sends away whoever is here from one.
func (c *core) block(networks []netip.Prefix) {
	c.config.Blocked = networks
	for _, r := range c.rooms {
		if r.tenant != nil {
			c.guard(r, func() { r.tenant.Block(networks) })
		}
	}
	for _, g := range c.foyer {
		if g.heard && house.Blocked(networks, g.addr()) {
			c.refuse(g, reason.Blocked)
		}
	}
}

// report tells the fleet of this hall.
func (c *core) report() {
	load := Load{
		Configured: c.configured, CanOpen: c.config.Opened != nil, CanMatch: c.config.Matched != nil,
		Players: c.players(), MaxPlayers: c.config.MaxPlayers, SpareRooms: c.config.MaxRooms - len(c.rooms), Draining: c.stopping(),
	}
	for r := range c.inUse {
		switch {
		case c.stopping() && !r.tenant.Racing(): // it is about to close, and its players need a new home for it
		case r.matched:
			load.Unlisted = append(load.Unlisted, r.name)
		default:
			load.Rooms = append(load.Rooms, r.tenant.Summary().RoomInfo)
		}
	}
	c.fleet.Report(load)
	c.listing = nil
}

func (c *core) players() int { return len(c.guests) - len(c.foyer) }

// inUse yields the rooms that are being ticked.
func (c *core) inUse(yield func(*room) bool) {
	for _, rooms := range c.awake {
		for _, r := range rooms {
			if !yield(r) {
				return
			}
		}
	}
}

// tellPeers keeps the players' lists of other servers up to date.
func (c *core) tellPeers() {
	const few = 4
	peers := c.fleet.Peers()
	if peers = peers[:min(len(peers), few)]; slices.Equal(peers, c.peers) {
		return
	}
	c.peers = slices.Clone(peers)
	notice := c.failover()
	for conn, g := range c.guests {
		if g.room != nil {
			c.out.Send(conn, transport.Reliable, notice)
		}
	}
}

func (c *core) failover() []byte {
	return (&wire.Notice{Failover: &wire.Failover{Servers: c.peers}}).Encode()
}

func (c *core) stats() Stats {
	s := c.counts
	s.Players, s.InFoyer, s.Seeking, s.Draining = c.players(), len(c.foyer), len(c.seeks.byID), c.stopping()
	s.ResultsWaiting, s.QuestionsWaiting = len(c.results), len(c.queries.queue)+len(c.placing.queue)
	for _, r := range c.rooms {
		if r.tenant == nil {
			continue
		}
		summary := r.tenant.Summary()
		s.Rooms, s.Cars, s.Ghosted = s.Rooms+1, s.Cars+summary.Cars, s.Ghosted+summary.Ghosted
		if s.Malformed += int64(r.tenant.Malformed()); summary.Racing {
			s.Racing++
		}
	}
	return s
}

// free lets go of a room's drivers, away from the tick if it can.
func (c *core) free(r *room) {
	tenant := r.tenant
	job := errand{run: func(context.Context) func() { tenant.Free(); return nil }}
	if c.counts.Malformed += int64(tenant.Malformed()); !c.freeing.offer(job) {
		job.do(context.Background(), c.config.Log)
	}
	r.tenant = nil
}
