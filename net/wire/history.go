package wire

import "ghostline/game"

// HistorySlots is how many snapshots lie within BaseTicks.
const HistorySlots = BaseTicks/SnapshotEveryTicks + 1

// Slot returns the place of a tick's snapshot among the HistorySlots.
func Slot(tick game.Tick) int { return int(tick/SnapshotEveryTicks) % HistorySlots }

// History holds the cars of the latest snapshots, which later ones build on. A server keeps all that it may have
// sent, and a client those that it has received.
type History struct {
	grip      float64 // the race's usual one, which a snapshot need not spell out
	cars      int
	entries   []entry     // by slot, then car
	encodings []encodings // by car
}

// encodings is a car's latest differences from a few bases. Most clients are sent the same ones.
type encodings [4]encoding

type encoding struct {
	car       game.Car
	base, age game.Tick
	bits      writer
}

type entry struct {
	tick   game.Tick
	packed game.Packed
	hash   uint16
}

// In tells a new history the race's weather, and returns it.
func (h *History) In(options game.Options) *History {
	h.grip = options.Grip()
	return h
}

// NewHistory returns an empty history for a race of so many cars.
func NewHistory(cars int) *History {
	return &History{grip: 1, cars: cars, entries: make([]entry, HistorySlots*cars)}
}

// Put keeps a car's state at a snapshot's tick.
func (h *History) Put(tick game.Tick, car int, state *game.Car) {
	e := &h.entries[Slot(tick)*h.cars+car]
	e.tick, e.packed = tick, state.Pack()
	const offset, prime = 2166136261, 16777619 // FNV-1a, a field at a time
	hash := uint32(offset + car)
	for _, field := range e.packed {
		hash = (hash ^ uint32(field)) * prime
		hash ^= hash >> 15
	}
	e.hash = uint16(hash ^ hash>>16)
}

// at returns nil for a state that the history does not hold.
func (h *History) at(tick game.Tick, car int) *entry {
	if tick <= 0 || h.entries[Slot(tick)*h.cars+car].tick != tick {
		return nil
	}
	return &h.entries[Slot(tick)*h.cars+car]
}

// encode returns an update's car as its difference from its base, which is so many ticks older.
func (h *History) encode(u *Update, age game.Tick) *writer {
	if h.encodings == nil { // a client never needs them
		h.encodings = make([]encodings, h.cars)
	}
	kept := &h.encodings[u.Of]
	e := &kept[Slot(u.Base)%len(kept)]
	if same := e.age > 0 && e.age == age && e.base == u.Base && e.car == u.Car; !same {
		var base game.Packed
		if u.Base > 0 {
			base = h.at(u.Base, u.Of).packed
		}
		*e = encoding{u.Car, u.Base, age, writer{data: e.bits.data[:0]}}
		e.bits.car(&u.Car, base, age)
	}
	return &e.bits
}

// Hash returns a short fingerprint of the cars in a snapshot, all of which must have been Put.
func (h *History) Hash(m *Snapshot) (sum uint16) {
	for i := range m.Updates {
		sum += h.at(m.Tick, m.Updates[i].Of).hash
	}
	return sum
}
