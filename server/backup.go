package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// Backup waits on a player's machine to take a hosted game over. Players who have lost the host call it, and each
// call is a vote. Like a Room it is a state machine, and it trusts nothing that the host sends.
type Backup struct {
	config Config // what is this machine's own: the password, the log, and where results go
	out    transport.Sender

	newest  *deed // it counts from the next charter on, as the host may die between the two
	deed    *deed // the one that goes with the charter
	charter *charter
	cars    checkpoint
	carsAt  int64
	splits  []game.Splits // as of the cars

	callers []*caller
	ticks   int64
}

// caller is a connection to a backup that has yet to take over.
type caller struct {
	opened            transport.Event
	join              *wire.Join
	openedAt, heardAt int64
}

// NewBackup returns a backup that knows nothing of its game yet. Of the configuration it uses the Password, Log and
// OnResult; the rest comes from the host.
func NewBackup(config Config, out transport.Sender) *Backup {
	log := cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Backup{config: Config{Password: config.Password, OnResult: config.OnResult, Log: log}, out: out}
}

// Keep takes a message of the host's. After an error, the backup takes nothing over until it has a sound charter.
func (b *Backup) Keep(data []byte) error {
	err := b.keep(data)
	if err != nil {
		b.charter, b.cars = nil, checkpoint{}
		return fmt.Errorf("the host's state is unusable: %w", err)
	}
	return nil
}

func (b *Backup) keep(data []byte) (err error) {
	var e estate
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	b.newest = cmp.Or(e.Deed, b.newest)
	if e.Charter != nil {
		if err := e.Charter.check(); err != nil {
			return err
		}
		b.deed, b.charter, b.cars = b.newest, e.Charter, checkpoint{}
		b.splits = make([]game.Splits, len(e.Charter.Grid))
	}
	if e.Cars != nil && b.charter != nil {
		b.cars, err = decodeCheckpoint(e.Cars, len(b.charter.Grid), b.cars.state)
		b.carsAt, err = b.ticks, cmp.Or(err, wire.EnterSplits(b.splits, e.Splits))
	}
	return err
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

// Tick is called 50 times a second. Once the backup has taken over it returns the room, to which all events and
// ticks go from then on.
func (b *Backup) Tick(now time.Time) *Room {
	b.ticks++
	if own, elected := b.elected(); elected {
		room, err := b.takeOver(now, own == wire.LongSilent)
		if err == nil {
			return room
		}
		b.config.Log.Error("cannot take the game over", "err", err)
		b.charter = nil
	}
	b.callers = slices.DeleteFunc(b.callers, func(c *caller) bool {
		stranger := b.ticks-c.openedAt > replaceTicks && b.member(c) == nil
		if stranger {
			b.out.Disconnect(c.opened.Conn, reason.OnlyBackup)
		}
		return stranger
	})
	return nil
}

// member returns who a caller has proved to be, or nil.
func (b *Backup) member(c *caller) *heir {
	if c.join == nil || c.join.Key == "" || b.charter == nil {
		return nil
	}
	i := slices.IndexFunc(b.charter.Members, func(m heir) bool { return m.ID == c.join.Was })
	if i < 0 || b.charter.Members[i].Verifier != wire.Verifier(c.join.Key) {
		return nil
	}
	return &b.charter.Members[i]
}

// elected reports whether to take over: when the host has said so, or when more than half of all the players, the
// backup among them, have lost it right now. The host counts as one who has not, so those left with it can never be
// as many. Of two players neither is a majority, so the guest waits for longer than any link stalls. It also returns
// the vote of the backup's own player.
func (b *Backup) elected() (own wire.Loss, elected bool) {
	if len(b.callers) == 0 || b.charter == nil || b.deed == nil {
		return wire.NotLost, false
	}
	votes := map[wire.PlayerID]wire.Loss{}
	for _, c := range b.callers {
		if m := b.member(c); m != nil && !m.Away && m.ID != b.charter.Host && c.join.Lost > wire.NotLost && b.ticks-c.heardAt <= silentTicks {
			votes[m.ID] = max(votes[m.ID], c.join.Lost)
		}
	}
	guests := 0
	for _, m := range b.charter.Members {
		guests += one(!m.Away && m.ID != b.charter.Host)
	}
	own = votes[b.charter.Backup]
	return own, own == wire.Quit || own == wire.LongSilent && guests == 1 || own > wire.NotLost && 2*len(votes) > guests+1
}

// takeOver returns the room. After a take-over on silence alone, its player goes back to a host that is alive.
func (b *Backup) takeOver(now time.Time, onSilence bool) (*Room, error) {
	r, err := inherit(b.config, b.deed, b.charter, b.out)
	if err != nil {
		return nil, err
	}
	r.tickedAt = now
	if onSilence {
		r.formerHost = b.charter.Host
	}
	var broken error
	if b.cars.state != nil {
		broken = r.resume(b.charter, b.cars, b.splits, game.Tick(b.ticks-b.carsAt))
	}
	if r.contest == nil {
		r.clearGrid()
	}
	for _, c := range b.callers {
		r.Receive(c.opened)
		if c.join != nil {
			r.Receive(transport.Event{Kind: transport.Received, Conn: c.opened.Conn, Data: (&wire.Request{Join: c.join}).Encode()})
		}
	}
	r.greet(b.charter, broken)
	return r, nil
}
