package wire

import "ghostline/game"

// An Inputs datagram:
//
//	8 bits   race id
//	16 bits  stamp
//	number   the tick of the last input
//	number   that tick minus the newest snapshot's
//	2 bits   seats
//	6 bits   inputs for each seat
//	then each seat's inputs, oldest first, as changes from the one before (the first, from no input):
//	1 bit    changed, and if so:
//	  1 bit  steering changed, and if so 7 bits
//	  1 bit  pedals or rescue changed, and if so 5 + 5 + 1 bits

// MaxInputs is how many of a seat's inputs one datagram repeats.
const MaxInputs = 32

const (
	steerBits, pedalBits = 7, 5
	seatBits, countBits  = 2, 6

	maxTick = 1 << 28 // two months of racing, and far from overflow
)

// Inputs is what a client sends on every tick of a race. Without any inputs it still serves the clock.
type Inputs struct {
	Race     uint8
	StampMS  uint16    // the client's own clock, which the server echoes
	Snapshot game.Tick // the newest snapshot that the client holds, or 0
	Last     game.Tick // the tick of each seat's last input
	// Seats holds the inputs that the server has not acknowledged, the same number for each seat.
	Seats [][]game.Input
}

// Append adds the datagram to buf.
func (m *Inputs) Append(buf []byte) []byte {
	w := writer{data: buf}
	w.bits(uint32(m.Race), 8)
	w.bits(uint32(m.StampMS), 16)
	w.number(int32(m.Last))
	w.number(int32(m.Last - m.Snapshot))
	w.bits(uint32(len(m.Seats)), seatBits)
	if len(m.Seats) > 0 {
		w.bits(uint32(len(m.Seats[0])), countBits)
	}
	for _, inputs := range m.Seats {
		var before game.Input
		for _, in := range inputs {
			w.input(in, before)
			before = in
		}
	}
	return w.data
}

func (w *writer) input(in, before game.Input) {
	if !w.flag(in != before) {
		return
	}
	if w.flag(in.Steer != before.Steer) {
		w.bits(uint32(int32(in.Steer)+game.FullSteer), steerBits)
	}
	before.Steer = in.Steer
	if w.flag(in != before) {
		w.bits(uint32(in.Throttle), pedalBits)
		w.bits(uint32(in.Brake), pedalBits)
		w.flag(in.Rescue)
	}
}

// Decode reads a datagram into m, reusing its memory.
func (m *Inputs) Decode(data []byte) error {
	r := reader{data: data}
	m.Race, m.StampMS = uint8(r.bits(8)), uint16(r.bits(16))
	m.Last = game.Tick(r.within(maxTick))
	m.Snapshot = m.Last - game.Tick(r.number())
	seats, count := int(r.bits(seatBits)), 0
	if seats > 0 {
		count = int(r.bits(countBits))
	}
	if seats > MaxSeats || count > MaxInputs || m.Snapshot < 0 {
		return ErrMalformed
	}
	if cap(m.Seats) < MaxSeats {
		m.Seats = make([][]game.Input, MaxSeats)
	}
	m.Seats = m.Seats[:seats]
	for seat := range m.Seats {
		var in game.Input
		m.Seats[seat] = m.Seats[seat][:0]
		for range count {
			in = r.input(in)
			m.Seats[seat] = append(m.Seats[seat], in)
		}
	}
	return r.finish()
}

func (r *reader) input(in game.Input) game.Input {
	if !r.flag() {
		return in
	}
	if r.flag() {
		in.Steer = int8(int32(r.bits(steerBits)) - game.FullSteer)
		r.bad = r.bad || in.Steer > game.FullSteer
	}
	if r.flag() {
		in.Throttle, in.Brake, in.Rescue = uint8(r.bits(pedalBits)), uint8(r.bits(pedalBits)), r.flag()
	}
	return in
}
