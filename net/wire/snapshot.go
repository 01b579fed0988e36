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
//	number   the acknowledged input's tick minus the tick
//	1 bit    an echo follows: 16 bits of stamp, and a number of milliseconds held
//	1 bit    the grip is not that of the race's weather, and if so its 64 bits
//	then for each car of the race, 1 bit: an update follows
//	  1 bit  its base is not as old as the update before's, and if so a number: the age in ticks, or 0 for no base
//	  car    its difference from the base (car.go)
//	  1 bit  it has more for its driver, and if so 1 bit for each of Tolled, a Final and a speed limit
//	    the limit is 6 bits, and a Final is
//	    1 bit for Converging, a number of ticks back to Final, and that car's difference from the first
//	  3 bits inputs ahead, each as a change from the one before (the first, from the car's)
//	then for each ghost, 1 bit set: 6 bits of car, a number of centimetres, and its difference from that car
//	1 bit    clear

const (
	// SnapshotEveryTicks is how often the server sends a snapshot.
	SnapshotEveryTicks = 2
	// BaseTicks is how far back an update's base may lie.
	BaseTicks = 128
	// MaxProvisional is how old a Final may be. The server may hold late inputs for a while before it uses them.
	MaxProvisional = LateTicks + LateTicks/4
	// MaxAhead is how many of a rival's coming inputs an update may carry.
	MaxAhead = 1<<aheadBits - 1
	// MaxLimitMPS is the highest speed limit.
	MaxLimitMPS = 1<<limitBits - 1

	carBits, aheadBits = 6, 3
	limitBits          = 6
	maxGrip            = 2
	maxAheadTick       = 1 << 10
	maxErrorCM         = 1 << 20
)

// errNoBase means that a snapshot builds on a state that the client no longer has.
var errNoBase = errors.New("the snapshot's base is gone")

// Snapshot is what the server tells one client of the race, with its answers to that client's Inputs.
type Snapshot struct {
	Race    uint8
	Tick    game.Tick
	Grip    float64
	Ack     game.Tick // the server needs no input up to this tick
	Echo    Echo
	Updates []Update // in car order; far cars are in some snapshots only
	Ghosts  []Ghost  // of cars that have an update
}

// Update is one car at the snapshot's tick.
type Update struct {
	Of   int
	Car  game.Car
	Base game.Tick // an earlier update of this car that the client holds, or 0
	// Only a car's driver is told the next three, while late inputs may still change it. Final is the state to predict
	// from, and Provisional is how many ticks old it is. While the server is Converging the car on its driver's path,
	// Final is on that path, and its laps and times do not count.
	Provisional game.Tick
	Final       game.Car
	Converging  bool
	// Tolled tells a car's driver that its throttle is limited. A client that limits its own inputs predicts that exactly.
	Tolled bool
	// LimitMPS, unless it is 0, is a speed to which the car's driver is asked to keep; see Limited.
	LimitMPS int
	// Ahead holds the car's inputs for the next Known ticks, which are waiting at the server.
	Ahead [MaxAhead]game.Input
	Known int
}

// HasFinal reports whether the car's driver is to predict from Final, and not from Car.
func (u *Update) HasFinal() bool { return u.Provisional > 0 || u.Converging }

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

// Update returns a car's update, or nil.
func (m *Snapshot) Update(car int) *Update {
	if i, ok := slices.BinarySearchFunc(m.Updates, car, func(u Update, car int) int { return u.Of - car }); ok {
		return &m.Updates[i]
	}
	return nil
}

// Append adds the datagram to buf. The history must hold every update's base. Ghosts that would not fit a datagram
// are left out; if the updates alone do not, the caller must send fewer.
func (m *Snapshot) Append(buf []byte, h *History) []byte {
	w := writer{data: buf}
	w.bits(uint32(m.Race), 8)
	w.number(int32(m.Tick))
	w.number(int32(m.Ack - m.Tick))
	if w.flag(m.Echo.Valid) {
		w.bits(uint32(m.Echo.StampMS), 16)
		w.number(m.Echo.HeldMS)
	}
	if bits := math.Float64bits(m.Grip); w.flag(m.Grip != h.grip) {
		w.bits(uint32(bits), 32)
		w.bits(uint32(bits>>32), 32)
	}
	updates, age := m.Updates, game.Tick(0)
	for car := range h.cars {
		if w.flag(len(updates) > 0 && updates[0].Of == car) {
			age, updates = w.update(&updates[0], m.Tick, age, h), updates[1:]
		}
	}
	const largestGhostBytes = 6 * game.FieldCount
	for i := range m.Ghosts {
		g := &m.Ghosts[i]
		if u := m.Update(g.Of); u != nil && w.size()-len(buf) < transport.MaxDatagramBytes-largestGhostBytes {
			w.flag(true)
			w.bits(uint32(g.Of), carBits)
			w.number(int32(min(math.Round(g.ErrorM*100), maxErrorCM)))
			w.car(&g.Car, u.Car.Pack(), 0)
		}
	}
	w.flag(false)
	return w.finish()
}

