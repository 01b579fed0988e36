package wire

import (
	"errors"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/net/transport"
)

// A Snapshot datagram:
//
//	8 bits   race id
//	number   tick
//	number   the age in ticks of the base state, or 0 for none
//	number   the acknowledged input's tick minus the tick
//	1 bit    an echo follows: 16 bits of stamp, and a number of milliseconds held
//	1 bit    the grip differs from the base's, and if so its 64 bits
//	6 bits   cars minus 1
//	then each car, as its difference from the base's (game.Packed.Since):
//	numbers  one for each field that changes on most ticks
//	1 bit    any other field changed, and if so for each: 1 bit changed, and if so a number
//	then for each ghost, 1 bit set: 6 bits of car, a number of centimetres, and its difference from that car
//	1 bit    clear

const (
	// SnapshotEveryTicks is how often the server sends a snapshot.
	SnapshotEveryTicks = 3
	// BaseTicks is how far back a snapshot's base may lie. Both ends keep that many ticks of states.
	BaseTicks = 128

	carBits      = 6
	maxGrip      = 2
	maxAheadTick = 1 << 10
	maxErrorCM   = 1 << 20
)

// ErrNoBase means that a snapshot builds on a state that the client no longer has.
var ErrNoBase = errors.New("the snapshot's base is gone")

// Snapshot is the server's state of the race, and its answers to a client's Inputs.
type Snapshot struct {
	Race   uint8
	State  game.State
	Ack    game.Tick // the server needs no input up to this tick
	Echo   Echo
	Ghosts []Ghost
}

// Echo tells a client when one of its Inputs arrived.
type Echo struct {
	Valid   bool
	StampMS uint16
	HeldMS  int32 // from its arrival to the snapshot's tick
}

// Ghost is a ghost that drives beside its car, in the ghost layer's testing mode.
type Ghost struct {
	Of     int // which car it follows
	Car    game.Car
	ErrorM float64 // how far from that car it is
}

// Append adds the datagram to buf. The base is an earlier state that the client is known to hold, or nil.
// Ghosts that would not fit a datagram are left out.
func (m *Snapshot) Append(buf []byte, base *game.State) []byte {
	w := writer{data: buf}
	var age game.Tick
	grip := 0.0
	if base != nil {
		age, grip = m.State.Tick-base.Tick, base.Grip
	}
	w.bits(uint32(m.Race), 8)
	w.number(int32(m.State.Tick))
	w.number(int32(age))
	w.number(int32(m.Ack - m.State.Tick))
	if w.flag(m.Echo.Valid) {
		w.bits(uint32(m.Echo.StampMS), 16)
		w.number(m.Echo.HeldMS)
	}
	if bits := math.Float64bits(m.State.Grip); w.flag(m.State.Grip != grip) {
		w.bits(uint32(bits), 32)
		w.bits(uint32(bits>>32), 32)
	}
	w.bits(uint32(len(m.State.Cars)-1), carBits)
	for i := range m.State.Cars {
		w.car(&m.State.Cars[i], baseCar(base, i), age)
	}
	const largestGhostBytes = 6 * game.FieldCount
	for i := range m.Ghosts {
		if g := &m.Ghosts[i]; len(w.data)-len(buf) < transport.MaxDatagramBytes-largestGhostBytes {
			w.flag(true)
			w.bits(uint32(g.Of), carBits)
			w.number(int32(min(math.Round(g.ErrorM*100), maxErrorCM)))
			w.car(&g.Car, m.State.Cars[g.Of].Pack(), 0)
		}
	}
	w.flag(false)
	return w.data
}

// Decode reads a datagram into m, reusing its memory. Its base is looked up among the states received before.
// A snapshot of any race but the given one is read no further than its id.
func (m *Snapshot) Decode(data []byte, race uint8, received *game.Ring) error {
	r := reader{data: data}
	if m.Race = uint8(r.bits(8)); m.Race != race && !r.bad {
		return ErrNoBase
	}
	m.State.Tick, m.State.Grip = game.Tick(r.within(maxTick)), 0
	age := game.Tick(r.within(BaseTicks))
	var base *game.State
	if age > 0 {
		if base = received.At(m.State.Tick - age); base == nil {
			return ErrNoBase
		}
		m.State.Grip = base.Grip
	}
	m.Ack = m.State.Tick + game.Tick(r.within(maxAheadTick))
	if m.Echo = (Echo{Valid: r.flag()}); m.Echo.Valid {
		m.Echo.StampMS, m.Echo.HeldMS = uint16(r.bits(16)), r.number()
	}
	if r.flag() {
		m.State.Grip = math.Float64frombits(uint64(r.bits(32)) | uint64(r.bits(32))<<32)
	}
	cars := int(r.bits(carBits)) + 1
	if sane := m.State.Grip > 0.01 && m.State.Grip <= maxGrip; !sane || base != nil && cars != len(base.Cars) {
		return ErrMalformed
	}
	m.State.Cars, m.Ghosts = m.State.Cars[:0], m.Ghosts[:0]
	for i := range cars {
		m.State.Cars = append(m.State.Cars, r.car(baseCar(base, i), age))
	}
	for r.flag() {
		of, errorCM := int(r.bits(carBits)), r.within(maxErrorCM)
		if of >= cars || len(m.Ghosts) == cars {
			return ErrMalformed
		}
		m.Ghosts = append(m.Ghosts, Ghost{of, r.car(m.State.Cars[of].Pack(), 0), float64(errorCM) / 100})
	}
	return r.finish()
}

func baseCar(base *game.State, i int) game.Packed {
	if base == nil {
		return game.Packed{}
	}
	return base.Cars[i].Pack()
}

func (w *writer) car(c *game.Car, base game.Packed, age game.Tick) {
	packed := c.Pack()
	delta := packed.Since(&base, age)
	for _, change := range delta[:game.BusyFields] {
		w.number(change)
	}
	quiet := delta[game.BusyFields:]
	if !w.flag(slices.ContainsFunc(quiet, func(change int32) bool { return change != 0 })) {
		return
	}
	for _, change := range quiet {
		if w.flag(change != 0) {
			w.number(change)
		}
	}
}

func (r *reader) car(base game.Packed, age game.Tick) game.Car {
	var delta game.Packed
	for field := range game.BusyFields {
		delta[field] = r.number()
	}
	if r.flag() {
		for field := game.BusyFields; field < game.FieldCount; field++ {
			if r.flag() {
				delta[field] = r.number()
			}
		}
	}
	packed := base.Plus(&delta, age)
	return packed.Unpack()
}
