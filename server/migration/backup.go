package migration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room/roster"
)

// Backup waits on a player's machine to take a hosted game over. Players who have lost the host call it, and each
// call is a vote. It trusts nothing that the host sends.
type Backup struct {
	out transport.Sender

	newest *Setup // it counts from the next state on, as the host may die between the two
	setup  *Setup // the one that goes with the state
	state  *State
	cars   race.Checkpoint
	carsAt int64

	callers []*caller
	ticks   int64
}

// caller is a connection to a backup that has yet to take over.
type caller struct {
	opened            transport.Event
	join              *wire.Join
	openedAt, heardAt int64
}

// Takeover is all that a backup has for the room that takes the host's place. Its State has been checked.
type Takeover struct {
	Setup *Setup
	State *State
	Cars  race.Checkpoint // its State is nil between races
	Age   game.Tick       // of the cars
	// Calls are the events by which the players who have called come into the room.
	Calls []transport.Event
	// OnSilence says that a lone guest has given the host up, and will go back to one that turns out to be alive.
	OnSilence bool
}

// NewBackup returns a backup that knows nothing of its game yet.
func NewBackup(out transport.Sender) *Backup { return &Backup{out: out} }

// Keep takes an Update. After an error, the backup takes nothing over until it has a sound State.
func (b *Backup) Keep(data []byte) error {
	if err := b.keep(data); err != nil {
		b.state, b.cars = nil, race.Checkpoint{}
		return fmt.Errorf("the host's state is unusable: %w", err)
	}
	return nil
}

func (b *Backup) keep(data []byte) error {
	var u Update
	if err := json.Unmarshal(data, &u); err != nil {
		return err
	}
	b.newest = cmp.Or(u.Setup, b.newest)
	if u.State != nil {
		if err := u.State.check(); err != nil {
			return err
		}
		b.setup, b.state = b.newest, u.State
		b.cars = race.Checkpoint{Splits: make([]game.Splits, len(u.State.Grid))}
	}
	if u.Cars == nil || b.state == nil {
		return nil
	}
	cars, err := decodeCheckpoint(u.Cars, len(b.state.Grid), b.cars.State)
	cars.Splits = b.cars.Splits
	b.cars, b.carsAt = cars, b.ticks
	return cmp.Or(err, wire.EnterSplits(cars.Splits, u.Splits))
}

// Receive takes one event from the network.
func (b *Backup) Receive(e transport.Event) {
	if e.Kind == transport.Opened {
		b.callers = append(b.callers, &caller{opened: e, openedAt: b.ticks})
		return
	}
	i := slices.IndexFunc(b.callers, func(c *caller) bool { return c.opened.Conn == e.Conn })
	if i < 0 {
		return
	}
	switch c := b.callers[i]; {
	case e.Kind == transport.Closed:
		b.callers = slices.Delete(b.callers, i, i+1)
	case e.Channel == transport.Datagram:
		c.heardAt = b.ticks
		b.out.Send(e.Conn, transport.Datagram, nil) // tells a probe that this is a backup, and not some other server
	default:
		if q, err := wire.DecodeRequest(e.Data); err == nil && q.Join != nil {
			c.join, c.heardAt = q.Join, b.ticks
		}
	}
}

// Tick is called 50 times a second, and reports whether the backup is to take over.
func (b *Backup) Tick() (elected bool) {
	b.ticks++
	if b.elected() {
		return true
	}
	b.callers = slices.DeleteFunc(b.callers, func(c *caller) bool {
		stranger := b.ticks-c.openedAt > replaceTicks && b.member(c) == nil
		if stranger {
			b.out.Disconnect(c.opened.Conn, reason.OnlyBackup)
		}
		return stranger
	})
	return false
}

// member returns who a caller has proved to be, or nil.
func (b *Backup) member(c *caller) *Member {
	if c.join == nil || c.join.Key == "" || b.state == nil {
		return nil
	}
	i := slices.IndexFunc(b.state.Members, func(m Member) bool { return m.ID == c.join.Was })
	if i < 0 || b.state.Members[i].Verifier != wire.Verifier(c.join.Key) {
		return nil
	}
	return &b.state.Members[i]
}

// votes returns how each guest who is calling right now has lost the host.
func (b *Backup) votes() map[wire.PlayerID]wire.Loss {
	votes := map[wire.PlayerID]wire.Loss{}
	for _, c := range b.callers {
		m := b.member(c)
		if m != nil && !m.Away && m.ID != b.state.Host && c.join.Lost > wire.NotLost && b.ticks-c.heardAt <= roster.SilentTicks {
			votes[m.ID] = max(votes[m.ID], c.join.Lost)
		}
	}
	return votes
}

// elected reports whether to take over: when the host has said so, or when more than half of all the players, the
// backup among them, have lost it right now. The host counts as one who has not, so those left with it can never be
// as many. Of two players neither is a majority, so the guest waits for longer than any link stalls.
func (b *Backup) elected() bool {
	if len(b.callers) == 0 || b.state == nil || b.setup == nil {
		return false
	}
	guests := 0
	for _, m := range b.state.Members {
		guests += oneIf(!m.Away && m.ID != b.state.Host)
	}
	votes := b.votes()
	own := votes[b.state.Backup]
	return own == wire.Quit || own == wire.LongSilent && guests == 1 || own > wire.NotLost && 2*len(votes) > guests+1
}

// TakeOver gives up what the backup holds, or returns nil if that is no whole game. Should the room fail to open, the
// backup can go on, and waits for a new State.
func (b *Backup) TakeOver() *Takeover {
	if b.state == nil || b.setup == nil {
		return nil
	}
	t := &Takeover{
		Setup: b.setup, State: b.state, Cars: b.cars, Age: game.Tick(b.ticks - b.carsAt),
		OnSilence: b.votes()[b.state.Backup] == wire.LongSilent,
	}
	for _, c := range b.callers {
		t.Calls = append(t.Calls, c.opened)
		if c.join != nil {
			t.Calls = append(t.Calls, transport.Event{Kind: transport.Received, Conn: c.opened.Conn, Data: (&wire.Request{Join: c.join}).Encode()})
		}
	}
	b.state = nil
	return t
}