// update returns the age of the base, which the next update is likely to share.
func (w *writer) update(u *Update, tick, lastAge game.Tick, h *History) (age game.Tick) {
	if u.Base > 0 {
		age = tick - u.Base
	}
	if w.flag(age != lastAge) {
		w.number(int32(age))
	}
	w.copy(h.encode(u, age))
	if w.flag(u.HasFinal() || u.Tolled || u.LimitMPS > 0) {
		w.flag(u.Tolled)
		w.flag(u.HasFinal())
		if w.flag(u.LimitMPS > 0) {
			w.bits(uint32(u.LimitMPS), limitBits)
		}
	}
	if u.HasFinal() {
		w.flag(u.Converging)
		w.number(int32(u.Provisional))
		w.car(&u.Final, u.Car.Pack(), -u.Provisional)
	}
	w.bits(uint32(u.Known), aheadBits)
	w.inputs(u.Ahead[:u.Known], u.Car.Input)
	return age
}

// Decode reads a datagram into m, reusing its memory. Bases are looked up among the updates received before.
// A snapshot of any race but the given one is read no further than its id.
func (m *Snapshot) Decode(data []byte, race uint8, h *History) error {
	r := reader{data: data}
	m.Race = uint8(r.bits(8))
	if m.Race != race && !r.bad {
		return errNoBase
	}
	m.Tick, m.Grip = game.Tick(r.within(maxTick)), h.grip
	ahead := r.number()
	m.Ack = m.Tick + game.Tick(ahead)
	m.Echo = Echo{Valid: r.flag()}
	if m.Echo.Valid {
		m.Echo.StampMS, m.Echo.HeldMS = uint16(r.bits(16)), r.number()
	}
	if r.flag() {
		m.Grip = math.Float64frombits(uint64(r.bits(32)) | uint64(r.bits(32))<<32)
	}
	if sane := m.Grip > 0.01 && m.Grip <= maxGrip; !sane || m.Tick == 0 || ahead < -LateTicks || ahead > maxAheadTick {
		return ErrMalformed
	}
	m.Updates, m.Ghosts = m.Updates[:0], m.Ghosts[:0]
	var age game.Tick
	for car := range h.cars {
		if !r.flag() {
			continue
		}
		if r.flag() {
			age = game.Tick(r.within(BaseTicks))
		}
		u, base := Update{Of: car}, game.Packed{}
		if age > 0 {
			e := h.at(m.Tick-age, car)
			if e == nil {
				return errNoBase
			}
			u.Base, base = e.tick, e.packed
		}
		r.update(&u, base, age)
		r.bad = r.bad || u.Provisional > m.Tick
		m.Updates = append(m.Updates, u)
	}
	for r.flag() {
		of, errorCM := int(r.bits(carBits)), r.within(maxErrorCM)
		u := m.Update(of)
		if u == nil || len(m.Ghosts) == len(m.Updates) {
			return ErrMalformed
		}
		m.Ghosts = append(m.Ghosts, Ghost{of, r.car(u.Car.Pack(), 0), float64(errorCM) / 100})
	}
	return r.finish()
}

func (r *reader) update(u *Update, base game.Packed, age game.Tick) {
	u.Car = r.car(base, age)
	hasFinal := false
	if r.flag() {
		u.Tolled = r.flag()
		hasFinal = r.flag()
		if r.flag() {
			u.LimitMPS = int(r.bits(limitBits))
			r.bad = r.bad || u.LimitMPS == 0
		}
		r.bad = r.bad || !u.Tolled && !hasFinal && u.LimitMPS == 0
	}
	if hasFinal {
		u.Converging = r.flag()
		u.Provisional = game.Tick(r.within(MaxProvisional))
		r.bad = r.bad || !u.HasFinal()
		u.Final = r.car(u.Car.Pack(), -u.Provisional)
	}
	u.Known = int(r.bits(aheadBits))
	r.inputs(u.Ahead[:u.Known], u.Car.Input)
}
